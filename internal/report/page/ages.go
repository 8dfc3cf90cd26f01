package page

import "github.com/serialgc/serialgc/gclog"

const (
	ageCount   = len(gclog.Event{}.Ages)
	ageColumns = 48
)

// A column sums the age tables of consecutive young collections.
type column struct {
	firstID int
	tables  int64
	bytes   [ageCount]int64
}

func (c column) Merge(later column) column {
	c.tables += later.tables
	for age, bytes := range later.bytes {
		c.bytes[age] += bytes
	}
	return c
}

// A census follows the bytes of each age from one age table to the next.
type census struct {
	columns series[column]
	tables  int64
	oldest  int // the highest age seen

	// Of the bytes that a collection found at an age, and would have copied to
	// the survivor space, those that it did. Age 0 is eden.
	found, copied [ageCount]int64
	overflows     int64 // tables of a full survivor space, which miss what did not fit

	// The collection before. The table is zero unless that was a young one that logged it.
	table     [ageCount]int64
	threshold int
	used      int64
	usedKnown bool
}

func (c *census) restart() { c.table, c.usedKnown = [ageCount]int64{}, false }

func (c *census) add(e *gclog.Event) {
	if e.Kind == gclog.Young && e.Has(gclog.FactAges) && !e.PromotionFailed {
		c.count(e)
		c.table, c.threshold = e.Ages, e.Threshold
	} else {
		c.restart()
	}
	c.used, c.usedKnown = e.After.Used(), true
}

func (c *census) count(e *gclog.Event) {
	c.columns.add(c.tables, column{e.ID, 1, e.Ages})
	c.tables++

	if e.Has(partFacts[eden]) {
		c.follow(0, e.Before.Eden.Used, e.Ages[1])
		if room := e.After.From.Capacity; e.After.From.Used >= room-room/100 {
			c.overflows++
		}
	} else if c.usedKnown {
		c.follow(0, e.Before.Used()-c.used, e.Ages[1])
	}
	for age := 1; age < ageCount; age++ {
		if e.Ages[age] > 0 {
			c.oldest = max(c.oldest, age)
		}
		// Bytes at the threshold leave for tenured, where the table cannot see them.
		if age < c.threshold && age+1 < ageCount {
			c.follow(age, c.table[age], e.Ages[age+1])
		}
	}
}

func (c *census) follow(age int, found, copied int64) {
	if found > 0 {
		c.found[age] += found
		c.copied[age] += min(copied, found)
	}
}

// survival returns the share of allocated bytes that reach each age from 1, as
// the product of the rates at the ages below, up to the last age with evidence.
func (c *census) survival() []float64 {
	var curve []float64
	share := 1.0
	for age := 0; age < ageCount && c.found[age] > 0; age++ {
		share *= float64(c.copied[age]) / float64(c.found[age])
		curve = append(curve, share)
	}
	return curve
}
