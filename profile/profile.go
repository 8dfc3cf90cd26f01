// Package profile writes a heap's allocation samples for "go tool pprof".
//
// Make the heap with [serialgc.Config.SampleAllocations], and call [Write]:
//
//	err := profile.Write(file, heap)
//
// A profile has six sample types, chosen with pprof's -sample_index: alloc_, live_
// and promoted_, each as objects and as space. The default, promoted_space, shows
// the lines that fill the tenured generation and so cause full collections.
package profile

import (
	"io"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/serialgc/serialgc"
)

// Write writes the profile of all that h has allocated so far. It stops the world
// while it finds what is live.
func Write(w io.Writer, h *serialgc.Heap) error {
	sites, err := h.AllocationSites()
	if err != nil {
		return err
	}
	b := builder{functions: map[string]*profile.Function{}, locations: map[profile.Line]*profile.Location{}}
	b.TimeNanos, b.DefaultSampleType = time.Now().UnixNano(), "promoted_space"
	for _, fate := range []string{"alloc", "live", "promoted"} {
		b.SampleType = append(b.SampleType,
			&profile.ValueType{Type: fate + "_objects", Unit: "count"}, &profile.ValueType{Type: fate + "_space", Unit: "bytes"})
	}
	for _, s := range sites {
		b.Sample = append(b.Sample, &profile.Sample{
			Location: b.callers(s.Stack),
			Value:    []int64{s.Allocated.Objects, s.Allocated.Bytes, s.Live.Objects, s.Live.Bytes, s.Promoted.Objects, s.Promoted.Bytes},
		})
	}
	return b.Write(w)
}

type builder struct {
	profile.Profile
	functions map[string]*profile.Function
	locations map[profile.Line]*profile.Location
}

// callers returns a stack without the library's own frames at its top, so that
// each sample falls on a line of the program.
func (b *builder) callers(stack []uintptr) (locations []*profile.Location) {
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); len(locations) > 0 || !inLibrary(frame.File) {
			locations = append(locations, b.location(frame))
		}
	}
	return locations
}

// moduleDir is the module's directory as this binary's frames spell it, which depends on
// -trimpath, the module cache and vendoring.
var moduleDir = func() string {
	_, file, _, _ := runtime.Caller(0)
	return path.Dir(path.Dir(file))
}()

// inLibrary goes by the file, because a closure that is inlined is named after its caller.
func inLibrary(file string) bool {
	dir, ours := strings.CutPrefix(path.Dir(file), moduleDir)
	return ours && (dir == "" || dir == "/internal/heap" || dir == "/collections") && !strings.HasSuffix(file, "_test.go")
}

func (b *builder) location(frame runtime.Frame) *profile.Location {
	function := b.functions[frame.Function]
	if function == nil {
		function = &profile.Function{ID: uint64(len(b.Function) + 1), Name: frame.Function, SystemName: frame.Function, Filename: frame.File}
		b.functions[frame.Function], b.Function = function, append(b.Function, function)
	}
	line := profile.Line{Function: function, Line: int64(frame.Line)}
	if b.locations[line] == nil {
		b.locations[line] = &profile.Location{ID: uint64(len(b.Location) + 1), Line: []profile.Line{line}}
		b.Location = append(b.Location, b.locations[line])
	}
	return b.locations[line]
}
