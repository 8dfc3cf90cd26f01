package heap

import "errors"

// A Misuse is what the library panics with when a program breaks one of its
// rules. The heap is unharmed.
type Misuse string

// ErrMisuse matches every Misuse.
var ErrMisuse = errors.New("serialgc: misuse")

func (m Misuse) Error() string { return string(m) }
func (Misuse) Unwrap() error   { return ErrMisuse }
