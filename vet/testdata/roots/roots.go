package roots

import (
	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

func pile(m *gc.Mutator, skip bool) {
	for range 3 {
		gc.Keep(m, N.New(m)) // want: serialgc.Keep makes a root on each turn
	}
	for range 3 {
		r := gc.Keep(m, N.New(m)) // want: pile up
		if skip {
			continue
		}
		r.Pop(m)
	}
	for range 3 {
		Rooted(m) // want: helper.Rooted makes a root
	}
	for range 3 {
		defer m.Open().Close() // want: Mutator.Open makes a root
	}
	for r := range Fresh(m) {
		gc.Keep(m, r) // want: pile up
	}
}

func forgets(m *gc.Mutator) Ref { return gc.Keep(m, N.New(m)).Get(m) }

func callsIt(m *gc.Mutator) {
	for range 3 {
		forgets(m) // want: forgets makes a root
	}
}

func finish(m *gc.Mutator, r gc.Root[Node]) { r.Pop(m) }

func scoped(m *gc.Mutator) {
	defer m.Open().Close()
	forgets(m)
}

func sound(m *gc.Mutator, fails func() error) error {
	var all []gc.Root[Node]
	for range 3 {
		all = append(all, Rooted(m))
	}
	for range 3 {
		scope := m.Open()
		forgets(m)
		if err := fails(); err != nil {
			return err
		}
		scope.Close()
	}
	for range 3 {
		finish(m, Rooted(m))
		scoped(m)
		r := Rooted(m)
		_ = m.Try(func() error { Use(m, r.Get(m)); return nil })
		r.Pop(m)
	}
	for r := range Fresh(m) {
		if root := gc.Keep(m, r); fails() == nil {
			root.Pop(m)
			continue
		}
		break
	}
	return nil
}
