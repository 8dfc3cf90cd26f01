package gclog_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/serialgc/serialgc/gclog"
)

func TestBadOptionIsRefusedWithItsCauseAndCure(t *testing.T) {
	for _, tc := range []struct{ option, cause, cure string }{
		{"gcc", `tag "gcc"`, "gc+heap"},
		{"all*", `tag "all"`, "use all"},
		{"gc*+heap", `tag "gc*"`, "gc+heap"},
		{"*", "lacks a tag", "or all"},
		{"gc,", "lacks a tag", "single commas"},
		{"gc+gc", `repeats the tag "gc"`, "once"},
		{"gc=verbose", `level "verbose"`, "debug"},
		{"gc=", `level ""`, "debug"},
		{"gc::bogus", `"bogus"`, "uptime"},
		{"gc::none,uptime", `"none"`, "alone"},
		{"gc:socket=x", `output "socket=x"`, "file=name"},
		{"gc:#7", `output "#7"`, "file=name"},
		{"gc:file=", "no file name", "file=gc.log"},
		{`gc:file="a:b`, "not closed", `file="name"`},
		{`gc:file=a"b"`, "partly quoted", "whole name"},
		{"gc:gc.log::filecount=1001", `filecount is "1001"`, "0 to 1000"},
		{"gc:gc.log::filecount=-1", `filecount is "-1"`, "0 to 1000"},
		{"gc:gc.log::filesize=big", `filesize is "big"`, "20m"},
		{"gc:gc.log::filesize=1mb", `filesize is "1mb"`, "20m"},
		{"gc:gc.log::filesize=16777216t", `filesize is "16777216t"`, "20m"},
		{"gc:gc.log::colour=red", `option "colour=red"`, "filecount"},
		{"gc:stdout::filecount=2", "not to stdout", "file=name"},
		{"gc:::foldmultilines=yes", `"yes"`, "true or false"},
	} {
		_, err := gclog.Check([]string{tc.option})
		for _, want := range []string{"-Xlog:" + tc.option + ": ", tc.cause, tc.cure} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: error %v lacks %q", tc.option, err, want)
			}
		}
	}
}

func TestOptionsCopiedFromAJVMAreAccepted(t *testing.T) {
	for option, warning := range map[string]string{
		"": "", ":::": "", "disable": "", "gc:#1": "", "gc*,gc+metaspace=off": "", "GC+Heap=DEBUG::NONE": "",
		`gc:"a=b:c"::filesize=0x10K,filecount=1000,foldmultilines=false`: "",

		"gc*,class":      `"class" selects nothing`,
		"class+load":     `"class+load" selects nothing`,
		"gc+age+cpu":     `"gc+age+cpu" selects nothing`,
		"biasedlocking*": `"biasedlocking*" selects nothing`,
		"async":          "ignored",

		"gc:a.log::filecount=1:filesize=1m": `"filesize=1m" follows the last field`,
	} {
		warnings, err := gclog.Check([]string{option})
		got := strings.Join(warnings, "\n")
		if err != nil || !strings.Contains(got, warning) || (got == "") != (warning == "") {
			t.Errorf("%s: got %v and warnings %q, want %q", option, err, got, warning)
		}
	}
}

func TestHelpIsAnErrorThatCallersCanMatch(t *testing.T) {
	if _, err := gclog.Open([]string{"help"}, nil, nil); !errors.Is(err, gclog.ErrHelp) {
		t.Errorf("got %v", err)
	}
}

func TestSelectionsChooseTagSets(t *testing.T) {
	events := append(jdk17Run(), gclog.Event{Kind: gclog.Warning, Message: "look"})
	for selections, want := range map[string]string{
		"gc":                    "gc",
		"heap+gc":               "gc,heap",
		"heap":                  "",
		"heap*":                 "gc,heap gc,heap,coops gc,heap,exit",
		"gc+age":                "",
		"gc+age=debug":          "gc,age",
		"all=warning":           "gc,ergo",
		"all=error":             "",
		"start*,phases*=off":    "gc,start",
		"phases*=off,start*":    "gc,phases,start gc,start",
		"gc::none gc+cpu":       "gc gc,cpu",
		"gc*=trace all=off,gc":  "gc",
		"gc* disable gc+init":   "gc,init",
		"safepoint,gc+ref=info": "",
	} {
		if got := tagsIn(logOf(t, selections+"::tags", events...)); got != want {
			t.Errorf("%s printed %q, want %q", selections, got, want)
		}
	}
}

func TestTheLastOptionSetsTheDecoratorsEvenByDefault(t *testing.T) {
	sameText(t, logOf(t, "gc::pid gc+cpu", startup), "[0.000s][info][gc] Using Serial\n")
}

func TestBareOptionIsAllAtInfo(t *testing.T) {
	sameText(t, logOf(t, "", jdk17Run()...), logOf(t, "gc*=info:stdout:uptime,level,tags", jdk17Run()...))
}
