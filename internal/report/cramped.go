package report

import (
	"fmt"

	"github.com/serialgc/serialgc/gclog"
)

// crampedShare is far more than a full collection leaves in use in a self-tuning heap that can still grow.
const crampedShare = 0.8

// crampedFulls follows the full collections that left a self-tuning heap little room.
type crampedFulls struct {
	tally
	used, capacity int64 // after the one that left most
}

func (c *crampedFulls) add(e *gclog.Event, capacity int64) {
	if used := e.After.Used(); forRoom(e) && ratio(used, capacity) >= crampedShare {
		if c.tally.add(e.Pause); used >= c.used {
			c.used, c.capacity = used, capacity
		}
	}
}

func (r *run) tooSmall() (evidence, remedy string) {
	c := &r.cramped
	if c.count < 3 || !r.matters(c.tally) {
		return "", ""
	}
	return fmt.Sprintf("%s left the heap over %s full, with up to %s of %s in use, and took %s.",
			count(c.count, "full collection"), percent(crampedShare), size(c.used), size(c.capacity), r.cost(c.total)),
		fmt.Sprintf("The heap cannot grow with the live data. Try -Xmx%s, or keep less data alive.", flagSize(2*c.used))
}
