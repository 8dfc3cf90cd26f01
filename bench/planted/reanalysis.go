package main

import (
	"go/types"
	"os"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// reanalyse repeats a finished action on a changed form of its package. It takes the facts about
// the imports from that action, where [checker.Analyze] would derive them all again.
func reanalyse(original *checker.Action, p *packages.Package) (result any, found []analysis.Diagnostic, err error) {
	inputs := map[*analysis.Analyzer]any{}
	for _, required := range original.Deps {
		if required.Package == original.Package {
			if inputs[required.Analyzer], _, err = reanalyse(required, p); err != nil {
				return nil, nil, err
			}
		}
	}
	objectFacts, packageFacts := facts[types.Object]{}, facts[*types.Package]{}
	result, err = original.Analyzer.Run(&analysis.Pass{
		Analyzer: original.Analyzer, ResultOf: inputs, ReadFile: os.ReadFile,
		Fset: p.Fset, Files: p.Syntax, Pkg: p.Types, TypesInfo: p.TypesInfo, TypesSizes: p.TypesSizes,
		Report:            func(d analysis.Diagnostic) { found = append(found, d) },
		ExportObjectFact:  objectFacts.set,
		ExportPackageFact: func(f analysis.Fact) { packageFacts.set(p.Types, f) },
		ImportObjectFact: func(o types.Object, f analysis.Fact) bool {
			return objectFacts.get(o, f) || original.ObjectFact(o, f)
		},
		ImportPackageFact: func(p *types.Package, f analysis.Fact) bool {
			return packageFacts.get(p, f) || original.PackageFact(p, f)
		},
		AllObjectFacts: func() (all []analysis.ObjectFact) {
			for _, f := range original.AllObjectFacts() {
				if f.Object.Pkg() != original.Package.Types {
					all = append(all, f)
				}
			}
			for key, f := range objectFacts {
				all = append(all, analysis.ObjectFact{Object: key.about, Fact: f})
			}
			return all
		},
		AllPackageFacts: func() (all []analysis.PackageFact) {
			for _, f := range original.AllPackageFacts() {
				if f.Package != original.Package.Types {
					all = append(all, f)
				}
			}
			for key, f := range packageFacts {
				all = append(all, analysis.PackageFact{Package: key.about, Fact: f})
			}
			return all
		},
	})
	return result, found, err
}

type facts[K comparable] map[factKey[K]]analysis.Fact

type factKey[K comparable] struct {
	about K
	kind  reflect.Type
}

func (all facts[K]) set(about K, f analysis.Fact) { all[factKey[K]{about, reflect.TypeOf(f)}] = f }

func (all facts[K]) get(about K, into analysis.Fact) bool {
	f, ok := all[factKey[K]{about, reflect.TypeOf(into)}]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(f).Elem())
	}
	return ok
}
