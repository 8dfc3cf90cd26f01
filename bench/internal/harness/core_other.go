//go:build !linux

package harness

import "errors"

// OnOneCore fails, since it needs Linux's CPU affinity.
func OnOneCore(func() error) error {
	return errors.New("only Linux can hold a program to one core")
}
