package serialgc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"

	"github.com/serialgc/serialgc/gclog"
)

// An audience is all who hear of a heap's events and troubles.
type audience struct {
	heap *Heap
	log  *gclog.Writer
	// logger is nil for slog's default, which the program may change at any time.
	logger *slog.Logger

	mu           sync.Mutex
	subscribers  []*subscriber
	cancelled    int
	firstFailure error
}

func (a *audience) Stalled(message string, isEvent bool) {
	if a.logger != nil || !isEvent || !a.log.WantsStalls() {
		a.report(slog.LevelWarn, "serialgc: a wait is taking long", slog.String("detail", message))
	}
}

func (a *audience) Failed(err error) {
	a.keepFirst(err)
	a.report(slog.LevelError, "serialgc: a cleaner or subscriber failed", slog.Any("error", err))
}

func (a *audience) report(level slog.Level, message string, detail slog.Attr) {
	a.keepFirst(guard("logger", func() error {
		cmp.Or(a.logger, slog.Default()).LogAttrs(context.Background(), level, message, detail)
		return nil
	}))
}

func (a *audience) keepFirst(failure error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.firstFailure = cmp.Or(a.firstFailure, failure)
}

// guard calls a function of the user's, and returns its error or its panic.
func guard(role string, f func() error) (failure error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case error:
			failure = fmt.Errorf("serialgc: a %s panicked: %w\n%s", role, value, debug.Stack())
		default:
			failure = fmt.Errorf("serialgc: a %s panicked: %v\n%s", role, value, debug.Stack())
		}
	}()
	if err := f(); err != nil {
		return fmt.Errorf("serialgc: a %s failed: %w", role, err)
	}
	return nil
}

func (a *audience) close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return errors.Join(a.log.Close(), a.firstFailure)
}
