package flags

import (
	"encoding/binary"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/serialgc/serialgc/internal/policy"
)

func eightGB() int64 { return 8 << 30 }

func resolve(line string) (Resolved, error) {
	set, err := Parse(strings.Fields(line))
	if err != nil {
		return Resolved{}, err
	}
	return set.Resolve(eightGB)
}

func mustResolve(t *testing.T, line string) Resolved {
	t.Helper()
	r, err := resolve(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return r
}

func wantError(t *testing.T, line, want string) {
	t.Helper()
	if _, err := resolve(line); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got error %v, want one with %q", line, err, want)
	}
}

// The table records the spaces that JDK 25.0.2 starts with, in K.
func TestGeometryMatchesTheJVM(t *testing.T) {
	data, err := os.ReadFile("testdata/geometry.tsv")
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[string]string{"NewSize": "NewSize", "MaxNewSize": "MaxNewSize", "Tenured": "Inconsistency"}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		if strings.Contains(row[0], "-Xmx40g") {
			wantError(t, row[0], "at most 32g")
			continue
		}
		r := mustResolve(t, "-XX:+UseSerialGC "+row[0])
		var warnings []string
		for _, w := range r.Warnings {
			warnings = append(warnings, kinds[strings.Fields(w)[0]])
		}
		if warnings == nil {
			warnings = []string{"-"}
		}
		g := r.Geometry
		got := fmt.Sprintf("%d %d %d %d %d %s", g.Eden>>10, g.Survivor>>10, g.Tenured>>10, g.YoungMax>>10, g.TenuredMax>>10, strings.Join(warnings, ","))
		if want := strings.Join(row[1:7], " "); got != want {
			t.Errorf("%s: got %s, want %s", row[0], got, want)
		}

		r.Flags.Rules = policy.JDK17
		g, _, err = policy.Sizes(r.Flags, eightGB())
		got = fmt.Sprintf("%d,%d,%d,%d,%d", g.Eden>>10, g.Survivor>>10, g.Tenured>>10, g.YoungMax>>10, g.TenuredMax>>10)
		if want := strings.Replace(row[7], "same", strings.Join(row[1:6], ","), 1); want != "fails" && (err != nil || got != want) {
			t.Errorf("%s on JDK 17: got %s and %v, want %s", row[0], got, err, want)
		}
	}
}

func TestSpellingsOfTheSameFlagsAgree(t *testing.T) {
	for line, same := range map[string]string{
		"-Xmx0x4000000":                        "-Xmx64m",
		"-Xmx0X40M":                            "-Xmx67108864",
		"-Xmx064m":                             "-XX:MaxHeapSize=65536K",
		"-XX:MaxRAM=1t":                        "-XX:MaxRAM=1024G",
		"-XX:NewRatio=1k":                      "-XX:NewRatio=1024",
		"-XX:NewRatio=0 -XX:NewRatio=2":        "",
		"-Xms64m -Xms0":                        "",
		"-Xminf.25 -Xmaxf1":                    "-XX:MinHeapFreeRatio=25 -XX:MaxHeapFreeRatio=100",
		"-Xmn16m -XX:MaxNewSize=48m":           "-XX:NewSize=16m -XX:MaxNewSize=48m",
		"-XX:+UseG1GC -XX:-UseG1GC":            "-XX:+UseSerialGC",
		"-XX:InitialTenuringThreshold=31":      "",
		"-XX:+PrintGC -XX:-PrintGC":            "",
		"-XX:MaxRAMPercentage=1.25e1":          "-XX:MaxRAMPercentage=12.5",
		"-XX:+ShrinkHeapInSteps -XX:-UseZGC":   "",
		"-XX:-AlwaysTenure -XX:-NeverTenure":   "",
		"-XX:+AlwaysTenure -XX:+NeverTenure":   "-XX:+NeverTenure",
		"-XX:MinSurvivorRatio=9 -Xmx1g -Xmx2g": "-Xmx2g",
	} {
		if got, want := mustResolve(t, "-XX:+UseSerialGC "+line), mustResolve(t, "-XX:+UseSerialGC "+same); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v\n%s gives %+v", line, got, same, want)
		}
	}
}

func TestLaterTenuringFlagsWin(t *testing.T) {
	for line, want := range map[string]int{
		"":                                                               15,
		"-XX:+NeverTenure":                                               32,
		"-XX:+NeverTenure -XX:+AlwaysTenure":                             0,
		"-XX:+NeverTenure -XX:-AlwaysTenure":                             32,
		"-XX:+NeverTenure -XX:-NeverTenure":                              31,
		"-XX:+AlwaysTenure -XX:-NeverTenure":                             0,
		"-XX:+NeverTenure -XX:MaxTenuringThreshold=3":                    3,
		"-XX:MaxTenuringThreshold=3 -XX:+AlwaysTenure":                   0,
		"-XX:MaxTenuringThreshold=0 -XX:+NeverTenure":                    32,
		"-XX:-AlwaysTenure -XX:MaxTenuringThreshold=0":                   0,
		"-XX:+AlwaysTenure -XX:-AlwaysTenure -XX:MaxTenuringThreshold=7": 7,
	} {
		r := mustResolve(t, line)
		if p := policy.New(r.Flags, r.Geometry); p.Threshold() != want {
			t.Errorf("%s: threshold %d, want %d", line, p.Threshold(), want)
		}
	}
}

