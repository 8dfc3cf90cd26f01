package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// The library's own code is not analysed. It is known by its types and by one marking.
const (
	library = "github.com/serialgc/serialgc"
	// marking is a sentence in the comment of each function that makes Refs stale.
	marking = "It may collect."
)

func exportMarkings(pass *analysis.Pass) {
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if ok && decl.Name.IsExported() && strings.Contains(strings.Join(strings.Fields(decl.Doc.Text()), " "), marking) {
				pass.ExportObjectFact(pass.TypesInfo.Defs[decl.Name], &summary{Collects: true})
			}
		}
	}
}

func inLibrary(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg().Path() == library
}

// namedOf returns the name of t, or of what t points to, or nil.
func namedOf(t types.Type) *types.TypeName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// isLibraryType says whether t is one of the named types of the library, or points to one.
func isLibraryType(t types.Type, names ...string) bool {
	named := namedOf(t)
	return named != nil && inLibrary(named) && slices.Contains(names, named.Name())
}

// isReference recognises Ref, Value, and the types that a program defines from them.
func isReference(t types.Type) bool {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if inLibrary(field) && isLibraryType(field.Type(), "ref") {
				return true
			}
		}
	}
	return false
}

func isMutator(t types.Type) bool { return isLibraryType(t, "Mutator") }

// parameters returns the types of f's receiver and parameters, as a call in SSA has them.
func parameters(f *types.Signature) (all []types.Type) {
	if f.Recv() != nil {
		all = append(all, f.Recv().Type())
	}
	for p := range f.Params().Variables() {
		all = append(all, p.Type())
	}
	return all
}

// nameOf returns "Func" or "Type.Method", after the package's name if that is not from.
func nameOf(f *types.Func, from *types.Package) string {
	name := f.Name()
	if receiver := f.Signature().Recv(); receiver != nil && namedOf(receiver.Type()) != nil {
		name = namedOf(receiver.Type()).Name() + "." + name
	}
	if f.Pkg() != nil && f.Pkg() != from {
		return f.Pkg().Name() + "." + name
	}
	return name
}

// isConversion says whether f is a method that only looks at, or converts, a Ref or a Value.
func isConversion(f *types.Func) bool {
	all := parameters(f.Signature())
	return inLibrary(f) && f.Signature().Recv() != nil && isLibraryType(all[0], "Ref", "Value") && !slices.ContainsFunc(all, isMutator)
}

// libraryCalls has how the library calls the functions that it is given, if not once and at once.
var libraryCalls = map[string]invocation{
	"Mutator.Blocking": {Mode: blocking, Late: true, Followed: true},
	"Heap.Do":          {Mode: innerDo, Late: true, Followed: true},
	"Heap.DoContext":   {Mode: innerDo, Late: true, Followed: true},
	"Heap.Subscribe":   {Mode: elsewhere},
	"AddCleaner":       {Mode: elsewhere},
}

// anIterator calls the loop's body, and does nothing else.
var anIterator = &summary{Calls: []invocation{{Repeats: true}}}

func librarySummary(f *types.Func, collects bool) *summary {
	s, name, all := &summary{Collects: collects, Returns: anIterator}, nameOf(f, f.Pkg()), parameters(f.Signature())
	if isConversion(f) {
		return &summary{foreign: true}
	}
	for i, t := range all {
		_, isFunction := t.Underlying().(*types.Signature)
		switch {
		case isMutator(t):
			s.Mutators = append(s.Mutators, input{Param: i})
		case name == "HandleType.New": // its value is Go's, whatever the type
		case isFunction:
			call := libraryCalls[name]
			call.Input.Param = i
			s.Calls = append(s.Calls, call)
		default:
			s.Needs = append(s.Needs, input{Param: i})
		}
	}
	switch {
	case strings.HasPrefix(f.Name(), "Unsafe") && s.Mutators != nil:
		s.Views = []string{""}
	case name == "HandleType.Get", makesImmediate(f):
		s.Immediate, s.Returns = []string{""}, nil
	}
	s.LeavesRoot = f.Signature().Results().Len() == 1 && isRoot(f.Signature().Results().At(0).Type())
	return s
}

// makesImmediate recognises IntValue and its like.
func makesImmediate(f *types.Func) bool {
	return inLibrary(f) && f.Signature().Recv() == nil && !slices.ContainsFunc(parameters(f.Signature()), isMutator)
}

func isRoot(t types.Type) bool { return isLibraryType(t, "Root", "ValueRoot", "Held", "Scope") }

// Of the packages that cannot name a mutator, these are what matters.
var (
	waits = []string{"time.Sleep", "sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock", "sync.WaitGroup.Wait",
		"sync.Cond.Wait", "sync.Locker.Lock", "errgroup.Group.Wait", "semaphore.Weighted.Acquire"}
	// The functions of these packages may return a part of their first argument, but for the copiers.
	slicers = []string{"strings", "bytes", "slices"}
	copiers = []string{"Clone", "Join", "Concat", "Runes"}
	// callsElsewhere are names of functions, in any package, that keep a function for later.
	callsElsewhere = []string{"Go", "TryGo", "AfterFunc", "AddCleanup", "SetFinalizer", "Cleanup", "HandleFunc"}
	// callsRepeatedly are the standard packages whose functions call theirs in a loop.
	callsRepeatedly = []string{"slices", "maps", "sort", "strings", "bytes", "io/fs", "path/filepath", "go/ast"}
)

func foreignSummary(f *types.Func) *summary {
	s := &summary{foreign: true, Dynamic: true}
	if f.Pkg() != nil && slices.Contains(slicers, f.Pkg().Path()) && !slices.Contains(copiers, f.Name()) && f.Signature().Recv() == nil {
		s.Slices = []int{0}
	}
	if slices.Contains(waits, nameOf(f, nil)) {
		s.Waits = []string{}
	}
	for i, t := range parameters(f.Signature()) {
		if _, isFunction := t.Underlying().(*types.Signature); isFunction {
			isStandard := !strings.Contains(f.Pkg().Path(), ".")
			call := invocation{Input: input{Param: i}, Repeats: !isStandard || slices.Contains(callsRepeatedly, f.Pkg().Path())}
			if slices.Contains(callsElsewhere, f.Name()) {
				call.Mode = elsewhere
			}
			s.Calls = append(s.Calls, call)
		}
	}
	return s
}
