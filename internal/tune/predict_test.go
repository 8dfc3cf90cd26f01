package tune_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/tune"
)

func near(got, want int, share float64, slack int) bool {
	return math.Abs(float64(got-want)) <= max(share*float64(want), float64(slack))
}

func totalsOnly(e *gclog.Event) bool {
	for _, s := range []*gclog.Spaces{&e.Before, &e.After} {
		*s = gclog.Spaces{Tenured: gclog.Space{Used: s.Used() >> 20 << 20, Capacity: s.Capacity() >> 20 << 20}}
	}
	e.Missing |= gclog.FactGenerations | gclog.FactSurvivors
	e.Version, e.InitialHeap, e.MaxHeap = "", 0, 0
	return withoutAges(e) && e.Kind != gclog.Exit
}

func withoutAges(e *gclog.Event) bool {
	e.Missing |= gclog.FactAges | gclog.FactThreshold
	e.Ages, e.Threshold, e.MaxThreshold, e.DesiredSurvivor = [32]int64{}, 0, 0, 0
	return true
}

func TestPredictionsMatchMeasuredJVMs(t *testing.T) {
	table, err := os.ReadFile("testdata/cases.tsv")
	succeed(t, err)
	for _, tc := range []struct {
		name                        string
		edit                        func(*gclog.Event) bool
		young, full, pause, inRange float64
	}{
		{"all detail", nil, 0.85, 0.85, 0.8, 0.93},
		{"no age tables", withoutAges, 0.85, 0.85, 0.8, 0.93},
		{"totals only", totalsOnly, 0.7, 0.7, 0.65, 0.9},
	} {
		t.Run(tc.name, func(t *testing.T) {
			models := map[string]*tune.Model{}
			hits := map[string]float64{}
			count := func(name string, hit bool) {
				if hit {
					hits[name]++
				}
			}
			for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
				row := strings.Split(line, "\t")
				if models[row[0]] == nil {
					models[row[0]] = modelOf(t, record(t, "testdata/"+row[0]+".gz", tc.edit)...)
				}
				p := predict(t, models[row[0]], row[2])
				if row[6] == "true" {
					if p.OutOfMemory != tune.Likely {
						t.Errorf("%s runs out of memory under %s, and the risk is %v", row[0], row[2], p.OutOfMemory)
					}
					continue
				}
				young, _ := strconv.Atoi(row[3])
				full, _ := strconv.Atoi(row[4])
				pause, _ := time.ParseDuration(row[5] + "ms")
				count("cases", true)
				count("young", near(p.Likely.Young, young, 0.1, 0))
				count("full", near(p.Likely.Full, full, 0.25, 1))
				count("pause", near(int(p.Likely.TotalPause.Microseconds()), int(pause.Microseconds()), 0.3, 0))
				count("in range", p.Low.Young <= young && young <= p.High.Young)
				count("in range", p.Low.Full <= full && full <= p.High.Full)
				count("in range", p.Low.TotalPause <= pause && pause <= p.High.TotalPause)
			}
			for name, want := range map[string]float64{"young": tc.young, "full": tc.full, "pause": tc.pause, "in range": 3 * tc.inRange} {
				if got := hits[name] / hits["cases"]; !(got >= want) {
					t.Errorf("%s: %.2f hits for each case, want %.2f", name, got, want)
				}
			}
		})
	}
}

func TestCountsMatchARealHeap(t *testing.T) {
	// The long run has so many collections that a replay works out only some.
	for _, program := range []ring{{megabytes: 300}, {megabytes: 3000}} {
		m := modelOf(t, program.run(t, classic+"-Xms12m -Xmx12m"))
		for _, line := range []string{
			"-Xms16m -Xmx16m -Xmn1m", classic + "-Xms24m -Xmx24m", "-Xms16m -Xmx16m -XX:MaxTenuringThreshold=0",
			classic + "-Xms2m -Xmx32m", "-Xms12m -Xmx12m -Xmn9m", "-Xms16m -Xmx16m -XX:SurvivorRatio=2", "-Xms12m -Xmx12m -XX:+KeepYoungOnFullGC",
		} {
			got, want := predict(t, m, line), program.run(t, line).Figures
			if !near(got.Likely.Young, want.Young, 0.1, 3) || !near(got.Likely.Full, want.Full, 0.25, 1) ||
				!near(int(got.Likely.PeakCommitted>>10), int(want.PeakCommitted>>10), 0.1, 0) || got.OutOfMemory == tune.Likely {
				t.Errorf("%d MB under %s: predicted %+v with risk %v, and it took %+v", program.megabytes, line, got.Likely, got.OutOfMemory, want)
			}
		}
		if risk := predict(t, m, classic+"-Xmx4m").OutOfMemory; risk != tune.Likely || !program.run(t, classic+"-Xmx4m").OutOfMemory {
			t.Errorf("the risk in a heap no larger than the live set is %v", risk)
		}
	}
}

