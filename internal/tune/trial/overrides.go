package trial

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/tune"
)

// fixedSizes are the sizes of the whole heap that the command sets itself, and
// within which it can still be tuned. Zero is not fixed, as far as is known.
type fixedSizes struct{ max, initial int64 }

// visibleOverrides looks at the places that outrank the variables, before any run.
func visibleOverrides(command []string) (fixed fixedSizes, err error) {
	inVariable := func(name string) []string {
		return word.FindAllString(strings.NewReplacer(`"`, "", "'", "").Replace(os.Getenv(name)), -1)
	}
	type place struct {
		name string
		args []string
	}
	places := []place{{"the command", command[1:]}}
	if i := slices.IndexFunc(command, flags.IsLauncher); i >= 0 {
		places = []place{
			{"JDK_JAVA_OPTIONS", inVariable("JDK_JAVA_OPTIONS")},
			{"the command", jvmOptions(command[i+1:])},
			{"_JAVA_OPTIONS", inVariable("_JAVA_OPTIONS")},
		}
	}
	var sizes []string
	for _, p := range places {
		for _, arg := range expand(p.args) {
			switch {
			case otherCollector.MatchString(arg):
				return fixed, selectsOtherCollector(p.name, arg)
			case shapesGenerations(arg):
				return fixed, fmt.Errorf(`%s in %s would override every trial; move it to before "--", where it is a starting flag`, arg, p.name)
			case sizesHeap(arg):
				sizes = append(sizes, arg)
			}
		}
	}
	r, err := resolve(sizes)
	if err != nil {
		return fixed, fmt.Errorf("the command's own flags: %w", err)
	}
	return fixedSizes{r.Flags.MaxHeapSize, r.Flags.InitialHeapSize}, nil
}

// jvmOptions returns the arguments of java that come before those of its program.
func jvmOptions(args []string) []string {
	for i, arg := range args {
		isValue := i > 0 && flags.TakesValue(args[i-1])
		if slices.Contains([]string{"-jar", "-m", "--module"}, arg) || strings.HasPrefix(arg, "--module=") ||
			!isValue && !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "@") {
			return args[:i]
		}
	}
	return args
}

// expand reads files of flags, and the -J form of the JDK's tools. A file that
// holds anything else is left for the logs to give away.
func expand(args []string) (all []string) {
	for _, arg := range args {
		arg = strings.TrimPrefix(arg, "-J")
		if set, err := (flags.Input{Args: []string{arg}, Pasted: true}).Parse(); err == nil {
			all = append(all, set.Args...)
		} else {
			all = append(all, arg)
		}
	}
	return all
}

// allow refuses a goal that needs another -Xmx than the command's.
func (f fixedSizes) allow(g tune.Goal) error {
	switch own := sizeFlag("-Xmx", f.max); {
	case f.max == 0:
	case g.GCShare > 0:
		return fmt.Errorf(`the command sets %s itself, so no other heap can be tried; move that flag to before "--"`, own)
	case g.MaxHeap > 0 && differs(g.MaxHeap, f.max, heapRounding):
		return fmt.Errorf("the command sets %s itself, which overrides %s; remove one of them", own, sizeFlag("-Xmx", g.MaxHeap))
	}
	return nil
}

// moreMemory says where a larger -Xmx would take effect.
func (f fixedSizes) moreMemory() string {
	if f.max > 0 {
		return "raise the " + sizeFlag("-Xmx", f.max) + " that it sets itself"
	}
	return `give a larger -Xmx before "--"`
}

func (f fixedSizes) flags() (args []string) {
	if f.initial > 0 {
		args = append(args, sizeFlag("-Xms", f.initial))
	}
	if f.max > 0 {
		args = append(args, sizeFlag("-Xmx", f.max))
	}
	return args
}

// impose returns args with the fixed sizes in place of their own.
func (f fixedSizes) impose(args []string) []string {
	args = slices.Concat(f.flags(), slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return f.max > 0 && maxHeapFlag.MatchString(arg) || f.initial > 0 && initialHeapFlag.MatchString(arg)
	}))
	// By custom the policy comes first, and then -Xms.
	args = slices.Concat(partition(args, initialHeapFlag.MatchString))
	return slices.Concat(partition(args, func(arg string) bool { return arg == tune.SelectSerial || arg == tune.SelectSelfTuning }))
}

// fit returns the nearest flags to args that make sense beside the fixed sizes.
func (f fixedSizes) fit(args []string) []string {
	r, err := resolve(args)
	if g := r.Geometry; err == nil && !r.Flags.UseAdaptiveSizePolicy && f.initial > 0 && f.initial < g.InitialHeap && g.Young() > f.initial/2 {
		// The young generation must grow with the heap, which takes a ratio in place of a size.
		_, args = partition(args, youngFlag.MatchString)
		args = append(args, fmt.Sprint("-XX:NewRatio=", max((g.TenuredMax+g.YoungMax/2)/g.YoungMax, 1)))
	}
	return f.impose(args)
}

// Sizes that differ by less than these were rounded, not overridden.
const (
	heapRounding  = 2 << 20
	spaceRounding = 2 * policy.SpaceAlignment
)

func differs(asked, got, rounding int64) bool {
	return max(asked-got, got-asked) >= max(rounding, asked/32)
}

// learn notes the sizes of the whole heap that a run had in spite of its flags.
func (f *fixedSizes) learn(asked policy.Flags, got policy.Geometry) {
	if asked.MaxHeapSize > 0 && differs(asked.MaxHeapSize, got.MaxHeap, heapRounding) {
		f.max = got.MaxHeap
	}
	if asked.InitialHeapSize > 0 && differs(asked.InitialHeapSize, got.InitialHeap, heapRounding) {
		f.initial = got.InitialHeap
	}
}

// checkPauseGoal fails unless a self-tuning run had the goal that it was given.
func checkPauseGoal(asked int, run *tune.Run) error {
	if got := run.Settings.MaxGCPauseMillis; asked != 0 && got != asked {
		return fmt.Errorf(`the command sets MaxGCPauseMillis itself: a trial asked for %d and got %d; `+
			`take it out of the program's arguments or its Config, and give it before "--" as a starting flag`, asked, got)
	}
	return nil
}

// checkGenerations fails unless a run had the spaces and the threshold that it was given.
func checkGenerations(asked policy.Policy, run *tune.Run) error {
	var flag, evidence string
	sizes := func(what string, asked, got int64) string {
		return fmt.Sprintf("%s of %s and got %s", what, policy.FormatSize(asked), policy.FormatSize(got))
	}
	switch want, got := asked.Geometry, run.Geometry; {
	case differs(want.Young(), got.Young(), spaceRounding):
		flag, evidence = "-Xmn, NewSize or NewRatio", sizes("a young generation", want.Young(), got.Young())
	case differs(want.Survivor, got.Survivor, spaceRounding):
		flag, evidence = "SurvivorRatio", sizes("survivor spaces", want.Survivor, got.Survivor)
	// Only a young collection that succeeds logs the threshold.
	case run.Figures.Young > run.Figures.Full && asked.MaxThreshold() != run.MaxThreshold:
		flag, evidence = "MaxTenuringThreshold", fmt.Sprintf("a threshold of %d and got %d", asked.MaxThreshold(), run.MaxThreshold)
	default:
		return nil
	}
	places := "the command's scripts, its files of flags, JDK_JAVA_OPTIONS or _JAVA_OPTIONS"
	if run.Ours {
		places = "the program's arguments or its Config"
	}
	return errors.New("the command sets " + flag + " itself: a trial asked for " + evidence +
		"; take it out of " + places + `, and give it before "--" as a starting flag`)
}
