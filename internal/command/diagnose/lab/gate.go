package lab

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// ReferenceTrials is the size of a measurement that stands in for a baseline.
const ReferenceTrials = 10

// LoadBase returns a case for each chosen fixture, with its Before if the baseline
// has one. It sets Base, which stays nil if there is no baseline.
func (l *Lab) LoadBase() (cases []*verdict.Case, err error) {
	cases = suite.Cases(l.Chosen)
	if l.Base, err = l.Session.LoadBase(l.Name, l.Snapshot, cases); err == nil && l.Base != nil {
		err = l.Base.Damaged.Err()
	}
	return cases, err
}

// Measure gives each case a variant's trials as its Before. A case that got no
// answer is left with none.
func (l *Lab) Measure(ctx context.Context, v *Variant, cases []*verdict.Case) error {
	samples := Samples(Fixtures(cases), "reference")
	if err := l.Fill(ctx, v, samples, slices.Repeat([]int{ReferenceTrials}, len(samples))); err != nil {
		return err
	}
	answered := len(cases) == 0
	for i, c := range cases {
		if c.Before, c.Against = nil, ""; len(samples[i].Trials) > 0 {
			c.Before, answered = &samples[i].Tally, true
		}
	}
	if !answered {
		return &Broken{samples[0].Error}
	}
	return nil
}

// A Gating is a variant's run through the gate.
type Gating struct {
	*report.Report
	// Cases hold its trials.
	Cases []*verdict.Case
}

// Gate runs a variant as run would, on those of the cases that have a Before.
// With hasty, it stops at the first proven regression. The Gating is valid even
// with an error, which is that of Fill.
func (l *Lab) Gate(ctx context.Context, v *Variant, cases []*verdict.Case, hasty bool) (g Gating, err error) {
	seen := map[string]bool{}
	for _, c := range cases {
		if c.Before == nil {
			continue
		}
		trial := &verdict.Case{Before: c.Before}
		// This is the series of run, whose cached answers then serve.
		trial.Fixture, trial.Series, trial.Unjudged = c.Fixture, "run"+c.Against, c.Unjudged
		if seen[c.Fixture.Hash] {
			trial.Series += "/" + c.Fixture.Name
		}
		g.Cases, seen[c.Fixture.Hash] = append(g.Cases, trial), true
	}
	e := verdict.New(g.Cases, l.Fixtures, l.Config, 0)
	for want := e.Needs(); want != nil && err == nil; want = e.Want() {
		if err = l.Fill(ctx, v, e.Samples(), want); hasty && len(gate.Decide(e.Fixtures(), e.Settings()).Regressions) > 0 {
			break
		}
	}
	if err == nil && len(g.Cases) > 0 && !slices.ContainsFunc(g.Cases, func(c *verdict.Case) bool { return len(c.Trials) > 0 }) {
		err = &Broken{g.Cases[0].Error}
	}
	var end verdict.Ending
	if err != nil {
		end.Stopped = err.Error()
	}
	g.Report = &report.Report{}
	e.Judge(g.Report, end)
	return g, err
}

// IsBroken reports whether err is a variant's own fault.
func IsBroken(err error) bool {
	_, ok := errors.AsType[*Broken](err)
	return ok
}

// Fixtures returns each case's fixture.
func Fixtures(cases []*verdict.Case) []*fixture.Fixture {
	fixtures := make([]*fixture.Fixture, len(cases))
	for i, c := range cases {
		fixtures[i] = c.Fixture
	}
	return fixtures
}

// Passes reports whether a trial meets every expectation but the known misses.
func Passes(f *fixture.Fixture, t gate.Trial) bool {
	for i, caught := range t.Caught {
		if !caught && !f.MustFlag[i].KnownMiss {
			return false
		}
	}
	return !t.Invalid && !t.OverLimit && t.Forbidden == 0
}

// GateCalls returns the likely and the greatest number of calls for one Gate.
func (l *Lab) GateCalls(fixtures int) (likely, most int) {
	const defaultMaxTrials = 20
	return fixtures * gate.Settings{MaxTrials: l.Config.Gate.MaxTrials}.First(), fixtures * cmp.Or(l.Config.Gate.MaxTrials, defaultMaxTrials)
}
