package gclog

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/serialgc/serialgc/internal/policy"
)

// ErrHelp is what the option "help" gives. The caller should show [Help].
var ErrHelp = errors.New("help was requested")

// An option is one valid -Xlog option.
type option struct {
	disable    bool
	selections []selection
	target     target
	decorators decoratorSet
	settings   settings
	tuned      bool // whether the settings were spelled out
	warnings   []string
}

// A target is where lines go: a file, or the stream "stdout" or "stderr".
type target struct {
	name   string
	isFile bool
}

// settings are an option's last field, the output options.
type settings struct {
	fileCount int   // 0 turns rotation off
	fileSize  int64 // 0 is no limit
	foldLines bool
}

const maxFileCount = 1000

var defaultSettings = settings{fileCount: 5, fileSize: 20 << 20}

// parseOption reads what follows "-Xlog:", without opening anything.
func parseOption(text string) (option, error) {
	var o option
	if err := o.parse(text); err != nil {
		return option{}, fmt.Errorf("-Xlog:%s: %w", text, err)
	}
	for i, warning := range o.warnings {
		o.warnings[i] = "-Xlog:" + text + ": " + warning
	}
	return o, nil
}

func (o *option) parse(text string) error {
	switch text {
	case "help":
		return ErrHelp
	case "disable":
		o.disable = true
		return nil
	case "async", "async:drop", "async:stall":
		o.warnings = []string{"ignored; lines are always written just after the pause"}
		return nil
	}
	fields, err := splitFields(text)
	if err != nil {
		return err
	}
	if excess := fields[4]; excess != "" {
		o.warnings = append(o.warnings, fmt.Sprintf("%q follows the last field and is ignored; separate output options with commas", excess))
	}
	if err := o.parseSelections(cmp.Or(fields[0], "all")); err != nil {
		return err
	}
	if o.target, err = parseTarget(cmp.Or(fields[1], "stdout")); err != nil {
		return err
	}
	if o.decorators, err = parseDecorators(cmp.Or(fields[2], "uptime,level,tags")); err != nil {
		return err
	}
	o.settings, o.tuned = defaultSettings, fields[3] != ""
	if o.tuned {
		for item := range strings.SplitSeq(fields[3], ",") {
			if err := o.settings.set(item, o.target); err != nil {
				return err
			}
		}
	}
	return nil
}

// splitFields cuts text at each colon that is neither quoted nor part of a
// Windows drive name. The fifth field is whatever follows the grammar's four.
func splitFields(text string) (fields [5]string, err error) {
	n, start, quoted := 0, 0, false
	for i := range len(text) {
		switch {
		case text[i] == '"':
			quoted = !quoted
		case text[i] != ':' || quoted || n == len(fields)-1:
		case n == 1 && startsWithDrive(text[start:i], text[i:]):
		default:
			fields[n] = text[start:i]
			n, start = n+1, i+1
		}
	}
	if quoted {
		return fields, errors.New(`a quote is not closed; write file="name"`)
	}
	fields[n] = text[start:]
	return fields, nil
}

// startsWithDrive reports whether an output, cut at a colon, reads like C:\.
func startsWithDrive(head, tail string) bool {
	drive := strings.TrimPrefix(head, "file=")
	return len(drive) == 1 && filepath.IsAbs(drive+tail) && filepath.VolumeName(drive+tail) != ""
}

func (o *option) parseSelections(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		s, err := parseSelection(item)
		if err != nil {
			return err
		}
		// Whoever turns off lines that we lack has what they asked for.
		if len(s.matches) == 0 && s.level != levelOff {
			o.warnings = append(o.warnings, fmt.Sprintf("%q selects nothing; the tag sets are: %s", item, tagSetList()))
		}
		o.selections = append(o.selections, s)
	}
	return nil
}

func parseTarget(text string) (target, error) {
	switch text { // HotSpot also knows the two streams by number
	case "stdout", "#0":
		return target{name: "stdout"}, nil
	case "stderr", "#1":
		return target{name: "stderr"}, nil
	}
	name, prefixed := strings.CutPrefix(text, "file=")
	unquoted, _, _ := strings.Cut(name, `"`)
	if !prefixed && (strings.Contains(unquoted, "=") || strings.HasPrefix(name, "#")) {
		return target{}, fmt.Errorf("unknown output %q; use stdout, stderr or file=name", text)
	}
	if len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"' {
		name = name[1 : len(name)-1]
	}
	switch {
	case name == "":
		return target{}, fmt.Errorf("output %q has no file name; write file=gc.log", text)
	case strings.Contains(name, `"`):
		return target{}, fmt.Errorf(`output %s is partly quoted; quote the whole name, as in file="a:b.log"`, text)
	}
	return target{name: name, isFile: true}, nil
}

// set applies one key=value output option.
func (s *settings) set(item string, t target) error {
	key, value, _ := strings.Cut(item, "=")
	switch {
	case key == "foldmultilines":
		if value != "true" && value != "false" {
			return fmt.Errorf("foldmultilines is %q; use true or false", value)
		}
		s.foldLines = value == "true"
	case key != "filecount" && key != "filesize":
		return fmt.Errorf("unknown output option %q; use filecount=N, filesize=SIZE or foldmultilines=true", item)
	case !t.isFile:
		return fmt.Errorf("%s applies to files, not to %s; remove it, or log to file=name", key, t.name)
	case key == "filecount":
		n, err := strconv.ParseUint(value, 10, 16)
		if err != nil || n > maxFileCount {
			return fmt.Errorf("filecount is %q; use a number from 0 to %d", value, maxFileCount)
		}
		s.fileCount = int(n)
	default:
		size, err := policy.ParseSize(value)
		if err != nil {
			return fmt.Errorf("filesize is %q; use a whole number of bytes with an optional k, m, g or t, such as 20m", value)
		}
		s.fileSize = size
	}
	return nil
}
