package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/internal/flags"
)

const (
	crampedFlags = "-Xms32m -Xmx32m -Xmn1m"
	jvmLog       = "../../internal/report/page/testdata/jdk25-steady.log"
)

// logTrees writes gc.log in a new working directory.
func logTrees(t *testing.T) runResult {
	t.Chdir(t.TempDir())
	return resultOf[runResult](t, "run binarytrees 14 -Xlog:gc*,gc+age=trace:file=gc.log "+crampedFlags)
}

func resultOf[T any](t *testing.T, line string) (result T) {
	t.Helper()
	stdout, _ := command(t, 0, "--json "+line)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestPredictForetellsAnotherRun(t *testing.T) {
	logged := logTrees(t)
	const other = " -Xms32m -Xmx32m -Xmn8m"
	actual := resultOf[runResult](t, "run binarytrees 14"+other).YoungPauses
	t.Setenv(flags.Variable, "-XX:SurvivorRatio=1")
	for _, line := range []string{
		"gc.log" + other, other + " gc.log", "gc.log java -Dx=y" + other + " -jar app.jar input.txt", "gc.log -- java" + other + " Main a",
	} {
		p := resultOf[predictResult](t, "predict "+line)
		if r := p.Ranges.YoungPauses; p.YoungPauses < actual-1 || p.YoungPauses > actual+1 || r[0] > actual || r[1] < actual ||
			p.Logged.YoungPauses != logged.YoungPauses || p.OutOfMemory || p.Risk != "none" {
			t.Errorf("%s: %d young pauses were predicted as %+v", line, actual, p)
		}
	}
	stdout, _ := command(t, 0, "predict gc.log"+other)
	requireParts(t, stdout, "logged", "predicted", "range", "Total pause", "Memory does not run out", "-Xmn1m")
}

func TestPredictSaysWhenMemoryRunsOut(t *testing.T) {
	t.Chdir(t.TempDir())
	command(t, 0, "run graph 200000 -Xmx64m -Xlog:gc*:file=gc.log")
	if p := resultOf[predictResult](t, "predict gc.log -Xmx2m"); !p.OutOfMemory || p.Risk != "likely" {
		t.Errorf("got %+v", p)
	}
}

func TestPredictSaysWhatItAssumedAndWhatItCouldNotRead(t *testing.T) {
	logTrees(t)
	log, err := os.ReadFile("gc.log")
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, "gc.log", strings.Replace(string(log), "GC(9) Pause Young (Allocation Failure) ", "GC(9) Pause Young (Allocation Failure) ?", 1))
	stdout, _ := command(t, 0, "predict gc.log")
	requireParts(t, stdout, "the default flags", "predicts the defaults", "not understood")
	stdout, _ = command(t, 0, "predict gc.log -Xmn4m")
	requireParts(t, stdout, "No -Xmx was given")
}

func TestPredictRefusesWhatWouldNotRun(t *testing.T) {
	for args, cause := range map[string]string{
		jvmLog + " -XX:MaxTenuringThreshold=17": "0 to 16",
		jvmLog + " -XX:+KeepYoungOnFullGC":      "a JVM refuses -XX:+KeepYoungOnFullGC",
		jvmLog + " -XX:+ScavengeALot":           "a JVM refuses",
		jvmLog + " -XX:+UseG1GC":                "another collector",
		jvmLog + " -Xms64m -Xmx32m":             "above",
		"java -Xmx64m -jar app.jar " + jvmLog:   "log first",
		"missing.log -Xmx64m":                   "missing.log",
		"main.go -Xmx64m":                       "no GC log",
	} {
		stdout, stderr := command(t, 1, "predict --json "+args)
		requireParts(t, stderr, cause)
		requireParts(t, stdout, `{"error":`)
	}
	logTrees(t)
	command(t, 0, "predict gc.log -Xmx32m -XX:MaxTenuringThreshold=17 -XX:+KeepYoungOnFullGC")
}

func TestTheLastRunOfALogHasThePresentFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	var all []byte
	var runs []runResult
	for _, args := range []string{"14 " + crampedFlags, "14 -Xms16m -Xmx16m -Xmn2m", "12 -Xms16m -Xmx16m -Xmn2m"} {
		runs = append(runs, resultOf[runResult](t, "run binarytrees -Xlog:gc*:file=one.log::filecount=0 "+args))
		log, err := os.ReadFile("one.log")
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, log...)
	}
	writeFile(t, "gc.log", string(all))
	p := resultOf[predictResult](t, "predict gc.log -XX:+UseSerialGC -Xmx64m")
	if p.Logged.YoungPauses != runs[1].YoungPauses || len(p.Notes) != 1 {
		t.Errorf("the runs are %+v, and the prediction is %+v", runs, p)
	}
	requireParts(t, strings.Join(p.Notes, " "), "holds 3 runs", "run 2")
}

func TestPredictSaysThatItLeavesOutMetaspaceSize(t *testing.T) {
	writePlainLog(t, "Metadata GC Threshold")
	stdout, _ := command(t, 0, "predict gc.log -Xmx64m -XX:MetaspaceSize=256m")
	requireParts(t, stdout, "MetaspaceSize is left out")
}

func TestARunThatSettlesAJVMsDoubtSelectsSerial(t *testing.T) {
	writePlainLog(t, "Allocation Failure")
	stdout, _ := command(t, 0, "predict gc.log -Xmx64m")
	requireParts(t, stdout, "a run with: -XX:+UseSerialGC -Xms")
}
