package audit

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/patterns"
	"github.com/reviewtest/reviewtest/internal/score"
)

// examine lists the fixtures that guard little, with no call.
func (p *plan) examine(ctx context.Context) {
	r, rules := p.result, patterns.New()
	defer rules.Close()
	for _, c := range p.cases {
		if c.Before == nil {
			continue
		}
		passed := 0
		for _, trial := range c.Before.Trials {
			if lab.Passes(c.Fixture, trial) {
				passed++
			}
		}
		if passed == 0 {
			r.NeverPass = append(r.NeverPass, c.Fixture.Name)
		} else if passed < len(c.Before.Trials) {
			r.Flaky = append(r.Flaky, c.Fixture.Name)
		}
		// Any quiet reviewer passes a clean change, which says nothing against it.
		demanding := slices.ContainsFunc(c.Fixture.MustFlag, func(e fixture.Entry) bool { return !e.KnownMiss })
		if demanding && p.passes(ctx, rules, c.Fixture) {
			r.PatternsPass = append(r.PatternsPass, c.Fixture.Name)
		}
	}
}

func (p *plan) passes(ctx context.Context, free reviewer.Reviewer, f *fixture.Fixture) bool {
	answer, err := free.Ask(ctx, reviewer.Request{Change: f.Change(), Base: f.Base, Trial: 1})
	if err != nil {
		return false
	}
	reading, err := score.Rules{}.Read(&answer)
	if err != nil {
		return false
	}
	var tally score.Tally
	outcome := p.Scorer.Known(f, reading)
	tally.Add(1, 1, &outcome)
	return lab.Passes(f, tally.Trials[0])
}
