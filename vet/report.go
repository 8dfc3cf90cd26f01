package vet

import (
	"cmp"
	"fmt"
	"go/ast"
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
	culprit := cmp.Or(f.calleeText(why.site), append(slices.Clip(why.chain), "a function")[0])
	if _, isDeferred := why.site.(*ssa.Defer); isDeferred {
		culprit += ", deferred"
	}
	problem := fmt.Sprintf("%s after the call of %s on line %d", cmp.Or(how.what, "used"), culprit, f.pass.Fset.Position(f.startOf(why.site)).Line)
	if how.call != nil && how.call == f.callAt(why.site) && f.isView(p) {
		problem = "passed to " + culprit
	}
	f.findings = append(f.findings, analysis.Diagnostic{Pos: how.at, Message: fmt.Sprintf("%s is %s, which may collect%s; %s",
		strings.TrimSpace(subject), problem, describeChain(why.chain, f.calleeText(why.site)), cure)})
}

// maxChain is how many functions a message lists.
const maxChain = 7

// describeChain leaves out a chain that only repeats the name of what was called.
func describeChain(chain []string, called string) string {
	lastName := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	if len(chain) == 0 || len(chain) == 1 && lastName(chain[0]) == lastName(called) {
		return ""
	}
	if len(chain) > maxChain {
		chain = slices.Concat(chain[:maxChain-2], []string{"...", chain[len(chain)-1]})
	}
	return " (" + strings.Join(chain, " -> ") + ")"
}

func (f *flow) cureFor(how use, why *cause) string {
	root := "hold it in a root (" + f.keeperOf(how, why) + ") and Get it afterwards"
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

// keeperOf names the function that makes a root fit for the reference.
func (f *flow) keeperOf(how use, why *cause) string {
	if slices.ContainsFunc(why.chain, func(name string) bool { return strings.HasPrefix(name, "serialgc.Heap.Do") }) && how.call == nil {
		return "Persist"
	}
	if _, isGeneric := how.value.Type().(*types.TypeParam); isGeneric {
		return "Element.Hold"
	}
	if isLibraryType(how.value.Type(), "Value") {
		return "KeepValue"
	}
	return "Keep"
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
				if words := strings.Fields(comment.Text); words[0] == silencer {
					all = c.silence(all, comment, group, len(words) > 1)
				}
			}
		}
	}
	for _, finding := range all {
		c.pass.Report(finding)
	}
}

// silence drops the first finding on a comment's own line or, if it stands alone, below its group.
func (c *checker) silence(all []analysis.Diagnostic, comment *ast.Comment, group *ast.CommentGroup, hasReason bool) []analysis.Diagnostic {
	if !hasReason {
		c.pass.Reportf(comment.Pos(), "this comment needs a reason, as in %s the table is never full here", silencer)
		return all
	}
	target := c.lineOf(comment.Pos())
	if !c.hasCode[target] {
		target.number = c.lineOf(group.End()).number + 1
	}
	i := slices.IndexFunc(all, func(d analysis.Diagnostic) bool { return c.lineOf(d.Pos) == target })
	if i < 0 {
		c.pass.Reportf(comment.Pos(), "this comment silences nothing; remove it")
		return all
	}
	return slices.Delete(all, i, i+1)
}
