package report

import (
	"fmt"
	"time"

	"github.com/serialgc/serialgc/gclog"
)

// A Policy is what sized a heap's spaces. The zero Policy is the classic one, which is also a JVM's.
type Policy struct {
	SelfTuning bool
	PauseGoal  time.Duration
}

// Learn takes the next event of a log. One that has lost its header may show the policy only in a pause.
func (p *Policy) Learn(e *gclog.Event) {
	if e.Kind == gclog.Init {
		*p = Policy{PauseGoal: e.PauseGoal}
	}
	p.SelfTuning = p.SelfTuning || e.SelfTuning
}

// Name returns "self-tuning" or "classic".
func (p Policy) Name() string {
	if p.SelfTuning {
		return "self-tuning"
	}
	return "classic"
}

func (p Policy) String() string {
	if p.PauseGoal > 0 {
		return fmt.Sprintf("%s policy, pause goal %d ms", p.Name(), p.PauseGoal.Milliseconds())
	}
	return p.Name() + " policy"
}

// capacity returns the size of a heap. The log's total leaves out the empty survivor space,
// and so would change whenever the self-tuning policy resizes that.
func (p Policy) capacity(s gclog.Spaces) int64 {
	if p.SelfTuning {
		return s.Capacity() + s.To.Capacity
	}
	return s.Capacity()
}
