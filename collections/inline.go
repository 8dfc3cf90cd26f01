package collections

// inline makes the function that calls it cheap enough to be inlined, body and
// all. The root package's inline.go explains how. What body calls must use
// inlineStep instead.
func inline(body func())     { body() }
func inlineStep(body func()) { body() }
