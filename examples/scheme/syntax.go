package main

import (
	"slices"
	"strings"
)

// A keyword is a special form. Derived forms become nodes directly, with variables
// of their own and the library's procedures, so no name of the program can capture them.
type keyword struct {
	name     string
	required int // operands
	analyze  func(z *analyzer, form value, operands []value) node
	// defines returns the names that the form defines, if it can.
	defines func(z *analyzer, operands []value) []value
}

var keywords []keyword

func init() {
	keywords = []keyword{
		{"quote", 1, (*analyzer).quote, nil},
		{"quasiquote", 1, (*analyzer).quasiquote, nil},
		{"lambda", 2, func(z *analyzer, _ value, x []value) node { return z.lambda(x[0], x[1:]) }, nil},
		{"case-lambda", 0, (*analyzer).caseLambda, nil},
		{"if", 2, (*analyzer).ifForm, nil},
		{"set!", 2, (*analyzer).set, nil},
		{"begin", 0, func(z *analyzer, _ value, x []value) node { return z.sequence(x) }, (*analyzer).definedNames},
		{"define", 2, (*analyzer).defineForm, func(z *analyzer, x []value) []value {
			if name, _, ok := z.uncons(x[0]); ok {
				return []value{name}
			}
			return x[:1]
		}},
		{"define-values", 2, (*analyzer).defineValues, func(z *analyzer, x []value) []value {
			names, _ := z.formals(x[0])
			return names
		}},
		{"define-record-type", 3, (*analyzer).defineRecordType, (*analyzer).recordNames},
		{"cond-expand", 0, func(z *analyzer, _ value, x []value) node { return z.sequence(z.chosenForms(x)) },
			func(z *analyzer, x []value) []value { return z.definedNames(z.chosenForms(x)) }},
		{"let", 2, (*analyzer).let, nil},
		{"let*", 2, func(z *analyzer, _ value, x []value) node { return z.letStar(z.list(x[0], 0), x[1:]) }, nil},
		{"letrec", 2, (*analyzer).letrec, nil},
		{"letrec*", 2, (*analyzer).letrecStar, nil},
		{"let-values", 2, (*analyzer).letValues, nil},
		{"let*-values", 2, func(z *analyzer, _ value, x []value) node { return z.letStarValues(z.list(x[0], 0), x[1:]) }, nil},
		{"do", 2, (*analyzer).do, nil},
		{"and", 0, (*analyzer).and, nil},
		{"or", 0, (*analyzer).or, nil},
		{"when", 2, func(z *analyzer, _ value, x []value) node {
			return conditional{z.expression(x[0]), z.sequence(x[1:]), z.sequence(nil)}
		}, nil},
		{"unless", 2, func(z *analyzer, _ value, x []value) node {
			return conditional{z.expression(x[0]), z.sequence(nil), z.sequence(x[1:])}
		}, nil},
		{"cond", 1, func(z *analyzer, _ value, x []value) node { return z.cond(x, z.sequence(nil)) }, nil},
		{"case", 2, (*analyzer).caseForm, nil},
		{"guard", 2, (*analyzer).guard, nil},
		{"parameterize", 2, (*analyzer).parameterize, nil},
		{"delay", 1, func(z *analyzer, _ value, x []value) node { return libraryCall("%delay", thunk(z.sequence(x))) }, nil},
		{"delay-force", 1, func(z *analyzer, _ value, x []value) node { return libraryCall("%lazy", thunk(z.sequence(x))) }, nil},
		{"import", 1, (*analyzer).importForm, nil},
	}
	refuse := func(names, reason string) {
		for name := range strings.FieldsSeq(names) {
			keywords = append(keywords, keyword{name: name, analyze: func(z *analyzer, _ value, _ []value) node {
				z.fail(name + ": " + reason)
				return nil
			}})
		}
	}
	refuse("else => unquote unquote-splicing", "this keyword is out of place")
	refuse("define-syntax let-syntax letrec-syntax syntax-rules syntax-error", "macros are not supported; use a procedure")
	refuse("define-library include include-ci", "not supported; put the whole program in one file, at the top level")
}

