package tune

// mostReplayed is about how many collections a replay works out. Where there are
// more, each stands for several in a row, so that the time of a prediction depends
// on neither the length of the log nor the size of the heap.
const mostReplayed = 1000

// A mark is a point of a replay.
type mark struct {
	outcome
	clock, tenuredUsed float64
	eden, heap         int64
}

func (r *replay) mark() mark { return mark{r.outcome, r.now.clock, r.tenuredUsed, r.eden, r.heap()} }

// repeat takes what happened since a mark to happen again: one young collection, or
// a whole cycle up to a full one. Pace is the running mean of such stretches. It stops
// short of the limit on the clock, and of the ceiling on Tenured's use.
func (r *replay) repeat(since *mark, pace *float64, limit, ceiling float64) {
	length, promoted := r.now.clock-since.clock, r.tenuredUsed-since.tenuredUsed
	if length <= 0 || r.outOfMemory {
		return
	}
	if *pace == 0 {
		*pace = length
	}
	*pace = mix(*pace, length, 0.25)
	stride := r.run.clock() / mostReplayed
	if r.full > since.full && r.young > since.young+1 {
		stride *= 8 // such a cycle takes several steps to work out
	}
	times := min(stride / *pace, (limit-r.now.clock)/length) - 1
	if promoted > 0 {
		times = min(times, (ceiling-r.tenuredUsed)/promoted-1)
	}
	if times = float64(int64(times)); times <= 0 {
		return
	}
	r.young += times * (r.young - since.young)
	r.full += times * (r.full - since.full)
	r.youngPause += times * (r.youngPause - since.youngPause)
	r.fullPause += times * (r.fullPause - since.fullPause)
	r.tenuredUsed += times * promoted
	r.touched.tenured = max(r.touched.tenured, r.tenuredUsed)
	for i := range r.survivors {
		r.survivors[i].from += times * length
		r.survivors[i].to += times * length
	}
	r.now = r.at(r.now.clock + times*length)
	r.emptied, r.lastFull.clock = r.now, r.lastFull.clock+times*length
	r.lastFull.paused += r.pause() - since.pause() - (r.pause()-since.pause())/(times+1)
	r.sizing.skipped(times*length, r.full > since.full)
	r.notePeak()
}
