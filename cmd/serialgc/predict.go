package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/report"
	"github.com/serialgc/serialgc/internal/tune"
)

const predictHelp = `Say what a program would do under other heap flags, from its GC log.

The flags are the whole new set: neither the log's nor those in ` + flags.Variable + ` carry over.
They choose the policy as they do for a heap, except that a JVM's log always gets the classic one.
Logs of the same program under other flags narrow the ranges.
A log written with -Xlog:gc*,gc+age=trace:file=gc.log predicts best.`

const predictExamples = `  serialgc predict gc.log -Xms256m -Xmx256m -Xmn128m
  serialgc predict small.log large.log -Xmx1g --json
  serialgc predict gc.log java -Xmx2g -XX:NewRatio=1 -jar app.jar`

// A predictResult is what predict prints with --json.
type predictResult struct {
	forecastJSON
	Flags []string `json:"flags"`
	Notes []string `json:"notes"`
}

func newPredictCommand(asJSON *bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "predict LOG... [heap flags]",
		Short:   "Say what other flags would do",
		Long:    predictHelp,
		Example: predictExamples,
	}
	return withHeapFlags(cmd, logsThenFlags, func(line heapLine, err error) error {
		if err != nil {
			return err
		}
		return predict(cmd, line, *asJSON)
	})
}

func predict(cmd *cobra.Command, line heapLine, asJSON bool) error {
	if len(line.operands) == 0 {
		return errors.New("name a GC log first and then the flags, as in: serialgc predict gc.log -Xmx256m")
	}
	s, err := withLogs(cmd, line.operands, studyLogs)
	if err != nil {
		return err
	}
	present := s.Present()
	resolved, err := present.Reads(line.flags).Resolve(machine.Memory)
	if err != nil {
		return err
	}
	defaults, err := present.Reads(new(flags.Set)).Resolve(machine.Memory)
	if err != nil {
		return err
	}
	if !present.Ours {
		line.dropSelfTuning(cmd.ErrOrStderr())
		if err := checkForJVM(line.flags.Args, resolved.Flags); err != nil {
			return err
		}
	}
	p, err := s.Predict(resolved.Flags)
	if err != nil {
		return err
	}
	switch maximum := policy.FormatSize(p.Geometry.MaxHeap); {
	case resolved.Flags == defaults.Flags:
		s.notes = append(s.notes, "No heap flags were given, so this predicts the defaults, not the log's flags: a heap of up to "+maximum+".")
	case resolved.Flags.MaxHeapSize == 0 && p.Geometry.MaxHeap != present.Geometry.MaxHeap:
		s.notes = append(s.notes, "No -Xmx was given, and the log's does not carry over: this predicts a heap of up to "+maximum+".")
	}
	if p.SelfTuning && !present.SelfTuning() {
		s.notes = append(s.notes, "The log is of the classic policy, and this predicts the self-tuning one. Add "+tune.SelectSerial+" to keep the classic policy.")
	} else if !p.SelfTuning && present.SelfTuning() {
		s.notes = append(s.notes, "The log is of the self-tuning policy, and these flags select the classic one.")
	}
	if leak := s.leak(); leak != nil {
		s.notes = append(s.notes, leak.Title+". "+leak.Evidence)
	}
	if slices.ContainsFunc(line.flags.PassedOver, func(arg string) bool { return strings.HasPrefix(arg, "-XX:MetaspaceSize=") }) {
		s.notes = append(s.notes, "MetaspaceSize is left out: the prediction keeps any collections that class metadata forced, though a larger size may remove them.")
	}

	out := cmd.OutOrStdout()
	if asJSON {
		return json.NewEncoder(out).Encode(predictResult{forecastOf(p, present), append([]string{}, line.flags.Args...), s.notes})
	}
	given := oneLine(line.flags.Args)
	if resolved.Flags == defaults.Flags {
		given = "the default flags"
	}
	fmt.Fprintf(out, "Logged     %s (%s)\nPredicted  %s\n\n", strings.Join(present.Flags, " "), report.Printable(present.Name), given)
	s.printForecast(out, p)
	printNotes(out, s.notes)
	return nil
}

// notOnJVM matches our own flags, and those that only a JVM's debug build has.
var notOnJVM = regexp.MustCompile(`^-XX:[+-]?(KeepYoungOnFullGC|SampleAllocations|AllocationSampleInterval|ZapUnusedHeapArea|VerifyMutators|\w+ALot)`)

const largestJVMThreshold = 16

// checkForJVM refuses flags with which a JVM would not start.
func checkForJVM(args []string, f policy.Flags) error {
	for _, arg := range args {
		if notOnJVM.MatchString(arg) {
			return fmt.Errorf("the log is a JVM's, and a JVM refuses %s; remove the flag", arg)
		}
	}
	if f.MaxTenuringThreshold > largestJVMThreshold {
		return fmt.Errorf("the log is a JVM's, and a JVM refuses a MaxTenuringThreshold of %d; use 0 to %d", f.MaxTenuringThreshold, largestJVMThreshold)
	}
	return nil
}
