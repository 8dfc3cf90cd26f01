// Package expvarheap shows a heap's figures through expvar. It stands apart because
// importing expvar adds a handler to net/http's default mux.
//
// Publish each heap's [Var] under a name of its own:
//
//	expvar.Publish("heap", expvarheap.Var(heap))
package expvarheap

import (
	"expvar"

	"github.com/serialgc/serialgc"
)

// Var returns a variable whose value is h's [serialgc.Stats] as JSON, with sizes in
// bytes and times in nanoseconds.
func Var(h *serialgc.Heap) expvar.Var { return expvar.Func(func() any { return h.Stats() }) }
