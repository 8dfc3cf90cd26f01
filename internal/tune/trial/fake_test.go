package trial

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/workload"
)

// With these variables set, the test binary is the command that is tuned.
const (
	fakeScript  = "FAKE_SCRIPT"  // what each run does, separated by commas; the last repeats
	fakeFlags   = "FAKE_FLAGS"   // flags that outrank the variable, unseen
	fakeJournal = "FAKE_JOURNAL" // gets a line with both variables for each run
)

func TestMain(m *testing.M) {
	if os.Getenv(fakeScript) == "" {
		m.Run()
	} else if err := fake(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

func fake() error {
	journal, _ := os.ReadFile(os.Getenv(fakeJournal)) // the first run has none
	script := strings.Split(os.Getenv(fakeScript), ",")
	act := script[min(bytes.Count(journal, []byte("\n")), len(script)-1)]
	journal = fmt.Appendf(journal, "%s | %s\n", os.Getenv(flags.Variable), os.Getenv(jvmVariable))
	if err := os.WriteFile(os.Getenv(fakeJournal), journal, 0o600); err != nil {
		return err
	}
	switch act {
	case "fail":
		return errors.New("the input is \x1b[31mmissing")
	case "quiet":
		return nil
	case "hang":
		time.Sleep(time.Minute)
		return nil
	case "spawn":
		child := exec.Command(os.Args[0])
		if err := child.Start(); err != nil {
			return err
		}
		return errors.Join(os.WriteFile(os.Getenv(fakeJournal)+".pid", fmt.Append(nil, child.Process.Pid), 0o600), child.Wait())
	case "wrap":
		return errors.Join(exec.Command(os.Args[0]).Run(), exec.Command(os.Args[0]).Run())
	}
	return runHeap(act)
}

// runHeap runs a real heap, and then gives its pauses a length that the machine has no part in.
func runHeap(act string) error {
	config, err := serialgc.ParseFlagsWithEnv(strings.Fields(os.Getenv(fakeFlags))...)
	if err != nil {
		return err
	}
	depth, pause := "13", "1.000ms"
	switch act {
	case "idle":
		depth = "4"
	case "large":
		depth = "15"
	case "slow":
		pause = "900.000ms"
	}
	i := slices.IndexFunc(workload.All, func(w workload.Workload) bool { return w.Name == "binarytrees" })
	program, err := workload.All[i].Prepare(depth)
	if err != nil {
		return err
	}
	heap, err := serialgc.New(config)
	if err != nil {
		return err
	}
	err = heap.Do(func(m *serialgc.Mutator) error { return program(context.Background(), m, io.Discard) })
	if err := errors.Join(err, heap.Close()); err != nil {
		return err
	}
	path := strings.Replace(strings.Split(config.Log[len(config.Log)-1], `"`)[1], "%p", fmt.Sprint(os.Getpid()), 1)
	log, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, regexp.MustCompile(`(?m)(Pause .*M\) )[\d.]+ms$`).ReplaceAll(log, []byte("${1}"+pause)), 0o600)
}

// A bench has a clean environment for a search, and fails the test if it leaves files behind.
type bench struct {
	*testing.T
	Request
	journal string
}

// cramped are starting flags with a young generation that is far too small.
var cramped = []string{"-Xms16m", "-Xmx16m", "-Xmn512k"}

func newBench(t *testing.T, script string, starting ...string) *bench {
	b := &bench{T: t, journal: filepath.Join(t.TempDir(), "journal")}
	b.Request = Request{Command: []string{os.Args[0]}, Flags: starting, Budget: 6, Progress: io.Discard}
	temp := filepath.Join(t.TempDir(), "it's a dir")
	if filepath.Separator == '/' {
		temp += ":b"
	}
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		fakeScript: script, fakeJournal: b.journal, "TMPDIR": temp, "TMP": temp, "GORACE": "atexit_sleep_ms=0",
		flags.Variable: "", jvmVariable: "", "JDK_JAVA_OPTIONS": "", "_JAVA_OPTIONS": "",
	} {
		t.Setenv(name, value)
	}
	t.Cleanup(func() {
		if left, _ := filepath.Glob(filepath.Join(temp, "serialgc*")); len(left) > 0 {
			t.Errorf("%q was left behind", left)
		}
	})
	return b
}

func (b *bench) runs() []string {
	text, _ := os.ReadFile(b.journal) // none before the first run
	return slices.Collect(strings.Lines(string(text)))
}

func (b *bench) search(ctx context.Context) *Outcome {
	b.Helper()
	o, err := Search(ctx, b.Request)
	if err != nil {
		b.Fatal(err)
	}
	return o
}

func (b *bench) requireRefusal(runs int, parts ...string) {
	b.Helper()
	_, err := Search(b.Context(), b.Request)
	if err == nil || len(b.runs()) != runs || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		b.Errorf("want %q after %d runs, and got after %d: %v", parts, runs, len(b.runs()), err)
	}
}

// cancelWhen returns a context that ends once done is true.
func cancelWhen(t *testing.T, done func() bool) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && !done() {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	return ctx
}
