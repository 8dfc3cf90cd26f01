package policy

// The self-tuning policy prices work in bytes copied, not in time, so that a run
// repeats. Copying a byte of small objects takes about 0.3 ns. The prices are rough
// estimates from the benchmark's pauses, and the risk and the margins were tuned on it.
const (
	// pauseCost is what any young collection takes.
	pauseCost = 4 * float64(kb)
	// cardCost is scanning a dirty card, and runCost the cache misses of getting to one
	// that does not follow another.
	cardCost, runCost = 80.0, 300.0
	// failureRisk is the chance that the survivors of a bold eden do not fit their reserve.
	failureRisk = 0.005
	// With an eden that stays in the cache, copying and scanning cost these shares of the usual.
	// Copying measures from 0.3 for linked lists to 1 for strings.
	cachedCopyCost, cachedCardCost = 0.7, 0.8
	// liveCost is marking, moving and adjusting a live byte in a full collection.
	liveCost = 1.7
	// sweepCost is a full collection's passes over the side tables, for each byte in use.
	sweepCost = 0.02
	// uncachedCost is charged for each byte allocated outside a cached eden. The program
	// loses far more than this, but the promise is the least pause: it only settles near ties.
	uncachedCost = 0.002
	// A new survivor space holds survivorMargin times what is expected, and at least a share of
	// eden. It is generous because what overflows becomes garbage in tenured, and keeps its children.
	survivorMargin, edenPerSurvivor = 2, 6
	// resizeGain is how much cheaper another size must be, to be worth promoting all survivors once.
	resizeGain = 0.75
	// cachedEden is the largest eden that stays in a last-level cache beside the program's data.
	cachedEden = 4 * mb
)

const cardSize = 512

// A nursery is one way to collect the young generation, with its expected cost.
type nursery struct {
	eden, survivor int64
	// reserve is the room that tenured must have for what a collection may promote.
	reserve int64
	style
	// empties means that it keeps nothing only so that the survivor spaces can be resized.
	empties bool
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

// cardWork returns the cost of the cards that filling an eden is expected to dirty.
func (t *Tuner) cardWork(eden, tenured int64) float64 {
	cards := cardsFor(t.storeRate*float64(eden), tenured)
	return cards * (cardCost + runCost*t.scatter*cleanShare(cards, tenured))
}

// cleanShare returns the chance that the card before a dirty one is clean, if they lie at random.
func cleanShare(cards float64, tenured int64) float64 {
	return max(1-cards/float64(tenured/cardSize+1), 1.0/8)
}

// A style is how a nursery deals with its survivors.
type style struct {
	// keeps has them stay young for one more collection.
	keeps bool
	// bold reserves room only for as many as are likely, where any eden may survive whole.
	// A promotion that fails loses nothing, but brings a full collection.
	bold bool
}

// nursery prices an eden of the given size in the heap that u describes.
func (t *Tuner) nursery(u *Usage, eden int64, s style) nursery {
	n := nursery{eden: eden, style: s, reserve: eden, survivor: u.pinnedSurvivor()}
	copied := t.curve.survivors(eden)
	promoted, cards, risk := copied, t.cardWork(eden, u.Tenured), 0.0
	// The margins cover a program whose rate rises by half, and one that starts to build a structure.
	if likely := int64(1.5*copied) + t.surprise + eden/8; s.bold && likely < eden {
		n.reserve, risk = likely, failureRisk*liveCost*float64(t.likelyLive(u.Tenured))
	}
	if s.keeps {
		promoted = t.curve.lasting(eden)
		cards += cards * promoted / max(copied, 1) // a card stays dirty while its object stays young
		if n.survivor == 0 {
			n.survivor = alignUp(max(int64(survivorMargin*copied), eden/edenPerSurvivor, 1), SpaceAlignment)
		}
		// From the second collection on, tenured must also have room for those that were kept.
		n.reserve = max(n.reserve-n.survivor, 0) + max(min(int64(copied), n.survivor)-u.Survivors, 0)
		// What does not fit is promoted after all. Survivors vary, so that starts at half full.
		spill := max(copied-float64(n.survivor)/2, 0) / 2
		copied, promoted = copied+promoted, min(promoted+spill, copied)
	}
	n.reserve = alignUp(n.reserve+u.Survivors, SpaceAlignment)
	if eden <= cachedEden {
		copied, cards = copied*cachedCopyCost, cards*cachedCardCost
	} else {
		n.work = uncachedCost
	}
	n.work += (pauseCost + copied + cards + risk) / float64(eden)
	n.promoted = promoted / float64(eden)
	return n
}

// largestNursery returns the largest eden up to most that fits the room, if any does.
func (t *Tuner) largestNursery(u *Usage, room, most int64, s style) (n nursery, fits bool) {
	// A smaller eden never needs more beside it, so taking the excess off a few times gets there.
	eden := min(room, most)
	for try := range 6 {
		if eden = alignDown(eden, SpaceAlignment); eden <= 0 {
			break
		}
		if n = t.nursery(u, eden, s); n.size() <= room {
			return n, true
		}
		eden = int64(float64(eden) * float64(room) / float64(n.size()) * (1 - 0.01*float64(try*try)))
	}
	return nursery{}, false
}

// cheapestNursery returns the best with an eden of at least the given size. Survivor spaces
// that are in use keep their size, unless another is worth a collection that empties them.
func (t *Tuner) cheapestNursery(u *Usage, room, least int64, price float64) (best nursery, found bool) {
	best, found = t.cheapestOf(u, room, least, price, false, true)
	if !found || !best.keeps || u.Survivors == 0 {
		return best, found
	}
	free := Usage{Heap: u.Heap, Tenured: u.Tenured}
	if other, _ := t.cheapestOf(&free, room, least, price, false, true); other.cost(price) < resizeGain*best.cost(price) {
		if emptying, found := t.cheapestOf(u, room, least, price, false); found {
			emptying.empties = other.keeps
			return emptying, true
		}
	}
	return best, true
}

// cheapestOf compares the edens that stay in the cache, and the largest that fit. One in
// between would have the merits of neither.
func (t *Tuner) cheapestOf(u *Usage, room, least int64, price float64, keeping ...bool) (best nursery, found bool) {
	consider := func(n nursery, fits bool) {
		if fits && n.eden >= least && (!found || n.cost(price) < best.cost(price)) {
			best, found = n, true
		}
	}
	most := t.largestEden()
	for _, keeps := range keeping {
		for eden := cachedEden / 4; eden <= min(cachedEden, most); eden *= 2 {
			n := t.nursery(u, eden, style{keeps: keeps})
			consider(n, n.size() <= room)
		}
		consider(t.largestNursery(u, room, most, style{keeps: keeps}))
		if t.goal == 0 {
			consider(t.largestNursery(u, room, most, style{keeps: keeps, bold: true}))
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
