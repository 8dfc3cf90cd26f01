package trial

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/machine"
	"github.com/serialgc/serialgc/internal/policy"
	"github.com/serialgc/serialgc/internal/tune"
)

const jvmVariable = "JAVA_TOOL_OPTIONS"

var (
	maxHeapFlag     = regexp.MustCompile(`^-(Xmx|XX:MaxHeapSize=)`)
	initialHeapFlag = regexp.MustCompile(`^-(Xms|XX:(Initial|Min)HeapSize=)`)
	youngFlag       = regexp.MustCompile(`^-(Xmn|XX:(Max)?NewSize=)`)
	// A defaultSizeFlag has no effect beside -Xmx and -Xms.
	defaultSizeFlag = regexp.MustCompile(`^-XX:(MaxRAM|(Max|Min|Initial)RAMPercentage|ErgoHeapSizeLimit)=`)
	balanceFlag     = regexp.MustCompile(`^-XX:([+-](Always|Never)Tenure$|(NewRatio|(Target)?SurvivorRatio|MaxTenuringThreshold)=)`)
	// A policyFlag chooses between our two policies, or sets the self-tuning one's goal.
	policyFlag = regexp.MustCompile(`^-XX:(\+UseSerialGC$|[+-]UseAdaptiveSizePolicy$|MaxGCPauseMillis=)`)

	otherCollector = regexp.MustCompile(`^-XX:(\+Use(G1|Parallel|ParallelOld|Z|Shenandoah|Epsilon|ConcMarkSweep)|-UseSerial)GC$`)

	// word matches one option of a variable, with its quotes.
	word = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

// shapesGenerations says whether arg divides the heap, or sets when objects are promoted.
func shapesGenerations(arg string) bool {
	return youngFlag.MatchString(arg) || balanceFlag.MatchString(arg)
}

func sizesHeap(arg string) bool {
	return maxHeapFlag.MatchString(arg) || initialHeapFlag.MatchString(arg)
}

// isTuned says whether arg is among the flags that each trial sets afresh.
func isTuned(arg string) bool {
	return sizesHeap(arg) || shapesGenerations(arg) || defaultSizeFlag.MatchString(arg)
}

// partition returns the args that match, and the others.
func partition(args []string, matches func(string) bool) (matching, others []string) {
	for _, arg := range args {
		if matches(arg) {
			matching = append(matching, arg)
		} else {
			others = append(others, arg)
		}
	}
	return matching, others
}

func resolve(args []string) (flags.Resolved, error) {
	set, err := flags.Parse(args)
	if err != nil {
		return flags.Resolved{}, err
	}
	return set.Resolve(machine.Memory)
}

// selectsClassic says whether args can be read, and give a heap of ours the classic policy.
func selectsClassic(args []string) bool {
	r, err := resolve(args)
	return err == nil && !r.Flags.UseAdaptiveSizePolicy
}

// A variable is what the user has in one of the variables that carry flags to the command.
type variable struct {
	name  string
	tuned []string
	kept  []string // the other options, as they were typed
}

func readVariable(name string) (variable, error) {
	v := variable{name: name}
	for _, typed := range word.FindAllString(os.Getenv(name), -1) {
		if otherCollector.MatchString(typed) {
			return v, selectsOtherCollector(name, typed)
		}
		// What cannot be read here is the command's to accept or refuse.
		set, err := flags.Input{Environment: typed, Pasted: true}.Parse()
		if err != nil || !slices.ContainsFunc(set.Args, isTuned) {
			v.kept = append(v.kept, typed)
			continue
		}
		if len(set.Caveats) > 0 {
			return v, fmt.Errorf("%s in %s mixes the heap's sizes with flags that must stay; move the sizes out of that file", typed, name)
		}
		tuned, others := partition(set.Args, isTuned)
		v.tuned = append(v.tuned, tuned...)
		v.kept = append(v.kept, quoted(slices.Concat(set.PassedOver, others))...)
	}
	return v, nil
}

// with returns the entry for the environment in which args stand for the tuned flags.
func (v variable) with(args ...string) string {
	if v.name == jvmVariable {
		args = slices.Concat([]string{tune.SelectSerial}, args)
	}
	return v.name + "=" + strings.Join(slices.Concat(v.kept, quoted(args)), " ")
}

// quoted protects args as both variables require: with quotes, and no escapes.
func quoted(args []string) (words []string) {
	for _, arg := range args {
		if word.FindString(arg) != arg || strings.ContainsAny(arg, `"'`) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'"'"'`) + "'"
		}
		words = append(words, arg)
	}
	return words
}

func selectsOtherCollector(place, flag string) error {
	return fmt.Errorf("%s in %s selects another collector, and only Serial can be tuned; remove the flag", flag, place)
}

func sizeFlag(prefix string, size int64) string { return prefix + policy.FormatSize(size) }
