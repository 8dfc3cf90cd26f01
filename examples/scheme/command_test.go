package main

import (
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
)

func TestAProgramReadsItsParametersFromStandardInput(t *testing.T) {
	const source = `; a benchmark's driver
(import (scheme base) (scheme read) (scheme write) (scheme time))
(let* ((count (read)) (input (read)) (start (current-jiffy))
       (result (call-with-values (lambda () (values count input)) expt))
       (seconds (inexact (/ (- (current-jiffy) start) (jiffies-per-second)))))
  (display "result
")
  (write (list result (>= seconds 0)))
  (flush-output-port (current-output-port)))
`
	for name, saved := range map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	} {
		got := runCommand(saved("2\n10\n"), writeProgram(t, saved(source)))
		if want := (outcome{0, "result\n(1024 #t)", ""}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestTheREPLGoesOnAfterErrors(t *testing.T) {
	got := runCommand(`(define p (make-parameter 1))
		(parameterize ((p 2)) (car '()))
		(p) (values "a" #\b)
		(1 #z the rest of this line)
		(define k #f) (+ 1 (call/cc (lambda (c) (set! k c) 1))) (k 10)
		(exit 3) 'unreached`)
	want := outcome{3, "1\n\"a\"\n#\\b\n2\n11\n", "error: car: expected a pair, not ()\nerror: line 4: unknown syntax \"#z\"\n"}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestFailuresAreExplainedAndExitWithOne(t *testing.T) {
	for cause, args := range map[string][]string{
		"-Xmx":                 {"-Xmxlots"},
		"missing.scm":          {"missing.scm"},
		"give flags first":     {"a.scm", "-Xmx8m"},
		"line 1: boom 1 \"x\"": {writeProgram(t, `(error "boom" 1 "x")`)},
	} {
		if got := runCommand("", args...); got.status != 1 || !strings.Contains(got.errors, cause) {
			t.Errorf("%v: got %+v, want %q", args, got, cause)
		}
	}
}

func TestXlogHelpIsShown(t *testing.T) {
	if got := runCommand("", "-Xlog:help"); got != (outcome{0, gclog.Help(), ""}) {
		t.Errorf("got %+v", got)
	}
}
