package tune

import (
	"sync"

	"github.com/serialgc/serialgc/gclog"
)

// A profile is what one run tells of the program, before any scenario.
type profile struct {
	run         *Run
	survival    *survival
	live        []band
	held        float64 // the most that a collection left in the heap
	costs       *costs
	clocks      []float64 // of the steps
	forced      []step    // collections that happen under any flags
	waste       float64   // the bytes of eden that a collection finds unused
	timePerByte float64   // the program's own

	programs func() *[len(scenarios)]*program
	// own holds the replays of the run's own flags, whose errors correct those of flags nearby.
	own func() *[len(scenarios)]outcome
}

func newProfile(run *Run) *profile {
	p := &profile{run: run, survival: survivalOf(run), clocks: make([]float64, len(run.steps))}
	p.live, p.costs = liveSetOf(run, p.survival), costsOf(run, p.survival)
	filled := 0.0
	for i, s := range run.steps {
		p.clocks[i] = s.clock
		if s.kind != gclog.Exit {
			p.held = max(p.held, float64(s.after.used()))
		}
		switch {
		case s.kind != gclog.Exit && s.cause != forRoom:
			p.forced = append(p.forced, s)
		case s.scavenged():
			p.waste += float64(s.before.eden.Capacity) - float64(s.before.eden.Used) - s.direct
			filled++
		}
	}
	p.waste = max(p.waste/max(filled, 1), 0)
	p.timePerByte = float64(max(run.Elapsed-run.Figures.TotalPause, 0)) / max(run.clock(), 1)

	p.programs = sync.OnceValue(func() (programs *[len(scenarios)]*program) {
		programs = new([len(scenarios)]*program)
		fleeting := p.survival.fleeting(run)
		for i, sc := range scenarios {
			s := p.survival
			if sc.lifetime <= -0.5 {
				s = fleeting
			}
			programs[i] = newProgram(p, s, sc)
		}
		return programs
	})
	p.own = sync.OnceValue(func() (own *[len(scenarios)]outcome) {
		own = new([len(scenarios)]outcome)
		for i, g := range p.programs() {
			own[i] = g.replay(&run.Settings, run.Geometry)
		}
		return own
	})
	return p
}
