package blame

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/command/diagnose/search"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// unreadableAnswers is how many answers, all invalid, show that a variant is broken.
const unreadableAnswers = 3

// trials gets the search its trials, and keeps them for the report.
type trials struct {
	plan     *plan
	ctx      context.Context
	variants map[string]*mirror.Variant
	samples  map[[2]string][]*trial.Sample
	// invalid says that invalid answers are part of the regression.
	invalid bool

	// broken holds the variants that do not run. The last did not because of why.
	broken map[string]bool
	why    string
}

func newTrials(ctx context.Context, p *plan) *trials {
	t := &trials{
		plan: p, ctx: ctx, variants: map[string]*mirror.Variant{},
		samples: map[[2]string][]*trial.Sample{}, broken: map[string]bool{},
	}
	t.invalid = slices.ContainsFunc(p.lost, func(l *loss) bool { return l.after.Invalid.Trials > 0 })
	return t
}

func (t *trials) variant(v search.Variant) *mirror.Variant {
	key := v.Key()
	if t.variants[key] == nil {
		t.variants[key] = t.plan.edits.Revert(v.Reverted)
	}
	return t.variants[key]
}

// of returns a variant's samples, parallel to the lost fixtures.
func (t *trials) of(v search.Variant) []*trial.Sample {
	key := [2]string{v.Key(), v.Series}
	if t.samples[key] == nil {
		t.samples[key] = t.plan.session.Samples(t.plan.series+"/"+v.Series, t.plan.lostFixtures())
		if v.Series == search.FirstSeries {
			t.reusePairs(v, t.samples[key])
		}
	}
	return t.samples[key]
}

// reusePairs starts today's reviewer and the baseline's from the trials of a run that had
// a control.
func (t *trials) reusePairs(v search.Variant, samples []*trial.Sample) {
	// A reviewer that lost its model, or that of a revision, is not the run's control.
	if t.plan.against != "" || len(t.plan.edits.Untried) > 0 {
		return
	}
	for i, l := range t.plan.lost {
		switch {
		case !l.controlled:
		case len(v.Reverted) == 0:
			samples[i].Tally = l.after.Clone()
		case len(v.Reverted) == len(t.plan.edits.All()):
			samples[i].Tally = l.before.Clone()
		}
	}
}

func (t *trials) try(v search.Variant, want []int) ([]stats.Tally, error) {
	samples := t.of(v)
	if err := t.fill(v, samples, want); lab.IsBroken(err) {
		if err := t.plan.lab.CheckToday(t.ctx, t.plan.lost[0].fixture); err != nil {
			return nil, err
		}
		t.broken[v.Key()], t.why = true, err.Error()
		return nil, search.ErrUnresolved
	} else if err != nil {
		return nil, err
	}
	tallies := make([]stats.Tally, len(samples))
	for i, s := range samples {
		tallies[i] = t.plan.lost[i].tally(s.Tally.Trials)
	}
	return tallies, nil
}

func (t *trials) fill(v search.Variant, samples []*trial.Sample, want []int) error {
	first := slices.IndexFunc(want, func(n int) bool { return n > 0 })
	if first < 0 {
		return nil
	}
	// One fixture is enough to show that a program does not run.
	variant, probe := t.variant(v), samples[first:first+1]
	program := mirror.IsProgram(t.plan.lab.Reviewer.Settings) || mirror.IsProgram(&t.plan.old.Settings)
	if program && !slices.ContainsFunc(samples, answered) {
		if err := t.plan.lab.Fill(t.ctx, variant, probe, []int{1}); err != nil {
			return err
		}
		if !answered(probe[0]) {
			return &lab.Broken{Why: probe[0].Error}
		}
	}
	if err := t.plan.lab.Fill(t.ctx, variant, samples, want); err != nil {
		return err
	}
	if !slices.ContainsFunc(samples, answered) {
		return &lab.Broken{Why: probe[0].Error}
	}
	// A program that is half changed may also print what cannot be read.
	if t.invalid || slices.ContainsFunc(samples, valid) {
		return nil
	}
	if err := t.plan.lab.Fill(t.ctx, variant, probe, []int{unreadableAnswers}); err != nil || valid(probe[0]) {
		return err
	}
	return &lab.Broken{Why: "its answers are invalid: " + probe[0].Tally.Invalid.Why}
}

func answered(s *trial.Sample) bool { return len(s.Tally.Trials) > 0 }

func valid(s *trial.Sample) bool {
	return slices.ContainsFunc(s.Tally.Trials, func(t gate.Trial) bool { return !t.Invalid })
}
