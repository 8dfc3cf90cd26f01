package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report/page"
)

const reportExamples = `  serialgc report gc.log* -o gc.html
  serialgc report before.log after.log -o comparison.html
  kubectl logs app | serialgc report - -o app.html`

// A reportResult is what report prints with --json.
type reportResult struct {
	File  string   `json:"file"`
	Bytes int      `json:"bytes"`
	Logs  []string `json:"logs"`
}

func newReportCommand(asJSON *bool) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "report LOG... -o FILE",
		Short:   "Write a log's findings and charts as one HTML page, or compare several logs",
		Example: reportExamples,
		RunE: func(cmd *cobra.Command, paths []string) error {
			result, err := writeReport(cmd, paths, output)
			if err != nil {
				return err
			}
			if *asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s (%s)\n", result.File, humanize.Bytes(uint64(result.Bytes)))
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the HTML `FILE` to write")
	_ = cmd.MarkFlagFilename("output", "html") // the flag exists
	return cmd
}

// writeReport touches the output only once the whole page is ready, and then
// finishes it even if it is interrupted.
func writeReport(cmd *cobra.Command, paths []string, output string) (reportResult, error) {
	result := reportResult{File: output}
	if len(paths) == 0 || output == "" || output == "-" {
		return result, errors.New("name a log and a file for the page, as in: serialgc report gc.log -o gc.html")
	}
	if wouldOverwriteLog(output, paths, cmd.InOrStdin()) {
		return result, fmt.Errorf("%s is a log, and the page would overwrite it; give -o another file, such as gc.html", output)
	}
	var html bytes.Buffer
	p, err := withLogs(cmd, paths, func(logs []*parse.Log) (*page.Page, error) {
		p, err := page.Read(logs)
		if err != nil {
			return nil, err
		}
		return p, p.Write(&html)
	})
	if err != nil {
		return result, err
	}
	if info, err := os.Stat(output); err != nil || info.Mode().IsRegular() { // a pipe might never take it all
		_, stop := untilInterrupted(cmd)
		defer stop()
	}
	if err := os.WriteFile(output, html.Bytes(), 0o666); err != nil {
		return result, fmt.Errorf("cannot write the page: %w", err)
	}
	result.Bytes = html.Len()
	for _, summary := range p.Summaries {
		result.Logs = append(result.Logs, summary.Name)
	}
	return result, nil
}

// wouldOverwriteLog says whether output is one of the inputs under any name, or
// another GC log, as it is after a slip like "-o *.log".
func wouldOverwriteLog(output string, inputs []string, stdin io.Reader) bool {
	target, err := os.Stat(output)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	for _, path := range inputs {
		input, err := os.Stat(path)
		if redirected, ok := stdin.(*os.File); ok && path == "-" {
			input, err = redirected.Stat()
		}
		if err == nil && os.SameFile(input, target) {
			return true
		}
	}
	file, err := os.Open(output)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	const sniffed = 1 << 20 // within an earlier page this is library code, and no log text
	_, err = parse.NewLog(output, io.LimitReader(file, sniffed)).Next()
	return err == nil || errors.Is(err, parse.ErrOtherCollector)
}
