package silence

import (
	gc "github.com/serialgc/serialgc"
	. "github.com/serialgc/serialgc/vet/testdata/helper"
)

func silenced(m *gc.Mutator, a, b, c, d, e Ref) {
	Intern(m, false)
	Use(m, a) //serialgc:ignore the key is never new
	Use(m, b) // want: b is used
	//serialgc:ignore it silences one finding, and no more
	gc.Same(m, c, d) // want: d is used
	/* want: needs a reason */ //serialgc:ignore
	Use(m, e)                  // want: e is used
}

func trailing(m *gc.Mutator, r Ref) {
	Intern(m, false) /* want: silences nothing */ //serialgc:ignore it is for this line only
	Use(m, r)        // want: r is used
}
