package serialgc

// SetGlobal makes r a root with a name, in place of any that had it. A nil r removes the name.
// Globals are how a program finds its objects in a [Snapshot] that it has loaded. Any mutator of
// the heap may use them, and neither SetGlobal nor Global collects.
func (m *Mutator) SetGlobal(name string, r Ref[Any]) {
	m.checkEnabled()
	m.core.SetGlobal(name, m.addrOrNil(r.r))
}

// Global returns the object that [Mutator.SetGlobal] gave the name, or nil.
func (m *Mutator) Global(name string) Ref[Any] {
	m.checkEnabled()
	return Ref[Any]{r: ref{m.core.Global(name), m.core.Stamp}}
}
