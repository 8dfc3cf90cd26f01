package main

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/serialgc/serialgc/vet"
)

// A baseline is the checker's run on a subject as it stands.
type baseline struct{ *checker.Action }

func baselinesOf(subjects []*subject) (map[*subject]baseline, error) {
	var loaded []*packages.Package
	for _, s := range subjects {
		loaded = append(loaded, s.Package)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{vet.Analyzer}, loaded, nil)
	if err != nil {
		return nil, err
	}
	baselines := map[*subject]baseline{}
	for i, s := range subjects {
		b := baseline{graph.Roots[i]}
		if b.Err != nil {
			return nil, fmt.Errorf("checking %s: %w", s.dir, b.Err)
		}
		// Otherwise a finding could be new without any mistake.
		if again, err := b.newFindings(s.Package); err != nil {
			return nil, err
		} else if again != nil {
			return nil, fmt.Errorf("a second check of %s finds something new: %v", s.dir, again[0])
		}
		baselines[s] = b
	}
	return baselines, nil
}

type finding struct {
	token.Position
	message string
}

func (f finding) String() string { return fmt.Sprintf("%v: %s", f.Position, f.message) }

var number = regexp.MustCompile(`\d+`)

// resembles ignores lines, which a swap moves.
func (f finding) resembles(other finding) bool {
	return f.Filename == other.Filename && number.ReplaceAllString(f.message, "") == number.ReplaceAllString(other.message, "")
}

// isStale says whether the finding is about a stale reference or view.
func (f finding) isStale() bool { return strings.Contains(f.message, "which may collect") }

func (b baseline) locate(diagnostics []analysis.Diagnostic) (all []finding) {
	for _, d := range diagnostics {
		all = append(all, finding{b.Package.Fset.Position(d.Pos), d.Message})
	}
	return all
}

// newFindings returns the stale references and views that the checker finds only in the changed package.
func (b baseline) newFindings(changed *packages.Package) (fresh []finding, err error) {
	_, diagnostics, err := reanalyse(b.Action, changed)
	old := b.locate(b.Diagnostics)
	for _, f := range b.locate(diagnostics) {
		if i := slices.IndexFunc(old, f.resembles); i >= 0 {
			old = slices.Delete(old, i, i+1)
		} else if f.isStale() {
			fresh = append(fresh, f)
		}
	}
	return fresh, err
}

// finds says whether the checker has a new finding for the mutant.
func (b baseline) finds(m *mutant) (bool, error) {
	changed, err := m.typeCheck()
	if err != nil {
		return false, err
	}
	fresh, err := b.newFindings(changed)
	return fresh != nil, err
}