func (z *analyzer) quote(form value, x []value) node {
	z.require(len(x) == 1, form)
	return z.literal(x[0])
}

func (z *analyzer) ifForm(form value, x []value) node {
	z.require(len(x) <= 3, form)
	return conditional{z.expression(x[0]), z.expression(x[1]), z.sequence(x[2:])}
}

func (z *analyzer) set(form value, x []value) node {
	z.require(len(x) == 2 && z.keyword(x[0]) == nil, form)
	name := z.name(x[0])
	if v := z.lookup(name); v != nil {
		v.assigned = true
		return assignment{v, z.expression(x[1])}
	}
	target := global{name, z.library}
	return sequence{target, globalAssignment{target, z.expression(x[1])}} // reading it fails if it is unbound
}

func (z *analyzer) defineForm(form value, x []value) node {
	if name, formals, ok := z.uncons(x[0]); ok {
		return z.define(z.name(name), func() node { return z.lambda(formals, x[1:]) })
	}
	z.require(len(x) == 2, form)
	return z.define(z.name(x[0]), func() node { return z.expression(x[1]) })
}

// receive passes the values of producer to consumer.
func receive(producer node, consumer *lambda) node {
	return libraryCall("apply", consumer, libraryCall("%values->list", producer))
}

func (z *analyzer) defineValues(form value, x []value) node {
	z.require(len(x) == 2, form)
	consumer, results := z.signature(x[0]), &variable{}
	var parameters []node
	for _, v := range consumer.parameters {
		parameters = append(parameters, v)
	}
	consumer.name, consumer.body = "define-values", libraryCall("vector", parameters...)
	init, steps := receive(z.expression(x[1]), consumer), sequence{z.sequence(nil)}
	for i, v := range consumer.parameters {
		steps = append(steps, z.define(v.name, func() node { return libraryCall("vector-ref", results, z.literal(fixnum(i))) }))
	}
	return let{[]*variable{results}, []node{init}, steps}
}

func (z *analyzer) caseLambda(_ value, x []value) node {
	var clauses []node
	for _, clause := range x {
		parts := z.list(clause, 2)
		clauses = append(clauses, z.lambda(parts[0], parts[1:]))
	}
	return libraryCall("%case-lambda", clauses...)
}

// bindings splits ((left right) ...) into its columns.
func (z *analyzer) bindings(forms []value) (left, right []value) {
	for _, form := range forms {
		parts := z.list(form, 2)
		z.require(len(parts) == 2, form)
		left, right = append(left, parts[0]), append(right, parts[1])
	}
	return left, right
}

func (z *analyzer) let(form value, x []value) node {
	name, isLoop := z.identifier(x[0])
	if isLoop {
		x = x[1:]
		z.require(len(x) >= 2, form)
	}
	names, inits := z.bindings(z.list(x[0], 0))
	variables, values := z.variables(names), z.expressions(inits)
	if isLoop {
		return z.loop(&variable{name: name}, variables, values, func() node { return z.body(x[1:]) })
	}
	return let{variables, values, z.within(variables, func() node { return z.body(x[1:]) })}
}

// loop defines self as a procedure of the variables, and calls it with the values.
func (z *analyzer) loop(self *variable, variables []*variable, values []node, body func() node) node {
	return z.recursive([]*variable{self}, func() node {
		definition := z.define(self.name, func() node { return &lambda{parameters: variables, body: z.within(variables, body)} })
		return sequence{definition, apply(self, values...)}
	})
}

func (z *analyzer) letStar(bindings, body []value) node {
	defer z.descend()()
	if len(bindings) == 0 {
		return z.body(body)
	}
	names, inits := z.bindings(bindings[:1])
	variables := z.variables(names)
	return let{variables, z.expressions(inits), z.within(variables, func() node { return z.letStar(bindings[1:], body) })}
}

