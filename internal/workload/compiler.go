package workload

import (
	"fmt"
	"io"

	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// targetShares has the size of each program of a build, in sixteenths of the largest.
var targetShares = []int{3, 16, 1, 2, 9, 1, 5}

// A compiledFunction has one form at a time: its syntax, its IR, or its code.
type compiledFunction struct {
	serialgc.Type[compiledFunction]
	Syntax serialgc.RefField[compiledFunction, syntaxNode]
	IR     serialgc.RefField[compiledFunction, irValue]
	Code   serialgc.RefField[compiledFunction, serialgc.Array[int64]]
	Result serialgc.Field[compiledFunction, int64] // from the syntax, to check the code by
}

var (
	function      = serialgc.Define[compiledFunction]()
	functionArray = serialgc.DefineRefArray[compiledFunction]()
	functionList  = collections.DefineList[serialgc.Ref[compiledFunction]]()
)

// compiler builds several programs, the largest of n functions. It parses, checks
// and lowers a package at a time, and optimises and emits a whole program at
// once. The code of the whole build is then run, and must agree with its source.
func compiler(m *serialgc.Mutator, out io.Writer, n int) error {
	var source sourceWriter
	front, back := newFrontEnd(m), newBackEnd(m)
	built := serialgc.Keep(m, functionList.New(m))
	for _, share := range targetShares {
		size := 1 + (n-1)*share/16
		program := serialgc.Keep(m, functionArray.New(m, size))
		at := func(i int) serialgc.Ref[compiledFunction] { return functionArray.Get(m, program.Get(m), i) }
		for first, end := 0, 0; first < size; first = end {
			end = min(size, first+source.random.heavyTailed(1+n/200, 1+n/3))
			for i := first; i < end; i++ {
				f := serialgc.Keep(m, function.New(m))
				function.Syntax.SetIn(m, f, front.parse(source.next(n)))
				functionArray.SetIn(m, program, i, f.Pop(m))
			}
			for i := first; i < end; i++ {
				function.Result.Set(m, at(i), front.evaluate(function.Syntax.Get(m, at(i))))
			}
			for i := first; i < end; i++ {
				ir := back.lower(function.Syntax.Get(m, at(i)))
				function.IR.Set(m, at(i), ir)
				function.Syntax.Set(m, at(i), syntaxRef{})
			}
		}
		for i := range size {
			ir := back.optimise(function.IR.Get(m, at(i)))
			function.IR.Set(m, at(i), ir)
		}
		for i := range size {
			code := back.emit(function.IR.Get(m, at(i)))
			function.Code.Set(m, at(i), code)
			function.IR.Set(m, at(i), irRef{})
			functionList.AppendIn(m, built, at(i))
		}
		program.Pop(m)
	}

	var checksum uint64
	for i, f := range functionList.All(m, built) {
		got := back.execute(function.Code.Get(m, f))
		if want := function.Result.Get(m, f); got != want {
			return fmt.Errorf("the code of function %d gives %d, and its source %d", i, got, want)
		}
		checksum = checksum*31 + uint64(got)
	}
	fmt.Fprintf(out, "functions %d, symbols %d, checksum %d\n",
		functionList.Len(m, built.Get(m)), symbolMap.Len(m, front.symbols.Get(m)), checksum)
	return nil
}
