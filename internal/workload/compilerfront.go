package workload

import (
	"github.com/serialgc/serialgc"
	"github.com/serialgc/serialgc/collections"
)

// A compilerSymbol's Value is its ID, until an assignment is evaluated.
type compilerSymbol struct {
	serialgc.Type[compilerSymbol]
	ID, Value serialgc.Field[compilerSymbol, int64]
}

type sourceToken struct {
	serialgc.Type[sourceToken]
	Next serialgc.RefField[sourceToken, sourceToken]
	Text serialgc.RefField[sourceToken, serialgc.String] // of a name or a number
	Op   serialgc.Field[sourceToken, operator]
}

// A syntaxNode that assigns has its expression on the left, and the next
// assignment on the right.
type syntaxNode struct {
	serialgc.Type[syntaxNode]
	Left, Right serialgc.RefField[syntaxNode, syntaxNode]
	Symbol      serialgc.RefField[syntaxNode, compilerSymbol]
	Number      serialgc.Field[syntaxNode, int32]
	Op          serialgc.Field[syntaxNode, operator]
}

type syntaxRef = serialgc.Ref[syntaxNode]

var (
	symbol    = serialgc.Define[compilerSymbol]()
	token     = serialgc.Define[sourceToken]()
	syntax    = serialgc.Define[syntaxNode]()
	symbolMap = collections.DefineMap[serialgc.Ref[serialgc.String], serialgc.Ref[compilerSymbol]]()
)

// A frontEnd reads what a sourceWriter writes, and so meets no errors.
type frontEnd struct {
	m       *serialgc.Mutator
	symbols serialgc.Root[collections.Map[serialgc.Ref[serialgc.String], serialgc.Ref[compilerSymbol]]]
	tokens  serialgc.Root[sourceToken] // those not yet parsed
}

func newFrontEnd(m *serialgc.Mutator) frontEnd {
	return frontEnd{m, serialgc.Keep(m, symbolMap.New(m)), serialgc.Keep(m, serialgc.Ref[sourceToken]{})}
}

func (f frontEnd) parse(source []byte) syntaxRef {
	f.scan(source)
	return f.assignments()
}

// scan goes backwards, so that each token is put in front of those after it.
func (f frontEnd) scan(source []byte) {
	m := f.m
	for end := len(source); end > 0; {
		start := end - 1
		for '0' <= source[start] && source[start] <= '9' {
			start--
		}
		op := source[start]
		switch {
		case op >= 'a':
			op = nameOp
		case start < end-1:
			op, start = numberOp, start+1
		}
		t := token.New(m)
		token.Op.Set(m, t, op)
		token.Next.Set(m, t, f.tokens.Get(m))
		f.tokens.Set(m, t)
		if op == nameOp || op == numberOp {
			token.Text.SetIn(m, f.tokens, serialgc.Strings.FromBytes(m, source[start:end]))
		}
		end = start
	}
}

func (f frontEnd) take() (operator, serialgc.Ref[serialgc.String]) {
	t := f.tokens.Get(f.m)
	f.tokens.Set(f.m, token.Next.Get(f.m, t))
	return token.Op.Get(f.m, t), token.Text.Get(f.m, t)
}

func (f frontEnd) intern(name serialgc.Ref[serialgc.String]) serialgc.Ref[compilerSymbol] {
	m := f.m
	if s, found := symbolMap.GetIn(m, f.symbols, name); found {
		return s
	}
	defer m.Open().Close()
	key, s := serialgc.Keep(m, name), serialgc.Keep(m, symbol.New(m))
	id := int64(symbolMap.Len(m, f.symbols.Get(m)))
	symbol.ID.SetIn(m, s, id)
	symbol.Value.SetIn(m, s, id)
	symbolMap.PutIn(m, f.symbols, key.Get(m), s.Get(m))
	return s.Get(m)
}

func (f frontEnd) assignments() syntaxRef {
	m := f.m
	if f.tokens.Get(m).IsNil() {
		return syntaxRef{}
	}
	node := serialgc.Keep(m, f.expression()) // the name
	op, _ := f.take()
	syntax.Op.SetIn(m, node, op)
	syntax.Left.SetIn(m, node, f.expression())
	syntax.Right.SetIn(m, node, f.assignments())
	return node.Pop(m)
}

func (f frontEnd) expression() syntaxRef {
	m := f.m
	node := serialgc.Keep(m, syntax.New(m))
	op, text := f.take()
	switch op {
	case nameOp:
		syntax.Symbol.SetIn(m, node, f.intern(text))
	case numberOp:
		var n int32
		for i := range serialgc.Strings.Len(m, text) {
			n = 10*n + int32(serialgc.Strings.At(m, text, i)-'0')
		}
		syntax.Number.SetIn(m, node, n)
	default:
		syntax.Left.SetIn(m, node, f.expression())
		op, _ = f.take()
		syntax.Right.SetIn(m, node, f.expression())
		f.take()
	}
	syntax.Op.SetIn(m, node, op)
	return node.Pop(m)
}

func (f frontEnd) evaluate(node syntaxRef) int64 {
	m := f.m
	switch op := syntax.Op.Get(m, node); op {
	case numberOp:
		return int64(syntax.Number.Get(m, node))
	case nameOp:
		return symbol.Value.Get(m, syntax.Symbol.Get(m, node))
	case assignOp:
		result := f.evaluate(syntax.Left.Get(m, node))
		symbol.Value.Set(m, syntax.Symbol.Get(m, node), result)
		if next := syntax.Right.Get(m, node); !next.IsNil() {
			return f.evaluate(next)
		}
		return result
	default:
		return applyOperator(op, f.evaluate(syntax.Left.Get(m, node)), f.evaluate(syntax.Right.Get(m, node)))
	}
}
