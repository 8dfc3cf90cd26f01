package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

const (
	oldestJDK = 17

	// referenceJDK is the first with compact headers, whose object sizes and
	// policy are serialgc's.
	referenceJDK = 25
)

var javaVersionLine = regexp.MustCompile(`(?m)^\w+ version "((\d+)[^"]*)"`)

// buildJavaTwins returns a contestant for each usable java, and a description
// of each peer that is missing.
func buildJavaTwins(ctx context.Context, scratch string, javas []string) (jdks []contestant, missing []string) {
	for _, java := range javas {
		jdk, err := buildJavaTwin(ctx, scratch, java)
		if err != nil {
			missing = append(missing, fmt.Sprintf("%s: %v", java, err))
			continue
		}
		jdks = append(jdks, jdk)
	}
	for _, version := range []int{referenceJDK, oldestJDK} {
		if !slices.ContainsFunc(jdks, func(c contestant) bool { return c.jdk == version }) {
			missing = append(missing, fmt.Sprintf("JDK %d: name its java with --java", version))
		}
	}
	return jdks, missing
}

// buildJavaTwin compiles the twins with java's own compiler.
func buildJavaTwin(ctx context.Context, scratch, java string) (contestant, error) {
	java, err := exec.LookPath(java)
	if err != nil {
		return contestant{}, err
	}
	if java, err = filepath.Abs(java); err != nil {
		return contestant{}, err
	}
	banner, err := harness.RunTool(ctx, java, "-version")
	if err != nil {
		return contestant{}, err
	}
	version, feature, err := parseJavaVersion(banner)
	if err != nil {
		return contestant{}, err
	}

	classes, err := os.MkdirTemp(scratch, "classes-")
	if err != nil {
		return contestant{}, err
	}
	sources, err := filepath.Glob(filepath.Join("twins", "java", "*.java"))
	if err != nil {
		return contestant{}, err
	}
	// By default the first "+" of strings builds method handles, at a cost in time and garbage.
	javac := []string{"-m", "jdk.compiler/com.sun.tools.javac.Main", "-XDstringConcat=inline", "-d", classes}
	if _, err := harness.RunTool(ctx, java, append(javac, sources...)...); err != nil {
		return contestant{}, fmt.Errorf("compiling the twins, which takes a JDK and not a JRE: %w", err)
	}
	letters := filepath.Join(classes, "letters")
	if err := writeLetterTable(letters); err != nil {
		return contestant{}, err
	}

	flags := jvmFlags(feature)
	return contestant{
		name:    fmt.Sprint("JDK ", feature),
		team:    hotSpotTeam,
		jdk:     feature,
		about:   fmt.Sprintf("%s, with `%s`", version, strings.Join(flags, " ")),
		command: append([]string{java}, flags...),
		main:    []string{"-Dletters=" + letters, "-cp", classes, "Twin"},
	}, nil
}

func parseJavaVersion(banner string) (version string, feature int, err error) {
	match := javaVersionLine.FindStringSubmatch(banner)
	if match == nil {
		return "", 0, errors.New("-version names no Java version")
	}
	feature, err = strconv.Atoi(match[2])
	if err != nil || feature < oldestJDK {
		return "", 0, fmt.Errorf("it is Java %s, and the twins need %d or later", match[1], oldestJDK)
	}
	return match[1], feature, nil
}

func jvmFlags(feature int) []string {
	// The counters' file can stall a pause, and outlives a JVM that is killed.
	flags := []string{"-XX:-UsePerfData"}
	if feature >= referenceJDK {
		flags = append(flags, "-XX:+UseCompactObjectHeaders")
		if runtime.GOOS == "linux" {
			flags = append(flags, "-XX:+UseTransparentHugePages")
		}
	}
	return flags
}

// writeLetterTable writes Go's idea of letters for the Java index: for each
// code point, a big-endian int32 with its lower case, or zero for a non-letter.
// It streams, because the harness must stay small: see peakRSS.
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
