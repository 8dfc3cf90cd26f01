//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// hasFewDescriptors is true in a child process that may open 64 files. In any other
// process it runs the test again in such a child, which must pass.
func hasFewDescriptors(t *testing.T) bool {
	const inChild = "SCHEME_TEST_FEW_DESCRIPTORS"
	if os.Getenv(inChild) != "" {
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 64, Max: 64}); err != nil {
			t.Fatal(err)
		}
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=2m", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	if output, err := child.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func TestDroppedPortsNeverUseUpTheDescriptors(t *testing.T) {
	if !hasFewDescriptors(t) {
		return
	}
	passChecks(t, fmt.Sprintf("(define name %q)", filepath.Join(t.TempDir(), "file"))+`
		(for-each (lambda (open) (do ((i 0 (+ i 1))) ((= i 500)) (check #t (port? (open name)))))
		          (list open-output-file open-binary-output-file open-input-file open-binary-input-file))

		; Ports that are still in use are not closed, so here the error is the program's.
		(define held '())
		(check #t (guard (e (#t (file-error? e))) (let hoard () (set! held (cons (open-input-file name) held)) (hoard))))
		(check #t (eof-object? (read-char (car held))))
		(set! held '())
		(check #t (port? (open-input-file name)))`, roomy...)
}
