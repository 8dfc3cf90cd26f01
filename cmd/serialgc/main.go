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
//	serialgc vet [PACKAGES]
//	serialgc completion bash|zsh|fish|powershell
//
// Results go to stdout. A failure is explained on stderr, and exits 1.
// "serialgc help COMMAND" has the details and examples of each.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

const rootHelp = `Show how objects behave in a heap with the design of HotSpot's Serial collector,
and find the flags that suit them. It reads its own GC logs and those of JVMs alike.

Results go to stdout, and progress to stderr when that is a terminal. NO_COLOR turns colour off.`

const rootExamples = `  serialgc tour
  serialgc run -Xmx64m '-Xlog:gc*,gc+age=trace:file=gc.log' gcbench
  serialgc summary gc.log
  serialgc report gc.log -o gc.html`

func main() {
	if isCalledByGoVet(os.Args[1:]) {
		serveGoVet(os.Args[len(os.Args)-1])
	}
	exit(execute(os.Args[1:], os.Stdout, os.Stderr))
}

func newRootCommand(asJSON *bool) *cobra.Command {
	root := &cobra.Command{
		Use:               "serialgc",
		Short:             "Show how objects behave in a heap with the design of HotSpot's Serial collector",
		Long:              rootHelp,
		Example:           rootExamples,
		PersistentPreRunE: stopForVersion,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.PersistentFlags().BoolVar(asJSON, "json", false, "make stdout one JSON object")
	root.PersistentFlags().Bool("version", false, "print the version")
	root.AddCommand(newRunCommand(asJSON), newSizesCommand(asJSON), newFlagsCommand(asJSON), newTourCommand(asJSON),
		newSummaryCommand(asJSON), newReportCommand(asJSON), newWatchCommand(asJSON),
		newPredictCommand(asJSON), newTuneCommand(asJSON), newVetCommand(asJSON))
	return root
}

// execute runs one command line, and returns its exit status.
func execute(args []string, stdout, stderr io.Writer) int {
	var asJSON bool
	root := newRootCommand(&asJSON)
	out := &checkedWriter{target: stdout}
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(stderr)
	addCompletionCommand(root)
	err := root.Execute()
	if errors.Is(err, errVersion) {
		err = printVersion(out, asJSON)
	}
	if err != nil && asJSON && !out.used {
		_ = json.NewEncoder(out).Encode(map[string]string{"error": err.Error()}) // out keeps a failure
	}
	if out.err != nil && !errors.Is(err, out.err) {
		err = errors.Join(err, out.err)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "Error:", err)
	if signal, ok := errors.AsType[interruption](err); ok {
		return signalled + int(signal)
	}
	return 1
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
