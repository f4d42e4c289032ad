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
	for _, f := range p.lab.Chosen {
		before := p.reference.Of(f).Tally
		if before == nil {
			continue
		}
		passed := 0
		for _, trial := range before.Trials {
			if lab.Passes(f, trial) {
				passed++
			}
		}
		if passed == 0 {
			r.NeverPass = append(r.NeverPass, f.Name)
		} else if passed < len(before.Trials) {
			r.Flaky = append(r.Flaky, f.Name)
		}
		// Any quiet reviewer passes a clean change, which says nothing against it.
		demanding := slices.ContainsFunc(f.MustFlag, func(e fixture.Entry) bool { return !e.KnownMiss })
		if demanding && p.passes(ctx, rules, f) {
			r.PatternsPass = append(r.PatternsPass, f.Name)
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
	outcome := p.session.Scorer.Known(f, reading)
	tally.Add(1, 1, &outcome)
	return lab.Passes(f, tally.Trials[0])
}
