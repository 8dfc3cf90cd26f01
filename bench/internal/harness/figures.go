package harness

import (
	"fmt"
	"os"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Absent fills a cell that has no figure.
const Absent = "-"

// Median returns the median of one or more values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// A Spread is the median and the ends of some values.
type Spread struct {
	Median float64 `json:"median"`
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
}

// SpreadOf sums up one or more values.
func SpreadOf(values []float64) Spread {
	return Spread{Median(values), slices.Min(values), slices.Max(values)}
}

// Text gives s with two decimals, and the unit after the median.
func (s Spread) Text(unit string) string {
	return fmt.Sprintf("%.2f%s (%.2f to %.2f)", s.Median, unit, s.Min, s.Max)
}

// Verdict says whether a goal was met.
func Verdict(met bool) string {
	if met {
		return "met"
	}
	return "missed"
}

// NewProgress returns a bar that shows only on a terminal.
func NewProgress(steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetWidth(20),
		progressbar.OptionClearOnFinish())
}

// NewTable returns a table whose columns after the first textColumns hold numbers.
func NewTable(header table.Row, textColumns int) table.Writer {
	t := table.NewWriter()
	t.Style().Markdown.PadContent = true
	t.AppendHeader(header)
	var numeric []table.ColumnConfig
	for column := textColumns; column < len(header); column++ {
		numeric = append(numeric, table.ColumnConfig{Number: column + 1, Align: text.AlignRight})
	}
	t.SetColumnConfigs(numeric)
	return t
}