// letrec evaluates every init before it gives any variable its value.
func (z *analyzer) letrec(form value, x []value) node {
	names, inits := z.bindings(z.list(x[0], 0))
	variables := z.variables(names)
	// Making procedures runs no code, so nothing can tell their order.
	if !slices.ContainsFunc(inits, func(init value) bool { return !z.isLambda(init, variables) }) {
		return z.letrecStar(form, x)
	}
	return z.recursive(variables, func() node {
		var steps sequence
		results, values := make([]*variable, len(variables)), z.expressions(inits)
		for i, v := range variables {
			v.assigned = true // once more whenever an init's continuation is called again
			results[i], values[i] = &variable{}, named(v.name, values[i])
			steps = append(steps, z.define(v.name, func() node { return results[i] }))
		}
		return let{results, values, append(steps, z.body(x[1:]))}
	})
}

// isLambda says whether form is a lambda expression in the scope of the variables.
func (z *analyzer) isLambda(form value, variables []*variable) bool {
	head, _, _ := z.uncons(form)
	name, _ := z.identifier(head)
	return z.isKeyword(head, "lambda") && !slices.ContainsFunc(variables, func(v *variable) bool { return v.name == name })
}

func (z *analyzer) letrecStar(_ value, x []value) node {
	names, inits := z.bindings(z.list(x[0], 0))
	variables := z.variables(names)
	return z.recursive(variables, func() node {
		var steps sequence
		for i, v := range variables {
			steps = append(steps, z.define(v.name, func() node { return z.expression(inits[i]) }))
		}
		return append(steps, z.body(x[1:]))
	})
}

func (z *analyzer) letValues(_ value, x []value) node {
	formals, inits := z.bindings(z.list(x[0], 0))
	return z.receiveAll(formals, inits, func() node { return z.body(x[1:]) })
}

func (z *analyzer) letStarValues(bindings, body []value) node {
	defer z.descend()()
	if len(bindings) == 0 {
		return z.body(body)
	}
	formals, inits := z.bindings(bindings[:1])
	return z.receiveAll(formals, inits, func() node { return z.letStarValues(bindings[1:], body) })
}

func (z *analyzer) receiveAll(formals, inits []value, body func() node) node {
	producers, consumers := z.expressions(inits), make([]*lambda, len(formals))
	var variables []*variable
	for i := range formals {
		consumers[i] = z.signature(formals[i])
		variables = append(variables, consumers[i].parameters...)
	}
	result := z.within(variables, body)
	for i, consumer := range slices.Backward(consumers) {
		consumer.name, consumer.body = "let-values", result
		result = receive(producers[i], consumer)
	}
	return result
}

func (z *analyzer) do(_ value, x []value) node {
	var names, inits, steps []value
	for _, form := range z.list(x[0], 0) {
		parts := z.list(form, 2)
		z.require(len(parts) <= 3, form)
		step := parts[0]
		if len(parts) == 3 {
			step = parts[2]
		}
		names, inits, steps = append(names, parts[0]), append(inits, parts[1]), append(steps, step)
	}
	end, self := z.list(x[1], 1), &variable{name: "do loop"}
	return z.loop(self, z.variables(names), z.expressions(inits), func() node {
		again := append(sequence(z.expressions(x[2:])), apply(self, z.expressions(steps)...))
		return conditional{z.expression(end[0]), z.sequence(end[1:]), again}
	})
}

// fold joins the values of forms from the right.
func (z *analyzer) fold(forms []value, identity value, join func(first, rest node) node) node {
	if len(forms) == 0 {
		return z.literal(identity)
	}
	nodes := z.expressions(forms)
	result := nodes[len(nodes)-1]
	for _, n := range slices.Backward(nodes[:len(nodes)-1]) {
		result = join(n, result)
	}
	return result
}

func (z *analyzer) and(_ value, x []value) node {
	return z.fold(x, trueValue, func(first, rest node) node { return conditional{first, rest, z.literal(falseValue)} })
}

func (z *analyzer) or(_ value, x []value) node {
	return z.fold(x, falseValue, func(first, rest node) node { return conditional{first, nil, rest} })
}

