package heap

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/serialgc/serialgc/internal/card"
	"github.com/serialgc/serialgc/internal/mem"
	"github.com/serialgc/serialgc/internal/object"
	"github.com/serialgc/serialgc/internal/policy"
)

const (
	// origin is the lowest address. No memory lies below it, so 0 can be nil.
	origin = Addr(policy.SpaceAlignment / object.WordSize)
	// addressLimit is what 32 bits can reach. The largest heap gives up its last
	// origin words to stay below it.
	addressLimit Addr = 1 << 32
)

// commit is a variable so that tests can have it refuse.
var commit = (*mem.Region).Commit

// A space holds objects from bottom to top, and is committed up to end.
type space struct{ bottom, top, end Addr }

func emptySpace(bottom Addr, bytes int64) space {
	return space{bottom, bottom, bottom.Plus(wordsIn(bytes))}
}

func (s *space) free() uint64         { return uint64(s.end - s.top) }
func (s *space) isEmpty() bool        { return s.top == s.bottom }
func (s *space) contains(a Addr) bool { return s.bottom <= a && a < s.top }
func (s *space) used() int64          { return bytesIn(uint64(s.top - s.bottom)) }
func (s *space) capacity() int64      { return bytesIn(uint64(s.end - s.bottom)) }

// take cuts words from the free part, or returns nil.
func (s *space) take(words uint64) Addr {
	if words > s.free() {
		return 0
	}
	s.top = s.top.Plus(words)
	return s.top - Addr(words)
}

func wordsIn(bytes int64) uint64 { return uint64(bytes) / object.WordSize }
func bytesIn(words uint64) int64 { return int64(words) * object.WordSize }

// A partition is the division of a heap into spaces. Their bottoms are multiples of grainWords.
type partition struct {
	eden, from, to, tenured space
	// base is empty unless the heap shares an image. No collection moves it.
	base space
	// Young objects lie from boundary on, and old ones below it.
	boundary Addr
}

func (p *partition) isYoung(a Addr) bool { return a >= p.boundary }

func (p *partition) youngEnd() Addr { return max(p.from.end, p.to.end) }

// spaces lists the spaces in the order in which a full collection packs them.
func (p *partition) spaces() [4]*space { return [...]*space{&p.tenured, &p.eden, &p.from, &p.to} }

// allSpaces is spaces with the base.
func (p *partition) allSpaces() [5]*space {
	return [...]*space{&p.base, &p.tenured, &p.eden, &p.from, &p.to}
}

// placeSurvivors makes two empty survivor spaces from bottom on.
func (p *partition) placeSurvivors(bottom Addr, bytes int64) {
	p.from = emptySpace(bottom, bytes)
	p.to = emptySpace(p.from.end, bytes)
}

// widen lets the next compaction fill s up to end, over the spaces above it. Those must then
// be packed in the order of their addresses, and be laid out anew afterwards.
func (p *partition) widen(s *space, end Addr) {
	if s.end = end; p.from.bottom > p.to.bottom {
		p.from, p.to = p.to, p.from
	}
}

// An arena is a heap's memory: one reservation, laid out as
//
//	| side tables | base | tenured ... boundary | eden ... survivors | reserved |
//
// The side tables take 4.4 % of the heap's maximum. They are accessible from the
// start, and like the spaces they use memory only where they have been touched.
type arena struct {
	region mem.Region
	memory object.Memory
	// zero is the offset in the region of address 0.
	zero uint64

	partition
	// limit is the end of the reservation.
	limit                 Addr
	hugePages, hugeTables bool
	warmer                warmer
	// commitError is why the OS last refused to let a generation grow.
	commitError error

	cards card.Table
	// baseStarts is shared, as the base is.
	starts, baseStarts card.Starts
	marks              bitmap
	// ranks has an entry for each word of marks; see compaction.
	ranks table[uint32]
	// reach has an entry for each stretch of reachWords; see marker.
	reach table[uint32]
	// evacuated counts the words that young collections have found alive in each grain.
	evacuated table[uint32]
	// work is the stack of whichever collection is running.
	work      unsafe.Pointer
	workBytes uint64
	tables    [8]sideTable
}

// A table is an array in the arena. Indexes come from addresses in the heap, so
// they are in range and the hot loops need not check them.
type table[T any] struct{ base unsafe.Pointer }

func (t table[T]) at(i uint64) *T {
	var entry T
	return (*T)(unsafe.Add(t.base, i*uint64(unsafe.Sizeof(entry))))
}

func (t table[T]) slice(start, end uint64) []T { return unsafe.Slice(t.at(start), end-start) }

// A sideTable has one byte for every so many words of the heap.
type sideTable struct {
	base         *unsafe.Pointer
	wordsPerByte uint64
	offset       uint64
}

