package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/gclog"
	"github.com/serialgc/serialgc/internal/flags"
	"github.com/serialgc/serialgc/internal/machine"
)

const heapFlagsHelp = `Heap flags are spelled as on the JVM, and may stand anywhere before "--":
  -Xms16m -Xmx64m -Xmn8m   the heap's first and largest size, and the young generation's
  -XX:NewRatio=2  -XX:SurvivorRatio=8  -XX:MaxTenuringThreshold=15
  -Xlog:gc                 log each collection; -Xlog:help has the details
  @FILE                    read more flags from FILE
A heap tunes itself, unless it has -XX:+UseSerialGC or a flag for its spaces or tenuring.
"serialgc flags" lists them all. They override those in ` + flags.Variable + `.
JVM options that do not concern the heap, such as -Dx=y, are passed over.`

// A heapLine is a command line that holds heap flags.
type heapLine struct {
	operands []string
	command  []string // what follows "--" under logsOrCommand, and nil without one
	flags    *flags.Set
	config   serialgc.Config
}

// An operandRule says what a command makes of arguments that are not flags.
type operandRule uint8

const (
	takesOperands operandRule = iota
	noOperands                // they can only be part of a pasted JVM command line
	logsThenFlags             // they are logs, up to the "java" or "--" of a pasted line
	logsOrCommand             // they are logs, and after "--" a command
)

// readsVariable is false where the flags are not for a heap of this process.
func (r operandRule) readsVariable() bool { return r == takesOperands || r == noOperands }

// withHeapFlags makes cmd take heap flags, which cobra would misread as runs of
// one-letter flags. It answers requests for help itself, and gives run the
// line, or what is wrong with it.
func withHeapFlags(cmd *cobra.Command, rule operandRule, run func(heapLine, error) error) *cobra.Command {
	cmd.DisableFlagParsing = true
	cmd.ValidArgsFunction = completeHeapLine(rule)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var line heapLine
		own, heapFlags := line.sortArguments(cmd, rule, args)
		ownErr := cmd.Flags().Parse(own)
		if help, _ := cmd.Flags().GetBool("help"); help {
			return cmd.Help()
		}
		if err := stopForVersion(cmd, nil); err != nil {
			return err
		}
		input := flags.Input{Args: heapFlags, Pasted: true}
		if rule.readsVariable() {
			input.Environment = os.Getenv(flags.Variable)
		}
		err := line.read(input, cmd.ErrOrStderr())
		if errors.Is(err, gclog.ErrHelp) {
			fmt.Fprint(cmd.OutOrStdout(), gclog.Help())
			return nil
		}
		return run(line, errors.Join(ownErr, err))
	}
	return cmd
}

// read parses input, and tells stderr what does not apply.
func (l *heapLine) read(input flags.Input, stderr io.Writer) (err error) {
	if input.Environment != "" {
		fmt.Fprintf(stderr, "Picked up %s: %s\n", flags.Variable, input.Environment)
	}
	if l.flags, err = input.Parse(); err != nil {
		return err
	}
	if l.config, err = serialgc.ParseFlags(l.flags.Args...); err != nil {
		return input.Explain(err)
	}
	if len(l.flags.PassedOver) > 0 {
		fmt.Fprintln(stderr, "Passing over JVM options that do not affect this heap:", oneLine(l.flags.PassedOver))
	}
	for _, warning := range slices.Concat(l.flags.Caveats, l.config.Warnings()) {
		fmt.Fprintln(stderr, "Warning:", warning)
	}
	return nil
}

// selfTuningFlag matches the flags that a JVM accepts, but only for its other collectors.
var selfTuningFlag = regexp.MustCompile(`^-XX:(\+UseAdaptiveSizePolicy$|MaxGCPauseMillis=)`)

// dropSelfTuning takes the flags of that policy out of the line's arguments, where it is meant for
// a JVM, and warns of them. If other flags select the classic policy, read has warned already.
func (l *heapLine) dropSelfTuning(stderr io.Writer) {
	warn := l.selfTuning()
	l.flags.Args = slices.DeleteFunc(l.flags.Args, func(arg string) bool {
		ignored := selfTuningFlag.MatchString(arg)
		if ignored && warn {
			fmt.Fprintf(stderr, "Warning: %q is ignored: on a JVM it tunes another collector\n", arg)
		}
		return ignored
	})
}

// selfTuning says whether the flags give a heap of ours that policy.
func (l *heapLine) selfTuning() bool {
	r, err := l.flags.Resolve(machine.Memory)
	return err == nil && r.Flags.UseAdaptiveSizePolicy
}

// sortArguments tells cmd's own flags from the heap's, and puts the rest in l.
func (l *heapLine) sortArguments(cmd *cobra.Command, rule operandRule, args []string) (own, heapFlags []string) {
	pasted := rule == noOperands // all that is left belongs to a JVM's command line
	isValue := false
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		name, long := strings.CutPrefix(name, "--")
		// After "java", --version is the program's.
		isOwn := long && cmd.Flags().Lookup(name) != nil && (name != "version" || !slices.ContainsFunc(args[:i], flags.IsLauncher))
		switch {
		case arg == "--" && rule == takesOperands:
			l.operands = append(l.operands, args[i+1:]...)
			return own, heapFlags
		case arg == "--" && rule == logsOrCommand:
			l.command = args[i+1:]
			return own, heapFlags
		case arg == "--":
			return own, append(heapFlags, args[i+1:]...)
		case isValue, arg == "-h":
			own, isValue = append(own, arg), false
		case isOwn:
			own, isValue = append(own, arg), awaitsValue(cmd, arg)
		case rule == logsThenFlags && flags.IsLauncher(arg):
			heapFlags, pasted = append(heapFlags, arg), true
		case pasted,
			strings.HasPrefix(arg, "@"),
			strings.HasPrefix(arg, "-") && !isNegativeNumber(arg),
			i > 0 && flags.TakesValue(args[i-1]),
			rule == takesOperands && len(l.operands) == 0 && flags.IsLauncher(arg):
			heapFlags = append(heapFlags, arg)
		default:
			l.operands = append(l.operands, arg)
		}
	}
	return own, heapFlags
}

// awaitsValue says whether arg is one of cmd's own flags, whose value comes next.
func awaitsValue(cmd *cobra.Command, arg string) bool {
	name, long := strings.CutPrefix(arg, "--")
	option := cmd.Flags().Lookup(name)
	return long && option != nil && option.NoOptDefVal == ""
}

func isNegativeNumber(arg string) bool { return strings.TrimRight(arg, "0123456789") == "-" }
