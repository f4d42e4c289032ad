package label

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/fixture/edit"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/review"
)

// anySheet draws labels, a run and a baseline, from messages that are much alike.
func anySheet(t *rapid.T) (sh *sheet, labels []byte) {
	labels = []byte(described + rapid.SampledFrom([]string{
		"", "  - description: A connection leaks\n", "  - lines: 12\n", "  - category: sql-injection\n",
		"must_not_flag: {description: Asks for a docstring or other documentation}\n", "may_flag: {keywords: query}\n",
	}).Draw(t, "labels"))
	f, _, err := (&fixture.Fixture{Name: "f"}).Relabel(string(labels))
	if err != nil {
		t.Fatal(err)
	}
	finding := rapid.Custom(func(t *rapid.T) review.Finding {
		f := at(rapid.SampledFrom([]int{10, 12, 30}).Draw(t, "line"), rapid.SampledFrom([]string{
			injection, odd, docstring, leak, "The name is not escaped in the query.",
			"The query is built from strings.", "Possible injection.",
			"The cursor for the query leaks.", "Document what this function returns.",
			"The connection is not closed on error.",
		}).Draw(t, "message"))
		f.Category = rapid.SampledFrom([]string{"security", "CWE-89"}).Draw(t, "category")
		return f
	})
	matcher := match.New(config.Match{LineTolerance: 3})
	answer := rapid.Map(rapid.SliceOfN(finding, 1, 4), func(findings []review.Finding) report.Answer {
		return report.Answer{Outcome: score.Outcome{Result: matcher.Match(f, findings, nil, nil)}}
	})
	detail := &report.Detail{After: rapid.SliceOfN(answer, 1, 3).Draw(t, "run"),
		Before: rapid.SliceOfN(answer, 0, 2).Draw(t, "baseline")}
	return newSheet(f, detail, matcher, 3), labels
}

// Whatever is decided, in whatever order, takes effect and costs no sure hit.
func TestDecisionsHoldAndDoNoHarm(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		sh, labels := anySheet(t)
		for n := 0; n < 5 && len(sh.items) > 0; n++ {
			item, as := rapid.SampledFrom(sh.items).Draw(t, "item"), Choice(rapid.SampledFrom(Choices()).Draw(t, "as"))
			d, before := decision{item: item, as: as}, sh.results
			if as == This || as == Not {
				d.target = item.Candidate.ref
			}
			dr, err := newProposal(d)
			if err != nil {
				continue
			}
			if labels, err = edit.Extend(labels, dr.fixture); err != nil {
				t.Fatal(err)
			}
			sh.set(dr.fixture, sh.score(dr.fixture))
			for _, r := range item.remarks {
				for _, at := range r.occurrences {
					from := entryOf(sh.fixture, sh.results[at.answer].Findings[at.finding])
					if as == Not && from == d.target || as != Not &&
						(from.list != dr.target.list && len(dr.notes) == 0 || !sh.settled(r)) {
						t.Fatalf("%q was filed as %s, and now has its role from %v\n%s", r.finding.Message, as, from,
							labels)
					}
				}
			}
			for i, was := range before {
				for k, catch := range was.MustFlag {
					sure := catch.Caught && !catch.Uncertain && was.Findings[catch.Finding].Role == match.Hit
					if !sure || as == Not && slices.ContainsFunc(item.Findings,
						func(f review.Finding) bool { return f.Message == was.Findings[catch.Finding].Message }) {
						continue
					}
					if now := sh.results[i]; !now.MustFlag[k].Caught ||
						now.Findings[catch.Finding].Role == match.Forbidden {
						t.Fatalf("filing %q as %s cost entry %d its hit %+v\n%s", item.Findings[0].Message, as, k+1,
							was.Findings[catch.Finding], labels)
					}
				}
			}
		}
	})
}
