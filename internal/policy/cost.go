package policy

// The self-tuning policy prices work in bytes copied, not in time, so that a run
// repeats. Each price is a measured time over that of copying a byte of small objects,
// which is about 0.3 ns.
var (
	// pauseCost is what any young collection takes, with its code out of the cache.
	pauseCost = 16.0 * float64(kb)
	// cardCost is finding and scanning a dirty card, which is mostly one cache miss.
	cardCost = 128.0
	// cachedCopyCost is copying a byte out of an eden that is still in the cache.
	cachedCopyCost = 0.7
	// liveCost is marking, moving and adjusting a live byte in a full collection.
	liveCost = 1.7
	// sweepCost is a full collection's passes over the side tables, for each byte in use.
	sweepCost = 0.02
	// uncachedCost is charged for each byte allocated outside a cached eden. The program
	// loses far more than this, but the promise is the least pause: it only settles near ties.
	uncachedCost = 0.002
	// cachedEden is the largest eden that stays in a last-level cache beside the program's data.
	cachedEden = 4 * mb
)

const cardSize = 512

// A nursery is one way to collect the young generation, with its expected cost.
type nursery struct {
	eden, survivor int64
	// reserve is the room that tenured must have for what a collection may promote.
	reserve int64
	// keeps means that survivors stay young for one more collection. If it resizes, that
	// begins only after the next collection, which empties the survivor spaces.
	keeps, resizes bool
	// work is the cost of collections, and promoted the growth of tenured, for each byte allocated.
	work, promoted float64
}

// cost adds what the promoted bytes will cost in full collections, at the given price.
func (n nursery) cost(price float64) float64 { return n.work + n.promoted*price }

func (n nursery) size() int64 { return n.reserve + n.eden + 2*n.survivor }

// cardsFor returns the cards that so many stores into tenured are expected to dirty,
// as more and more of them hit one that is dirty already. storesFor is its inverse.
func cardsFor(stores float64, tenured int64) float64 {
	all := float64(tenured/cardSize + 1)
	return all * stores / (all + stores)
}

func storesFor(cards float64, tenured int64) float64 {
	all := float64(tenured/cardSize + 1)
	return all * cards / max(all-cards, all/8)
}

// nursery prices an eden of the given size in the heap that u describes.
func (t *Tuner) nursery(u *Usage, eden int64, keeps bool) nursery {
	n := nursery{eden: eden, keeps: keeps, survivor: u.pinnedSurvivor()}
	copied := t.curve.survivors(eden)
	promoted, cards := copied, cardsFor(t.storeRate*float64(eden), u.Tenured)
	// Any eden may turn out to survive whole. Only a large one is worth gambling on, as
	// a failed promotion costs no more than a full collection that comes early.
	worst := min(int64(1.25*copied+t.surprise)+eden/8, eden)
	if n.reserve = eden; eden > u.room()/8 && t.goal == 0 {
		n.reserve = worst
	}
	if keeps {
		promoted = t.curve.lasting(eden)
		cards += cards * promoted / max(copied, 1) // a card stays dirty while its object stays young
		// Spaces are made generous, and kept while they are roughly right.
		need := int64(copied) + 1
		if n.survivor == 0 {
			n.survivor = alignUp(need+need/2, SpaceAlignment)
		}
		if n.resizes = need > 2*n.survivor || n.survivor > 8*need+mb; !n.resizes {
			n.reserve = max(n.reserve-n.survivor, 0)
		}
		copied += promoted
	}
	n.reserve = alignUp(n.reserve+u.Survivors, SpaceAlignment)
	if eden <= cachedEden {
		copied *= cachedCopyCost
	} else {
		n.work = uncachedCost
	}
	n.work += (pauseCost + copied + cardCost*cards) / float64(eden)
	n.promoted = promoted / float64(eden)
	return n
}

// largestNursery returns the largest eden up to most that fits the room, if any does.
func (t *Tuner) largestNursery(u *Usage, room, most int64, keeps bool) (n nursery, fits bool) {
	// A smaller eden never needs more beside it, so taking the excess off a few times gets there.
	eden := min(room, most)
	for try := range 6 {
		if eden = alignDown(eden, SpaceAlignment); eden <= 0 {
			break
		}
		if n = t.nursery(u, eden, keeps); n.size() <= room {
			return n, true
		}
		eden = int64(float64(eden) * float64(room) / float64(n.size()) * (1 - 0.01*float64(try*try)))
	}
	return nursery{}, false
}

// cheapestNursery compares edens of every power of two from least on, and the largest
// that fits, each with and without survivor spaces.
func (t *Tuner) cheapestNursery(u *Usage, room, least int64, price float64) (best nursery, found bool) {
	for _, keeps := range [...]bool{false, true} {
		largest, fits := t.largestNursery(u, room, t.largestEden(), keeps)
		if !fits || largest.eden < least {
			continue
		}
		for eden := bandEnd(bandOf(max(least, cachedEden/4))); ; eden *= 2 {
			n := largest
			if eden < largest.eden {
				n = t.nursery(u, eden, keeps)
			}
			if n.size() <= room && (!found || n.cost(price) < best.cost(price)) {
				best, found = n, true
			}
			if eden >= largest.eden {
				break
			}
		}
	}
	return best, found
}

// tenuredPrice returns what a byte put in tenured costs, as its share of the full
// collection that follows when the free room has filled.
func (t *Tuner) tenuredPrice(live, heap int64) float64 {
	// A heap that is nearly empty will not be so when it fills.
	live = max(live, heap/4)
	price := (liveCost*float64(live) + sweepCost*float64(heap)) / float64(max(heap-live, SpaceAlignment))
	if t.goal != 0 {
		price *= 4 // whoever asks for short pauses minds the long ones more than the total
	}
	return price
}
