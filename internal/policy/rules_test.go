package policy

import "testing"

func policyWith(t *testing.T, rules Rules) Policy {
	t.Helper()
	f := Defaults()
	f.Rules, f.InitialHeapSize, f.MaxHeapSize = rules, 8*mb, 64*mb
	g, _, err := Sizes(f, 0)
	if err != nil {
		t.Fatal(err)
	}
	return New(f, g)
}

func TestOnlyOlderJDKsHaveTheOlderRules(t *testing.T) {
	for release, older := range map[int]bool{8: true, 17: true, 21: true, 22: true, 23: false, 25: false} {
		p := policyWith(t, RulesOfJDK(release))
		for rule, holds := range map[string]bool{
			"growth is followed by a full collection":         p.FullFollowsYoung(8*mb, 9*mb, 8*mb),
			"a full Tenured is followed by a full collection": p.FullFollowsYoung(8*mb, 8*mb, 8*mb-9999),
			"a refused young collection is logged":            p.LogsRefusedYoung(false),
			"a heap with room to grow is not tight":           !p.IsTight(mb, 8*mb),
			"growth that proved needless is undone":           p.UndoGrowth(3*mb, 8*mb, 10*mb) == 8*mb,
		} {
			if holds != older {
				t.Errorf("JDK %d: %s: %t", release, rule, holds)
			}
		}
		if p.SampleFullCollection(mb); (p.PaddedPromotion() == 0) != older {
			t.Errorf("JDK %d: a full collection made the padded promotion %d", release, p.PaddedPromotion())
		}
		if p.FullFollowsYoung(8*mb, 8*mb, 7*mb) || p.LogsRefusedYoung(true) || p.IsTight(0, 8*mb) {
			t.Errorf("JDK %d applies a rule without its cause", release)
		}
	}
}
