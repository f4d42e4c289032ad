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
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// useStoredRun takes the lost fixtures from the last run, if that was of today's
// reviewer and is red. Otherwise, or if it cannot be read, they are found anew.
func (p *plan) useStoredRun(ctx context.Context) {
	log, _ := runlog.Last(store.Of(p.Dir).Runs(), func(h *runlog.Header) bool { return h.Reviewer == p.Name && h.Command == runlog.CommandRun })
	if log == nil || log.Config.ID != p.Snapshot.ID {
		return
	}
	r, err := p.Replay(ctx, log)
	if err != nil {
		return
	}
	moved := map[string]bool{}
	for _, shift := range r.Regressions {
		for _, name := range shift.Fixtures {
			moved[name] = true
		}
	}
	byName := map[string]*verdict.Case{}
	for _, c := range p.cases {
		byName[c.Fixture.Name] = c
	}
	var cases []*verdict.Case
	for i, f := range r.Fixtures {
		if !moved[f.Name] || byName[f.Name] == nil {
			continue
		}
		detail, err := r.Detail(i)
		if err != nil {
			return
		}
		c := &verdict.Case{Before: byName[f.Name].Before}
		c.Fixture, c.Against = byName[f.Name].Fixture, byName[f.Name].Against
		for number, answer := range detail.After {
			if answer.Error == "" {
				c.Add(number+1, 1, &answer.Outcome)
			}
		}
		cases = append(cases, c)
	}
	if p.adopt(r.Regressions, cases); p.lost != nil {
		p.series += "/" + filepath.Base(log.Path)
		for _, change := range r.Changes {
			if strings.HasPrefix(change, "reported model") {
				p.result.Notes = append(p.result.Notes, change)
			}
		}
	}
}

func (p *plan) adopt(regressions []report.Shift, cases []*verdict.Case) {
	if lost := losses(regressions, cases); len(lost) > 0 {
		p.lost = lost[:min(len(lost), maxLosses)]
		for _, l := range p.lost {
			p.result.Fixtures = append(p.result.Fixtures, l.Fixture.Name)
		}
		if len(lost) > maxLosses {
			p.result.Notes = append(p.result.Notes, fmt.Sprintf("%d fixtures regressed, of which %d were tried", len(lost), maxLosses))
		}
		for _, shift := range report.Headlined(regressions) {
			if slices.ContainsFunc(p.lost, func(l *loss) bool { return slices.Contains(shift.Fixtures, l.Fixture.Name) }) {
				p.result.regressions = append(p.result.regressions, shift.Summary)
			}
		}
	}
}

// findLosses runs the gate. If it finds none, the result says so.
func (p *plan) findLosses(ctx context.Context) error {
	if p.hasBaseline() {
		if err := p.Base.Judge(ctx); err != nil {
			return err
		}
		if err := p.gate(ctx, p.cases); err != nil || p.lost != nil {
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
		p.result.Headlines = []string{"No regression shows since " + p.old.Name + ", but not all that changed could be tried."}
		return nil
	}
	p.result.Verdict = NoRegression
	p.result.Headlines = []string{"There is no regression since " + p.old.Name + ", so nothing to blame."}
	return nil
}

// measureOld has the old reviewer's trials stand in for the baseline's.
func (p *plan) measureOld(ctx context.Context, cases []*verdict.Case) error {
	err := p.Measure(ctx, p.edits.Revert(p.edits.All()), cases)
	if !lab.IsBroken(err) {
		return err
	}
	if err := p.withoutOldModel(err.Error()); err != nil {
		return err
	}
	return p.measureOld(ctx, cases)
}

func (p *plan) gate(ctx context.Context, cases []*verdict.Case) error {
	g, err := p.Gate(ctx, p.Today, cases, false)
	if p.adopt(g.Regressions, g.Cases); err == nil && g.Verdict == report.Inconclusive {
		err = errors.New(strings.Join(g.Headlines, "; "))
	}
	for _, shift := range g.Suspicions {
		p.result.Notes = append(p.result.Notes, "not proven: "+shift.Summary)
	}
	return err
}

// imperfect returns the cases on which today's reviewer has anything to lose to an
// older one, so that only those are paid for twice.
func (p *plan) imperfect(ctx context.Context) (cases []*verdict.Case, err error) {
	samples := lab.Samples(p.Chosen, "screening")
	if err := p.Fill(ctx, p.Today, samples, slices.Repeat([]int{2}, len(samples))); err != nil {
		return nil, err
	}
	for i, s := range samples {
		if len(s.Trials) == 0 {
			return nil, errors.New("no answer for " + s.Fixture.Name + ": " + s.Error)
		}
		if slices.ContainsFunc(s.Trials, func(t gate.Trial) bool { return !lab.Passes(s.Fixture, t) || t.Unlabelled > 0 }) {
			cases = append(cases, p.cases[i])
		}
	}
	return cases, nil
}

func (p *plan) lostFixtures() []*fixture.Fixture {
	fixtures := make([]*fixture.Fixture, len(p.lost))
	for i, l := range p.lost {
		fixtures[i] = l.Fixture
	}
	return fixtures
}
