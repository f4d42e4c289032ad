package run

import (
	"fmt"
	"strconv"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Sight says what a suite can see, and what it would take to see more.
type Sight struct {
	// Groups holds the categories, then the tags, and last the suite.
	Groups []report.Reach
	// Advice has sentences to show below them, and Next may hold the command for more fixtures.
	Advice []string
	Next   []report.Step
}

// SightOf needs no trial. It counts on a control if the suite asks for one, since a
// change is what the gate is for.
func (ss *Session) SightOf(rv *Reviewer, series *Series) *Sight {
	evidence := series.Evidence()
	sight := &Sight{Groups: evidence.Reach(ss.Controls(rv))}
	if len(sight.Groups) == 0 {
		return sight
	}
	all := sight.Groups[len(sight.Groups)-1]
	sight.Advice = append(sight.Advice, "A drop of that size in a group's recall is caught about four times in five.")
	if all.Assumed {
		sight.Advice = append(sight.Advice, "Where there is no baseline yet, this assumes a typical reviewer.")
	}
	more, where := missingFixtures(sight.Groups)
	if more == 0 {
		return sight
	}
	why := fmt.Sprintf("To catch a drop of 20 points in %s, add about %s", where, plain.Count(more, "fixture"))
	// An injected defect comes with a twin, which is reviewed too.
	var fixtures []*fixture.Fixture
	for _, c := range evidence.Cases {
		fixtures = append(fixtures, c.Fixture)
	}
	calls := (len(fixtures) + 2*more) * evidence.Settings().First()
	why += fmt.Sprintf("; a run then takes about %d calls", calls)
	if cost := ss.Cost(rv, Guess(calls, calls, fixtures)); cost != nil && *cost > 0 {
		why += ", or " + report.Dollars(*cost)
	}
	if all.MoreFixtures == nil || *all.MoreFixtures == 0 || !all.Gated {
		// They are needed in certain groups, which inject does not aim at by itself.
		sight.Advice = append(sight.Advice, "Inject writes only some kinds of defect; choose them with --kind.")
	}
	command := suite.Command(ss.Suite.Dir, "inject", "--count", strconv.Itoa(more))
	sight.Next = []report.Step{{Why: why, Command: command}}
	return sight
}

// missingFixtures returns how many more the suite as a whole needs or, if it has enough,
// how many its categories or else its tags do.
func missingFixtures(groups []report.Reach) (more int, where string) {
	for _, scope := range []gate.Scope{gate.ScopeSuite, gate.ScopeCategory, gate.ScopeTag} {
		where = "each " + string(scope)
		for _, g := range groups {
			switch {
			case g.Scope != scope || !g.Gated:
			case g.MoreFixtures != nil:
				more += *g.MoreFixtures
			default:
				where = "each " + string(scope) + " whose recall is that high"
			}
		}
		if scope == gate.ScopeSuite {
			where = "the whole suite"
		}
		if more > 0 {
			return more, where
		}
	}
	return 0, ""
}
