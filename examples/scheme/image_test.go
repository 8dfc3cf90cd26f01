package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

// imageOf runs a program with input, and returns the name of the image that it leaves.
func imageOf(t *testing.T, source, input string) string {
	t.Helper()
	image := filepath.Join(t.TempDir(), "saved.image")
	if got := runCommand(input, "--save-image", image, writeProgram(t, source)); got.status != 0 || got.errors != "" {
		t.Fatalf("saving: %+v", got)
	}
	return image
}

func expectFailure(t *testing.T, got outcome, cause string) {
	t.Helper()
	if got.status != 1 || !strings.Contains(got.errors, cause) {
		t.Errorf("got %+v, want status 1 and %q", got, cause)
	}
}

func TestAnImageKeepsWhatTheProgramMade(t *testing.T) {
	file := fmt.Sprintf("(define file %q)", filepath.Join(t.TempDir(), "file"))
	for _, tc := range []struct{ name, before, after, want string }{
		{"data", `(define x (list 1.5 "é" #\a #u8(1) (vector car))) (define ring (list 1)) (set-cdr! ring ring)`,
			`(list-copy (list (car x) (cadr x) (caddr x) (cadddr x))) (eq? car (vector-ref (list-ref x 4) 0)) ring`,
			"(1.5 \"é\" #\\a #u8(1))\n#t\n#0=(1 . #0#)\n"},
		{"closures", `(define next (let ((n 0)) (lambda step (set! n (apply + n step)) n))) (next 5)`,
			`(next 1 2) (next) next`, "8\n8\n#<procedure lambda>\n"},
		{"records of one name", `
			(define-record-type p (one x) one? (x one-x set-one-x!)) (define a (one 1))
			(define-record-type p (two x y) two? (x two-x) (y two-y)) (define b (two 2 3))
			(define-record-type unused (make-unused) unused?)`,
			`(set-one-x! a 7) (define-record-type p (three x) three? (x three-x))
			(list (one-x a) (two-y b) (two-x (two 4 5)) (one? b) (one? (three 1)) (three? a) (unused? (make-unused)))`,
			"(7 3 4 #f #f #f #t)\n"},
		{"continuations", `(define k #f) (define p (make-parameter 0))
			(define (deep n) (if (= n 0) (+ (call/cc (lambda (c) (set! k c) 0)) (p)) (+ 1 (deep (- n 1)))))
			(parameterize ((p 100)) (deep 5000))`, `(k 1) (k 2) (p)`, "5101\n5102\n0\n"},
		{"symbols", `(define s (string->symbol "made up")) 'dropped`, `(eq? s '|made up|) (eq? 'dropped 'dropped)`, "#t\n#t\n"},
		{"parameters", `(define p (make-parameter 1 -))`, `(p) (parameterize ((p 2)) (p))`, "-1\n-2\n"},
		{"inlined names", `(define (first x) (car x)) (define (times a b) (* a b)) (define car cdr)`,
			`(first '(1 . 2)) (car '(1 . 2)) (define * +) (times 3 4)`, "2\n2\n7\n"},
		{"string ports", `(define in (open-input-string "a b")) (read in) (define out (open-output-string)) (write 1 out)`,
			`(write (read in) out) (get-output-string out)`, "\"1b\"\n"},
		{"closed and dropped files", file + `(define out (open-output-file file)) (close-port out) (write 'kept (open-output-file file))`,
			`(output-port-open? out) (close-port out) (call-with-input-file file read) (guard (e (#t 'refused)) (get-output-string out))`,
			"#f\nkept\nrefused\n"},
		{"running out of memory", `(define (f) (+ 1 (f)))`, `(guard (e (#t (error-object-message e))) (f))`, "\"out of memory\"\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			image := imageOf(t, tc.before, "")
			// The second time round, the image has been loaded and saved again.
			for _, input := range []string{"", tc.after} {
				if got, want := runCommand(tc.after, "--image", image), (outcome{0, tc.want, ""}); got != want {
					t.Errorf("got %+v, want %+v", got, want)
				}
				if got := runCommand(input, "--image="+image, "--save-image="+image); got.status != 0 {
					t.Fatalf("saving again: %+v", got)
				}
			}
		})
	}
}

