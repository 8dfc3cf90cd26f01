package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestShellsAreOfferedWhatFitsTheLine(t *testing.T) {
	const (
		files, directories = cobra.ShellCompDirectiveDefault, cobra.ShellCompDirectiveFilterDirs
		words              = cobra.ShellCompDirectiveNoFileComp
		prefixes           = words | cobra.ShellCompDirectiveNoSpace
	)
	for _, tc := range []struct {
		line      string
		choices   []string
		directive cobra.ShellCompDirective
	}{
		{"run binaryt", []string{"binarytrees"}, words},
		{"run -Xmx8m --json gcb", []string{"gcbench"}, words},
		{"run index -Xmx8m s", nil, directories},
		{"run list 1", nil, words},
		{"run -Xmx", []string{"-Xmx"}, prefixes},
		{"run -Xlog:h", []string{"-Xlog:help"}, words},
		{"sizes -XX:SurvivorR", []string{"-XX:SurvivorRatio="}, prefixes},
		{"sizes -XX:-NeverT", []string{"-XX:-NeverTenure"}, words},
		{"sizes -XX:+UseG1", nil, words},
		{"predict gc.log -XX:+KeepY", []string{"-XX:+KeepYoungOnFullGC"}, words},
		{"predict g", nil, files},
		{"summary g", nil, files},
		{"report gc.log -o g", []string{"html"}, cobra.ShellCompDirectiveFilterFileExt},
		{"tune --max-p", []string{"--max-pause"}, words},
		{"tune --runs 1", nil, words},
		{"tune -- java -Xm", nil, files},
		{"tour x", nil, words},
	} {
		stdout, _ := command(t, 0, cobra.ShellCompNoDescRequestCmd+" "+tc.line)
		if got, want := strings.Fields(stdout), slices.Concat(tc.choices, []string{fmt.Sprintf(":%d", tc.directive)}); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", tc.line, got, want)
		}
	}
}

func TestFishIsNotGivenAHeapFlagAsAnOption(t *testing.T) {
	script, _ := command(t, 0, "completion fish")
	requireParts(t, script, `string split --max 1 -- \t`)
}
