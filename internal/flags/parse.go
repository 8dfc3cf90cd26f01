package flags

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An origin is where an argument was found. A file may name only a file of a
// later origin, so files cannot form a cycle.
type origin uint8

const (
	commandLine origin = iota
	argumentFile
	optionsFile
)

const optionsFileFlag = "-XX:VMOptionsFile="

// Variable is the environment variable that holds flags.
const Variable = "SERIALGC_OPTIONS"

// An Input is everything that flags are read from. This package never reads the
// environment itself.
type Input struct {
	Environment string // the value of Variable, which Args override
	Args        []string
	Pasted      bool // pass over the parts of a JVM's command line that do not apply
}

type parser struct {
	Set
	verboseGC bool
	logFile   *string // from -Xloggc
	sieve     *sieve  // nil unless the input is pasted
}

// Parse reads args alone, and passes over nothing.
func Parse(args []string) (*Set, error) { return Input{Args: args}.Parse() }

// Parse reads flags from left to right; the last setting of each wins. It
// reads the files named by @file and -XX:VMOptionsFile.
func (in Input) Parse() (*Set, error) {
	var p parser
	args, err := splitArguments(in.Environment, false)
	if err == nil {
		err = p.source(args, in.Pasted)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Variable, err)
	}
	if err := p.source(in.Args, in.Pasted); err != nil {
		return nil, err
	}
	if err := p.checkCollector(); err != nil {
		return nil, in.Explain(err)
	}
	p.translateOldLogFlags()
	p.settlePolicy()
	return &p.Set, nil
}

// Explain adds the variable, if it is set, to an error about the flags as a
// whole, whose cause may be a flag that the user cannot see.
func (in Input) Explain(err error) error {
	if err == nil || in.Environment == "" {
		return err
	}
	return fmt.Errorf("%w (the flags include %s=%.200q)", err, Variable, in.Environment)
}

// source reads the arguments of the variable or of the command line.
func (p *parser) source(args []string, pasted bool) error {
	if !pasted {
		return p.arguments(args, commandLine)
	}
	p.sieve = &sieve{set: &p.Set}
	if err := p.arguments(args, commandLine); err != nil {
		return err
	}
	return p.sieve.finish()
}

func (p *parser) arguments(args []string, from origin) error {
	for _, arg := range args {
		if err := p.argument(arg, from); err != nil {
			return fmt.Errorf("%.200q: %w", arg, err)
		}
	}
	return nil
}

func (p *parser) argument(arg string, from origin) error {
	if path, ok := strings.CutPrefix(arg, "@"); ok {
		return p.file(path, argumentFile, from)
	}
	if path, ok := strings.CutPrefix(arg, optionsFileFlag); ok {
		return p.file(path, optionsFile, from)
	}
	if p.sieve != nil {
		if caught, err := p.sieve.catch(arg); caught || err != nil {
			return err
		}
	}
	p.Args = append(p.Args, arg)
	return p.option(arg)
}

func (p *parser) file(path string, kind, from origin) error {
	if kind <= from {
		return errors.New("this file of flags cannot name another; name both on the command line")
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	for i, line := range splitLines(text) {
		if err := p.line(line, kind); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}

func (p *parser) line(line string, from origin) error {
	args, err := splitArguments(line, true)
	if err != nil {
		return err
	}
	return p.arguments(args, from)
}

func (p *parser) option(arg string) error {
	switch head, rest, hasColon := strings.Cut(arg, ":"); {
	case holdsSeveralFlags(arg):
		return errors.New("several flags in one argument; pass each on its own")
	case head == "-XX" && hasColon:
		return p.named(rest)
	case head == "-Xlog":
		p.Log = append(p.Log, rest)
	case head == "-Xloggc" && hasColon:
		if strings.Contains(rest, `"`) {
			return errors.New("a log file's name cannot hold a double quote; choose another")
		}
		p.logFile = &rest
	case arg == "-verbose:gc":
		p.verboseGC = true
	default:
		return p.shorthand(arg)
	}
	return nil
}

func holdsSeveralFlags(arg string) bool {
	return strings.Contains(arg, " -X") || strings.Contains(arg, " -verbose")
}

func (p *parser) shorthand(arg string) error {
	for _, s := range shorthands {
		text, ok := strings.CutPrefix(arg, s.prefix)
		if !ok {
			continue
		}
		for _, name := range s.sets {
			f := lookup(name)
			v, err := s.parse(f, text)
			if err != nil {
				return err
			}
			p.override(f, v)
		}
		return nil
	}
	return unknownOption(arg)
}

// named reads what follows "-XX:".
func (p *parser) named(text string) error {
	sign, signed := off, true
	switch {
	case strings.HasPrefix(text, "+"):
		sign, text = on, text[1:]
	case strings.HasPrefix(text, "-"):
		text = text[1:]
	default:
		signed = false
	}
	name, number, assigned := strings.Cut(text, "=")
	f := lookup(name)
	switch {
	case f == nil:
		return unknownName(name)
	case f.Kind == Bool && (!signed || assigned):
		return fmt.Errorf("%[1]s is a switch; write -XX:+%[1]s or -XX:-%[1]s", name)
	case f.Kind == Bool:
		p.override(f, sign)
		return nil
	case signed || !assigned:
		return fmt.Errorf("%s takes a value; write %s", name, f.Usage())
	}
	v, err := f.parse(number)
	if err == nil {
		p.override(f, v)
	}
	return err
}

func (p *parser) checkCollector() error {
	for _, g := range p.given {
		switch {
		case g.flag.Role == OtherCollector && g.value == on:
			return anotherCollector(g.flag.Usage())
		case g.flag.Name == "UseSerialGC" && g.value == off:
			return anotherCollector("-XX:-UseSerialGC")
		}
	}
	return nil
}

func anotherCollector(flag string) error {
	return fmt.Errorf("%s selects another collector, and there is only Serial; remove the flag", flag)
}

// translateOldLogFlags turns -verbose:gc, -Xloggc, PrintGC and PrintGCDetails,
// which act together wherever they stand, into one -Xlog option.
func (p *parser) translateOldLogFlags() {
	deprecated := func(old, option string) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s is deprecated; using -Xlog:%s", old, option))
	}
	option, wanted := "gc", p.verboseGC
	if p.isOn(lookup("PrintGC")) {
		wanted = true
		deprecated("-XX:+PrintGC", option)
	}
	if p.isOn(lookup("PrintGCDetails")) {
		option, wanted = "gc*", true
		deprecated("-XX:+PrintGCDetails", option)
	}
	if p.logFile != nil {
		output := *p.logFile
		if strings.ContainsAny(output, ":=") {
			output = `file="` + output + `"`
		}
		option, wanted = option+":"+output, true
		deprecated("-Xloggc", option)
	}
	if !wanted {
		return
	}
	// These flags outlast -Xlog:disable, yet leave the decorators of other
	// options alone. So the option goes first among those that are in force.
	first := len(p.Log)
	for first > 0 && p.Log[first-1] != "disable" {
		first--
	}
	p.Log = slices.Insert(p.Log, first, option)
}