func TestAnImageOpensInAnotherProcess(t *testing.T) {
	const imageToSave = "SCHEME_TEST_IMAGE"
	if image := os.Getenv(imageToSave); image != "" {
		if got := runCommand("(define saved (list floor abs exp))", "--save-image", image); got != (outcome{}) {
			t.Errorf("saving: %+v", got)
		}
		return
	}
	image := filepath.Join(t.TempDir(), "saved.image")
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.timeout=2m", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), imageToSave+"="+image)
	if output, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	got := runCommand("(map (lambda (f x) (f x)) saved '(1.5 -2 0.0))", "--image", image)
	if want := (outcome{0, "(1.0 2 1.0)\n", ""}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestProgramsPassTheirChecksFromAnImageWithACollectionAtEveryAllocation(t *testing.T) {
	programs, err := filepath.Glob("testdata/programs/*.scm")
	if err != nil || len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	base := imageOf(t, readFile(t, "testdata/check.scm"), "")
	for _, program := range programs {
		next := filepath.Join(t.TempDir(), "next.image")
		got := runCommand("", "-XX:+ZapUnusedHeapArea", "-XX:+ScavengeALot", "-XX:+FullGCALot", "-XX:FullGCALotInterval=13",
			"--image", base, "--save-image", next, program)
		if got != (outcome{}) {
			t.Errorf("%s: got %+v", program, got)
		}
		if got := runCommand("(> checks 0)", "--image", next); got != (outcome{0, "#t\n", ""}) {
			t.Errorf("after %s: got %+v", program, got)
		}
	}
}

func TestTheStandardPortsAreThoseOfTheNewProcess(t *testing.T) {
	image := imageOf(t, `(define in (current-input-port)) (define out (current-output-port)) (define err (current-error-port))
		(read) (display "old") (close-port out)`, "first private")
	got := runCommand("new", "--image", image, writeProgram(t, `(write (read in) out) (write (eq? out (current-output-port))) (write 'e err)`))
	if want := (outcome{0, "new#t", "e"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if strings.Contains(readFile(t, image), "private") {
		t.Error("the image holds input that was never read")
	}
}

func TestExitSavesAnImageWithoutItsHandlers(t *testing.T) {
	image := imageOf(t, `(define x 1) (guard (e (#t (display "stale"))) (exit)) (set! x 2)`, "")
	got := runCommand("x (raise 'up)", "--image", image)
	if want := (outcome{0, "1\n", "error: uncaught exception: up\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAFailedRunLeavesTheOldImage(t *testing.T) {
	image, file := imageOf(t, `(define x 'old)`, ""), writeProgram(t, "")
	for source, cause := range map[string]string{
		`(error "boom")`: "boom",
		`(exit 1)`:       "",
		fmt.Sprintf(`(define in (open-input-file %q))`, file): "a file port is still open on " + file,
	} {
		expectFailure(t, runCommand("", "--save-image", image, writeProgram(t, "(define x 'new)"+source)), cause)
		if got := runCommand("x", "--image", image); got.out != "old\n" {
			t.Errorf("after %s: got %+v", source, got)
		}
	}
}

func TestAnImageOfAnotherBuildIsRefused(t *testing.T) {
	image := imageOf(t, "", "")
	for name, change := range map[string]func(){
		"opcodes":    func() { instructionSet = strings.Replace(instructionSet, "opMove", "opSwap\nopMove", 1) },
		"primitives": func() { slices.Reverse(primitives) },
		"keywords":   func() { keywords = keywords[1:] },
	} {
		t.Run(name, func(t *testing.T) {
			i, p, k := instructionSet, slices.Clone(primitives), keywords
			defer func() { instructionSet, primitives, keywords = i, p, k }()
			change()
			expectFailure(t, runCommand("1", "--image", image), "a different build")
		})
	}
}

func TestBadImageFilesAreExplained(t *testing.T) {
	whole, dir := readFile(t, imageOf(t, "", "")), t.TempDir()
	foreign := filepath.Join(dir, "foreign")
	heap, err := serialgc.New(serialgc.Config{})
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := heap.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(snapshot.Save(foreign), snapshot.Close(), heap.Close()); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		args  []string
		cause string
	}{
		{[]string{"--image"}, "--image needs the name of a file"},
		{[]string{"--save-image", "-Xmx8m"}, "--save-image needs the name of a file"},
		{[]string{"--image", filepath.Join(dir, "missing")}, "missing"},
		{[]string{"--image", writeProgram(t, "(display 1)")}, "cannot load the image"},
		{[]string{"--image", writeProgram(t, whole[:len(whole)/2])}, "cannot load the image"},
		{[]string{"--image", foreign}, "not a Scheme image"},
		{[]string{"--save-image", filepath.Join(dir, "missing", "image")}, "cannot save the image"},
	} {
		expectFailure(t, runCommand("", tc.args...), tc.cause)
	}
}
