package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

func TestAScriptCatchesRunningOutOfMemoryAndGoesOn(t *testing.T) {
	for name, exhaust := range map[string]string{
		"recursion":          `(let deeper () (+ 1 (deeper)))`,
		"recursion in winds": `(let deeper () (dynamic-wind list deeper list))`,
		"a local list":       `(let grow ((items '())) (grow (cons 1 items)))`,
		"a global list":      `(let grow () (set! hoard (cons 1 hoard)) (grow))`,
		"a huge vector":      `(make-vector 1000000000 0)`,
		"a string port":      `(let ((p (open-output-string))) (let grow () (write-string "some more text" p) (grow)))`,
		"symbols":            `(do ((i 0 (+ i 1))) (#f) (set! hoard (cons (string->symbol (number->string i)) hoard)))`,
	} {
		t.Run(name, func(t *testing.T) {
			passChecks(t, `
				(define hoard '())
				(do ((round 0 (+ round 1))) ((= round 3))
				  (check "out of memory" (message-of (lambda () `+exhaust+`)))
				  (set! hoard '())
				  (check 20000 (length (count-up 20000))))`)
		})
	}
}

func TestUncaughtRecursionEndsWithAdviceAndTheREPLGoesOn(t *testing.T) {
	got := runCommand(`(define (f) (list (f))) (f) (define (g) (guard (e (#f)) (g))) (g) 'alive`)
	if got.out != "alive\n" || strings.Count(got.errors, "out of memory; look for unbounded recursion") != 2 {
		t.Errorf("got %+v", got)
	}
}

// A frame takes at least 40 bytes, so this many would not fit the heap.
func TestTailCallsTakeNoRoom(t *testing.T) {
	for _, call := range []string{
		"(f m)", "(apply f (list m))", "(and #t (or #f (when #t (f m))))", "(cond (m => f))", "(case 1 ((1) (let* () (f m))))",
		"(call-with-values (lambda () m) f)", "(call/cc (lambda (k) (f m)))", "(let-values (((x) m)) (f x))", "(do () (#t (f m)))",
	} {
		passChecks(t, `(define (f n) (if (= n 0) 'done (let ((m (- n 1))) `+call+`))) (check 'done (f 120000))`)
	}
}

func TestDeadSlotsDoNotHoldALargeVector(t *testing.T) {
	passChecks(t, `
		(define (use) (vector-length (make-vector 300000 0)))
		(define (nested n) (if (= n 0) (use) (+ 0 (nested (- n 1)))))
		(check 600000 (+ (nested 20) (use)))`)
}

func TestDeepDataNeedsNoGoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	passChecks(t, `
		(define (nest n) (do ((n n (- n 1)) (x '() (if (odd? n) (list x) (vector x)))) ((= n 0) x)))
		(check #t (equal? (nest 100000) (nest 100000)))
		(check #f (equal? (nest 100000) (nest 100002)))
		(check 250002 (string-length (written (nest 100000))))
		(check 100000 (length (parsed (written (map - (count-up 100000))))))`, roomy...)
}

func TestALongSessionKeepsNoDeadCodeOrSymbols(t *testing.T) {
	_, err := inMachine(t, func(vm *machine) error {
		before := nameMaps.Len(vm.m, vm.symbols.byName.Get(vm.m))
		if err := vm.loadText("(define (f) 'first)"); err != nil {
			return err
		}
		first := closure.Cast(vm.m, symbol.Global.Get(vm.m, vm.intern("f")).Ref())
		firstCode := serialgc.Keep(vm.m, weakCodes.New(vm.m, closure.Code.Get(vm.m, first)))
		const forms = 3000
		for i := range forms {
			if err := vm.loadText(fmt.Sprintf("(define-record-type r (make) r?) (define (f) '(name%d #(1 2 3)))", i)); err != nil {
				return err
			}
			if i%200 == 0 {
				vm.m.CollectFull()
			}
		}
		if !weakCodes.IsCleared(vm.m, firstCode.Get(vm.m)) {
			t.Error("the code of a replaced definition is still alive")
		}
		if n := len(vm.codes.compiled); n > forms {
			t.Errorf("the code table has grown to %d entries", n)
		}
		if added := nameMaps.Len(vm.m, vm.symbols.byName.Get(vm.m)) - before; added > forms/3 || len(vm.layouts) > 2 {
			t.Errorf("%d more symbols and %d record layouts are kept", added, len(vm.layouts))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEvaluationAllocatesNothingInGo(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("a race build allocates the heap's shadow")
	}
	_, err := inMachine(t, func(vm *machine) error {
		err := vm.loadText(`(define (work) (do ((i 0 (+ i 1))) ((= i 20))
			(call/cc (lambda (k) (k (apply max (map (lambda (x) (* x i 1.5)) (list 1 2 3))))))))`)
		work := serialgc.KeepValue(vm.m, symbol.Global.Get(vm.m, vm.intern("work")))
		if n := testing.AllocsPerRun(20, func() { vm.stack.Set(bottomFrame, work.Get(vm.m)); vm.run(0) }); n != 0 {
			t.Errorf("%v allocations in each run", n)
		}
		return err
	}, roomy...)
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkPrograms(b *testing.B) {
	definitions := readFile(b, "testdata/check.scm") + readFile(b, "testdata/programs/benchmarks.scm")
	for _, form := range []string{"(fib 30)", "(tak 18 12 6)", "(tak 24 16 8)"} {
		b.Run(form, func(b *testing.B) {
			if _, err := inMachine(b, func(vm *machine) error {
				err := vm.loadText(definitions)
				for err == nil && b.Loop() {
					err = vm.loadText(form)
				}
				return err
			}, roomy...); err != nil {
				b.Fatal(err)
			}
		})
	}
}

func TestAMisuseOfTheHeapIsNeverAScriptsError(t *testing.T) {
	i := slices.IndexFunc(primitives, func(p primitive) bool { return p.name == "eof-object" })
	original := primitives[i]
	primitives[i] = primitive{original.name, 0, 0, func(c call) value {
		stale := ports.New(c.m)
		ports.New(c.m)
		//serialgc:ignore the test needs a misuse
		return fixnum(ports.End.Get(c.m, stale))
	}}
	defer func() {
		primitives[i] = original
		if err, _ := recover().(error); !errors.Is(err, serialgc.ErrMisuse) {
			t.Errorf("got the panic %v, want one that matches ErrMisuse", err)
		}
	}()
	t.Errorf("the REPL went on: %+v", runCommand(`(guard (e (#t 'caught)) (eof-object))`))
}
