package serialgc

import "github.com/serialgc/serialgc/gclog"

// Clone returns an independent copy of the heap, with the same flags, objects and
// run-time types. [Persistent.In] and [Stack.In] find its roots. Go values behind
// handles are shared. The clone has the same [Config.Logger], but no logs, subscribers or cleaners.
//
// Clone runs as a [Heap.Do] of its own. It may collect. It stops the world while it copies all
// that is in use, garbage included, so call [Mutator.CollectFull] first if there will be many clones.
func (h *Heap) Clone() (clone *Heap, err error) {
	err = h.Do(func(m *Mutator) error {
		a := &audience{log: new(gclog.Writer), logger: h.audience.logger}
		core, err := m.core.Clone(a)
		if err == nil {
			clone = a.attend(core)
		}
		return err
	})
	return clone, err
}
