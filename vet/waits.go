package vet

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

// A wait is a place where a goroutine may sleep, and the chain by which it does.
type wait struct {
	at    token.Pos
	chain []string
}

func (f *flow) noteWait(instruction ssa.Instruction) {
	var what string
	switch i := instruction.(type) {
	case *ssa.Send:
		what = "a send on a channel"
	case *ssa.Select:
		if i.Blocking {
			what = "a select"
		}
	case *ssa.UnOp:
		if i.Op == token.ARROW {
			what = "a receive from a channel"
		}
	}
	if what != "" && f.last {
		f.waits = append(f.waits, wait{instruction.Pos(), []string{what}})
	}
}

func (f *flow) noteWaitIn(site ssa.CallInstruction, c callee, m mode) {
	if !f.last || m != enabled || c.Waits == nil {
		return
	}
	at := site.Pos()
	if c.name == "" && c.waitsAt.IsValid() {
		at = c.waitsAt
	}
	f.waits = append(f.waits, wait{at, c.chain(c.Waits)})
}

// settleWaits reports the waits of a function that has a mutator, and leaves the others' to their callers.
func (f *flow) settleWaits() {
	if len(f.waits) == 0 {
		return
	}
	if len(f.found.Mutators) == 0 && !slices.ContainsFunc(f.fn.Params, func(p *ssa.Parameter) bool { return isMutator(p.Type()) }) {
		f.found.Waits, f.found.waitsAt = f.waits[0].chain, f.waits[0].at
		return
	}
	for _, w := range f.waits {
		cure := "put it inside Blocking"
		if strings.HasSuffix(w.chain[len(w.chain)-1], "Lock") {
			cure += ", or use a serialgc.Mutex"
		}
		f.findings = append(f.findings, analysis.Diagnostic{Pos: w.at, Message: fmt.Sprintf(
			"%s can wait%s while the mutator is enabled, which holds up every collection; %s", w.chain[0], describeChain(w.chain, w.chain[0]), cure)})
	}
}
