package main

const (
	tunedModel    = "TestSelfTuningHeapMirrorsAGraphOfGoObjects"
	tunedStores   = "TestEveryKindOfStoreRunsTheBarrierInASelfTuningHeap"
	tunedOverflow = "TestSelfTuningHeapSurvivesStackOverflow"
	tunedPhases   = "TestSelfTuningHeapKeepsItsDataThroughEveryKindOfPlan"
)

var mutations = []mutation{
	// The shared base. Its test runs under both policies.
	{
		name: "no barrier for an old object in the base", test: "TestTenantMirrorsAGraphOfGoObjects",
		file: "barrier.go", old: "m.core.Cards.Dirty(heap.Addr(m.offsetOf(slot) / object.WordSize))",
		new: "if m.isYoung(target) { m.core.Cards.Dirty(heap.Addr(m.offsetOf(slot) / object.WordSize)) }",
	},
	{
		name: "a young collection skips the base", test: "TestTenantMirrorsAGraphOfGoObjects",
		file: "internal/heap/scavenge.go", old: "s.scan(first, start, end)", new: "_ = first",
	},
	{
		name: "marking skips the base", test: "TestTenantMirrorsAGraphOfGoObjects",
		file: "internal/heap/mark.go", old: "k.markFromBase()", new: "",
	},
	{
		name: "compaction skips the base", test: "TestTenantMirrorsAGraphOfGoObjects",
		file: "internal/heap/compact.go", old: "c.store(in, relocate(c.memory.Load(in)))", new: "",
	},

	// The write barrier.
	{
		name: "no barrier on a field", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "struct.go", old: "store(m, o.addr, at(m, o, offset), v, remember)", new: "store(m, 1<<32, at(m, o, offset), v, remember)",
	},
	{
		name: "no barrier on an array element", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "array.go", old: "store(m, a.addr, element(m, a, i, size), v, remember)", new: "store(m, 1<<32, element(m, a, i, size), v, remember)",
	},
	{
		name: "no barrier on an array copy", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: "TestCopiesKeepYoungObjectsAliveInASelfTuningHeap",
		file: "barrier.go", old: "remember(m, slot, refIn(&e).addr)", new: "",
	},
	{
		name: "a copy overlooks the second card of its source", test: "TestCopiesKeepYoungObjectsAliveAcrossCards", tunedTest: "TestCopiesKeepYoungObjectsAliveInASelfTuningHeap",
		file: "barrier.go", old: "return a >= m.core.Boundary || m.core.Cards.IsDirty(a)", new: "return a >= m.core.Boundary || m.core.Cards.IsDirty(a) && uintptr(p)%2 == 0",
	},
	{
		name: "no barrier on a list's element", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "vector.go", old: "storeElement(m, heap.Addr(f.array), f.element(m, i, storedSize[E]()), e)", new: "storeElement(m, 1<<32, f.element(m, i, storedSize[E]()), e)",
	},
	{
		name: "no barrier on an append", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "vector.go", old: "storeElement(m, heap.Addr(f.array), f.element(m, int(f.count), storedSize[E]()), e)", new: "storeElement(m, 1<<32, f.element(m, int(f.count), storedSize[E]()), e)",
	},
	{
		name: "no barrier on a generic reference", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "element.go", old: "store(m, holder, p, r, remember)", new: "store(m, 1<<32, p, r, remember)",
	},
	{
		name: "no barrier on a generic value", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "element.go", old: "storeValue(m, holder, p, r, remember)", new: "storeValue(m, 1<<32, p, r, remember)",
	},
	{
		name: "no barrier on a wide slot", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "value.go", old: "remember(m, slot, r.addr)", new: "",
	},
	{
		name: "no barrier on an atomic store", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "atomic.go", old: "remember(m, slot, target)", new: "",
	},
	{
		name: "the barrier misses the first tenured object", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "barrier.go", old: "remember(m, slot, r.addr)", new: "if holder > 8192 { remember(m, slot, r.addr) }",
	},

	// Cards and object starts.
	{
		name: "the card after the right one is dirtied", test: "TestOldArrayKeepsYoungObjectsAlive", tunedTest: tunedModel,
		file: "internal/card/table.go", old: "*(*byte)(unsafe.Add(t.Cards, a/Words)) = dirty", new: "*(*byte)(unsafe.Add(t.Cards, a/Words+1)) = dirty",
	},
	{
		name: "the last card of tenured is not scanned", test: "TestEveryKindOfStoreRunsTheBarrier", tunedTest: tunedStores,
		file: "internal/heap/scavenge.go", old: "s.scanCards(whole, Addr(alignUp(uint64(top), card.Words)), top)", new: "",
	},
	{
		name: "a card is not dirtied again for a survivor", test: "TestPromotedObjectKeepsItsYoungerChildAlive", tunedTest: tunedModel,
		file: "internal/heap/copy.go", old: "h.cards.Dirty(in.Addr())", new: "",
	},
	{
		name: "the collector's own stores have no barrier", test: "TestHeapMirrorsAGraphOfGoObjects", tunedTest: tunedModel,
		file: "internal/heap/arena.go", old: "a.cards.Dirty(in.Addr())", new: "",
	},
	{
		name: "a promoted object's start is not recorded", test: "TestSurvivorsThatOverflowArePromoted", tunedTest: tunedModel,
		file: "internal/heap/copy.go", old: "h.starts.Append(a)", new: "",
	},

	// Roots.
	{
		name: "scoped roots are skipped", test: "TestEveryKindOfRootKeepsAndFollowsItsObject", tunedTest: tunedModel,
		file: "internal/heap/roots.go", old: "roots[i].Addr = visit(root.Addr)", new: "if m.blockedRoots != nil { roots[i].Addr = visit(root.Addr) }",
	},
	{
		name: "a blocked mutator's roots are skipped", test: "TestEveryKindOfRootKeepsAndFollowsItsObject", tunedTest: tunedModel,
		file: "internal/heap/roots.go", old: "roots[i].Addr = visit(root.Addr)", new: "if m.blockedRoots == nil { roots[i].Addr = visit(root.Addr) }",
	},
	{
		name: "stacks are skipped", test: "TestEveryKindOfRootKeepsAndFollowsItsObject", tunedTest: tunedModel,
		file: "internal/heap/roots.go", old: "stack.slots[i] = visit(word)", new: "",
	},
	{
		name: "persistent roots are skipped", test: "TestEveryKindOfRootKeepsAndFollowsItsObject", tunedTest: tunedModel,
		file: "internal/heap/roots.go", old: "if moved := visit(old); moved != old {\n\t\t\t\troot.Word.Store(word ^ uint64(old^moved))\n\t\t\t}", new: "",
	},

	// The young collection.
	{
		name: "the fast copy leaves no forwarding address", test: "TestHeapMirrorsAGraphOfGoObjects", tunedTest: tunedModel,
		file: "internal/heap/copy.go", old: "from.At(0)[0] = object.ForwardingTo(a)", new: "",
	},
	{
		name: "the slow copy leaves no forwarding address", test: "TestEveryRootIsUpdated", tunedTest: tunedModel,
		file: "internal/heap/scavenge.go", old: "*s.memory.Header(a), *s.memory.Header(old) = header, object.ForwardingTo(a)", new: "*s.memory.Header(a) = header",
	},
	{
		name: "an object that fails promotion is neither pinned nor scanned", test: "TestEachPromotionMayFailInTurn", tunedTest: tunedModel,
		file: "internal/heap/scavenge.go", old: "*s.memory.Header(old) = header.Pinned()\n\t\ts.push(old)", new: "*s.memory.Header(old) = header",
	},
	{
		name: "no rescan of the survivor space", test: "TestYoungCollectionSurvivesStackOverflow", tunedTest: tunedOverflow,
		file: "internal/heap/scavenge.go", old: "s.unscannedTo = a", new: "",
	},
	{
		name: "no rescan of tenured", test: "TestYoungCollectionSurvivesStackOverflow", tunedTest: tunedOverflow,
		file: "internal/heap/scavenge.go", old: "s.unscannedTenured = a", new: "",
	},
	{
		name: "no rescan of pinned objects", test: "TestYoungCollectionSurvivesStackOverflow", tunedTest: tunedOverflow,
		file: "internal/heap/scavenge.go", old: "s.unscannedPinned = true", new: "",
	},
	{
		name: "the sieve finds no young slot", test: "TestOldArrayKeepsYoungObjectsAlive", tunedTest: tunedModel,
		file: "internal/heap/scavenge.go", old: "first, depth = s.pushYoung(first, last, depth)", new: "first += sieveSlots",
	},
	{
		name: "an array's middle is not copied", test: "TestObjectsOfEverySmallSizeAreCopiedWhole", tunedTest: tunedModel,
		file: "internal/heap/copy.go", old: "*to.At(third) = *from.At(third)", new: "",
	},

	// The full collection.
	{
		name: "a chain's side branch is dropped", test: "TestHeapMirrorsAGraphOfGoObjects", tunedTest: tunedModel,
		file: "internal/heap/mark.go", old: "*k.stack.at(depth) = uint32(a)\n\t\t\t\tdepth++", new: "",
	},
	{
		name: "no rescan after the mark stack overflows", test: "TestFullCollectionSurvivesStackOverflow", tunedTest: tunedOverflow,
		file: "internal/heap/mark.go", old: "k.note(a)", new: "",
	},
	{
		name: "the prefix is not adjusted", test: "TestObjectThatStaysFollowsOneThatMoves", tunedTest: tunedModel,
		file: "internal/heap/compact.go", old: "c.adjustPrefix()", new: "",
	},
	{
		name: "the last gathered slots are not redirected", test: "TestFullCollectionPacksWhatIsLiveIntoTenured", tunedTest: tunedModel,
		file: "internal/heap/compact.go", old: "\n\tc.redirect()\n", new: "",
	},

	// Weak objects, handles and wide slots.
	{
		name: "a weak reference is strong", test: "TestWeakObjectIsClearedByTheFirstCollectionThatCan", tunedTest: tunedModel,
		file: "internal/heap/weak.go", old: "weak.Next, *list = uint32(*list), a", new: "w.makeReady(h.memory, a); return",
	},
	{
		name: "a soft reference is never cleared for room", test: "TestSoftReferenceInUseGivesWayToALargeObject", tunedTest: tunedModel,
		file: "internal/heap/weak.go", old: "return h.clearAllSoft || h.policy.ClearsSoftReference(int64(h.SoftClock-max(lastUse, h.annexedAt)), h.lastFull.used)", new: "return h.policy.ClearsSoftReference(int64(h.SoftClock-lastUse), h.lastFull.used)",
	},
	{
		name: "an ephemeron does not wait for its key", test: "TestLongChainOfEphemeronsLivesAndDiesWithItsFirstKey", tunedTest: tunedModel,
		file: "internal/heap/weak.go", old: "weak.Link, *key = *key, object.AwaitedBy(a)", new: "",
	},
	{
		name: "handles do not follow compaction", test: "TestHandlesAndCleanersFollowTheirObjectsThroughPromotionFailure", tunedTest: tunedModel,
		file: "internal/heap/compact.go", old: "c.moveAttachments(sweep{survivor: relocate})", new: "",
	},
	{
		name: "copying reads half of a wide slot", test: "TestCopyingASmallObjectLeavesItsNumbersAlone", tunedTest: tunedModel,
		file: "internal/heap/copy.go", old: "depth = countBelow(depth, uint64(memory.LoadWide(first)-h.boundary), s.youngWords)",
		new: "depth = countBelow(depth, uint64(memory.Load(first)-h.boundary), s.youngWords)",
	},
	{
		name: "compaction moves a number in a wide slot", test: "TestCollectionsMoveReferencesInValuesAndChangeNothingElse", tunedTest: tunedModel,
		file: "internal/heap/compact.go", old: "n += c.moves(target) & bit(target.IsRef())", new: "n += c.moves(target)",
	},

	// The moving boundary.
	{
		name: "mutators keep the old boundary", tunedTest: tunedPhases,
		file: "internal/heap/selftuning.go", old: "m.Boundary = s.boundary", new: "",
	},
	{
		name: "survivor spaces move while in use", tunedTest: tunedPhases,
		file: "internal/heap/selftuning.go", old: "s.eden = emptySpace(s.boundary, s.plan.Eden)",
		new: "s.eden, s.from.top = emptySpace(s.boundary, s.plan.Eden), s.from.bottom",
	},
	{
		name: "a buffer in tenured has no starts", tunedTest: tunedPhases,
		file: "internal/heap/allocate.go", old: "h.recordStarts(start, end)", new: "",
	},

	// Allocation.
	{
		name: "a large object is not zeroed", test: "TestObjectOutsideABufferIsZeroWhereAnotherHasBeen", tunedTest: "TestObjectOutsideABufferIsZeroInASelfTuningHeap",
		file: "internal/heap/allocate.go", old: "clear(m.Words(a, words))", new: "",
	},
}
