package screen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/report"
)

// pollInterval is short, since a busy writer of small files soon reuses its archives.
const pollInterval = 20 * time.Millisecond

// A Follower reads a log from the start of its active file, and then as it grows.
type Follower struct{ tail *tail }

// Follow opens a log. It may be empty, but must exist.
func Follow(path string) (*Follower, error) {
	t, err := openTail(path)
	if err != nil {
		return nil, err
	}
	return &Follower{t}, nil
}

// Close releases the log.
func (f *Follower) Close() error { return f.tail.Close() }

// A growingReader never ends, except with its context.
type growingReader struct {
	ctx  context.Context
	tail *tail
}

func (r growingReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.tail.Read(p)
	if errors.Is(err, io.EOF) {
		err = parse.ErrIdle
	}
	return n, err
}

// each calls visit with every event until ctx is done, and idle whenever it has caught up.
func (f *Follower) each(ctx context.Context, visit func(*gclog.Event) error, idle func(parse.Info)) error {
	log := parse.NewLog(f.tail.path, growingReader{ctx, f.tail})
	for {
		e, err := log.Next()
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, parse.ErrIdle):
			idle(log.Info())
			time.Sleep(pollInterval)
			continue
		case err == nil:
			err = visit(e)
		}
		if err != nil {
			return err
		}
	}
}

// Print writes a line to out for each pause until ctx is done. Remarks go to notes.
func (f *Follower) Print(ctx context.Context, out, notes io.Writer) error {
	var run tally
	var waited bool
	var unread int
	note := func(text string) { fmt.Fprintf(notes, "%s: %s\n", report.Printable(f.tail.path), text) }
	return f.each(ctx, func(e *gclog.Event) error {
		before := run
		switch run.add(e); {
		case e.Kind == gclog.Init && before.pauses() > 0:
			note("a new run begins")
		case run.missed > before.missed:
			note(missedNote(run.missed - before.missed))
		}
		if run.policy.SelfTuning && (e.Kind == gclog.Init || !before.policy.SelfTuning) {
			note(run.policy.String())
		}
		if !isPause(e) {
			return nil
		}
		_, err := fmt.Fprintln(out, pauseLine(e))
		return err
	}, func(info parse.Info) {
		if !waited && run.pauses() == 0 {
			note(waitingNote)
		}
		if n := info.NotUnderstood; n > unread {
			note(unreadNote(n - unread))
			unread = n
		}
		waited = true
	})
}
