package flags

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/serialgc/serialgc/internal/policy"
)

// A sieve takes out of a pasted JVM command line what does not apply here.
//
// Invariant: whatever it catches is reported, in PassedOver or Caveats, and
// it catches only options that it knows. So a misspelt flag is still an error.
type sieve struct {
	set       *Set
	awaiting  string // the option whose value comes next
	launched  bool   // "java" has been seen, so any class name may follow
	inProgram bool   // the main class, jar or module has been named
}

var (
	launcher       = regexp.MustCompile(`^(.*[/\\])?javaw?(\.exe)?$`)
	className      = regexp.MustCompile(`^[\pL_$][\pL\d_$.]*$`)
	qualifiedClass = regexp.MustCompile(`^([a-z]\w*\.)+[A-Z][\w$]*$`)
)

// IsLauncher reports whether arg names the java program.
func IsLauncher(arg string) bool { return launcher.MatchString(arg) }

// TakesValue reports whether arg is a JVM option whose value is the next argument.
func TakesValue(arg string) bool {
	return slices.Contains(valueOptions, arg) || slices.Contains(programOptions, arg)
}

// catch reports whether arg is to be kept from the parser.
func (s *sieve) catch(arg string) (caught bool, err error) {
	head, _, _ := strings.Cut(arg, "=")
	switch {
	case s.awaiting != "" && strings.HasPrefix(arg, "-"):
		return false, s.finish()
	case s.awaiting != "":
		s.awaiting = ""
	case s.inProgram && !looksLikeHeapFlag(arg):
	case TakesValue(arg):
		s.awaiting = arg
		s.inProgram = slices.Contains(programOptions, arg)
	case strings.HasPrefix(arg, "--") && TakesValue(head):
		s.inProgram = slices.Contains(programOptions, head)
	case IsLauncher(arg):
		s.launched = true
	case qualifiedClass.MatchString(arg), s.launched && className.MatchString(arg) && !looksLikeHeapFlag(arg):
		s.inProgram = true
	case unrelatedOption.MatchString(arg):
	case strings.HasPrefix(arg, "-XX:") && lookup(nameOf(arg)) == nil:
		return s.catchNamed(arg)
	default:
		if s.inProgram {
			s.warn("%.200q applies here, but a JVM would hand it to the program; put it before the main class or -jar", arg)
		}
		return false, nil
	}
	s.passOver(arg)
	return true, nil
}

// catchNamed judges an -XX flag that is not in the table.
func (s *sieve) catchNamed(arg string) (caught bool, err error) {
	name := nameOf(arg)
	switch {
	case matchesAny(unrelatedFlags, name), slices.Contains(ourWay, arg):
		s.passOver(arg)
	case matchesAny(collectorSelectors, name) && strings.HasPrefix(arg, "-XX:+"):
		return false, anotherCollector(name)
	case matchesAny(collectorSelectors, name), matchesAny(otherCollectorsFlags, name):
		s.warn("%.200q is ignored: it tunes another collector", arg)
	case matchesAny(missingHeapFlags, name):
		if _, number, assigned := strings.Cut(arg, "="); assigned {
			if _, err := policy.ParseSize(number); err != nil {
				return false, fmt.Errorf("%s has no such value on a JVM, and no effect here; remove the flag", name)
			}
		}
		s.warn("%.200q is ignored: it affects a JVM's heap, but is not supported here", arg)
	default:
		return false, nil
	}
	return true, nil
}

func (s *sieve) passOver(arg string) {
	s.set.PassedOver = append(s.set.PassedOver, arg)
	if holdsSeveralFlags(arg) {
		s.warn("%.200q is one argument, so the flags inside it are ignored; pass each on its own to apply it", arg)
	}
}

func (s *sieve) warn(format, arg string) {
	s.set.Caveats = append(s.set.Caveats, fmt.Sprintf(format, arg))
}

// finish fails if an option still lacks its value.
func (s *sieve) finish() error {
	if s.awaiting != "" {
		return fmt.Errorf("%s needs a value after it; add one, or remove the option", s.awaiting)
	}
	return nil
}

// looksLikeHeapFlag is generous, so that a garbled flag reaches the parser's
// suggestions instead of passing for one of the program's arguments.
func looksLikeHeapFlag(arg string) bool {
	bare := strings.ToLower(trimDashes(arg))
	return strings.HasPrefix(arg, "-X") ||
		slices.ContainsFunc([]string{"xx:", "xmx", "xms", "xmn", "xlog", "verbose:gc"},
			func(prefix string) bool { return strings.HasPrefix(bare, prefix) })
}

// nameOf returns the name in -XX:+Name, -XX:-Name or -XX:Name=value.
func nameOf(arg string) string {
	name := strings.TrimLeft(strings.TrimPrefix(arg, "-XX:"), "+-")
	if end := strings.IndexAny(name, "=:"); end >= 0 {
		return name[:end]
	}
	return name
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are letters and stars
		return matched
	})
}
