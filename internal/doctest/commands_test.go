//go:build unix

package doctest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/profile"
)

// adaptations turn a command into one that a test can run. An empty one is left out.
var adaptations = []struct{ pattern, replacement, reason string }{
	{`^go test \./\.\.\..*`, "", "it is what runs this test"},
	{`^go (-C bench|test .*-bench).*`, "", "benchmarks take minutes, and have tests of their own"},
	{`^visualvm .*`, "", "it opens a window; the tests of dumps use its library"},
	{`.*\| source\b.*|.*completion zsh.*`, "", "it is for another shell"},
	{`(-soak\.\w+)=\d+`, "$1=1", "one round shows that the soak starts"},
	{`^go (install|test) `, `go -C "$$CHECKOUT" $1 `, "files that commands write stay out of the checkout"},
	{`^go run \./\w+/(\w+)`, "$1", "likewise; it was installed beforehand"},
	{`^serialgc vet \S+`, `cd "$$CHECKOUT" && serialgc vet ./vet/testdata/clean`, "it needs a module, and a small one is quick"},
	{`^kubectl logs \S+`, "cat gc.log", "there is no cluster"},
	{` &$`, "", "the next command needs its log"},
	{`(serialgc tune .*?)(--runs \d+ )?(-Xmx\w+ )?-- `, "$1--runs 4 $3-- ", "the fewest runs show that the search starts"},
}

// A desk is a directory with the programs and files that the documentation assumes.
type desk struct{ dir, bin string }

func install(t *testing.T) (bin string) {
	need(t, "bash")
	bin = t.TempDir()
	output(t, checkout, "go", "build", "-o", bin, "./cmd/serialgc", "./examples/scheme")
	return bin
}

func newDesk(t *testing.T, bin string) desk {
	d := desk{t.TempDir(), bin}
	write(t, d.dir, "prog.scm", blocks(t, "docs/embedding.md", "scheme")[0])
	write(t, d.dir, "lib.scm", "(define (twice x) (* 2 x))\n")
	write(t, d.dir, "start.sh", "#!/bin/sh\nexec serialgc run binarytrees 14\n")
	d.writeProfile(t)
	d.run(t, `for name in h2 rhino; do gzip -dc "$CHECKOUT/internal/tune/testdata/$name.log.gz" >$name.log; done`)
	d.run(t, `for name in gc small large before after; do cp h2.log $name.log; done`)
	return d
}

func (d desk) writeProfile(t *testing.T) {
	heap, err := serialgc.New(serialgc.Config{MaxHeapSize: 8 << 20, SampleAllocations: true})
	succeed(t, err)
	file, err := os.Create(filepath.Join(d.dir, "heap.pprof"))
	succeed(t, err)
	succeed(t, errors.Join(profile.Write(file, heap), file.Close(), heap.Close()))
}

var startsJava = regexp.MustCompile(`(^|-- )java `)

// try runs a command as the documentation gives it, and returns its output.
func (d desk) try(t *testing.T, line string) string {
	adapted := line
	for _, a := range adaptations {
		if adapted = regexp.MustCompile(a.pattern).ReplaceAllString(adapted, a.replacement); adapted == "" {
			t.Skip(a.reason)
		}
	}
	if startsJava.MatchString(line) {
		need(t, "javac")
		d.run(t, `[ -f app.jar ] || { javac -d . "$CHECKOUT/internal/tune/trial/testdata/Churn.java" && jar cfe app.jar Churn Churn.class; }`)
	}
	return d.run(t, adapted)
}

// A transcript collects a command's output, and calls back when there is some.
type transcript struct {
	text    strings.Builder
	written func()
}

func (t *transcript) Write(p []byte) (int, error) {
	t.written()
	return t.text.Write(p)
}

func (d desk) run(t *testing.T, line string) string {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	out := &transcript{written: func() {}}
	script := "set -o pipefail; " + line
	watches := strings.HasPrefix(line, "serialgc watch")
	if watches { // it ends only by Ctrl-C, which the rest of a pipeline would get too
		script, _, _ = strings.Cut("exec "+line, "|")
		out.written = interrupt
	}
	cmd := exec.CommandContext(ctx, "bash", "-c", script)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	cmd.Dir, cmd.Stdout, cmd.Stderr = d.dir, out, out
	cmd.Env = append(cmd.Environ(), "CHECKOUT="+checkout, "GOBIN="+d.dir, "PATH="+d.bin+":"+os.Getenv("PATH"))
	err := cmd.Run()
	text := out.text.String()
	switch {
	case strings.HasSuffix(line, "# runs out of memory"):
		if err == nil || !strings.Contains(text, "OutOfMemoryError") {
			t.Errorf("%s did not:\n%s", line, text)
		}
	case !cmd.ProcessState.Success():
		t.Errorf("%s: %v\n%s", line, err, text)
	}
	return text
}

func (d desk) tryEach(t *testing.T, script string) {
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); line != "" {
			t.Run(line, func(t *testing.T) { d.try(t, line) })
		}
	}
}

func TestCommandsInThePagesWork(t *testing.T) {
	t.Parallel()
	bin := install(t)
	for _, page := range pages(t) {
		scripts, consoles := blocks(t, page, "sh"), blocks(t, page, "console")
		if page == installPage || len(scripts)+len(consoles) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			d := newDesk(t, bin)
			d.tryEach(t, strings.Join(scripts, ""))
			for _, console := range consoles {
				line, want, _ := strings.Cut(strings.TrimPrefix(console, "$ "), "\n")
				got := d.try(t, line)
				if start, cut := strings.CutSuffix(want, "...\n"); got != want && (!cut || !strings.HasPrefix(got, start)) {
					t.Errorf("%s printed:\n%s\nbut the page shows:\n%s", line, got, want)
				}
			}
		})
	}
}

func TestExamplesInTheHelpWork(t *testing.T) {
	t.Parallel()
	d := newDesk(t, install(t))
	section := func(command, title string) string {
		_, rest, found := strings.Cut(d.run(t, "serialgc help "+command), title+":\n")
		if !found {
			t.Fatalf("the help of %q has no %s", command, title)
		}
		text, _, _ := strings.Cut(rest, "\n\n")
		return text
	}
	d.tryEach(t, section("", "Examples"))
	for line := range strings.Lines(section("", "Available Commands")) {
		if command := strings.Fields(line)[0]; command != "help" {
			newDesk(t, d.bin).tryEach(t, section(command, "Examples"))
		}
	}
}
