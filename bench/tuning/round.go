package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/serialgc/serialgc/bench/internal/harness"
)

// runOrder returns the order of n settings in a round of p. It is shuffled, so
// that no setting always follows the same one, and seeded, so that a round that
// was cut short goes on as it began.
func runOrder(p program, round, n int) []int {
	seed := sha256.Sum256(fmt.Append(nil, p.name, " ", round))
	return rand.New(rand.NewChaCha8(seed)).Perm(n)
}

// warmUp makes an unrecorded run before the first new run of p's round, because
// the first touch of a page is slower right after another program. The last
// round to be warmed is kept on disk, so that --limit does not add such runs.
func (l *lab) warmUp(ctx context.Context, p program, round int) error {
	path, current := filepath.Join(l.data, "warm.txt"), fmt.Sprintln(p.name, round)
	if last, err := os.ReadFile(path); err == nil && string(last) == current {
		return nil
	}
	if _, err := l.execute(ctx, p, p.base().flags, filepath.Join(l.data, "warm.log")); err != nil {
		return fmt.Errorf("warming up %s: %w", p.name, err)
	}
	return harness.ReplaceFile(path, []byte(current))
}
