package lab

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// ReferenceTrials is the size of a measurement that stands in for a baseline.
const ReferenceTrials = 10

// A Reference is what variants are compared with: the baseline, or fresh trials that
// stand in for it. The zero value has neither.
type Reference struct {
	Baseline *trial.Baseline
	// measured overrides the baseline, by fixture name. A nil tally is no answer.
	measured map[string]*score.Tally
}

// Of returns a fixture's trials.
func (r *Reference) Of(f *fixture.Fixture) trial.Accepted {
	if tally, ok := r.measured[f.Name]; ok {
		return trial.Accepted{Tally: tally}
	}
	return r.Baseline.Of(f)
}

// Split returns the fixtures that have trials, and those that have none.
func (r *Reference) Split(fixtures []*fixture.Fixture) (with, without []*fixture.Fixture) {
	for _, f := range fixtures {
		if r.Of(f).Tally != nil {
			with = append(with, f)
		} else {
			without = append(without, f)
		}
	}
	return with, without
}

// LoadBaseline returns the baseline of the chosen fixtures, which may be nil, as a
// reference.
func (l *Lab) LoadBaseline() (*Reference, error) {
	b, err := l.session.LoadBaseline(l.Reviewer.Name, l.Reviewer.Snapshot, l.Chosen)
	if err == nil && b != nil {
		err = b.Damaged.Err()
	}
	return &Reference{Baseline: b}, err
}

// Measure makes a variant's trials the reference for some fixtures.
func (l *Lab) Measure(ctx context.Context, v *mirror.Variant, fixtures []*fixture.Fixture, into *Reference) error {
	samples := l.session.Samples("reference", fixtures)
	if err := l.Fill(ctx, v, samples, slices.Repeat([]int{ReferenceTrials}, len(samples))); err != nil {
		return err
	}
	if into.measured == nil {
		into.measured = map[string]*score.Tally{}
	}
	answered := len(samples) == 0
	for _, s := range samples {
		into.measured[s.Fixture.Name] = nil
		if len(s.Tally.Trials) > 0 {
			into.measured[s.Fixture.Name], answered = &s.Tally, true
		}
	}
	if !answered {
		return &Broken{samples[0].Error}
	}
	return nil
}

// Gate tests a variant as run would, and from the same cache, on those of the fixtures
// that have a reference. The report and its cases are valid even with an error, which is
// that of Fill.
func (l *Lab) Gate(
	ctx context.Context, v *mirror.Variant, fixtures []*fixture.Fixture, ref *Reference, depth run.Depth,
) (*report.Report, []*verdict.Case, error) {
	fixtures, _ = ref.Split(fixtures)
	series := l.session.NewSeries(runlog.CommandRun, fixtures, ref, 0)
	var control []*trial.Sample
	if v != l.Today {
		control = l.controlFor(series, fixtures)
	}
	err := series.Gate(depth, func(look run.Look) error {
		err := l.Fill(ctx, v, look.Samples, look.Want)
		if err == nil && look.WantControl != nil {
			err = l.Fill(ctx, l.Today, control, look.WantControl)
		}
		return err
	})
	evidence := series.Evidence()
	answered := func(c *verdict.Case) bool { return len(c.After.Trials) > 0 }
	if err == nil && len(fixtures) > 0 && !slices.ContainsFunc(evidence.Cases, answered) {
		err = &Broken{evidence.Cases[0].Error}
	}
	var status verdict.Status
	if err != nil {
		status.Stopped = err.Error()
	}
	r := &report.Report{}
	evidence.Judge(r, status)
	return r, evidence.Cases, err
}

// controlFor gives a variant's series today's reviewer as its control, and returns that one's
// samples. It returns nil unless the lab is Controlled.
func (l *Lab) controlFor(series *run.Series, fixtures []*fixture.Fixture) []*trial.Sample {
	if !l.Controlled {
		return nil
	}
	samples := l.session.Samples("control", fixtures)
	series.UseControl(samples)
	return samples
}

// ForecastGate says what one Gate of the chosen fixtures would take: for today's
// reviewer, and for a variant of which nothing is cached.
func (l *Lab) ForecastGate(ref *Reference) (today, variant run.Forecast) {
	with, without := ref.Split(l.Chosen)
	series := l.session.NewSeries(runlog.CommandRun, with, ref, 0)
	today = series.Forecast(l.unchanged, run.Decided)
	l.controlFor(series, with)
	variant = series.Forecast(nil, run.Decided)
	// The rest are expected to be measured first.
	rest := l.session.GuessGate(without)
	today.Add(rest)
	variant.Add(rest)
	if l.Controlled {
		variant.Most += rest.Most
	}
	return today, variant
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

// Reach says what drops the gate would catch in the chosen fixtures.
func (l *Lab) Reach(ref *Reference) *run.Sight {
	return l.session.SightOf(l.Reviewer, l.session.NewSeries(runlog.CommandRun, l.Chosen, ref, 0))
}
