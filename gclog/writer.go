package gclog

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// A Writer logs the events of one heap to the outputs that its options name.
// It is safe for concurrent use.
type Writer struct {
	// Fixed by Open.
	outputs     []*output
	warnings    []string
	wantsThread bool

	mu        sync.Mutex // guards the rest, and the state of each output
	formatter formatter
	closed    bool
	err       error // the first failure of any output
}

// Open applies the options in order, and opens their outputs. An option is what
// follows "-Xlog:", so the empty string is bare -Xlog:
//
//	[selections][:[output][:[decorators][:output-options]]]
//
// Options that name the same output add their selections, and the last one's
// decorators hold. With no options the Writer discards everything.
//
// stdout and stderr stand for the outputs of those names. They are never closed,
// and may be nil if no option uses them. Earlier logs are rotated away only once
// every file has been opened, and a failed Open leaves no file open.
func Open(options []string, stdout, stderr io.Writer) (*Writer, error) {
	w, err := plan(options)
	if err != nil {
		return nil, err
	}
	if err := w.connect(stdout, stderr); err != nil {
		for _, o := range w.outputs {
			if o.file != nil {
				o.file.abandon()
			}
		}
		return nil, err
	}
	for _, o := range w.outputs {
		w.wantsThread = w.wantsThread || o.decorators.has(decorTID)
		for tags, l := range o.filter {
			w.formatter.wanted[tags] = max(w.formatter.wanted[tags], l)
		}
	}
	return w, nil
}

// Check gives the [Writer.Warnings] of [Open], or its error if an option is
// invalid, without opening anything.
func Check(options []string) (warnings []string, err error) {
	w, err := plan(options)
	if err != nil {
		return nil, err
	}
	return w.warnings, nil
}

// plan returns a Writer whose outputs are not yet connected.
func plan(options []string) (*Writer, error) {
	w, start := new(Writer), time.Now()
	for _, text := range options {
		if err := w.configure(text, start); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// configure merges one option into the outputs, without touching any file.
func (w *Writer) configure(text string, start time.Time) error {
	option, err := parseOption(text)
	if err != nil {
		return err
	}
	w.warnings = append(w.warnings, option.warnings...)
	if option.disable {
		w.outputs, w.warnings = nil, nil
	}
	if len(option.selections) == 0 {
		return nil
	}
	to := option.target
	if to.isFile {
		if to.name, err = expandFileName(to.name, start); err != nil {
			return fmt.Errorf("-Xlog:%s: %w; give the file an absolute path", text, err)
		}
	}

	i := slices.IndexFunc(w.outputs, func(o *output) bool { return o.target == to })
	if i < 0 {
		i = len(w.outputs)
		// A stall may be a hang, so every output tells of it unless that is turned off.
		w.outputs = append(w.outputs, &output{target: to, settings: option.settings, filter: filter{tagsSafepoint: levelWarning}})
	}
	o := w.outputs[i]
	if option.tuned && option.settings != o.settings {
		w.warnings = append(w.warnings, fmt.Sprintf(
			"-Xlog:%s: the output options are ignored; move them to the first option that names this output", text))
	}
	o.option, o.decorators = text, option.decorators
	o.filter.apply(option.selections)
	return nil
}

// connect gives each output its stream. What cannot be undone comes last:
// first every file is opened, then old logs are renamed, then emptied.
func (w *Writer) connect(stdout, stderr io.Writer) error {
	for _, o := range w.outputs {
		if err := o.connect(stdout, stderr); err != nil {
			return fmt.Errorf("-Xlog:%s: %w", o.option, err)
		}
	}
	for _, rotating := range []bool{true, false} {
		for _, o := range w.outputs {
			if o.file == nil || (o.settings.fileCount > 0) != rotating {
				continue
			}
			if err := o.file.begin(); err != nil {
				return fmt.Errorf("-Xlog:%s: cannot clear away the earlier log: %w; move it, or choose another name", o.option, err)
			}
		}
	}
	return nil
}

// Warnings describes the parts of the options that are valid but have no effect.
// The Writer does not log them unless they are given to it as events.
func (w *Writer) Warnings() []string { return slices.Clone(w.warnings) }

// WantsCPU reports whether any output prints an event's User and Sys times.
func (w *Writer) WantsCPU() bool { return w.formatter.wanted.admits(tagsCPU, levelInfo) }

// WantsStalls reports whether any output prints a Stall event.
func (w *Writer) WantsStalls() bool { return w.formatter.wanted.admits(tagsSafepoint, levelWarning) }

// Write logs e, and does not keep it. Each line is stamped with the moment that
// it stands for, within the pause. Each output gets one call of its Write method,
// unless its file rotates in between. Failures, panics included, are kept for
// [Writer.Close], after which Write does nothing.
func (w *Writer) Write(e *Event) {
	if len(w.outputs) == 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return
	}
	w.formatter.format(e)
	at := stamp{time: e.Time, uptime: e.Uptime}
	if w.wantsThread {
		at.thread = threadID()
	}
	for _, o := range w.outputs {
		o.print(&w.formatter.lines, &at)
		w.keepError(o)
	}
}

// Close closes the log files, and returns the first failure to write, rotate or
// close any output. Calling it again gives the same result.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	for _, o := range w.outputs {
		if o.file != nil {
			o.note(o.file.close())
			w.keepError(o)
		}
	}
	return w.err
}

func (w *Writer) keepError(o *output) { w.err = cmp.Or(w.err, o.err) }
