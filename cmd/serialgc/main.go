// Serialgc shows how objects behave in a generational, compacting heap.
//
// Usage:
//
//	serialgc run [heap flags] WORKLOAD [ARG]
//	serialgc sizes [heap flags]
//	serialgc flags
//	serialgc tour
//	serialgc summary LOG...
//	serialgc report LOG... -o FILE
//	serialgc watch LOG
//	serialgc predict LOG... [heap flags]
//	serialgc tune LOG... [goal]
//	serialgc tune [goal] [heap flags] -- COMMAND...
//
// Results go to stdout. A failure is explained on stderr, and exits 1.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

func main() { os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr)) }

// execute runs one command line, and returns its exit status.
func execute(args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "serialgc",
		Short:         "Show how objects behave in a heap with the design of HotSpot's Serial collector",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	var asJSON bool
	root.PersistentFlags().BoolVar(&asJSON, "json", false, "make stdout one JSON object")
	root.AddCommand(newRunCommand(&asJSON), newSizesCommand(&asJSON), newFlagsCommand(&asJSON), newTourCommand(&asJSON),
		newSummaryCommand(&asJSON), newReportCommand(&asJSON), newWatchCommand(&asJSON),
		newPredictCommand(&asJSON), newTuneCommand(&asJSON))

	out := &checkedWriter{target: stdout}
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(stderr)
	err := root.Execute()
	if err != nil && asJSON && !out.used {
		_ = json.NewEncoder(out).Encode(map[string]string{"error": err.Error()}) // out keeps a failure
	}
	if out.err != nil && !errors.Is(err, out.err) {
		err = errors.Join(err, out.err)
	}
	if err != nil {
		fmt.Fprintln(stderr, "Error:", err)
		return 1
	}
	return 0
}

// A checkedWriter remembers a failure, so that no command has to check its prints.
type checkedWriter struct {
	target io.Writer
	used   bool
	err    error
}

func (w *checkedWriter) Write(p []byte) (n int, err error) {
	if w.used = true; w.err == nil {
		if n, err = w.target.Write(p); err != nil {
			w.err = fmt.Errorf("cannot write the results: %w", err)
		}
	}
	return n, w.err
}
