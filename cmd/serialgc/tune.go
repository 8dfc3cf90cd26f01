package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc/gclog/parse"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/tune"
	"github.com/serialgc/serialgc/internal/tune/trial"
)

const tuneHelp = `Recommend heap flags, from a program's GC logs or by running it.

The goal is the least total pause within the present -Xmx, or within one that you give.
For a heap of this library, it also considers the self-tuning policy.

After "--" comes a command that starts a JVM or a program on this library. It is run again and
again, without a shell or input, and gets its flags through JAVA_TOOL_OPTIONS and ` + flags.Variable + `.
The heap flags in those variables and before "--" are the ones to start from and to beat.
Ctrl-C gives the best so far.`

const tuneExamples = `  serialgc tune gc.log
  serialgc tune gc.log -Xmx512m --max-pause 50ms
  serialgc tune gc.log --gc-share 5%
  serialgc tune -- java -Xmx64m -jar app.jar
  serialgc tune --runs 20 -Xmx256m -- ./start.sh input.txt`

type adviceResult struct {
	recommendation
	Prediction forecastJSON `json:"prediction"`
}

func newTuneCommand(asJSON *bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tune (LOG... | [heap flags] -- COMMAND...) [-XmxSIZE]",
		Short:   "Recommend flags, from logs or by running a command",
		Long:    tuneHelp,
		Example: tuneExamples,
	}
	var goal tune.Goal
	cmd.Flags().Func("max-pause", "keep the longest pause within this `TIME`, such as 50ms", func(text string) (err error) {
		if goal.LongestPause, err = time.ParseDuration(text); err != nil || goal.LongestPause <= 0 {
			return errors.New("give a time above zero with its unit, such as 50ms")
		}
		return nil
	})
	cmd.Flags().Func("gc-share", "find the smallest heap that spends at most this `PERCENT` of the time in pauses", func(text string) error {
		percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		if goal.GCShare = percent / 100; err == nil && percent > 0 && percent < 100 {
			return nil
		}
		return errors.New("give a percentage between 0 and 100, such as 5%")
	})
	runs := cmd.Flags().Int("runs", 12, "run the command at most `N` times")

	return withHeapFlags(cmd, logsOrCommand, func(line heapLine, err error) error {
		switch {
		case slices.ContainsFunc(line.operands, flags.IsLauncher):
			return errors.New(`put "--" before the command, as in: serialgc tune -- java -jar app.jar`)
		case err != nil:
			return err
		case len(line.command) > 0 && len(line.operands) > 0:
			return fmt.Errorf(`tune takes logs or a command, not both; remove %s, or "--" and what follows`, oneLine(line.operands))
		case len(line.command) == 0 && len(line.operands) == 0:
			return errors.New(`name a GC log, or a command after "--", as in: serialgc tune -- java -jar app.jar`)
		}
		goal.MaxHeap = line.config.MaxHeapSize
		if len(line.command) > 0 {
			if len(line.flags.PassedOver) > 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), `Warning: the options passed over do not reach the command; to use them, put them in it, after "--"`)
			}
			return tuneCommand(cmd, line, trial.Request{Command: line.command, Flags: line.flags.Args, Goal: goal, Budget: *runs}, *asJSON)
		}
		if cmd.Flags().Changed("runs") {
			return errors.New(`--runs counts the runs of a command; remove it, or name a command after "--" in place of the log`)
		}
		return tuneLogs(cmd, line, goal, *asJSON)
	})
}

func refuseBesideLog(arg string) error {
	return fmt.Errorf("tune reads the present flags from the log, and takes only -Xmx, as a limit; remove %s, or give it to predict", arg)
}

func tuneLogs(cmd *cobra.Command, line heapLine, goal tune.Goal, asJSON bool) error {
	for _, arg := range line.flags.Args {
		if !strings.HasPrefix(arg, "-Xmx") && !strings.HasPrefix(arg, "-XX:MaxHeapSize=") && arg != tune.SelectSerial && !selfTuningFlag.MatchString(arg) {
			return refuseBesideLog(arg)
		}
	}
	goal.Classic = slices.Contains(line.flags.Args, tune.SelectSerial)
	type advisedStudy struct {
		study
		advice tune.Advice
	}
	s, err := withLogs(cmd, line.operands, func(logs []*parse.Log) (s advisedStudy, err error) {
		if s.study, err = studyLogs(logs); err == nil {
			s.advice, err = s.Advise(goal)
		}
		return s, err
	})
	if err != nil {
		return err
	}
	advice := s.advice
	present, p := s.Present(), advice.Prediction
	if !present.Ours {
		line.dropSelfTuning(cmd.ErrOrStderr())
	} else if i := slices.IndexFunc(line.flags.Args, selfTuningFlag.MatchString); i >= 0 {
		return refuseBesideLog(line.flags.Args[i])
	}
	r := recommendation{
		Flags: pasteable(advice.Flags, present.Ours), Verdict: verdictWords[advice.Verdict].key, Reason: advice.Reason,
		Leak: s.leak(), Notes: append(s.notes, imposedNotes(s.summaries[0])...),
	}
	headline := verdictWords[advice.Verdict].headline
	changed := !slices.Equal(advice.Flags, present.Flags)
	if !changed && advice.Verdict == tune.Unreachable {
		headline = "No flags meet the goal. The present ones are:"
	}
	// A run that ended early, or would, has no total to compare.
	if logged := present.Figures.TotalPause.Seconds(); changed && logged > 0 && !present.OutOfMemory && p.OutOfMemory != tune.Likely {
		saved := func(f tune.Figures) float64 { return 1 - f.TotalPause.Seconds()/logged }
		gain := saved(p.Likely)
		if !present.Finished {
			gain = advice.Gain // which charges for collections that are only put off past the log's end
		}
		r.Gain, r.GainRange = &gain, &[2]float64{min(saved(p.High), gain), max(saved(p.Low), gain)}
	}
	r.noteGrowth(goal, p.Geometry.InitialHeap, present.Figures.PeakCommitted)
	if s.summaries[0].MaxHeap == 0 && goal.MaxHeap == 0 && goal.GCShare == 0 {
		r.Notes = append(r.Notes, "The log does not state its -Xmx, so "+policy.FormatSize(present.Geometry.MaxHeap)+
			" is inferred from the sizes that it shows. If the real limit is higher, give it to tune, or these flags lower it.")
	}
	if changed && !present.Finished && p.Likely.Young+p.Likely.Full == 0 {
		r.Notes = append(r.Notes, "The log does not show the program's exit. If it runs on, eden fills and is collected after all.")
	}

	out := cmd.OutOrStdout()
	if asJSON {
		return json.NewEncoder(out).Encode(adviceResult{r, forecastOf(p, present)})
	}
	r.print(out, headline)
	r.printGain(out, "Expected", "")
	fmt.Fprintln(out)
	s.printForecast(out, p)
	printNotes(out, r.Notes)
	return nil
}
