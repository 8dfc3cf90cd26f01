package serialgc

import (
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
)

// startWithFlags does with flags what New does, short of making the heap.
func startWithFlags(args []string) (warnings []string, err error) {
	c, err := ParseFlags(args...)
	if err != nil {
		return nil, err
	}
	r, err := c.resolve()
	if err != nil {
		return nil, err
	}
	log, err := gclog.Open(r.Log, io.Discard, io.Discard)
	if err != nil {
		return nil, err
	}
	return append(r.Warnings, log.Warnings()...), log.Close()
}

// The table records what JDK 25.0.2 does with each line of flags.
func TestFlagsAreAcceptedAndRefusedAsOnTheJVM(t *testing.T) {
	data, err := os.ReadFile("testdata/flag-errors.tsv")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		accepted := row[1] == "0" || row[0] == "-XX:MaxTenuringThreshold=31" // our ages run to 31
		warnings, err := startWithFlags(strings.Fields("-XX:+UseSerialGC " + row[0]))
		if (err == nil) != accepted || len(warnings) != strings.Count(row[2], "[warning]") {
			t.Errorf("%s: got error %v and warnings %q; the JVM exits with %s and says %s", row[0], err, warnings, row[1], row[2])
		}
	}
}

func TestConfigFromFlagsResolvesAsTheFlagsDo(t *testing.T) {
	pool := []string{"-Xms0", "-Xms16m", "-Xmx64m", "-Xmn16m", "-XX:+PrintGC", "-Xlog:gc+heap", "-XX:MinHeapFreeRatio=0"}
	for _, f := range flags.Table {
		values := []string{"0", "3", "80"}
		switch f.Kind {
		case flags.Bool:
			pool = append(pool, "-XX:+"+f.Name, "-XX:-"+f.Name)
			continue
		case flags.Size:
			values = []string{"0", "8m", "80m"}
		}
		for _, v := range values {
			pool = append(pool, "-XX:"+f.Name+"="+v)
		}
	}
	tenuring := slices.DeleteFunc(slices.Clone(pool), func(arg string) bool {
		return !strings.HasSuffix(arg, "Tenure") && !strings.Contains(arg, "MaxTenuring")
	})

	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		from := [][]string{pool, tenuring}[i%2]
		args := make([]string, random.IntN(5))
		for j := range args {
			args[j] = from[random.IntN(len(from))]
		}
		var want flags.Resolved
		set, wantErr := flags.Parse(args)
		if wantErr == nil {
			want, wantErr = set.Resolve(machine.Memory)
		}
		c, err := ParseFlags(args...)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: got error %v, want %v", args, err, wantErr)
		}
		if err != nil {
			continue
		}
		if got, err := c.resolve(); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q:\n got %+v, %v\nwant %+v", args, got, err, want)
		}
	}
}

func TestParseFlagsFillsOnlyTheFieldsThatWereGiven(t *testing.T) {
	got, err := ParseFlags("-Xmx64m", "-XX:+NeverTenure", "-XX:MaxTenuringThreshold=0", "-XX:-ShrinkHeapInSteps", "-Xlog:gc")
	want := Config{
		MaxHeapSize: 64 << 20, UseAdaptiveSizePolicy: new(false), MaxTenuringThreshold: new(0), ShrinkHeapInSteps: new(false), Log: []string{"gc"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestParseFlagsChecksLogOptionsButOpensNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := ParseFlags("-Xlog:gcc"); err == nil {
		t.Error("an unknown tag was accepted")
	}
	if _, err := ParseFlags("-Xlog:gc:file=gc.log", `-Xloggc:C:\a=b.log`); err != nil {
		t.Error(err)
	}
	if files, err := os.ReadDir("."); err != nil || len(files) != 0 {
		t.Errorf("found %v, %v", files, err)
	}
}

func TestZeroConfigTakesTheDefaults(t *testing.T) {
	want := policy.Defaults()
	want.UseAdaptiveSizePolicy, want.InitialRAMPercentage = true, 0
	if r, err := (Config{}).resolve(); err != nil || r.Flags != want || len(r.Log)+len(r.Warnings) != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestLogWriterOnItsOwnGetsTheGCLog(t *testing.T) {
	for want, log := range map[string][]string{"gc": nil, "gc+heap": {"gc+heap"}} {
		if r, err := (Config{Log: log, LogWriter: io.Discard}).resolve(); err != nil || !slices.Equal(r.Log, []string{want}) {
			t.Errorf("Log %q: got %q, %v", log, r.Log, err)
		}
	}
}

func TestBadConfigFieldIsNamed(t *testing.T) {
	for _, tc := range []struct {
		config Config
		want   string
	}{
		{Config{MaxHeapSize: 64}, "MaxHeapSize"},
		{Config{NewSize: -1}, "NewSize"},
		{Config{SurvivorRatio: -1}, "SurvivorRatio"},
		{Config{MaxRAMPercentage: new(math.NaN())}, "MaxRAMPercentage"},
		{Config{MaxTenuringThreshold: new(32)}, "MaxTenuringThreshold"},
		{Config{MaxHeapFreeRatio: new(0)}, "MaxHeapFreeRatio"},
		{Config{AlwaysTenure: true, NeverTenure: true}, "NeverTenure"},
		{Config{AlwaysTenure: true, MaxTenuringThreshold: new(3)}, "AlwaysTenure"},
		{Config{NeverTenure: true, MaxTenuringThreshold: new(3)}, "NeverTenure"},
		{Config{Log: []string{"gcc"}}, "-Xlog:gcc"},
	} {
		if _, err := tc.config.resolve(); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("got error %v, want one naming %s", err, tc.want)
		}
	}
}

func BenchmarkConfigResolve(b *testing.B) {
	c := Config{MaxHeapSize: 64 << 20, MaxTenuringThreshold: new(3)}
	for b.Loop() {
		if _, err := c.resolve(); err != nil {
			b.Fatal(err)
		}
	}
}
