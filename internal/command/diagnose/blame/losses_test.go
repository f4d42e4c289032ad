package blame

import (
	"testing"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

func caught(hits, trials int) *score.Tally {
	t := &score.Tally{}
	for i := range trials {
		t.Trials = append(t.Trials, gate.Trial{Caught: []bool{i < hits}})
	}
	return t
}

// A lucky baseline and two unlucky trials look like a total loss. The old reviewer then
// fails that fixture too, which would read as a change upstream.
func TestWithAControlOnlyThePairsShowWhatWasLost(t *testing.T) {
	named := func(name string) *fixture.Fixture {
		f := &fixture.Fixture{Name: name}
		f.MustFlag = []fixture.Entry{{ID: "1"}}
		return f
	}
	cases := []*verdict.Case{
		{Fixture: named("lucky"), Before: caught(9, 10), After: caught(0, 2), Control: caught(0, 0)},
		{Fixture: named("paired"), Before: caught(10, 10), After: caught(5, 9), Control: caught(7, 7)},
	}
	shift := report.Shift{
		Scope: gate.ScopeSuite, Metric: gate.Recall, Fixtures: []string{"lucky", "paired"}, Headline: true,
	}
	lost := losses([]report.Shift{shift}, cases)
	if len(lost) != 1 || lost[0].fixture.Name != "paired" || len(lost[0].before.Trials) != 7 {
		t.Errorf("%d fixtures count as lost, the first being %+v", len(lost), lost[0])
	}
}

func TestDraftsAreNotPaidFor(t *testing.T) {
	b := newBench(t, lacks("Skip."), "a1", "b1")
	b.write("fixtures/b1/expected.yaml", "draft: true\nmust_flag: [{keywords: injection}]")
	b.record(usual, "One.\n")
	if r, _ := b.blame(usual, "One.\nTwo.\n"); r.Verdict != NoRegression || r.Calls.Made != 2 {
		t.Errorf("%s after %+v", r.Verdict, r.Calls)
	}
}
