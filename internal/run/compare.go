package run

import (
	"cmp"
	"context"
	"errors"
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

var sideNames = [2]string{"A", "B"}

// A comparison is two jobs, A and B, on the fixtures that both have.
type comparison struct {
	sides  [2]*job
	stored [2]bool
	// shared holds each side's samples of those fixtures, in the same order.
	shared [2][]*trial.Sample
	// trials is the number that each fixture gets at first.
	trials int
	// margin is that of Options.
	margin float64
}

// Compare sets b against a. Each is a reviewer's name, which is then run, or the
// path of a stored run.
func Compare(ctx context.Context, s *suite.Suite, a, b string, o Options) (*report.Report, error) {
	o.Spending.Offline = s.Config.Reviewers[a] == nil && s.Config.Reviewers[b] == nil
	ss, err := Begin(s, o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	c, err := ss.newComparison(ctx, a, b, o)
	if err != nil {
		return nil, err
	}
	for i, j := range c.sides {
		if c.stored[i] {
			continue
		}
		if err := j.openLog(); err != nil {
			return nil, err
		}
	}
	decided := c.measure(ctx)

	sides := [2]*report.Report{c.finishSide(0), c.finishSide(1)}
	var gaps []string
	for i, side := range sides {
		for _, gap := range side.Headlines {
			gaps = append(gaps, sideNames[i]+": "+gap)
		}
	}
	if gap := outageOfA(sides[0], sides[1]); gap != "" && decided != nil {
		gaps = append(gaps, gap)
	}
	r := c.report(gaps, decided)
	r.Other.Guessed = sides[0].Suite().Guessed
	r.Guessed = sides[1].Suite().Guessed
	return r, nil
}

// finishSide closes the log of a side that was called, and returns that side's own report.
// Its headlines are the gaps in what was measured.
func (c *comparison) finishSide(i int) *report.Report {
	j := c.sides[i]
	if !c.stored[i] {
		j.checkUnchanged()
	}
	r := j.report()
	j.series.Evidence().Measure(r, j.status, false)
	if !c.stored[i] {
		j.finish(r)
	}
	return r
}

// fixed reports whether a side has all the trials that it can ever have after the first look.
func (c *comparison) fixed(side int) bool { return c.stored[side] || c.sides[side].recorded() }

// paired reports whether a verdict will rest on calls to both sides.
func (c *comparison) paired() bool { return c.margin > 0 && !c.fixed(0) && !c.fixed(1) }

// newComparison opens both sides before either is paid for.
func (ss *Session) newComparison(ctx context.Context, a, b string, o Options) (*comparison, error) {
	c := &comparison{trials: cmp.Or(o.Plan.Trials, defaultTrials[commandCompare]), margin: o.Margin}
	for i, name := range []string{a, b} {
		j, err := ss.side(ctx, name, o)
		if err != nil {
			return nil, err
		}
		c.sides[i], c.stored[i] = j, j.log != nil
	}
	first, second := c.sides[0], c.sides[1]
	if !c.stored[1] && first.reviewer.Snapshot.ID == second.reviewer.Snapshot.ID {
		// The cache would make them equal.
		trials := cmp.Or(second.plan.Trials, c.trials)
		second.series = ss.NewSeries(commandCompare+"/second", second.fixtures, nil, trials)
	}
	if c.paired() {
		// An answer may be replayed only beside the other side's of the same hour.
		for i, j := range c.sides {
			for _, sample := range j.series.samples {
				sample.Series += "/beside/" + c.sides[1-i].reviewer.Snapshot.CacheKey
			}
		}
	}
	for _, sample := range second.series.samples {
		if other := first.series.find(sample.Fixture.Name); other != nil {
			c.shared[0] = append(c.shared[0], other)
			c.shared[1] = append(c.shared[1], sample)
		}
	}
	if len(c.shared[0]) == 0 {
		return nil, fmt.Errorf("%s and %s have no fixture in common", a, b)
	}
	if lone := len(first.fixtures) + len(second.fixtures) - 2*len(c.shared[0]); lone > 0 {
		ss.note("left out %s that only one side has", plain.Count(lone, "fixture"))
	}
	return c, nil
}

// side readies one side of a comparison. A stored run is read at once.
func (ss *Session) side(ctx context.Context, name string, o Options) (*job, error) {
	s := ss.Suite
	if s.Config.Reviewers[name] != nil {
		o.Reviewer.Name = name
		return ss.newJob(ctx, commandCompare, o)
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

// measure gets the trials of the sides that are not stored. With a margin it goes on
// until that is decided, and returns the verdict.
func (c *comparison) measure(ctx context.Context) *report.Margin {
	defer c.weighErrors()
	going := c.fill(ctx, func(i int) ([]*trial.Sample, []int) {
		return c.sides[i].series.samples, c.sides[i].series.evidence.Needs()
	})
	c.weighErrors()
	for i, j := range c.sides {
		if going && !c.stored[i] {
			// This settles what any errors from an earlier comparison mean.
			j.stop(j.gate(ctx))
			going = j.status.Stopped == ""
		}
	}
	if c.margin == 0 {
		return nil
	}
	test := verdict.MarginTest{Margin: c.margin, StoredA: c.fixed(0), StoredB: c.fixed(1)}
	for {
		decided, want := c.evidence().TestMargin(test)
		if want == 0 || !going {
			return decided
		}
		going = c.fill(ctx, func(i int) ([]*trial.Sample, []int) {
			return c.shared[i], slices.Repeat([]int{want}, len(c.shared[i]))
		})
		if !going {
			c.sides[1].status.Gaps = append(c.sides[1].status.Gaps, "the test wanted more trials")
		}
	}
}

// weighErrors keeps B from passing a margin on the answers that survive its errors, where A
// has no such errors.
func (c *comparison) weighErrors() {
	if c.margin == 0 {
		return
	}
	for _, b := range c.sides[1].series.evidence.Cases {
		a := c.sides[0].series.find(b.Fixture.Name)
		b.ErrorProne = a == nil || verdict.ErrsOften(a.Errors+a.Earlier, len(a.Tally.Trials))
	}
}

// fill calls both sides in turn, and reports whether they can go on.
func (c *comparison) fill(ctx context.Context, wanted func(side int) ([]*trial.Sample, []int)) bool {
	var orders []trial.Order
	var jobs []*job
	for i, j := range c.sides {
		if !c.stored[i] {
			samples, want := wanted(i)
			order := trial.Order{Sampler: j.source.sampler, Samples: samples, Want: want, Paired: c.paired()}
			orders = append(orders, order)
			jobs = append(jobs, j)
		}
	}
	if len(orders) == 2 {
		// They advance together, so one of them shows the progress.
		orders[0].Sampler.Progress = nil
	}
	culprit, err := trial.FillInTurn(ctx, orders...)
	for i, j := range jobs {
		if i == culprit || stopsBothSides(err) {
			j.stop(err)
		} else if err != nil {
			j.stop(errors.New("the other side had to stop"))
		}
	}
	return err == nil
}

// evidence returns B's cases, each with A's trials as its Before.
func (c *comparison) evidence() *verdict.Evidence {
	s := c.sides[1].session.Suite
	cases := make([]*verdict.Case, len(c.shared[1]))
	for i, b := range c.shared[1] {
		a := c.shared[0][i]
		cases[i] = &verdict.Case{Fixture: b.Fixture, After: &b.Tally, ErrorProne: true}
		update(cases[i], b)
		if len(a.Tally.Trials) > 0 && a.Unjudged == "" {
			cases[i].Before = &a.Tally
		}
		// Only a side that is called can run out.
		cases[i].Spent = a.Spent && !c.fixed(0) || b.Spent && !c.fixed(1)
	}
	return verdict.New(cases, s.Fixtures, s.Config, c.trials)
}

// report tells of the fixtures that both sides have.
func (c *comparison) report(gaps []string, decided *report.Margin) *report.Report {
	first, second := c.sides[0], c.sides[1]
	first.series.samples, second.series.samples = c.shared[0], c.shared[1]
	evidence := c.evidence()
	second.series.evidence = evidence

	r := second.report()
	evidence.Measure(r, verdict.Status{}, false)
	r.Verdict, r.Headlines = report.Measured, gaps
	if len(gaps) > 0 {
		r.Verdict = report.Inconclusive
	}
	evidence.Compare(r, decided)
	r.Other = new(first.summary())
	r.History = func() []report.Point { return nil }
	r.Changes = snapshot.Changes(first.reported(), second.reported())
	r.Diffs = second.session.diffs(first.reported(), second.reported())
	r.Detail = func(i int) (*report.Detail, error) {
		d, err := second.detail(i)
		if err == nil {
			d.Before, err = first.answers(c.shared[0][i], first.source.sampler.Rules)
		}
		return d, err
	}
	return r
}
