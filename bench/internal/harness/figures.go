package harness

import (
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Absent fills a cell that has no figure.
const Absent = "-"

// Median returns the median of one or more values.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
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
