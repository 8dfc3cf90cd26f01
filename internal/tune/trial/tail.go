package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/internal/report"
)

// A tail keeps the end of a command's output.
type tail struct{ bytes []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 128 << 10 // a JVM's longest stack trace, and the message above it
	if t.bytes = append(t.bytes, p...); len(t.bytes) > 2*kept {
		t.bytes = slices.Delete(t.bytes, 0, len(t.bytes)-kept)
	}
	return len(p), nil
}

// quote returns the last lines, to be appended to a message.
func (t *tail) quote() string {
	const shown = 15
	lines := strings.FieldsFunc(string(t.bytes), func(r rune) bool { return r == '\n' || r == '\r' })
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Picked up ") })
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("\nThe end of its output:")
	for _, line := range lines[max(len(lines)-shown, 0):] {
		fmt.Fprintf(&text, "\n  %.300s", report.Printable(strings.ReplaceAll(line, "\t", "  ")))
	}
	return text.String()
}
