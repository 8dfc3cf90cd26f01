package workload

import "strconv"

// An operator is the kind of a token, a syntax node or an IR value. Punctuation
// stands for itself.
type operator = byte

const (
	numberOp operator = '0'
	nameOp   operator = 'n'
	assignOp operator = '='

	binaryOperators = "+-*^"
)

func applyOperator(op operator, a, b int64) int64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	}
	return a ^ b
}

// A sourceWriter makes up functions such as "v0=(g7+2)v1=(v0*(v0-1))". The last
// assignment gives the result, and a name that none has set is a global.
type sourceWriter struct {
	random splitMix
	text   []byte
}

// next returns a function, which is good until the next call.
func (w *sourceWriter) next(globals int) []byte {
	w.text = w.text[:0]
	for local := range w.random.heavyTailed(2, 60) {
		w.number("v", local)
		w.text = append(w.text, assignOp)
		w.expression(1+w.random.below(3), local, globals)
	}
	return w.text
}

func (w *sourceWriter) number(prefix string, n int) {
	w.text = strconv.AppendInt(append(w.text, prefix...), int64(n), 10)
}

func (w *sourceWriter) expression(depth, locals, globals int) {
	switch kind := w.random.below(4); {
	case depth > 0:
		w.text = append(w.text, '(')
		w.expression(depth-1, locals, globals)
		w.text = append(w.text, binaryOperators[kind])
		w.expression(w.random.below(depth), locals, globals)
		w.text = append(w.text, ')')
	case kind == 0:
		w.number("", w.random.below(100))
	case kind == 1 || locals == 0:
		w.number("g", w.random.skewed(2*globals))
	default:
		w.number("v", locals-1-w.random.skewed(locals))
	}
}
