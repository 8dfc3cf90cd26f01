package tune_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/tune"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// record reads a log. Edit may change an event, and says whether to keep it.
func record(t *testing.T, path string, edit func(*gclog.Event) bool) []*tune.Run {
	t.Helper()
	logs, err := parse.Open([]string{path}, nil)
	succeed(t, err)
	defer func() { succeed(t, logs[0].Close()) }()
	var r tune.Recorder
	for {
		e, err := logs[0].Next()
		if errors.Is(err, io.EOF) {
			runs, err := r.Runs(path)
			succeed(t, err)
			return runs
		}
		if succeed(t, err); edit == nil || edit(e) {
			r.Add(e)
		}
	}
}

func modelOf(t *testing.T, runs ...*tune.Run) *tune.Model {
	t.Helper()
	m, err := tune.NewModel(runs)
	succeed(t, err)
	return m
}

func predict(t *testing.T, m *tune.Model, line string) tune.Prediction {
	t.Helper()
	set, err := flags.Parse(strings.Fields(line))
	succeed(t, err)
	r, err := m.Present().Reads(set).Resolve(func() int64 { return 8 << 30 })
	succeed(t, err)
	p, err := m.Predict(r.Flags)
	succeed(t, err)
	return p
}

// A ring is a program whose live set is known: it keeps the last 4 MB of every
// tenth array that it allocates, or of all.
type ring struct {
	megabytes, collectEvery int
	keepAll                 bool
}

// classic goes before flags that would by themselves select the self-tuning policy.
const classic = tune.SelectSerial + " "

func (g ring) run(t *testing.T, line string) *tune.Run {
	t.Helper()
	log := t.TempDir() + "/gc.log"
	config, err := serialgc.ParseFlags(append(strings.Fields(line), `-Xlog:gc*,gc+age=trace:file="`+log+`"::filecount=0`)...)
	succeed(t, err)
	heap, err := serialgc.New(config)
	succeed(t, err)
	const size, slots = 1012, 4096
	bytes, table := serialgc.DefineScalarArray[byte](), serialgc.DefineRefArray[serialgc.Array[byte]]()
	every := 10
	if g.keepAll {
		every = 1
	}
	err = heap.Do(func(m *serialgc.Mutator) error {
		kept := serialgc.Keep(m, table.New(m, slots))
		for i := range g.megabytes << 10 {
			if a := bytes.New(m, size); i%every == 0 {
				table.Set(m, kept.Get(m), i/every%slots, a)
			}
			if g.collectEvery > 0 && (i+1)%(g.collectEvery<<10) == 0 {
				m.CollectFull()
			}
		}
		return nil
	})
	succeed(t, heap.Close())
	// Pauses that follow from the sizes keep the tests free of the machine's noise.
	run := record(t, log, func(e *gclog.Event) bool {
		if e.Pause = time.Duration(e.After.Used()); e.Kind == gclog.Young {
			e.Pause -= time.Duration(e.Before.Tenured.Used)
		} else if e.Kind != gclog.Full {
			e.Pause = 0
		}
		return true
	})[0]
	if failed := errors.Is(err, serialgc.ErrOutOfMemory); failed != run.OutOfMemory {
		t.Fatalf("%s: the program ended with %v, and its log is taken to be out of memory: %t", line, err, run.OutOfMemory)
	}
	return run
}
