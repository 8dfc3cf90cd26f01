package tune

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// A step is a stretch of allocation and the collection, or the exit, that ends it.
type step struct {
	*record
	clock     float64 // bytes allocated by its end
	allocated float64
	direct    float64 // the part of that which went straight to Tenured, as large objects do
	// stretch is the part that the self-tuning policy put in Tenured whatever its size.
	// No young collection shows how it fared.
	stretch float64
	unit    float64 // the size of eden, or of the last one that there was
}

// scavenged says whether the step shows what survived a young collection.
func (s *step) scavenged() bool {
	return s.kind == gclog.Young && !s.failed && s.after.eden.Used < s.before.eden.Used/2+1
}

func (s *step) promoted() float64 { return float64(max(s.after.tenured.Used-s.before.tenured.Used, 0)) }

const (
	// A JVM loads about 1 MB of archived objects into Tenured as it starts.
	mostPreloaded = 2 << 20
	// Old logs do not number their collections, so a late first one marks a rotated file.
	longestStartup = time.Minute
	// The self-tuning policy samples a stretch with an eden of at most this size.
	largestProbe = 1 << 20
)

// run interprets the recording.
func (c *recording) run(name string) (*Run, error) {
	run := &Run{
		Name: name, Figures: c.figures, Finished: c.finished, Elapsed: c.last, memory: c.header.Memory,
		Ours:   c.ours(),
		midway: c.firstID > 0 || c.first > longestStartup && c.records[0].before.tenured.Used > mostPreloaded,
		coarse: c.records[0].kind != gclog.Exit &&
			!slices.ContainsFunc(c.records, func(r record) bool { return r.kind != gclog.Exit && r.has(gclog.FactGenerations) }),
	}
	records := slices.Clone(c.records)
	if run.coarse && c.header.SelfTuning {
		records = guessEdens(records)
	} else if run.coarse {
		records = guessGenerations(records)
	}
	// Up to JDK 21, a young collection that leads into a full one has only totals,
	// and the full one reports the state before both.
	records = slices.DeleteFunc(records, func(r record) bool { return !r.has(gclog.FactGenerations) })
	splitYoung(records)

	last := spaces{tenured: records[0].before.tenured}
	if run.midway {
		run.Elapsed -= c.first
		last.from = records[0].before.from
	} else {
		last.tenured.Used = min(last.tenured.Used, mostPreloaded)
	}
	run.preload = float64(last.used())
	run.steps = make([]step, len(records))
	clock, unit := 0.0, float64(policy.SpaceAlignment)
	for i := range records {
		r := &records[i]
		s := step{record: r, allocated: float64(max(r.before.used()-last.used(), 0))}
		if last.eden.Used == 0 { // or else the heap is tight, and small objects go there too
			s.direct = min(float64(max(r.before.tenured.Used-last.tenured.Used, 0)), s.allocated)
		}
		// Beside a probe or no eden at all, the policy takes every object there.
		if c.header.SelfTuning && r.before.eden.Capacity <= largestProbe && s.direct > float64(r.before.eden.Capacity) {
			s.direct, s.stretch = 0, s.direct
		}
		if r.before.eden.Capacity > 0 || !c.header.SelfTuning {
			unit = float64(r.before.eden.Capacity)
		}
		clock += s.allocated
		s.clock, s.unit = clock, unit
		run.steps[i], last = s, r.after
		run.hasAges = run.hasAges || len(r.ages) > 0
		run.Figures.PeakCommitted = max(run.Figures.PeakCommitted, r.before.committed(), r.after.committed())
	}
	if err := run.inferFlags(&c.header, c.rules()); err != nil {
		return nil, err
	}
	run.OutOfMemory = run.endsFull()
	return run, nil
}

func (c *recording) ours() bool {
	return c.header.SelfTuning || strings.HasPrefix(c.header.Version, "serialgc")
}

// rules goes by the log's version or, lacking that, by how it reports a full collection.
func (c *recording) rules() policy.Rules {
	version := strings.TrimPrefix(c.header.Version, "1.")
	digits := version[:len(version)-len(strings.TrimLeft(version, "0123456789"))]
	if release, err := strconv.Atoi(digits); err == nil {
		return policy.RulesOfJDK(release)
	}
	if c.ours() {
		return policy.Ours
	}
	for i := 1; i < len(c.records); i++ {
		r, before := &c.records[i], &c.records[i-1]
		if r.kind == gclog.Full && r.cause == forRoom {
			if before.kind == gclog.Young && r.before.used() <= before.after.used()+1<<20 {
				break
			}
			return policy.JDK25
		}
	}
	return policy.JDK17
}
