package jvmtest

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/internal/policy"
)

// The kinds of step, numbered as in testdata/Script.java.
const (
	stepArrays  = iota // allocates byte arrays; one that is kept replaces what its slot held
	stepLinks          // allocates reference arrays that point to what their slot held
	stepDrop           // clears slots
	stepCollect        // asks for a full collection
)

// scriptSlots is the length of the array that is a script's only root.
const scriptSlots = 4096

// A scriptStep allocates count arrays, of lengths from shortest to below
// shortest+spread, and keeps one in keepEvery (none if zero) in a random one of
// width slots from first.
type scriptStep struct{ kind, count, shortest, spread, keepEvery, first, width int }

// randomScript scales its steps to the largest size of the heap.
func randomScript(d dice, g policy.Geometry) []scriptStep {
	young, tenured := int(g.YoungMax), int(g.TenuredMax)
	script := make([]scriptStep, d.between(15, 40))
	for i := range script {
		s := scriptStep{kind: stepArrays, shortest: 1, spread: 64 << d.IntN(11), width: d.between(1, scriptSlots/2)}
		mean := 16 + s.spread/2
		switch roll := d.IntN(20); {
		case roll < 5: // garbage
			s.count = young * d.between(1, 4) / mean
		case roll < 11: // churn: what is kept replaces older objects
			s.count, s.keepEvery = young*d.between(1, 4)/mean, d.between(1, 30)
			s.width = min(s.width, 1+tenured/d.between(3, 30)/mean)
		case roll < 14: // lists that grow
			s.kind, s.spread, s.keepEvery = stepLinks, 8<<d.IntN(6), d.between(1, 4)
			s.count = s.keepEvery * tenured / d.between(3, 20) / (16 + 2*s.spread)
		case roll < 16: // arrays from half of eden to more than eden
			s.count, s.keepEvery, s.width = d.between(1, 3), d.IntN(2), 1
			s.shortest = int(g.Eden) * d.between(50, 130) / 100
		case roll < 19:
			s.kind, s.width = stepDrop, d.between(scriptSlots/4, scriptSlots)
		default:
			s.kind = stepCollect
		}
		s.first = d.IntN(scriptSlots - s.width + 1)
		script[i] = s
	}
	return script
}

// A scriptResult leaves out the full collection that precedes the script.
type scriptResult struct {
	steps       int // completed; fewer than all if memory ran out
	young, full int
}