func TestExplicitCollectionsCarryOver(t *testing.T) {
	m := modelOf(t, ring{megabytes: 200, collectEvery: 40}.run(t, classic+"-Xms24m -Xmx24m"))
	for line, want := range map[string]int{
		"-Xms256m -Xmx256m": 5, "-Xms256m -Xmx256m -XX:+DisableExplicitGC": 0,
		classic + "-Xms256m -Xmx256m": 5, classic + "-Xms256m -Xmx256m -XX:+DisableExplicitGC": 0,
	} {
		if p := predict(t, m, line); p.Low.Full != want || p.High.Full != want {
			t.Errorf("%s: %d to %d full collections, want %d", line, p.Low.Full, p.High.Full, want)
		}
	}
}

func TestMetadataCollectionsCarryOverWhateverTheFlags(t *testing.T) {
	m := modelOf(t, record(t, "testdata/rhino.log.gz", func(e *gclog.Event) bool {
		if e.Kind == gclog.Full {
			e.Cause = "Metadata GC Threshold"
		}
		return true
	})...)
	if p := predict(t, m, "-Xms1g -Xmx1g -XX:+DisableExplicitGC"); p.Likely.Full != 2 {
		t.Errorf("%d full collections, want the log's 2", p.Likely.Full)
	}
}

func TestTheRunThatADoubtNamesSettlesIt(t *testing.T) {
	program := ring{megabytes: 300}
	roomy := program.run(t, "-Xms96m -Xmx96m -Xmn8m")
	const tight = classic + "-Xms14m -Xmx14m"
	p := predict(t, modelOf(t, roomy), tight)
	if p.OutOfMemory == tune.NoRisk || len(p.Doubts) == 0 || !strings.Contains(p.Doubts[0].What, "No full collection") {
		t.Fatalf("a log with no full collection gave the risk %v and the doubts %q", p.OutOfMemory, p.Doubts)
	}
	settle := p.Doubts[0].Settle
	probe := program.run(t, strings.Join(settle[:len(settle)-1], " "))
	p, want := predict(t, modelOf(t, roomy, probe), tight), program.run(t, tight).Figures
	if p.OutOfMemory != tune.NoRisk || !near(p.Likely.Full, want.Full, 0.25, 1) {
		t.Errorf("with the second log: risk %v and %d full collections, and it took %d", p.OutOfMemory, p.Likely.Full, want.Full)
	}
}

func TestALogThatRanOutPromisesNothingOfALargerHeap(t *testing.T) {
	m := modelOf(t, ring{megabytes: 100}.run(t, classic+"-Xms4m -Xmx4m"))
	if same, larger := predict(t, m, classic+"-Xms4m -Xmx4m"), predict(t, m, classic+"-Xmx1g"); same.OutOfMemory != tune.Likely || larger.OutOfMemory != tune.Possible {
		t.Errorf("the risks are %v and %v", same.OutOfMemory, larger.OutOfMemory)
	}
	advise(t, m, tune.Goal{}, tune.Unreachable)
	advise(t, m, tune.Goal{MaxHeap: 32 << 20}, tune.Change)
}

func TestARotatedLogPredictsItsOwnPart(t *testing.T) {
	run := record(t, "testdata/rhino.log.gz", func(e *gclog.Event) bool { return e.Kind == gclog.Init || e.Kind == gclog.Exit || e.ID >= 30 })[0]
	p := predict(t, modelOf(t, run), "-Xms20m -Xmx20m")
	// The whole program takes 129 young collections there for 80, and 7 full ones. The
	// part that is cut only builds the live set.
	if !near(p.Likely.Young, run.Figures.Young*129/80, 0.1, 0) || !near(p.Likely.Full, 7, 0.25, 1) {
		t.Errorf("predicted %+v from %+v", p.Likely, run.Figures)
	}
}

func TestFlagsAreInferredFromTheSizes(t *testing.T) {
	for _, line := range []string{
		"-Xms16m -Xmx16m", "-Xms4m -Xmx32m", "-Xms8m -Xmx32m -XX:MaxGCPauseMillis=5",
		classic + "-Xms16m -Xmx16m", classic + "-Xms4m -Xmx32m", "-Xms24m -Xmx24m -XX:NewRatio=1", "-Xms20m -Xmx20m -Xmn7m -XX:SurvivorRatio=3",
		"-Xms16m -Xmx16m -XX:MaxTenuringThreshold=2", "-Xms16m -Xmx16m -XX:+NeverTenure",
	} {
		if got := strings.Join(ring{megabytes: 60}.run(t, line).Flags, " "); got != line {
			t.Errorf("inferred %s from %s", got, line)
		}
	}
}

