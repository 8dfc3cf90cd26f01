package harness

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

const (
	oldestJDK = 17

	// ReferenceJDK is the first with compact headers, whose object sizes and
	// policy are serialgc's.
	ReferenceJDK = 25

	// NoPerfData does without the counters' file, which can stall a pause, and
	// outlives a JVM that is killed.
	NoPerfData = "-XX:-UsePerfData"
)

// A JDK is an installed Java that is recent enough to be measured.
type JDK struct {
	Java    string // the executable, by absolute path
	Version string
	Feature int
}

// FindJDK looks for java, a path or a name on PATH, and asks for its version.
func FindJDK(ctx context.Context, java string) (JDK, error) {
	java, err := findExecutable(java)
	if err != nil {
		return JDK{}, err
	}
	banner, err := RunTool(ctx, java, "-version")
	if err != nil {
		return JDK{}, err
	}
	jdk, err := parseJavaVersion(banner)
	jdk.Java = java
	return jdk, err
}

var javaVersionLine = regexp.MustCompile(`(?m)^\w+ version "((\d+)[^"]*)"`)

func parseJavaVersion(banner string) (JDK, error) {
	match := javaVersionLine.FindStringSubmatch(banner)
	if match == nil {
		return JDK{}, errors.New("-version names no Java version")
	}
	feature, err := strconv.Atoi(match[2])
	if err != nil || feature < oldestJDK {
		return JDK{}, fmt.Errorf("it is Java %s, and the twins need %d or later", match[1], oldestJDK)
	}
	return JDK{Version: match[1], Feature: feature}, nil
}

// Flags returns the options under which j is at its best.
func (j JDK) Flags() []string {
	flags := []string{NoPerfData}
	if j.Feature >= ReferenceJDK {
		flags = append(flags, "-XX:+UseCompactObjectHeaders")
		if runtime.GOOS == "linux" {
			flags = append(flags, "-XX:+UseTransparentHugePages")
		}
	}
	return flags
}

// About gives the version and the flags, in Markdown.
func (j JDK) About() string {
	return fmt.Sprintf("%s, with `%s`", j.Version, strings.Join(j.Flags(), " "))
}

// Compile compiles sources into the directory classes, with j's own compiler.
func (j JDK) Compile(ctx context.Context, classes string, sources ...string) error {
	// By default the first "+" of strings builds method handles, at a cost in time and garbage.
	javac := []string{"-m", "jdk.compiler/com.sun.tools.javac.Main", "-XDstringConcat=inline", "-d", classes}
	if _, err := RunTool(ctx, j.Java, append(javac, sources...)...); err != nil {
		return fmt.Errorf("compiling the twins, which takes a JDK and not a JRE: %w", err)
	}
	return nil
}
