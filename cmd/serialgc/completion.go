package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/workload"
)

const completionExamples = `  source <(serialgc completion bash)   # in ~/.bashrc; needs the package bash-completion
  source <(serialgc completion zsh)    # in ~/.zshrc, after compinit
  serialgc completion fish | source    # in ~/.config/fish/config.fish`

// addCompletionCommand adds cobra's own, with examples. It writes to the output that root has now.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Example, cmd.RunE = completionExamples, root.RunE
	}
	if cmd, _, err := root.Find([]string{"completion", "fish"}); err == nil {
		cmd.RunE = writeFishCompletion
	}
}

// writeFishCompletion mends cobra's script, which hands a choice such as -Xmx to
// "string split" as an option.
func writeFishCompletion(cmd *cobra.Command, _ []string) error {
	var script strings.Builder
	plain, _ := cmd.Flags().GetBool("no-descriptions")
	err := cmd.Root().GenFishCompletion(&script, !plain)
	fmt.Fprint(cmd.OutOrStdout(), strings.ReplaceAll(script.String(), `string split --max 1 \t`, `string split --max 1 -- \t`))
	return err
}

// completeHeapLine completes the line of a command that takes heap flags. Cobra
// adds the command's own flags, and by default the shell offers files.
func completeHeapLine(rule operandRule) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var line heapLine
		line.sortArguments(cmd, rule, args)
		afterDashes := slices.Contains(args, "--")
		switch {
		case afterDashes && rule == logsOrCommand:
			return nil, cobra.ShellCompDirectiveDefault
		case len(args) > 0 && awaitsValue(cmd, args[len(args)-1]):
			return nil, cobra.ShellCompDirectiveNoFileComp
		case strings.HasPrefix(word, "-") && !afterDashes, rule == noOperands:
			return completeHeapFlag(word)
		case rule == takesOperands:
			return completeWorkload(line.operands, word)
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
}

func completeWorkload(operands []string, word string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, w := range workload.All {
		switch {
		case len(operands) == 0 && strings.HasPrefix(w.Name, word):
			choices = append(choices, cobra.CompletionWithDesc(w.Name, w.Summary))
		case len(operands) == 1 && operands[0] == w.Name && w.Argument == "DIR":
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

func completeHeapFlag(word string) (choices []cobra.Completion, directive cobra.ShellCompDirective) {
	directive = cobra.ShellCompDirectiveNoFileComp
	offer := func(usage, meaning string) {
		spelling, _, takesValue := strings.Cut(usage, "<")
		if strings.HasPrefix(spelling, word) {
			choices = append(choices, cobra.CompletionWithDesc(spelling, meaning))
			if takesValue {
				directive |= cobra.ShellCompDirectiveNoSpace
			}
		}
	}
	for _, e := range flags.Reference() {
		refused := slices.ContainsFunc(flags.Table, func(f *flags.Flag) bool { return f.Name == e.Name && f.Role == flags.OtherCollector })
		switch {
		case refused, e.Name == "@":
		case e.Name == "-Xlog":
			offer("-Xlog:gc", "Log each collection")
			offer("-Xlog:gc:file=<file>", "Log each collection to a file")
			offer("-Xlog:help", "Explain -Xlog")
		default:
			offer(e.Usage, e.Meaning)
			if name, isSwitch := strings.CutPrefix(e.Usage, "-XX:+"); isSwitch && strings.HasPrefix(word, "-XX:-") {
				offer("-XX:-"+name, "Turn off: "+e.Meaning)
			}
		}
	}
	return choices, directive
}
