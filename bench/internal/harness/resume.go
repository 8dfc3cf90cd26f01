package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// StatusUnfinished tells a script that --limit left work to do.
const StatusUnfinished = 3

// ErrLimit makes [Main] exit with StatusUnfinished.
var ErrLimit = errors.New("stopped at --limit; repeat the command for what remains")

// A Budget bounds the new work of one invocation.
type Budget struct {
	Limit int // none if 0
	spent int
}

// Spend counts a new piece of work, or returns ErrLimit.
func (b *Budget) Spend() error {
	if b.Limit > 0 && b.spent >= b.Limit {
		return ErrLimit
	}
	b.spent++
	return nil
}

// Load reads what [Store] wrote. A missing file is no error.
func Load[T any](path string, value *T) (found bool, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return false, fmt.Errorf("%s: %w; delete the file to repeat its run", path, err)
	}
	return true, nil
}

// Store writes value as JSON, in one step.
func Store[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return ReplaceFile(path, text)
}

// ReplaceFile never lets a reader see a part of the text.
func ReplaceFile(path string, text []byte) error {
	if err := os.WriteFile(path+".draft", text, 0o666); err != nil {
		return err
	}
	return os.Rename(path+".draft", path)
}
