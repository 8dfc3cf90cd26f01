package tune

import (
	"slices"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/policy"
)

// splitYoung tells eden from the survivors where the log sums them, as before JDK 17.
func splitYoung(records []record) {
	var held, survivor int64
	for i := range records {
		r := &records[i]
		if r.has(gclog.FactSurvivors) {
			held = r.after.from.Used
			continue
		}
		if r.desiredSurvivor > 0 {
			survivor = 2 * r.desiredSurvivor
		}
		split := func(s *spaces, inFrom int64) {
			size := survivor
			if size == 0 || size > s.eden.Capacity/2 || r.kind == gclog.Full && s.eden.Capacity != r.before.eden.Capacity {
				size = s.eden.Capacity / 9 / policy.SpaceAlignment * policy.SpaceAlignment
			}
			s.from = gclog.Space{Used: min(inFrom, s.eden.Used), Capacity: size}
			s.eden.Used -= s.from.Used
			s.eden.Capacity -= size
		}
		split(&r.before, held)
		if held = 0; r.kind == gclog.Young && !r.failed && r.after.eden.Used <= r.after.eden.Capacity/2 {
			held = r.after.eden.Used
		}
		split(&r.after, held)
	}
}

// guessGenerations divides the totals of a log without detail. Eden is as large as
// what is allocated between young collections, and Tenured never shrinks but in a
// full one, so whatever the heap is to lose before then is in a survivor space.
func guessGenerations(records []record) []record {
	records = slices.DeleteFunc(records, func(r record) bool {
		return r.kind == gclog.Exit || r.kind == gclog.Young && r.after.used() >= r.before.used() && r.before.used() > r.before.committed()/2
	})
	if len(records) == 0 {
		return []record{{kind: gclog.Exit}}
	}
	var shares []float64
	for i := range records {
		if r := &records[i]; i > 0 && r.kind == gclog.Young && r.cause == forRoom && r.before.committed() > 0 {
			shares = append(shares, float64(r.before.used()-records[i-1].after.used())/float64(r.before.committed()))
		}
	}
	edenShare := 8.0 / 29 // by default
	if len(shares) > 0 {
		if mean := sum(shares) / float64(len(shares)); mean < 0.9*edenShare || mean > 1.1*edenShare {
			edenShare = min(max(mean, 0.001), 0.85)
		}
	}
	divide := func(total gclog.Space, inTenured, inFrom int64) spaces {
		eden := int64(float64(total.Capacity) * edenShare)
		return spaces{
			gclog.Space{Used: max(total.Used-inTenured-inFrom, 0), Capacity: eden},
			gclog.Space{Used: inFrom, Capacity: eden / 8},
			gclog.Space{Used: inTenured, Capacity: total.Capacity - eden - eden/8},
		}
	}
	floor := int64(1) << 62
	for i := len(records) - 1; i >= 0; i-- {
		r := &records[i]
		total := r.after.tenured
		if r.missing &^= gclog.FactGenerations | gclog.FactSurvivors; r.kind == gclog.Full {
			r.after, floor = divide(total, min(total.Used, divide(total, 0, 0).tenured.Capacity), 0), 1<<62
			continue
		}
		floor = min(floor, total.Used)
		survivor := divide(total, 0, 0).from.Capacity
		inFrom := min(total.Used-floor+min(survivor/2, floor/4), survivor)
		r.after = divide(total, total.Used-inFrom, inFrom)
	}
	var last spaces
	for i := range records {
		r := &records[i]
		if i == 0 {
			last.tenured.Used = max(r.before.used()-r.after.eden.Capacity, 0)
		}
		r.before, last = divide(r.before.tenured, last.tenured.Used, last.from.Used), r.after
	}
	return records
}

// guessEdens divides the totals of a self-tuning log without detail. It takes each eden to
// be what was allocated in it, and all that a collection leaves to be in Tenured.
func guessEdens(records []record) []record {
	records = slices.DeleteFunc(records, func(r record) bool { return r.kind == gclog.Exit })
	var held int64
	for i := range records {
		r := &records[i]
		before, after := r.before.tenured, r.after.tenured
		eden := max(before.Used-held, 0)
		r.missing &^= gclog.FactGenerations | gclog.FactSurvivors
		r.before = spaces{eden: gclog.Space{Used: eden, Capacity: eden}, tenured: gclog.Space{Used: before.Used - eden, Capacity: before.Capacity - eden}}
		// A failed promotion is counted twice, in eden and in Tenured.
		r.failed = r.failed || r.kind == gclog.Young && after.Used > before.Used
		held = after.Used
	}
	return records
}
