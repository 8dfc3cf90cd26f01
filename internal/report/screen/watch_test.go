package screen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
)

func youngPause(id int) *gclog.Event {
	e := &gclog.Event{
		Kind: gclog.Young, ID: id, Cause: gclog.CauseAllocation, Uptime: time.Duration(id) * time.Second, Pause: 10 * time.Millisecond,
		Threshold: 15, MaxThreshold: 15,
		After: gclog.Spaces{
			Eden: gclog.Space{Capacity: 8 << 20}, From: gclog.Space{Used: 15 << 10, Capacity: 1 << 20},
			Tenured: gclog.Space{Used: 10 << 20, Capacity: 30 << 20},
		},
	}
	for age := 1; age <= 15; age++ {
		e.Ages[age] = 1 << 10
	}
	return e
}

func busyBoard() *board {
	b := &board{name: "gc.log"}
	for id := range 1000 {
		b.add(youngPause(id))
	}
	return b
}

func drawn(b *board) string { return ansi.Strip(watchModel{b, standardWindow}.View().Content) }

func TestBoardShowsSpacesAgesAndPausesIn80By24(t *testing.T) {
	b := busyBoard()
	requireParts(t, drawn(b), "1000 young, 0 full, 10s in all, longest 10.000ms; lately 1.0% in GC",
		"tenured   "+strings.Repeat("█", 13)+strings.Repeat("·", 26), "30 MiB", "threshold 15", "age 13-15", "3.0 KiB", "999.000s GC(999)")
	if len(b.recent) != recentPauses {
		t.Errorf("%d pauses are kept", len(b.recent))
	}
	b.add(youngPause(1010))
	requireParts(t, drawn(b), "10 pauses are missing")
	b.add(&gclog.Event{Kind: gclog.Init})
	requireParts(t, drawn(b), waitingNote)
}

func TestBoardNamesTheOptionForWhatTheLogLacks(t *testing.T) {
	for missing, want := range map[gclog.Facts]string{
		gclog.FactGenerations: "add -Xlog:gc*",
		gclog.FactSurvivors:   "\nyoung ",
		gclog.FactThreshold:   "gc+age=trace",
		gclog.FactAges:        "gc+age=trace",
	} {
		b, e := &board{}, youngPause(0)
		e.Missing = missing
		b.add(e)
		requireParts(t, drawn(b), want)
	}
}

func TestLogTextAndNamesCannotControlTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;title\a\x9b2J\u009b\u202e\r"
	b, e := &board{name: hostile}, youngPause(0)
	e.Cause = hostile
	b.add(e)
	text := b.draw(window{Width: 200, Height: 24})
	if want := `a\x1b]0;title\a�2J\u009b\u202e\r`; strings.Count(text, want) != 2 {
		t.Errorf("want %q twice in %q", want, text)
	}
}

func TestTailReadsEveryLineOnceAcrossRotations(t *testing.T) {
	// A script's words: +FILE=TEXT appends, FROM>TO renames, FILE=TEXT rewrites, and ? reads.
	for name, tc := range map[string]struct{ script, want string }{
		"growth":                    {"? +log=a ? ? +log=b", "ab"},
		"renaming":                  {"+log=a ? +log=b log>log.0 ? +log=c ? +log=d", "abcd"},
		"renaming to any name":      {"+log=a ? +log=b log>old +log=c", "abc"},
		"a writer slow to move":     {"+log=a log>log.1 log= ? +log.1=b ? +log=c", "abc"},
		"a cycle between two looks": {"+log=a ? log>log.2 +log=b log>log.3 +log=c log>log.0 +log=d log>log.1 +log=e", "abcde"},
		"a cycle after another":     {"+log=a log>log.0 +log=b log>log.1 +log=c ? log>log.2 +log=d log>log.0 +log=e", "abcde"},
		"truncation":                {"+log=ab ? log= ? +log=c", "ab\nc"},
		"truncation and regrowth":   {"+log=ab ? log=cde", "ab\ncde"},
		"copying and truncation":    {"+log=a ? +log=b log.1=ab log=c ? +log=d", "abcd"},
		"truncation leaving a hole": {"+log=ab ? log=\x00\x00c", "ab\nc"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			succeed(t, os.WriteFile("log.7", []byte("ab from an earlier run"), 0o600))
			succeed(t, os.WriteFile("log", nil, 0o600))
			tail, err := openTail("log")
			succeed(t, err)
			var got strings.Builder
			for word := range strings.FieldsSeq(tc.script + " ?") {
				if from, to, ok := strings.Cut(word, ">"); ok {
					err = os.Rename(from, to)
				} else if file, text, ok := strings.Cut(word, "="); ok {
					var old []byte
					if file, ok = strings.CutPrefix(file, "+"); ok {
						old, _ = os.ReadFile(file)
					}
					err = os.WriteFile(file, append(old, text...), 0o600)
				} else {
					_, err = io.Copy(&got, tail)
				}
				succeed(t, err)
			}
			succeed(t, tail.Close())
			if got.String() != tc.want {
				t.Errorf("read %q, want %q", &got, tc.want)
			}
		})
	}
}

func TestFollowerSeesEachPauseOfARotatingHeapOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	heap, err := serialgc.New(serialgc.Config{MaxHeapSize: 4 << 20, Log: []string{"gc*,gc+age=trace:file=gc.log::filesize=2k,filecount=20"}})
	succeed(t, err)
	follower, err := Follow("gc.log")
	succeed(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	const bursts, burst = 10, 15
	written, seen := 0, 0
	succeed(t, follower.each(ctx, func(e *gclog.Event) error {
		if !isPause(e) {
			return nil
		}
		if seen++; e.ID != seen-1 || !e.Has(gclog.FactSurvivors) {
			return fmt.Errorf("pause %d is %+v", seen-1, e)
		}
		return nil
	}, func(parse.Info) {
		if written == bursts*burst {
			stop()
			return
		}
		succeed(t, heap.Do(func(m *serialgc.Mutator) error {
			for range burst {
				m.CollectYoung()
				written++
			}
			return nil
		}))
	}))
	succeed(t, errors.Join(heap.Close(), follower.Close()))
	if archives, _ := filepath.Glob("gc.log.*"); seen != written || len(archives) != 20 {
		t.Errorf("saw %d of %d pauses, in %d archives", seen, written, len(archives))
	}
}

func TestBoardNamesTheSelfTuningPolicyAndDrawsSpacesOfNoSize(t *testing.T) {
	b := &board{name: "gc.log"}
	b.add(&gclog.Event{Kind: gclog.Init, SelfTuning: true, PauseGoal: 5 * time.Millisecond})
	b.add(&gclog.Event{Kind: gclog.Young, MaxThreshold: 1, After: gclog.Spaces{Tenured: gclog.Space{Used: 1 << 20, Capacity: 8 << 20}}})
	requireParts(t, drawn(b), "self-tuning policy, pause goal 5 ms", "eden      "+strings.Repeat("·", 39), "threshold 0 (max 1)")
	if strings.Contains(drawn(b), "aiming") {
		t.Error(drawn(b))
	}
}
