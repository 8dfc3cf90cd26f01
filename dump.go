package serialgc

import (
	"io"
	"math"

	"github.com/serialgc/serialgc/internal/heap"
	"github.com/serialgc/serialgc/internal/hprof"
)

// Dump writes the live objects to w in HPROF, the format of a JVM's heap dumps. It
// moves nothing. The world is stopped until the last write returns, so w must not
// use the heap. It may collect.
func (m *Mutator) Dump(w io.Writer) (err error) {
	m.mayCollect()
	m.core.Inspect(0, func(in heap.Inspection, _ heap.Addr) { err = hprof.Write(w, in, dumpConventions) })
	return err
}

// DumpFile is [Mutator.Dump] to a new file with mode 0600. It may collect. If the name is
// taken, even by a symbolic link, the error matches [os.ErrExist]. A failure leaves no file.
func (m *Mutator) DumpFile(path string) error {
	m.mayCollect()
	return hprof.CreateFile(path, m.Dump)
}

func dumpOnOutOfMemory(in heap.Inspection, path string) string {
	return hprof.Save(path, func(w io.Writer) error { return hprof.Write(w, in, dumpConventions) })
}

var dumpConventions = hprof.Conventions{String: stringType.header, Number: numberIn, Printable: printable}

// numberIn returns the integer, float or constant in a Value's bits, or else NaN.
func numberIn(bits heap.Addr) float64 {
	v := Value{r: ref{addr: bits}}
	if n, ok := v.Int(); ok {
		return float64(n)
	}
	if c, ok := v.Const(); ok {
		return float64(c)
	}
	if f, ok := v.Float(); ok {
		return f
	}
	return math.NaN()
}
