package serialgc

// The fast paths of allocation and the accessors must be inlined into their callers,
// and Go inlines only what costs 80 or less. A call costs 57, but a call of a
// parameter costs 17 and is still inlined afterwards if the argument can be. That
// is why steps are passed as functions. TestFastPathsAreInlined guards the result.

// inline carries the same trick further, for generic code, whose steps cannot be
// passed without their dictionary. A function literal costs 15 whatever is in it,
// and one that is called once is inlined up to a cost of 800. Go never inlines a
// function into itself, so what body calls must use inlineStep instead.
func inline(body func())     { body() }
func inlineStep(body func()) { body() }