func TestErrorsNameTheCauseAndTheCure(t *testing.T) {
	for line, want := range map[string]string{
		"-Xmx64":                      "MaxHeapSize (-Xmx) is too small; use at least 2m",
		"-Xmx1.5g -Xmx1g":             `"-Xmx1.5g": MaxHeapSize takes a whole number of bytes`,
		"-Xmx+64m":                    "whole number",
		"-Xmx1_000_000_000":           "whole number",
		"-Xmx8388608t":                "too large",
		"-Xms33g":                     "InitialHeapSize (-Xms) is 33g, beyond",
		"-Xms2g -Xmx1g":               "is 2g, above the 1g of MaxHeapSize",
		"-XX:MinHeapSize=512k":        "MinHeapSize is too small",
		"-XX:MaxRAM=0":                "raise them or set -Xmx",
		"-XX:MaxRAMPercentage=nan":    "MaxRAMPercentage is NaN; use 0 to 100",
		"-XX:MaxRAMPercentage=1_0":    "plain number",
		"-XX:MaxTenuringThreshold=32": "use 0 to 31",
		"-XX:MinSurvivorRatio=2":      "use 3 to",
		"-Xminf40":                    "fraction from 0 to 1",
		"-XX:+AlwaysTenure=1":         "write -XX:+AlwaysTenure or -XX:-AlwaysTenure",
		"-XX:+NewSize":                "write -XX:NewSize=<size>",
		"-XX:SurvivorRation=8":        "did you mean -XX:SurvivorRatio=<number>?",
		"-XX:+nevertenure":            "did you mean -XX:+NeverTenure?",
		"-XX:NoSuchFlag=1":            "unknown flag; remove it",
		"-XX:+PrintGCDateStamps":      "-Xlog:gc::time",
		"-xmx64m":                     `did you mean "-Xmx64m"?`,
		"\u2013Xmx64m":                `did you mean "-Xmx64m"?`,
		"--XX:+NeverTenure":           `did you mean "-XX:+NeverTenure"?`,
		"-Xlogfoo":                    "heap flags look like",
		`-Xloggc:a"b`:                 "double quote",
		"-XX:+UseZGC":                 "-XX:+UseZGC selects another collector",
		"-XX:-UseSerialGC":            "another collector",
		"-XX:MaxTenuringThreshold=0 -XX:-AlwaysTenure": "contradicts",
	} {
		wantError(t, line, want)
	}
	if _, err := Parse([]string{"-Xms8m -Xmx64m"}); err == nil || !strings.Contains(err.Error(), "pass each on its own") {
		t.Errorf("two flags in one argument: %v", err)
	}
}

func TestOldLogFlagsBecomeOneOption(t *testing.T) {
	for _, tc := range []struct {
		line     string
		want     []string
		warnings int
	}{
		{"-Xlog -Xlog:gc*:file=x.log", []string{"", "gc*:file=x.log"}, 0},
		{"-verbose:gc", []string{"gc"}, 0},
		{"-XX:+PrintGCDetails -XX:+PrintGC", []string{"gc*"}, 2},
		{"-Xloggc:a -verbose:gc -Xloggc:b", []string{"gc:b"}, 1},
		{`-Xloggc:C:\gc.log -XX:+PrintGCDetails`, []string{`gc*:file="C:\gc.log"`}, 2},
		{"-verbose:gc -Xlog:disable -Xlog:gc+heap::time", []string{"disable", "gc", "gc+heap::time"}, 0},
	} {
		if r := mustResolve(t, tc.line); !slices.Equal(r.Log, tc.want) || len(r.Warnings) != tc.warnings {
			t.Errorf("%s: got %q with warnings %q", tc.line, r.Log, r.Warnings)
		}
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func encodeUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAreReadInPlaceHoweverTheyWereSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	const clean = "# Bob's heap\n-Xms16m\t-Xmx1g # overridden\n\n'-Xmn4m' -Xlog:gc:\"d\\é #1.log\"\n"
	want := mustResolve(t, "-Xms16m -Xmx64m -Xmn4m")
	want.Log = []string{`gc:d\é #1.log`}
	for name, text := range map[string]string{
		"clean":           clean,
		"no last newline": strings.TrimSpace(clean),
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"no-break space":  strings.ReplaceAll(clean, "\t", "\u00a0"),
		"Latin-1 comment": "# Gr\xf6\xdfe\n" + clean,
		"UTF-16LE":        encodeUTF16("\ufeff"+clean, binary.LittleEndian),
		"UTF-16BE":        encodeUTF16("\ufeff"+clean, binary.BigEndian),
	} {
		writeFile(t, "flags", text)
		writeFile(t, "outer", "-XX:VMOptionsFile=flags")
		for _, arg := range []string{"@flags", "-XX:VMOptionsFile=flags", "@outer"} {
			if got := mustResolve(t, "-Xms8m "+arg+" -Xmx64m"); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: got %+v, want %+v", name, arg, got, want)
			}
		}
	}
}

