// Package harness holds what the programs that measure serialgc share: running
// and building other programs, reading their logs, keeping results, and tables.
package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// Main calls run with a context that an interrupt ends, and exits with status 1
// if it fails, or StatusUnfinished if it stops at its limit.
func Main(name string, run func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	stop()
	if errors.Is(err, ErrLimit) {
		os.Exit(StatusUnfinished)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}

// inheritedVariables are all that measured programs see of our environment. Any
// other, such as JAVA_TOOL_OPTIONS, GOGC or LD_PRELOAD, might tune one of them.
var inheritedVariables = []string{"PATH", "HOME", "JAVA_HOME", "TMPDIR", "SystemRoot"}

// CleanEnvironment returns the environment of a measured program.
func CleanEnvironment() []string {
	env := []string{"LC_ALL=C.UTF-8"} // in the C locale Java cannot open a file with a non-ASCII name
	for _, name := range inheritedVariables {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// OrphanDelay bounds the wait for a killed child's own children, which may hold
// its pipes open.
const OrphanDelay = time.Second

// RunTool runs an untimed step in the user's own environment, and returns both
// its streams.
func RunTool(ctx context.Context, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = OrphanDelay
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", CommandError(cmd, err, string(output))
	}
	return string(output), nil
}

// CommandError describes a failed command with what it printed.
func CommandError(cmd *exec.Cmd, err error, output string) error {
	return fmt.Errorf("%v: %w\n%s", cmd, err, strings.TrimSpace(output))
}

// Executable returns the file name that this system gives a program at path.
func Executable(path string) string {
	if runtime.GOOS == "windows" {
		return path + ".exe"
	}
	return path
}

// BuildGo builds a package of the module in moduleDir, and returns the path of
// the executable.
func BuildGo(ctx context.Context, moduleDir, pkg, path string) (string, error) {
	if _, err := os.Stat(filepath.Join(moduleDir, pkg)); errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("%w; start this with \"go -C bench run\" at the top of serialgc's source tree", err)
	}
	executable := Executable(path)
	// Without the stamp of a commit, an executable that is up to date is left alone.
	if _, err := RunTool(ctx, "go", "-C", moduleDir, "build", "-buildvcs=false", "-o", executable, pkg); err != nil {
		return "", fmt.Errorf("building %s: %w", pkg, err)
	}
	return executable, nil
}

// Serialgc returns the path of the command: prebuilt, which is the value of
// --serialgc, or if that is empty, one that it builds in dir.
func Serialgc(ctx context.Context, prebuilt, dir string) (string, error) {
	if prebuilt == "" {
		return BuildGo(ctx, "..", "./cmd/serialgc", filepath.Join(dir, "serialgc"))
	}
	executable, err := findExecutable(prebuilt)
	if err != nil {
		return "", fmt.Errorf("--serialgc: %w", err)
	}
	return executable, nil
}

// findExecutable returns a path to a program that still holds in another directory.
func findExecutable(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// InScratch calls run with a directory that lasts as long as the call.
func InScratch(run func(dir string) error) error {
	dir, err := os.MkdirTemp("", "serialgc-bench-")
	if err != nil {
		return err
	}
	return errors.Join(run(dir), os.RemoveAll(dir))
}

// GoSource returns the path of a directory of GOROOT. It is free of links, which
// the index workload would not follow.
func GoSource(ctx context.Context, dir string) (string, error) {
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(goroot)), dir))
}
