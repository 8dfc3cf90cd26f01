package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// tuner returns the absolute path of the serialgc that is being judged. Unlike
// the one that runs workloads, it follows the source.
func (l *lab) tuner(ctx context.Context) (string, error) {
	if l.serialgc == "" {
		return harness.BuildGo(ctx, "..", serialgcPackage, filepath.Join(l.data, "bin", "tuner"))
	}
	path, err := exec.LookPath(l.serialgc)
	if err != nil {
		return "", fmt.Errorf("--serialgc: %w", err)
	}
	return filepath.Abs(path)
}

// ask runs a serialgc command that prints JSON.
func ask[T prediction | recommendation](cmd *exec.Cmd, answer *T) error {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(stdout, answer)
	}
	if err != nil {
		return harness.CommandError(cmd, err, string(stdout)+stderr.String())
	}
	return nil
}
