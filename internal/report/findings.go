package report

import (
	"fmt"
	"slices"
	"time"
)

// A Finding is one thing that is wrong, in plain words.
type Finding struct {
	Title    string `json:"title"`
	Evidence string `json:"evidence"`
	Remedy   string `json:"remedy"`

	kind kind
}

// A kind marks the findings that no sizing of the heap removes.
type kind uint8

const (
	other kind = iota
	leak
	imposed
)

// Leak returns the finding of a likely leak, or nil.
func (s *Summary) Leak() *Finding {
	if i := slices.IndexFunc(s.Findings, func(f Finding) bool { return f.kind == leak }); i >= 0 {
		return &s.Findings[i]
	}
	return nil
}

// Imposed returns the findings of full collections that happen in a heap of any size.
func (s *Summary) Imposed() []Finding {
	return slices.DeleteFunc(slices.Clone(s.Findings), func(f Finding) bool { return f.kind != imposed })
}

// A scope says under which policies a rule applies. The self-tuning one does on purpose
// much of what is a symptom under the classic one, and no flag of its own changes that.
type scope uint8

const (
	always scope = iota
	classicOnly
	selfTuningOnly
)

func (s scope) covers(p Policy) bool { return s == always || (s == selfTuningOnly) == p.SelfTuning }

// rules lists the findings, the gravest first. A check gives no evidence when it
// finds nothing. docs/diagnosis.md states each rule.
var rules = [...]struct {
	title string
	check func(*run) (evidence, remedy string)
	kind  kind
	scope scope
}{
	{"The live set keeps growing: a likely leak", (*run).leak, leak, always},
	{"The heap is too small for the live data", (*run).tooSmall, other, selfTuningOnly},
	{"Full collections run back to back", (*run).backToBack, other, classicOnly},
	{"Pauses last far longer than their CPU time", (*run).waiting, other, always},
	{"Collection takes much of the time", (*run).overhead, other, always},
	{"Explicit collections stop the program", (*run).explicitCollections, imposed, always},
	{"Time is lost to growing the heap", (*run).heapGrowth, other, always},
	{"Class metadata forces full collections", (*run).metadataCollections, imposed, classicOnly},
	{"Promotion fails for lack of room in tenured", (*run).failedPromotions, other, classicOnly},
	{"Survivors overflow, and objects are promoted prematurely", (*run).prematurePromotion, other, classicOnly},
	{"Large objects go straight to tenured", (*run).largeObjects, other, classicOnly},
}

// A diagnosis holds, for each rule, the last run that broke it.
type diagnosis [len(rules)]struct {
	Finding
	run, runs int
}

func (d *diagnosis) examine(r *run, number int) {
	for i, rule := range rules {
		if evidence, remedy := rule.check(r); evidence != "" && rule.scope.covers(r.policy) {
			d[i].Finding, d[i].run = Finding{rule.title, evidence, remedy, rule.kind}, number
			d[i].runs++
		}
	}
}

func (d *diagnosis) findings(runs int) []Finding {
	var findings []Finding
	for _, found := range d {
		if found.runs == 0 {
			continue
		}
		if runs > 1 {
			found.Evidence = fmt.Sprintf("Seen in %d of %d runs, last in run %d. %s", found.runs, runs, found.run, found.Evidence)
		}
		findings = append(findings, found.Finding)
	}
	return findings
}

// matters says whether removing some pauses would be noticed: they take a tenth
// of the pause time, or include the longest pause and that is a long one.
func (r *run) matters(t tally) bool {
	return t.count > 0 && (ratio(t.total, r.all.total) >= 0.1 ||
		t.longest == r.all.longest && t.longest >= 100*time.Millisecond)
}

// cost words the time that some pauses took.
func (r *run) cost(total time.Duration) string {
	return fmt.Sprintf("%s, %s of all pause time", duration(total), percent(ratio(total, r.all.total)))
}

// roomyHeap returns the flags for twice the present heap, or more if tenured, at
// its usual two thirds, would not hold the live set twice over.
func (r *run) roomyHeap() string {
	bytes := max(3*r.live.peak, 2*r.growth.peak)
	if bytes <= r.maxHeap {
		return "-Xms" + flagSize(bytes)
	}
	return fmt.Sprintf("-Xms%[1]s -Xmx%[1]s", flagSize(bytes))
}

func (r *run) overhead() (evidence, remedy string) {
	share := ratio(r.flow.paused, r.flow.elapsed)
	if share < 0.1 || r.flow.paused < time.Second {
		return "", ""
	}
	return fmt.Sprintf("The program was stopped for %s of %s, which is %s.", duration(r.flow.paused), duration(r.flow.elapsed), percent(share)),
		fmt.Sprintf("Collections come less often in a larger heap: try %s, or allocate less.", r.roomyHeap())
}

func (r *run) explicitCollections() (evidence, remedy string) {
	if !r.matters(r.explicit) {
		return "", ""
	}
	return fmt.Sprintf("%s asked for by System.gc() or a tool took %s.", count(r.explicit.count, "full collection"), r.cost(r.explicit.total)),
		"Remove the calls, or ignore the program's with -XX:+DisableExplicitGC. On a JVM, keep them if direct buffers rely on them " +
			"to be freed; hourly ones come from RMI, and -Dsun.rmi.dgc.server.gcInterval sets their interval."
}

func (r *run) metadataCollections() (evidence, remedy string) {
	if !r.matters(r.metadata) {
		return "", ""
	}
	return fmt.Sprintf("%s with the cause Metadata GC Threshold took %s.", count(r.metadata.count, "full collection"), r.cost(r.metadata.total)),
		"Raise the first threshold above what the classes need, as with -XX:MetaspaceSize=256m. If they go on, look for class loaders that are never released."
}

func (r *run) failedPromotions() (evidence, remedy string) {
	if !r.matters(r.failed) {
		return "", ""
	}
	return fmt.Sprintf("%s ran out of room for the survivors, so a full collection had to follow. That took %s.",
			count(r.failed.count, "young collection"), r.cost(r.failed.total)),
		fmt.Sprintf("Give tenured room for a burst of survivors: try %s, or a smaller -Xmn.", r.roomyHeap())
}

func (r *run) largeObjects() (evidence, remedy string) {
	share := ratio(r.direct.bytes, r.allocated)
	if share < 0.1 || r.direct.bytes < 1<<20 || r.direct.steps < 2 {
		return "", ""
	}
	return fmt.Sprintf("Tenured grew by %s between collections, which is %s of all allocation. Only a full collection frees such objects.",
			size(r.direct.bytes), percent(share)),
		fmt.Sprintf("If they die young, reuse or split them, or make room in eden: raise or remove -XX:PretenureSizeThreshold if it is set, "+
			"or else try -Xmn%s with -Xmx raised to match. If they live long, tenured is the right place.", flagSize(3*r.growth.peakYoung))
}
