package tune

// The constants of the model. Those of costs and lifetimes were fitted on the
// programs that docs/tuning.md names for that; the others are judgement.

// weights says what each kind of work costs, beside copying a byte out of eden.
type weights struct {
	promoted float64 // copying it into Tenured, which also keeps cards and block offsets
	fresh    float64 // touching a byte of memory for the first time
	tenured  float64 // searching the cards of a byte of Tenured
	garbage  float64 // a dead byte in a full collection, beside a live one
	overhead float64 // the most that a young pause with nothing to copy takes, in nanoseconds
	// For a log that does not show them: the nanoseconds to copy a byte, and the
	// cost of a live byte in a full collection.
	perByte, full float64
}

var (
	jvmWeights = weights{promoted: 1.25, fresh: 0.85, tenured: 0.002, garbage: 0.3, overhead: 6e5, perByte: 1.2, full: 0.75}
	// Our heap has pages backed outside its pauses, and never reads a dead object.
	ourWeights = weights{promoted: 1, fresh: 0.2, tenured: 0.0005, garbage: 0.02, overhead: 2e4, perByte: 0.5, full: 2.1}
)

// Costs.
const (
	recopyCost     = 0.65 // of a byte out of a survivor space, where objects lie close together
	mostOverhead   = 0.4  // the share of the shortest young pause that may be overhead
	overheadGrowth = 0.65 // the power of allocation with which overhead grows
	priceSmoothing = 0.2  // the weight of the whole run's price in that of one place
)

// Lifetimes.
const (
	hiddenDoubt = 0.7  // the weight of the usual retention, for each byte whose own is hidden
	briefShape  = 0.22 // brief survivors younger than a share x of eden are x to this power of them all
	churnLife   = 0.55 // the mean life of churn in Tenured, as a share of the longest possible
)

// The live set.
const (
	builtFirst      = 0.8 // how much of it is likely to have been built as early as it could
	unseenPeak      = 0.8 // how far towards the heap's use an unseen peak may reach, with no full collection to rule it out
	lastingAfterOne = 0.3 // the share of promoted bytes that lasts, after the only full collection
	// With no full collection: the share of steady promotion, and of a burst of it,
	// that is likely to be dead, and the most that may be. Too large a live set is
	// the safer error.
	steadyDead, steadyDeadLow = 0.4, 0.97
	burstDead, burstDeadLow   = 0.12, 0.5
)

// The factors by which the extreme scenarios differ from the likeliest.
const (
	briefShapeSpread               = 2.2
	churnSpread                    = 3
	earlySpread                    = 2.5 // on the exponent of the share that is brief
	volumeSpread                   = 1.08
	fullSpread, fullSpreadMeasured = 1.6, 1.12
)

// Replays.
const (
	clockSpread = 0.03  // the share by which allocation differs between runs: a JVM's buffers waste more in a larger eden
	mostWaste   = 0.25  // the share of eden that may be left because a large object does not fit
	leastRoom   = 0.004 // with less of the heap free than this, some request will not fit
	nearness    = 2     // how fast a run's own error stops mattering with distance
	otherPolicy = 2     // the distance between the two policies in the same heap
	idleGoal    = 100   // a pause goal of so many milliseconds is as good as none
	// The factors within which most runs under the same flags agree.
	pauseNoise, countNoise = 1.2, 1.02
	// The self-tuning policy chooses between edens of nearly equal cost by figures that a log
	// lacks. That changes its counts of collections more than its pauses.
	edenNoise, planNoise = 1.8, 1.2
)
