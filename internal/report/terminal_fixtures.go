package report

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// How many fixtures a terminal shows: of those that passed, with all their facts, and in
// one line each. A regression has one cause, which one fixture's facts are enough to tell.
const (
	listedPasses        = 30
	listedPassesOnFail  = 10
	detailedStrict      = 4
	detailedRegressions = 1
	listedBriefly       = 5
)

const fixtureIndent = "       "

func fixtures(c *console.Console, r *Report) {
	passes(c, r)
	detailed := detailedStrict
	if r.regressed() {
		detailed = detailedRegressions
	}
	failed, errored := r.Troubles()
	for _, troubles := range [][]Trouble{failed, errored} {
		shown := troubles[:min(len(troubles), detailed+listedBriefly)]
		for i, t := range shown {
			style, label := console.Red, "FAIL   "
			if t.Fixture.Status == Errored {
				style, label = console.Yellow, "ERROR  "
			}
			if t.Fixture.Undecided {
				label = "OPEN   "
			}
			if i <= detailed {
				c.Gap()
			}
			if i < detailed {
				c.Item(style, label, plain.List(t.Names, 8))
				problems(c, t.Fixture.Problems)
			} else {
				c.Item(style, label, plain.List(t.Names, 3)+": "+t.Fixture.Problems[0].Summary)
			}
		}
		more(c, fixtureIndent, len(troubles)-len(shown))
	}
	c.Gap()
}

// passes lists the fixtures of a small suite that passed under the strict rule.
func passes(c *console.Console, r *Report) {
	most := listedPasses
	if r.Verdict == Fail {
		most = listedPassesOnFail
	}
	if r.Verdict == Measured || len(r.Fixtures) > most {
		return
	}
	for i := range r.Fixtures {
		switch f := &r.Fixtures[i]; {
		case f.Status != Passed || f.BeforeTrials > 0:
		case f.Draft:
			c.Item(console.Faint, "draft  ", f.Name+f.Score())
		default:
			c.Item(console.Green, "ok     ", f.Name+f.Score())
		}
	}
}

func problems(c *console.Console, all []Problem) {
	const listed = 3
	for _, p := range all[:min(len(all), listed)] {
		c.Item(console.Plain, fixtureIndent, p.Summary)
		for _, fact := range p.Facts() {
			// A crash's cause may be a stack trace, whose lines are kept.
			label := fact.Label + ":"
			for line := range strings.Lines(fact.Text) {
				c.Item(console.Faint, fmt.Sprintf("%s  %-13s", fixtureIndent, label), line)
				label = ""
			}
		}
	}
	more(c, fixtureIndent, len(all)-listed)
}