// runScript is testdata/Script.java on our heap. Ballast bytes stand for the JVM's own objects.
func runScript(t *testing.T, args []string, ballast int, script []scriptStep) scriptResult {
	t.Helper()
	config, err := serialgc.ParseFlags(append([]string{"-XX:+UseSerialGC"}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	heap, err := serialgc.New(config)
	if err != nil {
		t.Fatal(err)
	}
	bytes, refs := serialgc.DefineScalarArray[byte](), serialgc.DefineRefArray[serialgc.Any]()
	random := uint32(1)
	next := func(bound int) int {
		random = random*1664525 + 1013904223
		return int(random>>8) % bound
	}
	steps := 0
	err = heap.Do(func(m *serialgc.Mutator) error {
		// In small pieces, which no flag sends to Tenured.
		const piece = 1024
		for ; ballast > 0; ballast -= piece {
			//serialgc:ignore the script keeps these objects to its end
			serialgc.Keep(m, bytes.New(m, max(min(ballast, piece)-bytes.Size(0), 0)))
		}
		m.CollectFull()
		slots := serialgc.Keep(m, refs.New(m, scriptSlots))
		for _, s := range script {
			switch s.kind {
			case stepCollect:
				m.CollectFull()
			case stepDrop:
				refs.Clear(m, slots.Get(m), s.first, s.width)
			}
			for i := range s.count {
				length, slot := s.shortest+next(s.spread), s.first+next(s.width)
				var object serialgc.Ref[serialgc.Any]
				if s.kind == stepLinks {
					link := refs.New(m, length)
					refs.Set(m, link, 0, refs.Get(m, slots.Get(m), slot))
					object = link.Any()
				} else {
					object = bytes.New(m, length).Any()
				}
				if s.keepEvery != 0 && i%s.keepEvery == 0 {
					refs.SetIn(m, slots, slot, object)
				}
			}
			steps++
		}
		return nil
	})
	if errors.Is(err, serialgc.ErrOutOfMemory) {
		err = nil
	}
	stats := heap.Stats()
	if err := errors.Join(err, heap.Verify(), heap.Close()); err != nil {
		t.Fatal(err)
	}
	return scriptResult{steps, stats.YoungCollections, stats.FullCollections - 1}
}

// compileScriptDriver returns a function that runs a script on the JVM, and
// returns the log up to the script's end.
func compileScriptDriver(t *testing.T) func(*testing.T, []string, []scriptStep) string {
	t.Helper()
	classes := t.TempDir()
	source, err := filepath.Abs("testdata/Script.java")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := runJDKTool(t, "javac", "-J-XX:TieredStopAtLevel=1", "-d", classes, source); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	return func(t *testing.T, args []string, script []scriptStep) string {
		t.Helper()
		t.Log(args)
		program := []string{
			"-XX:+UseCompactObjectHeaders", "-Xshare:off", "-Xlog:gc,gc+heap=debug,gc+age=trace,gc+promotion",
			"-cp", classes, "Script", fmt.Sprint(scriptSlots),
		}
		for _, s := range script {
			program = append(program, strings.Fields(fmt.Sprint(s.kind, s.count, s.shortest, s.spread, s.keepEvery, s.first, s.width))...)
		}
		out, err := runSerialJVM(t, args, program)
		log, _, ended := strings.Cut(out, "script ends\n")
		if err != nil || !ended {
			t.Fatalf("java: %v\n%s", err, out)
		}
		return log
	}
}

// randomTuning returns flags that matter whether or not the heap can grow.
func randomTuning(d dice) []string {
	args := d.someFlags(
		flagRange{"-XX:NewRatio=#", 1, 4},
		flagRange{"-XX:SurvivorRatio=#", 2, 12},
		flagRange{"-XX:MaxTenuringThreshold=#", 0, 15},
		flagRange{"-XX:TargetSurvivorRatio=#", 10, 100},
		flagRange{"-XX:MarkSweepDeadRatio=#", 0, 20},
		flagRange{"-XX:MarkSweepAlwaysCompactCount=#", 1, 8},
		flagRange{"-XX:PromotedPadding=#", 0, 5},
		flagRange{"-XX:AdaptiveSizePolicyWeight=#", 5, 50},
	)
	rare := []string{"-XX:+AlwaysTenure", "-XX:+NeverTenure", "-XX:PretenureSizeThreshold=1m"}
	if i := d.IntN(4 * len(rare)); i < len(rare) {
		args = append(args, rare[i])
	}
	return args
}

// The JVM's start-up objects are allowed for in the same way in every script:
// both drivers begin with a full collection, and our heap is first given as
// many live bytes as that collection left in the JVM's.
//
// Under other seeds about one script in seventy disagrees. The JVM's allocation
// buffers may waste enough of eden to shift its collections (-XX:-UseTLAB shows
// this), the order of copying may decide which objects get the last room in a
// space, and in a nearly full heap the JVM's own counts vary from run to run.
func TestRandomScriptsCollectAsOftenAsOnALiveJVM(t *testing.T) {
	requireJDK25(t)
	runOnJVM := compileScriptDriver(t)
	forEachSeed(t, 50, func(t *testing.T, d dice) {
		size := d.between(16, 48)
		args := append(randomTuning(d), fmt.Sprintf("-Xms%dm", size), fmt.Sprintf("-Xmx%dm", size))
		script := randomScript(d, startPolicy(t, args).Geometry)

		log := runOnJVM(t, args, script)
		first := loggedPauses(t, log)[0]
		if !strings.Contains(first, "Pause Full (System.gc())") {
			t.Fatalf("the JVM collected while it started:\n%s", first)
		}
		tenured := loggedNumbers(t, first, `the +space .*\[(0x\w+), (0x\w+),`)[1] // after the collection
		want := scriptResult{strings.Count(log, "step done\n"), strings.Count(log, "Pause Young"), strings.Count(log, "Pause Full") - 1}
		got := runScript(t, slices.Concat(args, []string{"-XX:-UseGCOverheadLimit"}), int(tenured[1]-tenured[0]), script)

		t.Logf("of %d steps: ours %+v, the JVM's %+v", len(script), got, want)
		near := func(got, want int) bool { return max(got-want, want-got) <= max(1, want/20) }
		if got.steps != want.steps {
			t.Error("the outcomes differ")
		}
		if !near(got.young, want.young) || !near(got.full, want.full) {
			t.Error("the counts differ by more than 5 % and more than one")
		}
	})
}

func TestEachDecisionInAGrowingHeapIsThatOfALiveJVM(t *testing.T) {
	requireJDK25(t)
	runOnJVM := compileScriptDriver(t)
	forEachSeed(t, 12, func(t *testing.T, d dice) {
		args := slices.Concat(randomTuning(d), d.someFlags(
			flagRange{"-XX:MinHeapFreeRatio=#", 5, 45},
			flagRange{"-XX:MaxHeapFreeRatio=#", 45, 100},
			flagRange{"-XX:MinHeapDeltaBytes=#k", 64, 1024},
			flagRange{"-XX:NewSizeThreadIncrease=#k", 0, 256},
			flagRange{format: "-XX:-ShrinkHeapInSteps"},
		), []string{fmt.Sprintf("-Xms%dm", d.between(6, 16)), fmt.Sprintf("-Xmx%dm", d.between(32, 64))})
		p := startPolicy(t, args)
		// The ending lets the heap shrink through all its steps.
		script := append(randomScript(d, p.Geometry), scriptStep{kind: stepDrop, width: scriptSlots})
		script = append(script, slices.Repeat([]scriptStep{{kind: stepCollect}}, 5)...)
		log := runOnJVM(t, args, script)
		replayThresholds(t, p, log)
		replayResizing(t, p, log)
	})
}
