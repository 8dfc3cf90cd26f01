package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// buildJavaTwins returns the contestants of each usable java, and a description
// of each other one.
func buildJavaTwins(ctx context.Context, builds string, javas []string) (jvms []contestant, missing []string) {
	for _, java := range javas {
		some, err := buildJavaTwin(ctx, builds, java)
		if err != nil {
			missing = append(missing, fmt.Sprintf("%s: %v", java, err))
			continue
		}
		jvms = append(jvms, some...)
	}
	return jvms, missing
}

// buildJavaTwin compiles the twins, unless builds has the same sources compiled
// by the same version.
func buildJavaTwin(ctx context.Context, builds, java string) ([]contestant, error) {
	jdk, err := harness.FindJDK(ctx, java)
	if err != nil {
		return nil, err
	}
	sources, err := filepath.Glob(filepath.Join("twins", "java", "*.java"))
	if err != nil {
		return nil, err
	}
	sum, err := digest(sources...)
	if err != nil {
		return nil, err
	}
	classes := filepath.Join(builds, fmt.Sprintf("classes-%s-unicode%s-%s", jdk.Version, unicode.Version, sum))
	letters := filepath.Join(classes, "letters") // comes last and in one step, so it marks a whole build
	if _, err := os.Stat(letters); err != nil {
		if err := jdk.Compile(ctx, classes, sources...); err != nil {
			return nil, err
		}
		if err := writeLetterTable(letters + ".draft"); err != nil {
			return nil, err
		}
		if err := os.Rename(letters+".draft", letters); err != nil {
			return nil, err
		}
	}
	return jvmContestants(jdk, []string{"-Dletters=" + letters, "-cp", classes, "Twin"}), nil
}

// jvmContestants returns each collector at its best, and then the JVM as it comes.
func jvmContestants(jdk harness.JDK, main []string) []contestant {
	jvm := func(t team, name, about string, flags ...string) contestant {
		return contestant{
			Name: fmt.Sprintf("JDK %d%s", jdk.Feature, name), Team: t, JDK: jdk.Feature, About: about,
			command: slices.Concat([]string{jdk.Java}, flags), main: main,
		}
	}
	var all []contestant
	for _, t := range collectorTeams {
		all = append(all, jvm(t, " "+collectors[t], jdk.About(), append(jdk.Flags(), "-XX:+Use"+collectors[t]+"GC")...))
	}
	return append(all, jvm(plainJVMTeam, "", fmt.Sprintf("%s, with only `%s`", jdk.Version, harness.NoPerfData), harness.NoPerfData))
}

// writeLetterTable writes Go's idea of letters for the Java index: for each
// code point, a big-endian int32 with its lower case, or zero for a non-letter.
// It streams, because the harness must stay small: see harness.Measure.
func writeLetterTable(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for r := range unicode.MaxRune + 1 {
		var lower rune
		if unicode.IsLetter(r) {
			lower = unicode.ToLower(r)
		}
		// Flush repeats the error of any Write.
		_, _ = out.Write(binary.BigEndian.AppendUint32(out.AvailableBuffer(), uint32(lower)))
	}
	return errors.Join(out.Flush(), file.Close())
}
