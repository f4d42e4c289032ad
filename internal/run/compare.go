package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

const commandCompare = "compare"

// Compare sets b against a. Each is a reviewer's name, which is then run, or the
// path of a stored run.
func Compare(ctx context.Context, s *suite.Suite, a, b string, o Options) (*report.Report, error) {
	o.Spending.Offline = s.Config.Reviewers[a] == nil && s.Config.Reviewers[b] == nil
	ss, err := Begin(s, o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	// Both are opened before either is paid for.
	first, err := ss.side(ctx, a, o)
	if err != nil {
		return nil, err
	}
	second, err := ss.side(ctx, b, o)
	if err != nil {
		return nil, err
	}
	if second.log == nil && first.reviewer.Snapshot.ID == second.reviewer.Snapshot.ID {
		// The cache would make them equal.
		trials := cmp.Or(second.plan.Trials, defaultTrials[commandCompare])
		second.series = ss.NewSeries(commandCompare+"/second", second.fixtures, nil, trials)
	}
	var gaps []string
	for i, j := range []*job{first, second} {
		stored := j.log != nil
		if !stored {
			if err := j.measure(ctx); err != nil {
				return nil, err
			}
		}
		r := j.report()
		j.series.Evidence().Measure(r, j.status, false)
		if !stored {
			j.finish(r)
		}
		for _, gap := range r.Headlines {
			gaps = append(gaps, "AB"[i:i+1]+": "+gap)
		}
	}
	return pairUp(first, second, gaps)
}

// side readies one side of a comparison. A stored run is read at once.
func (ss *Session) side(ctx context.Context, name string, o Options) (*job, error) {
	s := ss.Suite
	if s.Config.Reviewers[name] != nil {
		o.Reviewer.Name = name
		return ss.newJob(commandCompare, o)
	}
	if _, err := os.Stat(s.LogPath(name)); err != nil && !runlog.IsLog(name) {
		remedy := suggest.Remedy(name, slices.Sorted(maps.Keys(s.Config.Reviewers)))
		return nil, fmt.Errorf("%q is neither a run log nor a reviewer; %s", name, remedy)
	}
	l, err := s.OpenLog(name)
	if err != nil {
		return nil, err
	}
	j, edited, err := ss.reopen(l)
	if err != nil {
		return nil, err
	}
	// A baseline plays no part here.
	j.source.sampler.Rules = score.Rules{Format: j.source.sampler.Rules.Format}
	chosen, err := o.Plan.Filter.Select(s.Fixtures)
	if err != nil {
		return nil, err
	}
	j.fixtures = slices.DeleteFunc(j.fixtures, func(f *fixture.Fixture) bool {
		return edited[f.Name] || !o.Plan.Filter.IsZero() && !slices.Contains(chosen, f)
	})
	if len(edited) > 0 {
		ss.note("edited since %s: %s", l.Path, plain.List(slices.Sorted(maps.Keys(edited)), 8))
	}
	j.series = ss.NewSeries(l.Command, j.fixtures, nil, 1)
	// The gate adds trials where the first ones looked bad, which a test of fixed
	// data would take for evidence.
	last := runlog.MaxTrials
	if l.Command == runlog.CommandRun {
		last = gate.Settings{FirstPass: l.Trials}.First()
	}
	err = j.restore(ctx, last)
	for _, c := range j.series.Evidence().Cases {
		c.Need = 1
	}
	return j, err
}

// pairUp reports on the fixtures that both sides have.
func pairUp(first, second *job, gaps []string) (*report.Report, error) {
	ss := second.session
	others := map[string]*trial.Sample{}
	for _, sample := range first.series.samples {
		others[sample.Fixture.Name] = sample
	}
	total := len(first.fixtures) + len(second.fixtures)
	var samples []*trial.Sample
	var cases []*verdict.Case
	for i, c := range second.series.Evidence().Cases {
		other := others[c.Fixture.Name]
		if other == nil {
			continue
		}
		if len(other.Tally.Trials) > 0 && other.Unjudged == "" {
			c.Before = &other.Tally
		}
		samples, cases = append(samples, second.series.samples[i]), append(cases, c)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s and %s have no fixture in common", first.log.Path, second.log.Path)
	}
	if lone := total - 2*len(cases); lone > 0 {
		ss.note("left out %s that only one side has", plain.Count(lone, "fixture"))
	}
	evidence := verdict.New(cases, ss.Suite.Fixtures, ss.Suite.Config, 1)
	second.series.samples, second.series.evidence = samples, evidence

	r := second.report()
	evidence.Measure(r, verdict.Status{}, false)
	r.Verdict, r.Headlines = report.Measured, gaps
	if len(gaps) > 0 {
		r.Verdict = report.Inconclusive
	}
	evidence.Compare(r)
	r.Other, r.History = new(first.summary()), func() []report.Point { return nil }
	r.Changes = snapshot.Changes(first.reported(), second.reported())
	r.Diffs = ss.diffs(first.reported(), second.reported())
	r.Detail = func(i int) (*report.Detail, error) {
		d, err := second.detail(i)
		if err == nil {
			d.Before, err = first.answers(others[samples[i].Fixture.Name])
		}
		return d, err
	}
	return r, nil
}
