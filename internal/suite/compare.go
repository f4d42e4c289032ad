package suite

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

const compareTrials = 3

// Compare sets b against a. Each is a reviewer's name, which is then run, or the
// path of a stored run.
func (s *Suite) Compare(ctx context.Context, a, b string, o Options) (*report.Report, error) {
	o.Offline = s.Config.Reviewers[a] == nil && s.Config.Reviewers[b] == nil
	ss, err := s.Begin(o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	// Both are opened before either is paid for.
	var sides [2]*job
	for i, name := range []string{a, b} {
		if sides[i], err = ss.side(ctx, name, o); err != nil {
			return nil, err
		}
		defer sides[i].close()
	}
	first, second := sides[0], sides[1]
	if first.source.Snapshot.ID == second.source.Snapshot.ID {
		for _, c := range second.cases {
			c.Series += "/second" // or the cache would make them equal
		}
	}
	var gaps []string
	for i, j := range sides {
		r := &report.Report{}
		if j.log != nil {
			j.evidence.Measure(r, j.end, false)
		} else if err := j.start(ctx); err != nil {
			return nil, err
		} else {
			j.fill(ctx, j.evidence.Needs())
			r = j.report()
			j.evidence.Measure(r, j.end, false)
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
	if ss.Config.Reviewers[name] != nil {
		o.Reviewer = name
		j, err := ss.newJob("compare", o)
		if err == nil {
			j.weigh(compareTrials)
		}
		return j, err
	}
	if _, err := os.Stat(ss.findLog(name)); err != nil && !runlog.IsLog(name) {
		return nil, fmt.Errorf("%q is neither a run log nor a reviewer; %s", name, suggest.Remedy(name, slices.Sorted(maps.Keys(ss.Config.Reviewers))))
	}
	l, err := ss.OpenLog(name)
	if err != nil {
		return nil, err
	}
	j, err := ss.reopen(l)
	if err != nil {
		return nil, err
	}
	chosen, err := o.Filter.Select(ss.Fixtures)
	if err != nil {
		return nil, err
	}
	if !o.Filter.IsZero() {
		j.cases = slices.DeleteFunc(j.cases, func(c *verdict.Case) bool { return !slices.Contains(chosen, c.Fixture) })
	}
	// The gate adds trials where the first ones looked bad, which a test of fixed
	// data would take for evidence.
	firstPass := gate.Settings{FirstPass: l.Trials}.First()
	fixed := l.Command != runlog.CommandRun
	err = j.restore(ctx, func(t *runlog.Trial) bool { return !fixed && t.Number > firstPass })
	var edited []string
	j.cases = slices.DeleteFunc(j.cases, func(c *verdict.Case) bool {
		if c.Error == editedSince {
			edited = append(edited, c.Fixture.Name)
		}
		return c.Error == editedSince
	})
	if len(edited) > 0 {
		j.note("edited since %s: %s", l.Path, plain.List(edited, 8))
	}
	j.weigh(1)
	for _, c := range j.cases {
		c.Need = 1
	}
	return j, err
}

// pairUp reports on the fixtures that both sides have.
func pairUp(first, second *job, gaps []string) (*report.Report, error) {
	others := map[string]*verdict.Case{}
	for _, c := range first.cases {
		others[c.Fixture.Name] = c
	}
	total := len(first.cases) + len(second.cases)
	second.cases = slices.DeleteFunc(second.cases, func(c *verdict.Case) bool { return others[c.Fixture.Name] == nil })
	if len(second.cases) == 0 {
		return nil, fmt.Errorf("%s and %s have no fixture in common", first.log.Path, second.log.Path)
	}
	if lone := total - 2*len(second.cases); lone > 0 {
		second.note("left out %s that only one side has", plain.Count(lone, "fixture"))
	}
	second.weigh(1)
	for _, c := range second.cases {
		if other := others[c.Fixture.Name]; len(other.Trials) > 0 && other.Unjudged == "" {
			c.Before = &other.Tally
		}
	}

	r := second.report()
	second.evidence.Measure(r, verdict.Ending{}, false)
	if r.Verdict, r.Headlines = report.Measured, gaps; len(gaps) > 0 {
		r.Verdict = report.Inconclusive
	}
	second.evidence.Compare(r)
	r.Other, r.History = new(first.run()), func() []report.Point { return nil }
	r.Changes = snapshot.Changes(first.reported(), second.reported())
	detail := r.Detail
	r.Detail = func(i int) (*report.Detail, error) {
		d, err := detail(i)
		if err == nil {
			d.Before, err = first.answers(others[second.cases[i].Fixture.Name])
		}
		return d, err
	}
	return r, nil
}
