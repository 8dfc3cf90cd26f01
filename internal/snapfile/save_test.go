package snapfile_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	gc "github.com/serialgc/serialgc"
)

func TestHandleOrCleanerIsAnErrorWithThePathToIt(t *testing.T) {
	for words, attach := range map[string]func(*gc.Mutator) gc.Ref[gc.Any]{
		"a handle": func(m *gc.Mutator) gc.Ref[gc.Any] { return gc.DefineHandle[int]().New(m, 1).Any() },
		"a cleaner": func(m *gc.Mutator) gc.Ref[gc.Any] {
			r := wide.New(m)
			gc.AddCleaner(m, r, func(*gc.Mutator) error { return nil })
			return r.Any()
		},
	} {
		h, directory := must(gc.New(gc.Config{MaxHeapSize: 2 << 20})), t.TempDir()
		must(0, h.Do(func(m *gc.Mutator) error {
			holder := gc.Keep(m, small.New(m))
			small.Any.SetIn(m, holder, attach(m))
			m.SetGlobal("index", holder.Pop(m).Any())
			return nil
		}))
		s := must(h.Snapshot())
		wantRefusal(t, s.Save(filepath.Join(directory, "a.heap")), words, "global index -> snapfile_test.Small\n.Any -> ")
		if files := must(os.ReadDir(directory)); len(files) > 0 {
			t.Errorf("Save left %v", files)
		}
		must(0, h.Do(func(m *gc.Mutator) error { m.SetGlobal("index", gc.Ref[gc.Any]{}); return nil }))
		without := must(h.Snapshot())
		must(without.WriteTo(io.Discard))
		must(0, errors.Join(s.Close(), without.Close(), h.Close()))
	}
}

func TestChangingTheFileAfterLoadingHarmsNothing(t *testing.T) {
	path, file := filepath.Join(t.TempDir(), "a.heap"), fileOf(t, buildEverything)
	must(0, os.WriteFile(path, file, 0o600))
	s := must(gc.LoadSnapshot(path))
	must(0, os.WriteFile(path, append(file, 0), 0o600))
	_, err := gc.LoadSnapshot(path)
	wantRefusal(t, err, path, "goes on after its end")
	must(0, os.Truncate(path, 0))
	must(0, errors.Join(s.Save(path), s.Close()))
	wantEverything(t, must(os.ReadFile(path)))
}

// The test runs itself in a second process, which saves again and again until it is killed.
func TestSaveThatIsKilledLeavesAWholeFile(t *testing.T) {
	const inChild = "SERIALGC_TEST_SAVE_TO"
	if path := os.Getenv(inChild); path != "" {
		s := must(gc.ReadSnapshot(bytes.NewReader(fileOf(t, func(m *gc.Mutator) error {
			m.SetGlobal("ballast", doubles.New(m, 1<<19).Any())
			return buildEverything(m)
		}))))
		for {
			must(0, s.Save(path))
			fmt.Println("saved")
		}
	}
	path := filepath.Join(t.TempDir(), "a.heap")
	for delay := range 6 {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.timeout=60s", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), inChild+"="+path)
		output := must(child.StdoutPipe())
		must(0, child.Start())
		must(bufio.NewReader(output).ReadString('\n'))
		time.Sleep(time.Duration(delay) * time.Millisecond)
		must(0, child.Process.Kill())
		_ = child.Wait() // it reports the kill
		wantEverything(t, must(os.ReadFile(path)))
	}
}

func TestSaveFollowsALinkToAFileThatIsNotThereYet(t *testing.T) {
	directory := t.TempDir()
	if err := os.Symlink("target.heap", filepath.Join(directory, "link")); err != nil {
		t.Skip(err)
	}
	s := must(gc.ReadSnapshot(bytes.NewReader(fileOf(t, buildEverything))))
	must(0, errors.Join(s.Save(filepath.Join(directory, "link")), s.Close()))
	wantEverything(t, must(os.ReadFile(filepath.Join(directory, "target.heap"))))
}
