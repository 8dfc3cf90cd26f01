package parse_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/gclog/parse"
)

func save(t *testing.T, name, text string, age time.Duration) {
	t.Helper()
	must(0, os.WriteFile(name, []byte(text), 0o600))
	must(0, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
}

func readSet(t *testing.T, paths ...string) []gclog.Event {
	t.Helper()
	logs := must(parse.Open(paths, nil))
	if len(logs) != 1 || logs[0].Name() != "gc.log" {
		t.Fatalf("%v gave %d logs, the first named %s", paths, len(logs), logs[0].Name())
	}
	events := must(drain(logs[0]))
	return must(events, logs[0].Close())
}

func TestARotatedSetIsOneLogInAnyOrder(t *testing.T) {
	events := history()[:1]
	for i := range 20 {
		e := history()[2]
		e.ID, e.Uptime, e.Time = i, e.Uptime+time.Duration(i)*time.Second, e.Time.Add(time.Duration(i)*time.Second)
		events = append(events, e)
	}
	texts := map[string]string{"legacy": contents(t, "testdata/jdk8-grow.log")}
	for _, decorators := range []string{"uptime,level,tags", "time", "none"} {
		texts[decorators] = written(t, everything+"::"+decorators, events)
	}
	t.Chdir(t.TempDir())
	random := rand.New(rand.NewPCG(1, 2))
	for what, text := range texts {
		want, _ := read(t, text)
		for _, names := range [][]string{
			{"gc.log.2", "gc.log.0", "gc.log.1", "gc.log"},
			{"gc.log.3.gz", "gc.log.2.gz", "gc.log.1", "gc.log"},
			{"gc.log.2", "gc.log.3", "gc.log.0", "gc.log.1.current"},
		} {
			// The cuts fall within pauses, and the files' own times mislead.
			lines := slices.Collect(strings.Lines(text))
			for i, name := range names {
				part := strings.Join(lines[len(lines)*i/4:len(lines)*(i+1)/4], "")
				if strings.HasSuffix(name, ".gz") {
					part = zipped(part)
				}
				save(t, name, part, time.Duration(i)*time.Hour)
			}
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			checkEqual(t, fmt.Sprint(what, names), readSet(t, names...), want)
		}
	}
}

func TestASetWithSeveralRunsAndNoDatesGoesByItsFilesTimes(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "gc.log.1", strings.NewReplacer("[2.", "[90.", "GC(1)", "GC(70)").Replace(full1), 3*time.Hour)
	save(t, "gc.log.0", using+young0, 2*time.Hour)
	save(t, "gc.log", young1, time.Hour)
	if got := outline(readSet(t, "gc.log", "gc.log.0", "gc.log.1")); got != "Init Full:500µs Init Young:1ms Young:2ms" {
		t.Error(got)
	}
}

func TestProgressCountsTheStoredBytesOfEveryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	older := zipped(using + young0)
	save(t, "gc.log.0.gz", older, time.Hour)
	save(t, "gc.log", young1, 0)
	logs := must(parse.Open([]string{"gc.log", "gc.log.0.gz", "-"}, strings.NewReader(young0)))
	stored := int64(len(older) + len(young1))
	for i, want := range []struct{ read, size int64 }{{stored, stored}, {int64(len(young0)), -1}} {
		before, _ := logs[i].Progress()
		must(drain(logs[i]))
		if read, size := logs[i].Progress(); before != 0 || read != want.read || size != want.size {
			t.Errorf("%s went from %d to %d of %d bytes, want %+v", logs[i].Name(), before, read, size, want)
		}
		must(0, logs[i].Close())
	}
}

func TestOtherFilesAreALogEach(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.log", "b.log.1", "a.log.31337"} {
		save(t, name, young0, 0)
	}
	var got []string
	for _, l := range must(parse.Open([]string{"b.log.1", "-", "a.log", "./a.log", "a.log.31337"}, strings.NewReader(young1))) {
		got = append(got, l.Name()+" "+outline(must(drain(l))))
		must(0, l.Close())
	}
	want := []string{"b.log.1 Init Young:1ms", "stdin Init Young:2ms", "a.log Init Young:1ms", "a.log.31337 Init Young:1ms"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOpenNamesWhatItCannotRead(t *testing.T) {
	dir := t.TempDir()
	for path, want := range map[string]string{dir: "is a directory", filepath.Join(dir, "lost.log"): "lost.log", "-": "standard input"} {
		if _, err := parse.Open([]string{path}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", path, err, want)
		}
	}
}