// outcome analyzes what follows a clause's test: expressions, or => and a receiver of subject.
func (z *analyzer) outcome(clause value, parts []value, subject *variable) node {
	z.require(len(parts) > 0, clause)
	if !z.isKeyword(parts[0], "=>") {
		return z.sequence(parts)
	}
	z.require(len(parts) == 2, clause)
	return apply(z.expression(parts[1]), subject)
}

func (z *analyzer) cond(clauses []value, otherwise node) node {
	for i, clause := range slices.Backward(clauses) {
		switch parts := z.list(clause, 1); {
		case z.isKeyword(parts[0], "else"):
			z.require(i == len(clauses)-1, clause)
			otherwise = z.sequence(parts[1:])
		case len(parts) == 1:
			otherwise = conditional{z.expression(parts[0]), nil, otherwise}
		case z.isKeyword(parts[1], "=>"):
			test := &variable{}
			otherwise = let{[]*variable{test}, z.expressions(parts[:1]), conditional{test, z.outcome(clause, parts[1:], test), otherwise}}
		default:
			otherwise = conditional{z.expression(parts[0]), z.sequence(parts[1:]), otherwise}
		}
	}
	return otherwise
}

func (z *analyzer) caseForm(_ value, x []value) node {
	key, result := &variable{}, z.sequence(nil)
	for i, clause := range slices.Backward(x[1:]) {
		parts := z.list(clause, 1)
		outcome := z.outcome(clause, parts[1:], key)
		if z.isKeyword(parts[0], "else") {
			z.require(i == len(x)-2, clause)
			result = outcome
		} else {
			z.list(parts[0], 0)
			result = conditional{libraryCall("memv", key, z.literal(parts[0])), outcome, result}
		}
	}
	return let{[]*variable{key}, z.expressions(x[:1]), result}
}

func (z *analyzer) guard(_ value, x []value) node {
	spec, reraise := z.list(x[0], 1), &variable{}
	raised := z.variables(spec[:1])
	clauses := z.within(raised, func() node { return z.cond(spec[1:], apply(reraise)) })
	return libraryCall("%guard", thunk(z.body(x[1:])), &lambda{parameters: append(raised, reraise), body: clauses})
}

func (z *analyzer) parameterize(_ value, x []value) node {
	parameters, values := z.bindings(z.list(x[0], 0))
	return libraryCall("%parameterize",
		libraryCall("list", z.expressions(parameters)...), libraryCall("list", z.expressions(values)...), thunk(z.body(x[1:])))
}

func (z *analyzer) quasiquote(form value, x []value) node {
	z.require(len(x) == 1, form)
	return z.template(x[0], 1)
}

// marked says whether form is (name operand).
func (z *analyzer) marked(form value, name string) (operand value, ok bool) {
	head, rest, _ := z.uncons(form)
	operand, end, ok := z.uncons(rest)
	return operand, ok && end.Is(constEmpty) && z.isKeyword(head, name)
}

// template analyzes a part of a quasiquotation that is inside level of them.
func (z *analyzer) template(form value, level int) node {
	defer z.descend()()
	if v, ok := vectors.As(z.m, form.Ref()); ok {
		result := z.literal(empty)
		for i := vectors.Len(z.m, v) - 1; i >= 0; i-- {
			result = z.prepend(vectors.Get(z.m, v, i), result, level)
		}
		return libraryCall("list->vector", result)
	}
	first, rest, ok := z.uncons(form)
	if !ok {
		return z.literal(form)
	}
	operand, unquoted := z.marked(form, "unquote")
	_, spliced := z.marked(form, "unquote-splicing")
	_, nested := z.marked(form, "quasiquote")
	switch {
	case unquoted && level == 1:
		return z.expression(operand)
	case unquoted, spliced:
		z.require(level > 1, form)
		level--
	case nested:
		level++
	}
	return z.prepend(first, z.template(rest, level), level)
}

func (z *analyzer) prepend(element value, rest node, level int) node {
	if operand, ok := z.marked(element, "unquote-splicing"); ok && level == 1 {
		return libraryCall("append", z.expression(operand), rest)
	}
	return libraryCall("cons", z.template(element, level), rest)
}
