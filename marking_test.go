package serialgc_test

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/serialgc/serialgc"
)

// marking is all that the static checker knows of which functions make Refs stale.
const marking = "It may collect."

// markings says, for each exported function and method, whether its comment has the marking.
// A promoted method is listed under every type that has it.
func markings(t *testing.T) map[string]bool {
	declared, files := map[string]bool{}, token.NewFileSet()
	for name := range strings.FieldsSeq(goTool(t, "list", "-f", `{{join .GoFiles " "}}`, ".")) {
		file, err := parser.ParseFile(files, name, nil, parser.ParseComments)
		succeed(t, err)
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				name := f.Name.Name
				if f.Recv != nil {
					name = bareName(types.ExprString(f.Recv.List[0].Type)) + "." + name
				}
				declared[name] = strings.Contains(strings.Join(strings.Fields(f.Doc.Text()), " "), marking)
			}
		}
	}
	api, err := compiledPackages(t).Import(module)
	succeed(t, err)
	marked := map[string]bool{}
	for _, name := range api.Scope().Names() {
		switch object := api.Scope().Lookup(name); {
		case !object.Exported():
		case isA[*types.Func](object):
			marked[name] = declared[name]
		case isA[*types.TypeName](object):
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				if f := method.Obj().(*types.Func); f.Exported() {
					marked[name+"."+f.Name()] = declared[bareName(f.Signature().Recv().Type().String())+"."+f.Name()]
				}
			}
		}
	}
	return marked
}

func isA[T types.Object](object types.Object) bool {
	_, ok := object.(T)
	return ok
}

// bareName turns "*path/pkg.Type[T]" into "Type".
func bareName(typeName string) string {
	name, _, _ := strings.Cut(typeName, "[")
	return name[strings.LastIndexAny(name, "*.")+1:]
}

type markedVector struct {
	serialgc.Type[markedVector]
	Array serialgc.RefField[markedVector, serialgc.Array[int64]]
	Count serialgc.Field[markedVector, int32]
}

type markedCell struct {
	serialgc.Type[markedCell]
	Value serialgc.ValueField[markedCell]
}

// Reflection finds methods, but neither functions nor type arguments.
var exportedFunctions = map[string]any{
	"AddCleaner": serialgc.AddCleaner[Node], "Charge": serialgc.Charge[Node], "ConstValue": serialgc.ConstValue,
	"Define": serialgc.Define[Node], "DefineArray": serialgc.DefineArray[int64], "DefineElement": serialgc.DefineElement[int64],
	"DefineEphemeron": serialgc.DefineEphemeron[Node, int64], "DefineHandle": serialgc.DefineHandle[int],
	"DefinePhantom": serialgc.DefinePhantom[Node], "DefineRefArray": serialgc.DefineRefArray[Node],
	"DefineScalarArray": serialgc.DefineScalarArray[int64], "DefineSoft": serialgc.DefineSoft[Node],
	"DefineValueArray": serialgc.DefineValueArray, "DefineWeak": serialgc.DefineWeak[Node], "FieldOf": serialgc.FieldOf[int64],
	"FitsValue": serialgc.FitsValue, "FloatValue": serialgc.FloatValue, "IntValue": serialgc.IntValue,
	"Keep": serialgc.Keep[Node], "KeepValue": serialgc.KeepValue, "MemberOf": serialgc.MemberOf[int64],
	"New": serialgc.New, "NewStack": serialgc.NewStack, "ParseFlags": serialgc.ParseFlags, "ParseFlagsWithEnv": serialgc.ParseFlagsWithEnv,
	"Pack": serialgc.Pack[Node], "PathTo": serialgc.PathTo[Node], "Persist": serialgc.Persist[Node], "Same": serialgc.Same[Node, Node],
	"LoadSnapshot": serialgc.LoadSnapshot, "ReadSnapshot": serialgc.ReadSnapshot, "TypeOf": serialgc.TypeOf,
	"SameValue": serialgc.SameValue, "UnsafeVectorOf": serialgc.UnsafeVectorOf[markedVector, int64],
}

// A pool makes receivers and arguments, without collecting. A type that it lacks gets its zero value.
type pool map[reflect.Type]func() any

func offer[T any](p pool, get func() T) { p[reflect.TypeFor[T]()] = func() any { return get() } }

func offerValue[T any](p pool, value T) { offer(p, func() T { return value }) }

func offerObject[T any](p pool, m *mutator, r serialgc.Ref[T]) {
	kept := serialgc.Keep(m, r)
	offer(p, func() serialgc.Ref[T] { return kept.Get(m) })
	offer(p, func() serialgc.Root[T] { return serialgc.Keep(m, kept.Get(m)) })
}

