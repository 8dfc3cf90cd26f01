package harness

import (
	"slices"
	"strings"
	"testing"
)

func TestJDKGetsTheFlagsOfItsVersion(t *testing.T) {
	for banner, compact := range map[string]bool{
		"openjdk version \"17.0.15\" 2025-04-15\nOpenJDK Runtime Environment":        false,
		"Picked up JAVA_TOOL_OPTIONS: -Xint\njava version \"25\" 2025-09-16 LTS\r\n": true,
		"openjdk version \"26-ea\" 2026-03-17":                                       true,
	} {
		jdk, err := parseJavaVersion(banner)
		if err != nil {
			t.Fatal(err)
		}
		if flags := jdk.Flags(); slices.Contains(flags, "-XX:+UseCompactObjectHeaders") != compact {
			t.Errorf("%q gets %v", banner, flags)
		}
	}
}

func TestOldJavaIsRefused(t *testing.T) {
	_, err := parseJavaVersion(`openjdk version "1.8.0_452"`)
	if err == nil || !strings.Contains(err.Error(), "1.8.0_452, and the twins need 17 or later") {
		t.Errorf("got error %v", err)
	}
}