// workWordsPerByte gives the work stack 1/64 of the heap: 32 KB in the smallest.
const workWordsPerByte = 8

// A grain is the unit in which the places of survivors are counted.
const grainWords = uint64(policy.SpaceAlignment / object.WordSize)

func grainOf(a Addr) uint64    { return uint64(a) / grainWords }
func grainsTo(end Addr) uint64 { return (uint64(end) + grainWords - 1) / grainWords }

// reserve takes the addresses up to the limit, and commits the spaces of the partition.
func (a *arena) reserve() (err error) {
	a.workBytes = uint64(a.limit) / workWordsPerByte
	a.tables = [...]sideTable{
		{base: &a.evacuated.base, wordsPerByte: grainWords / 4},
		{base: &a.cards.Groups, wordsPerByte: card.GroupWords},
		{base: &a.cards.Cards, wordsPerByte: card.Words},
		{base: &a.starts.Entries, wordsPerByte: card.Words},
		{base: &a.reach.base, wordsPerByte: reachWords / 4},
		{base: &a.ranks.base, wordsPerByte: blockWords / 4},
		{base: &a.marks.base, wordsPerByte: blockWords / 8},
		{base: &a.work, wordsPerByte: workWordsPerByte},
	}
	const cacheLine, largestPage = 64, 64 << 10
	var size uint64
	for i := range a.tables {
		covered := alignUp(uint64(a.limit)+1, grainWords)
		if base := a.tables[i].base; base == &a.cards.Groups || base == &a.cards.Cards {
			covered = alignUp(covered, card.GroupWords) // cards are cleaned a group at a time
		}
		a.tables[i].offset = size
		size += alignUp(covered/a.tables[i].wordsPerByte, cacheLine)
	}
	a.zero = alignUp(size, largestPage) - uint64(bytesIn(uint64(origin)))
	if a.region, err = mem.Reserve(a.offset(a.limit)); err != nil {
		return refusal(err)
	}
	a.findTables()
	for _, r := range [...][2]uint64{
		{0, a.offset(origin)}, {a.offset(a.tenured.bottom), a.offset(a.tenured.end)}, {a.offset(a.boundary), a.offset(a.youngEnd())},
	} {
		if err := commit(&a.region, r[0], r[1]); err != nil {
			return errors.Join(refusal(err), a.region.Release())
		}
	}
	return nil
}

func (a *arena) findTables() {
	for _, t := range a.tables {
		*t.base = a.region.At(t.offset)
	}
	a.memory.Base = a.region.At(a.zero)
}

// mapBase releases the region if it fails.
func (a *arena) mapBase(image *Image) error {
	if err := a.region.Map(a.offset(origin), image.Pages, uint64(bytesIn(uint64(origin)))); err != nil {
		return errors.Join(refusal(err), a.region.Release())
	}
	starts, _ := image.StartsAt()
	a.baseStarts.Entries = unsafe.Pointer(a.memory.Header(starts))
	return nil
}

// refusal explains why there is no new heap.
func refusal(cause error) error {
	return fmt.Errorf("serialgc: the system refused memory for a heap: %w; lower -Xmx or -Xms, close other heaps, "+
		"or raise the process's limits (on Linux: ulimit -v, ulimit -d, vm.max_map_count)", cause)
}

func alignUp(n, unit uint64) uint64 { return (n + unit - 1) / unit * unit }

func (a *arena) offset(addr Addr) uint64 { return a.zero + uint64(addr)*object.WordSize }

// moveEnd commits or gives back the memory between a generation's two ends.
func (a *arena) moveEnd(old, end Addr) bool {
	if end > old {
		a.commitError = commit(&a.region, a.offset(old), a.offset(end))
		return a.commitError == nil
	}
	if end < old {
		a.warmer.stop()
		a.region.Decommit(a.offset(end), a.offset(old))
		for _, t := range a.tables {
			a.region.Discard(t.offset+uint64(end)/t.wordsPerByte+1, t.offset+uint64(old)/t.wordsPerByte)
		}
		work := a.tables[len(a.tables)-1].offset
		a.region.Discard(work, work+a.workBytes)
	}
	return true
}

// populate has the OS back a range of the heap, and its share of the side tables.
func (a *arena) populate(start, end Addr) {
	a.region.Populate(a.offset(start), a.offset(end))
	for _, t := range a.tables {
		first, last := uint64(start)/t.wordsPerByte, uint64(end)/t.wordsPerByte
		if t.base == &a.work {
			first, last = 0, 1 // a stack is used from its bottom
		}
		a.region.Populate(t.offset+first, t.offset+last)
	}
}

// store is the collector's write barrier.
func (a *arena) store(in slot, target Addr) {
	a.memory.Store(in, target)
	if !a.isYoung(in.Addr()) && a.isYoung(target) {
		a.cards.Dirty(in.Addr())
	}
}