func TestBadFilesAreRefusedWithTheReason(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"-Xms8m\r\n\r\n-Xmx1q":    `"@flags": line 3: "-Xmx1q"`,
		"-Xlog:\"gc\n":            "never closed",
		"@flags":                  "cannot name another",
		"-XX:VMOptionsFile=flags": "cannot name another",
		"-Xloggc:\xe9.log":        "save the file as UTF-8",
		encodeUTF16("-Xmx1g", binary.LittleEndian): "not plain text",
		strings.Repeat(" ", maxFileSize+1):         "over 1 MB",
	} {
		writeFile(t, "flags", text)
		wantError(t, "@flags", want)
	}
	wantError(t, "@missing", "open missing")
}

func TestEveryFlagDescribesItself(t *testing.T) {
	for _, f := range Table {
		if lookup(f.Name) != f || f.Meaning == "" || (f.Default() == "") != (f.Role != Effective) {
			t.Errorf("%+v is a duplicate, or lacks a meaning or a default", f)
		}
	}
	for name, want := range map[string]string{
		"MinHeapDeltaBytes":    "192k; 0 or more",
		"InitialRAMPercentage": "1.5625; 0 to 100",
		"ShrinkHeapInSteps":    "true; true or false",
	} {
		if got := lookup(name).Default() + "; " + lookup(name).Range(); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	if fields := reflect.TypeFor[policy.Flags]().NumField() - 1; fields != len(policyFields.fields) { // less Rules
		t.Errorf("policy.Flags has %d fields for %d flags", fields, len(policyFields.fields))
	}
}

func TestBindRefusesAStructThatLacksAFlag(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "MaxHeapSize of type int64") {
			t.Errorf("recovered %s", message)
		}
	}()
	Bind[struct{ MaxHeapSize int }]()
}

func TestZeroSetGivesAQuarterOfMemory(t *testing.T) {
	if r, err := new(Set).Classic().Resolve(eightGB); err != nil || r.Flags != policy.Defaults() || r.Geometry.MaxHeap != 2<<30 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func BenchmarkResolve(b *testing.B) {
	set, err := Parse([]string{"-Xms8m", "-Xmx64m", "-XX:SurvivorRatio=6"})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := set.Resolve(eightGB); err != nil {
			b.Fatal(err)
		}
	}
}

func TestFlagsChooseThePolicy(t *testing.T) {
	const adaptive = "-XX:+UseAdaptiveSizePolicy"
	for line, want := range map[string]struct {
		selfTuning bool
		warning    string
	}{
		"": {true, ""},
		"-Xms8m -Xmx1g -XX:MaxRAMPercentage=50 -XX:MaxGCPauseMillis=5 -XX:+DisableExplicitGC -XX:GCTimeLimit=90": {true, ""},
		adaptive + " -XX:+UseSerialGC":            {true, ""},
		"-XX:+UseSerialGC " + adaptive:            {true, ""},
		"-XX:+UseSerialGC":                        {false, ""},
		"-XX:-UseAdaptiveSizePolicy":              {false, ""},
		"-Xmn8m":                                  {false, ""},
		"-Xminf0.2":                               {false, ""},
		"-XX:NewRatio=2":                          {false, ""},
		"-XX:MaxTenuringThreshold=0":              {false, ""},
		adaptive + " -XX:SurvivorRatio=6":         {false, "UseAdaptiveSizePolicy is ignored: SurvivorRatio selects"},
		"-XX:+UseSerialGC -XX:MaxGCPauseMillis=5": {false, "MaxGCPauseMillis is ignored"},
	} {
		r := mustResolve(t, line)
		warnings := strings.Join(r.Warnings, "\n")
		if r.Flags.UseAdaptiveSizePolicy != want.selfTuning || len(r.Warnings) != min(len(want.warning), 1) || !strings.Contains(warnings, want.warning) {
			t.Errorf("%q: self-tuning is %v, with the warnings %q", line, r.Flags.UseAdaptiveSizePolicy, warnings)
		}
	}
}