func newPool(t *testing.T, m *mutator, h *serialgc.Heap) pool {
	var (
		p                    = pool{}
		vectors, cells       = serialgc.Define[markedVector](), serialgc.Define[markedCell]()
		values, handles      = serialgc.DefineValueArray(), serialgc.DefineHandle[int]()
		weaks, softs         = serialgc.DefineWeak[Node](), serialgc.DefineSoft[Node]()
		phantoms, ephemerons = serialgc.DefinePhantom[Node](), serialgc.DefineEphemeron[Node, int64]()
		element, vector      = serialgc.DefineElement[int64](), serialgc.Keep(m, vectors.New(m))
	)
	dynamic, err := m.Heap().DefineType("Dynamic", serialgc.MemberOf[int64]("x"))
	succeed(t, err)
	field, err := serialgc.FieldOf[int64](dynamic, "x")
	succeed(t, err)
	for _, value := range []any{
		m, h, serialgc.NewStack(m, 1), new(serialgc.Mutex), dynamic, field, element, filepath.Join(t.TempDir(), "file"),
		node.Type, node.Next, node.Value, cells.Value, vectors.Array, vectors.Count, serialgc.UnsafeVectorOf(vectors.Array, vectors.Count),
		int64Array, int64Array.ArrayType, nodeArray, values, handles, weaks, softs, phantoms, ephemerons, serialgc.Strings,
		serialgc.Persist(m, node.New(m)), serialgc.AddCleaner(m, vector.Get(m), func(*mutator) error { return nil }),
		serialgc.Config{MaxHeapSize: 2 * mb}, serialgc.IntValue(1), serialgc.Path{}, serialgc.Histogram{}, serialgc.Stats{}, serialgc.Eden,
	} {
		p[reflect.TypeOf(value)] = func() any { return value }
	}

	offerValue[context.Context](p, t.Context())
	offerValue(p, io.Discard)
	offerValue(p, serialgc.Pack(m, node.New(m)))
	offerValue[io.Reader](p, strings.NewReader(""))
	offerValue(p, snapshotOf(t, h))
	offer(p, m.Open)
	offer(p, func() serialgc.Held[int64] { return element.Hold(m, 0) })
	offer(p, func() serialgc.ValueRoot { return serialgc.KeepValue(m, serialgc.Value{}) })

	vectors.Array.SetIn(m, vector, int64Array.New(m, 2))
	vectors.Count.SetIn(m, vector, 1)
	offerObject(p, m, vector.Get(m))
	offerObject(p, m, node.New(m))
	offerObject(p, m, cells.New(m))
	offerObject(p, m, dynamic.New(m))
	offerObject(p, m, int64Array.New(m, 2))
	offerObject(p, m, nodeArray.New(m, 2))
	offerObject(p, m, values.New(m, 2))
	offerObject(p, m, serialgc.Strings.New(m, "ab"))
	offerObject(p, m, handles.New(m, 0))
	offerObject(p, m, weaks.New(m, nodeRef{}))
	offerObject(p, m, softs.New(m, nodeRef{}))
	offerObject(p, m, phantoms.New(m, nodeRef{}))
	offerObject(p, m, ephemerons.New(m, nodeRef{}, 0))
	return p
}

func (p pool) get(t reflect.Type) reflect.Value {
	if get := p[t]; get != nil {
		return reflect.ValueOf(get())
	}
	if t.Kind() != reflect.Func {
		return reflect.Zero(t)
	}
	return reflect.MakeFunc(t, func([]reflect.Value) (results []reflect.Value) {
		for result := range t.Outs() {
			results = append(results, reflect.Zero(result))
		}
		return results
	})
}

// lookUp returns the function with a name from markings. A method takes its receiver first.
func (p pool) lookUp(name string) (f reflect.Value, found bool) {
	typeName, methodName, isMethod := strings.Cut(name, ".")
	if !isMethod {
		return reflect.ValueOf(exportedFunctions[name]), exportedFunctions[name] != nil
	}
	// Of a generic type's instances, those for Node have the arguments that they need.
	for t := range p {
		method, ok := t.MethodByName(methodName)
		if ok && bareName(t.String()) == typeName && (!found || strings.HasSuffix(t.String(), ".Node]")) {
			f, found = method.Func, true
		}
	}
	return f, found
}

// call also runs an iterator or other function that f returns, and closes a heap that it made.
func (p pool) call(t *testing.T, f reflect.Value) {
	var args []reflect.Value
	for parameter := range f.Type().Ins() {
		args = append(args, p.get(parameter))
	}
	if f.Type().IsVariadic() {
		args = args[:len(args)-1]
	}
	for _, result := range f.Call(args) {
		if h, ok := reflect.TypeAssert[*serialgc.Heap](result); ok && h != nil {
			t.Cleanup(func() { succeed(t, h.Close()) })
		} else if result.Kind() == reflect.Func {
			p.call(t, result)
		}
	}
}

// makesStale says whether a Ref from just before the call is stale after it.
func makesStale(m *mutator, call func()) bool {
	m.Reserve(kb)
	canary := node.Take(m)
	call()
	return panicOf(func() { node.Value.Get(m, canary) }) != nil
}

func TestExactlyTheMarkedFunctionsMakeRefsStale(t *testing.T) {
	const flags = smallest + " -XX:+SampleAllocations"
	for name, marked := range markings(t) {
		t.Run(name, func(t *testing.T) {
			own, stale := newHeap(t, flags), false
			// Close does nothing to the mutator's own heap, so each call is also given another.
			for _, h := range []*serialgc.Heap{own, newHeap(t, flags)} {
				do(t, own, func(m *mutator) {
					p := newPool(t, m, h)
					f, found := p.lookUp(name)
					if !found {
						t.Fatal("it was never called; add it to exportedFunctions, or its receiver to the pool")
					}
					if name == "Mutex.Unlock" {
						p.get(f.Type().In(0)).Interface().(*serialgc.Mutex).Lock(m)
					}
					stale = makesStale(m, func() { p.call(t, f) }) || stale
				})
			}
			if stale != marked {
				t.Errorf("it makes Refs stale: %t; its comment says %q: %t", stale, marking, marked)
			}
		})
	}
}

func TestNewLeavesRefsGoodWhenItCannotOpenALog(t *testing.T) {
	config, err := serialgc.ParseFlags(smallest, "-Xlog:gc:file="+filepath.Join(t.TempDir(), "missing", "gc.log"))
	succeed(t, err)
	inHeap(t, smallest, func(_ *serialgc.Heap, m *mutator) {
		equal(t, "the Ref went stale", makesStale(m, func() { _, err = serialgc.New(config) }), false)
		equal(t, "New failed", err != nil, true)
	})
}
