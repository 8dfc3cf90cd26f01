package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/flags"
)

const flagSyntax = `A size is bytes, with an optional k, m, g or t. A switch is turned on by -XX:+Name
and off by -XX:-Name. The last setting of a flag wins.`

const flagsExamples = `  serialgc flags | grep -A1 Survivor
  serialgc flags --json`

type flagsResult struct {
	Flags []flags.Entry `json:"flags"`
}

func newFlagsCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:               "flags",
		Short:             "List the heap flags, with their defaults, ranges and meanings",
		Example:           flagsExamples,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if *asJSON {
				encoder := json.NewEncoder(cmd.OutOrStdout())
				encoder.SetEscapeHTML(false)
				return encoder.Encode(flagsResult{flags.Reference()})
			}
			listFlags(cmd.OutOrStdout())
			return nil
		},
	}
}

func listFlags(out io.Writer) {
	fmt.Fprintln(out, flagSyntax)
	group := ""
	for _, e := range flags.Reference() {
		if e.Group != group {
			group = e.Group
			fmt.Fprintf(out, "\n%s\n", group)
		}
		var facts []string
		if e.Default != "" {
			facts = append(facts, "default: "+e.Default)
		}
		if e.Range != "" {
			facts = append(facts, "range: "+e.Range)
		}
		heading := fmt.Sprintf("  %-41s %s", e.Usage, strings.Join(facts, "; "))
		fmt.Fprintf(out, "%s\n      %s\n", strings.TrimRight(heading, " "), e.Meaning)
	}
}
