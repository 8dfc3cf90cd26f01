package vet

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"
)

func (f *flow) reportStale(p place, how use, why *cause) {
	subject, cure := cmp.Or(strings.TrimSuffix(how.name, elements), "a reference"), f.cureFor(how, why)
	if f.isView(p) {
		subject, cure = "the Unsafe view "+how.name, "copy what is needed first, or take the view again afterwards"
	}
	culprit := "a function"
	if len(why.chain) > 0 {
		culprit = why.chain[0]
	}
	f.findings = append(f.findings, analysis.Diagnostic{Pos: how.at, Message: fmt.Sprintf("%s is %s after the call of %s on line %d, which may collect%s; %s",
		strings.TrimSpace(subject), cmp.Or(how.what, "used"), culprit, f.pass.Fset.Position(f.startOf(why.site)).Line, describeChain(why.chain), cure)})
}

// maxChain is how many functions a message lists.
const maxChain = 7

func describeChain(chain []string) string {
	if len(chain) < 2 {
		return ""
	}
	if len(chain) > maxChain {
		chain = slices.Concat(chain[:maxChain-2], []string{"...", chain[len(chain)-1]})
	}
	return " (" + strings.Join(chain, " -> ") + ")"
}

func (f *flow) cureFor(how use, why *cause) string {
	const root = "hold it in a root (Keep) and Get it afterwards"
	if at := f.startOf(why.site); how.call != nil && how.at < at && at < how.call.End() {
		if how.callee != nil && hasMethod(how.callee, how.callee.Name()+"In") {
			return "Go evaluates arguments in order, so pass a root to " + how.callee.Name() + "In, which reads it last"
		}
		return "Go evaluates arguments in order, so evaluate that one first, or " + root
	}
	if made, ok := how.value.(*ssa.Call); ok && isNewWithTake(staticObject(&made.Call)) && isNewWithTake(staticObject(why.site.Common())) {
		return root + ", or Reserve room for both objects and make them with Take"
	}
	return root
}

func isNewWithTake(f *types.Func) bool {
	return f != nil && inLibrary(f) && f.Name() == "New" && hasMethod(f, "Take")
}

// hasMethod says whether the receiver of sibling also has the named method.
func hasMethod(sibling *types.Func, name string) bool {
	receiver := sibling.Signature().Recv()
	if receiver == nil {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, sibling.Pkg(), name)
	return method != nil
}

const silencer = "//serialgc:ignore"

type line struct {
	file   string
	number int
}

func (c *checker) lineOf(at token.Pos) line {
	position := c.pass.Fset.PositionFor(at, false)
	return line{position.Filename, position.Line}
}

// report makes one finding for each place, unless a comment silences it.
func (c *checker) report() {
	var all []analysis.Diagnostic
	for _, fn := range c.functions {
		for _, finding := range slices.Concat(c.findings[fn], c.escapes(fn)) {
			finding.Pos = cmp.Or(finding.Pos, fn.Pos())
			all = append(all, finding)
		}
	}
	slices.SortStableFunc(all, func(a, b analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	all = slices.CompactFunc(all, func(a, b analysis.Diagnostic) bool { return a.Pos == b.Pos })
	for _, file := range c.pass.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				reason, silences := strings.CutPrefix(comment.Text, silencer)
				if silences && strings.TrimSpace(reason) == "" {
					c.pass.Reportf(comment.Pos(), "this comment needs a reason, as in %s the table is never full here", silencer)
				} else if silences {
					all = c.withoutOne(all, c.lineOf(comment.Pos()), c.lineOf(group.End()))
				}
			}
		}
	}
	for _, finding := range all {
		c.pass.Report(finding)
	}
}

// withoutOne drops the first finding on a comment's own line or, failing that, below its last line.
func (c *checker) withoutOne(all []analysis.Diagnostic, own, last line) []analysis.Diagnostic {
	for _, l := range []line{own, {last.file, last.number + 1}} {
		if i := slices.IndexFunc(all, func(d analysis.Diagnostic) bool { return c.lineOf(d.Pos) == l }); i >= 0 {
			return slices.Delete(all, i, i+1)
		}
	}
	return all
}
