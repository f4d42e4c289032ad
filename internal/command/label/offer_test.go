package label

import (
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/report/accept"
	"github.com/reviewtest/reviewtest/review"
)

func TestACommentAtAMissedDefectIsOfferedAndCanBeAccepted(t *testing.T) {
	const unrelated = "Zebras graze on this branch."
	for name, c := range map[string]struct {
		labels  string
		offered bool
	}{
		"a description": {described, true},
		"keywords only": {"must_flag: [{file: db.py, lines: 10, keywords: inject}]", true},
		"another right place": {"must_flag: [{file: db.py, lines: 40, also_at: [{lines: 10}], keywords: inject}]",
			true},
		"a wide may_flag":      {described + "may_flag: [{file: db.py}]", true},
		"a wide must_not_flag": {described + "must_not_flag: [{keywords: zebras}]", true},
		"not another defect": {described + "  - {lines: 50, keywords: xyz, counterexamples: [" + unrelated + "]}",
			true},
		"filed as a fair remark": {described + "may_flag: [{examples: [" + unrelated + "]}]", false},
		"filed as not the defect": {"must_flag: [{lines: 10, keywords: xyz, counterexamples: [" + unrelated + "]}]",
			false},
	} {
		t.Run(name, func(t *testing.T) {
			finding := at(10, unrelated)
			w := newWorld(t, c.labels, []review.Finding{at(30, docstring), finding})
			sh := w.sheets[0]
			onPage := slices.Contains(accept.Offers(sh.fixture, &sh.results[0]), accept.Offer{Entry: 0, Finding: 1})
			asked := slices.ContainsFunc(w.queue(), func(item *Item) bool { return item.ID == accept.ID("f", finding) })
			if onPage != c.offered || asked != c.offered {
				t.Fatalf("offered on the page: %v, by label: %v; want %v", onPage, asked, c.offered)
			}
			if !c.offered {
				return
			}
			w.check(w.file(finding, This, "1"))
			if !w.reopen().sheets[0].results[0].MustFlag[0].Caught {
				t.Errorf("it is still missed, under\n%s", w.labels())
			}
		})
	}
}
