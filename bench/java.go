package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unicode"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// buildJavaTwins returns a contestant for each usable java, and a description
// of each other one.
func buildJavaTwins(ctx context.Context, builds string, javas []string) (jdks []contestant, missing []string) {
	for _, java := range javas {
		jdk, err := buildJavaTwin(ctx, builds, java)
		if err != nil {
			missing = append(missing, fmt.Sprintf("%s: %v", java, err))
			continue
		}
		jdks = append(jdks, jdk)
	}
	return jdks, missing
}

// buildJavaTwin compiles the twins, unless builds has the same sources compiled
// by the same version.
func buildJavaTwin(ctx context.Context, builds, java string) (contestant, error) {
	jdk, err := harness.FindJDK(ctx, java)
	if err != nil {
		return contestant{}, err
	}
	sources, err := filepath.Glob(filepath.Join("twins", "java", "*.java"))
	if err != nil {
		return contestant{}, err
	}
	sum, err := digest(sources...)
	if err != nil {
		return contestant{}, err
	}
	classes := filepath.Join(builds, fmt.Sprintf("classes-%s-unicode%s-%s", jdk.Version, unicode.Version, sum))
	letters := filepath.Join(classes, "letters") // comes last and in one step, so it marks a whole build
	if _, err := os.Stat(letters); err != nil {
		if err := jdk.Compile(ctx, classes, sources...); err != nil {
			return contestant{}, err
		}
		if err := writeLetterTable(letters + ".draft"); err != nil {
			return contestant{}, err
		}
		if err := os.Rename(letters+".draft", letters); err != nil {
			return contestant{}, err
		}
	}
	return contestant{
		Name:    fmt.Sprint("JDK ", jdk.Feature),
		Team:    hotSpotTeam,
		JDK:     jdk.Feature,
		About:   jdk.About(),
		command: append([]string{jdk.Java}, jdk.Flags()...),
		main:    []string{"-Dletters=" + letters, "-cp", classes, "Twin"},
	}, nil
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
