package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mitchellh/go-wordwrap"

	"github.com/serialgc/serialgc/internal/report"
)

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// roundPause keeps about three digits, which is more than two runs have in common.
func roundPause(d time.Duration) string {
	switch ms := milliseconds(d); {
	case ms < 999.5:
		return fmt.Sprintf("%.3g ms", max(ms, 0))
	case ms < 999_500:
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func roundSize(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

// oneLine joins args, cutting class paths and the like short, and quoting what
// would not read as one word.
func oneLine(args []string) string {
	const longest = 80
	words := make([]string, len(args))
	for i, arg := range args {
		if runes := []rune(arg); len(runes) > longest {
			arg = string(runes[:longest]) + "..."
		}
		if arg == "" || strings.ContainsFunc(arg, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
			arg = strconv.Quote(arg)
		}
		words[i] = arg
	}
	return strings.Join(words, " ")
}

// forShell joins flags, quoting those that a shell would expand.
func forShell(flags []string) string {
	words := slices.Clone(flags)
	for i, flag := range words {
		if flag = report.Printable(flag); strings.ContainsAny(flag, " *?[$\"'`;&|<>(){}") {
			flag = "'" + strings.ReplaceAll(flag, "'", `'"'"'`) + "'"
		}
		words[i] = flag
	}
	return strings.Join(words, " ")
}

// wrap makes a paragraph of text that may quote a log.
func wrap(text string) string {
	const width = 96
	return wordwrap.WrapString(report.Printable(text), width)
}

func printItem(out io.Writer, text string) {
	fmt.Fprintln(out, "  -", strings.ReplaceAll(wrap(text), "\n", "\n    "))
}

func printNotes(out io.Writer, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintln(out, "\nNotes")
	}
	for _, note := range notes {
		printItem(out, note)
	}
}
