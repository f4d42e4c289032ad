package blame

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/lab"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// useStoredRun takes the lost fixtures from the last run, if that was of today's
// reviewer and is red. Otherwise, or if it cannot be read, they are found anew.
func (p *plan) useStoredRun(ctx context.Context) {
	log, _ := runlog.Last(store.Of(p.session.Suite.Dir).Runs(), func(h *runlog.Header) bool {
		return h.Reviewer == p.lab.Reviewer.Name && h.Command == runlog.CommandRun
	})
	if log == nil || !p.lab.Reviewer.Snapshot.Is(log.Config) {
		return
	}
	r, cases, err := run.ReplayCases(ctx, p.session.Suite, log)
	if err != nil {
		return
	}
	p.adopt(r.Regressions, slices.DeleteFunc(cases, func(c *verdict.Case) bool {
		return !slices.Contains(p.lab.Chosen, c.Fixture)
	}))
	if p.lost == nil {
		return
	}
	p.series += "/" + filepath.Base(log.Path)
	// No edit can undo a change of the model behind its name.
	then, now := p.reference.Baseline.Configs[0].Models, r.Reviewer.Models
	p.result.Notes = append(p.result.Notes,
		snapshot.Changes(&snapshot.Snapshot{Models: then}, &snapshot.Snapshot{Models: now})...)
}

// adopt takes the lost fixtures from a gate's regressions, if it has any.
func (p *plan) adopt(regressions []report.Shift, cases []*verdict.Case) {
	lost, r := losses(regressions, cases), p.result
	if len(lost) == 0 {
		return
	}
	p.lost = lost[:min(len(lost), maxLosses)]
	for _, l := range p.lost {
		r.Fixtures = append(r.Fixtures, l.fixture.Name)
	}
	if len(lost) > maxLosses {
		r.Notes = append(r.Notes, fmt.Sprintf("%d fixtures regressed, of which %d were tried", len(lost), maxLosses))
	}
	for _, shift := range report.Headlined(regressions) {
		shows := func(l *loss) bool { return slices.Contains(shift.Fixtures, l.fixture.Name) }
		if slices.ContainsFunc(p.lost, shows) {
			r.regressions = append(r.regressions, shift.Summary)
		}
	}
}

// findLosses runs the gate. If it finds none, the result says so.
func (p *plan) findLosses(ctx context.Context) error {
	if p.hasBaseline() {
		if err := p.reference.Baseline.Judge(ctx); err != nil {
			return err
		}
		if err := p.gate(ctx, p.lab.Chosen); err != nil || p.lost != nil {
			return err
		}
	}
	// The baseline may have been recorded after the harm was done.
	if p.against != "" {
		suspects, err := p.imperfect(ctx)
		if err == nil {
			err = p.measureOld(ctx, suspects)
		}
		if err == nil && len(suspects) > 0 {
			err = p.gate(ctx, suspects)
		}
		if err != nil || p.lost != nil {
			return err
		}
	}
	if p.against != "" && len(p.edits.Untried) > 0 {
		headline := "No regression shows since " + p.old.Name + ", but not all that changed could be tried."
		p.result.Headlines = []string{headline}
		return nil
	}
	p.result.Verdict = NoRegression
	p.result.Headlines = []string{"There is no regression since " + p.old.Name + ", so nothing to blame."}
	return nil
}

// measureOld has the old reviewer's trials stand in for the baseline's.
func (p *plan) measureOld(ctx context.Context, fixtures []*fixture.Fixture) error {
	err := p.lab.Measure(ctx, p.edits.Revert(p.edits.All()), fixtures, p.reference)
	if !lab.IsBroken(err) {
		return err
	}
	if err := p.withoutOldModel(err.Error()); err != nil {
		return err
	}
	return p.measureOld(ctx, fixtures)
}

func (p *plan) gate(ctx context.Context, fixtures []*fixture.Fixture) error {
	g, cases, err := p.lab.Gate(ctx, p.lab.Today, fixtures, p.reference, run.Decided)
	p.adopt(g.Regressions, cases)
	if err == nil && g.Verdict == report.Inconclusive {
		err = errors.New(strings.Join(g.Headlines, "; "))
	}
	for _, shift := range g.Suspicions {
		p.result.Notes = append(p.result.Notes, "not proven: "+shift.Summary)
	}
	return err
}

// imperfect returns the fixtures on which today's reviewer has anything to lose to an
// older one, so that only those are paid for twice.
func (p *plan) imperfect(ctx context.Context) (fixtures []*fixture.Fixture, err error) {
	samples := p.session.Samples("screening", p.lab.Chosen)
	if err := p.lab.Fill(ctx, p.lab.Today, samples, slices.Repeat([]int{2}, len(samples))); err != nil {
		return nil, err
	}
	for _, s := range samples {
		if len(s.Tally.Trials) == 0 {
			return nil, errors.New("no answer for " + s.Fixture.Name + ": " + s.Error)
		}
		flawed := func(t gate.Trial) bool { return !lab.Passes(s.Fixture, t) || t.Unlabelled > 0 }
		if slices.ContainsFunc(s.Tally.Trials, flawed) {
			fixtures = append(fixtures, s.Fixture)
		}
	}
	return fixtures, nil
}

func (p *plan) lostFixtures() []*fixture.Fixture {
	fixtures := make([]*fixture.Fixture, len(p.lost))
	for i, l := range p.lost {
		fixtures[i] = l.fixture
	}
	return fixtures
}