func checkOrder(t *testing.T, name string, p tune.Prediction) {
	t.Helper()
	figures := func(f tune.Figures) []int64 {
		return []int64{int64(f.Young), int64(f.Full), int64(f.TotalPause), int64(f.LongestPause), f.PeakCommitted}
	}
	for i, likely := range figures(p.Likely) {
		if !slices.IsSorted([]int64{0, figures(p.Low)[i], likely, figures(p.High)[i]}) {
			t.Fatalf("%s: %+v, %+v and %+v are out of order", name, p.Low, p.Likely, p.High)
		}
	}
}

func TestLogsOfEveryJDKGiveAModel(t *testing.T) {
	paths, err := filepath.Glob("../../gclog/parse/testdata/*.log")
	if succeed(t, err); len(paths) == 0 {
		t.Fatal("no logs")
	}
	for _, path := range paths {
		runs := record(t, path, nil)
		if want := strings.Contains(path, "oom"); runs[0].OutOfMemory != want {
			t.Errorf("%s: out of memory is %t", path, !want)
		}
		m := modelOf(t, runs...)
		for _, line := range []string{strings.Join(runs[0].Flags, " "), "-Xmx2m", "-Xms8g -Xmx32g"} {
			checkOrder(t, path, predict(t, m, line))
		}
	}
}

func TestDamagedLogsGiveAnErrorOrAnOrderlyAnswer(t *testing.T) {
	for seed := range uint64(90) {
		random := rand.New(rand.NewPCG(seed, 0))
		rarity := 1 + random.IntN(30)
		m, err := tune.NewModel(record(t, "testdata/rhino.log.gz", func(e *gclog.Event) bool {
			e.SelfTuning = seed >= 60
			for _, size := range []*int64{&e.Before.Eden.Used, &e.Before.From.Used, &e.Before.Tenured.Used, &e.After.Eden.Used,
				&e.After.From.Used, &e.After.From.Capacity, &e.After.Tenured.Used, &e.Ages[1], &e.Ages[31], (*int64)(&e.Pause)} {
				if random.IntN(10*rarity) == 0 {
					*size = random.Int64N(1<<36) >> random.IntN(38)
				}
			}
			return e.Kind == gclog.Init || random.IntN(3*rarity) > 0
		}))
		succeed(t, err)
		for _, line := range []string{"-Xms32m -Xmx32m", "-Xms2m -Xmx1g -Xmn192k", "-Xms32g -Xmx32g -XX:+NeverTenure"} {
			checkOrder(t, "seed "+strconv.FormatUint(seed, 10), predict(t, m, line))
		}
	}
}

func TestLogsOfDifferentWorkAreRefused(t *testing.T) {
	short, long := ring{megabytes: 50}.run(t, classic+"-Xmx16m"), ring{megabytes: 300}.run(t, classic+"-Xmx16m")
	for want, runs := range map[string][]*tune.Run{"different work": {short, long}, "one program": {short, record(t, "testdata/h2.log.gz", nil)[0]}} {
		if _, err := tune.NewModel(runs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// A ring of short-lived arrays that overflows the survivors leaves the same log as
// data that lasts, but in a small eden all of it is promoted.
func TestTheRangeCoversSurvivorsThatOverflowAndDie(t *testing.T) {
	program := ring{megabytes: 400, keepAll: true}
	const line = "-Xms64m -Xmx64m -Xmn5m -XX:SurvivorRatio=2"
	p, want := predict(t, modelOf(t, program.run(t, classic+"-Xms64m -Xmx64m")), line), program.run(t, line).Figures
	if want.Full < 3 || p.Low.Full > want.Full || p.High.Full < want.Full-1 {
		t.Errorf("predicted %d to %d full collections, and it took %d", p.Low.Full, p.High.Full, want.Full)
	}
}

func TestAPeakThatEdenCouldHideIsARisk(t *testing.T) {
	m := modelOf(t, ring{megabytes: 200, collectEvery: 50}.run(t, classic+"-Xms96m -Xmx96m"))
	if small, large := predict(t, m, classic+"-Xmx14m").OutOfMemory, predict(t, m, classic+"-Xmx40m").OutOfMemory; small != tune.Possible || large != tune.NoRisk {
		t.Errorf("the risks are %v and %v", small, large)
	}
}
