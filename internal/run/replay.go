package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Replay scores a stored run under today's labels, settings and baseline, with no call.
func Replay(ctx context.Context, s *suite.Suite, l *runlog.Log) (*report.Report, error) {
	r, _, err := ReplayCases(ctx, s, l)
	return r, err
}

// ReplayCases is Replay, and returns the cases behind the report's fixtures too.
func ReplayCases(ctx context.Context, s *suite.Suite, l *runlog.Log) (*report.Report, []*verdict.Case, error) {
	ss, err := Begin(s, Spending{Offline: true})
	if err != nil {
		return nil, nil, err
	}
	defer ss.Close()
	j, _, err := ss.reopen(l)
	if err != nil {
		return nil, nil, err
	}
	if err := j.newSeries(j.plan.Trials); err != nil {
		return nil, nil, err
	}
	if err := j.restore(ctx, runlog.MaxTrials); err != nil {
		return nil, nil, err
	}
	if err := j.reopenControl(ctx); err != nil {
		return nil, nil, err
	}
	cases := j.series.Evidence().Cases
	if l.Command != runlog.CommandRun {
		r := j.report()
		j.series.Evidence().Measure(r, j.status, false)
		if r.Verdict == report.Measured {
			r.Headlines = []string{fmt.Sprintf("This is a log of %s, so it has no verdict.", l.Command)}
		}
		return r, cases, nil
	}
	// The first release's matcher had less in doubt, so its runs lack rulings that today's would
	// ask for. The rules decide those, and a note says so.
	ruledOnLess := l.Config.Method == 0 && concluded(l.End())
	for i, c := range cases {
		// The offline matcher must not score one side where the judge scored the other.
		open := awaitsJudge(c.After) || awaitsJudge(c.Before) || awaitsJudge(c.Control)
		if open && ss.judge != nil && !ruledOnLess {
			j.series.samples[i].Unjudged = "the judge has given no verdict on one of its matches"
		}
	}
	return j.decide(), cases, nil
}

func awaitsJudge(t *score.Tally) bool { return t != nil && t.Open > 0 }

// reopen returns the job that wrote a log, with those of its fixtures that still exist,
// and no series yet. Edited holds the names of those whose change is no longer the one
// that was reviewed.
func (ss *Session) reopen(l *runlog.Log) (j *job, edited map[string]bool, err error) {
	s := ss.Suite
	j = &job{session: ss, command: l.Command, plan: l.Plan, started: l.Started, log: l}
	j.reopenReviewer()
	j.status.Stopped = "the run did not finish"
	end := l.End()
	if end != nil {
		j.status.Stopped = end.Stopped
	}
	logged, edited := map[string]bool{}, map[string]bool{}
	_, err = l.Each(func(r runlog.Record, at store.Span) error {
		j.loggedControl = cmp.Or(r.Control, j.loggedControl)
		if !r.Resumed.IsZero() {
			j.lastResumed = at.Offset
		}
		if t := r.Trial; t != nil {
			logged[t.Fixture] = true
			if f := s.Find(t.Fixture); f != nil && f.Hash != t.Change {
				edited[f.Name] = true
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	// A run that stopped early also lacks the fixtures that it never got to.
	if j.status.Stopped != "" && j.choose() == nil {
		for _, f := range j.fixtures {
			logged[f.Name] = true
		}
	}
	if end != nil && end.Fixtures > len(logged) {
		j.status.Gaps = append(j.status.Gaps,
			fmt.Sprintf("the log has trials for only %d of the run's %d fixtures", len(logged), end.Fixtures))
	}
	return j, edited, j.chooseLogged(logged)
}

// reopenReviewer gives the job its log's reviewer, which can score answers but not be asked.
func (j *job) reopenReviewer() {
	s, l := j.session.Suite, j.log
	snap := l.Config
	if settings := s.Config.Reviewers[l.Reviewer]; settings != nil {
		// A corrected format applies. If the reviewer is another, the run's settings do.
		if today, err := snapshot.Take(s.Dir, settings, s.Env, s.Secrets); err == nil && today.Is(l.Config) {
			snap = today
		}
	}
	j.reviewer = &Reviewer{Name: l.Reviewer, Snapshot: snap}
	rules := score.Rules{Format: snap.Settings.Format}
	if j.gated() {
		j.reviewer.style = trial.StyleOf(baseline.At(s.Dir, l.Reviewer), snap)
		rules = j.reviewer.style.Rules(&snap.Settings)
	}
	price := storedPricer(s.Config, l.Reviewer, l.Config)
	sampler := &trial.Sampler{Scorer: j.session.Scorer, Rules: rules, Price: price}
	j.source = &Source{Snapshot: snap, sampler: sampler}
}

// chooseLogged gives the job the fixtures that its log names.
func (j *job) chooseLogged(logged map[string]bool) error {
	j.fixtures = nil
	var absent []string
	for _, f := range j.session.Suite.Fixtures {
		if logged[f.Name] {
			j.fixtures = append(j.fixtures, f)
		} else if j.plan.Filter.IsZero() && j.plan.Shard.Count == 0 {
			absent = append(absent, f.Name)
		}
	}
	if len(absent) > 0 {
		j.session.note("not in this run: %s", plain.List(absent, 8))
	}
	if len(j.fixtures) == 0 && j.plan.Shard.Count == 0 {
		return fmt.Errorf("%s: none of this run's fixtures is in the suite; name the suite's folder with -C",
			j.log.Path)
	}
	return nil
}

// restore counts the trials of a reopened job's log, up to the one numbered last.
func (j *job) restore(ctx context.Context, last int) error {
	var rebased atomic.Bool
	err := j.readLog(j.log, func(s *trial.Sample, t *runlog.Trial, at store.Span) error {
		switch {
		case t.Change != s.Fixture.Hash:
			s.Error = "its change has been edited since this run"
			return nil
		case t.Number > last, at.Offset < j.lastResumed && t.Error == "" && s.MostlyErrs():
			return nil
		case t.Against != s.Against && s.Against != "":
			rebased.Store(true)
		}
		return j.source.sampler.Restore(ctx, s, t, at)
	}, j.markErrors)
	if rebased.Load() {
		j.session.note("the baseline has changed since this run, and may hold its very answers")
	}
	if j.status.Stopped == "" {
		for _, s := range j.series.samples {
			s.Spent = s.Lost() || j.recorded()
		}
	}
	return err
}

// reopenControl restores the control that the log tells of, if it is still the baseline's
// reviewer.
func (j *job) reopenControl(ctx context.Context) error {
	logged := j.loggedControl
	if logged == nil || j.baseline == nil {
		return nil
	}
	i := slices.IndexFunc(j.baseline.Configs, func(s *snapshot.Snapshot) bool { return s.ID == logged.Config })
	var err error
	if i >= 0 {
		j.useControl(&control{config: j.baseline.Configs[i]})
		err = j.restoreControl(ctx, j.log)
		for _, s := range j.control.samples {
			s.Spent = j.status.Stopped == "" && s.Lost()
		}
	}
	if logged.Unavailable != "" {
		j.dropControl(logged.Unavailable)
	}
	j.requireCheckedControl()
	return err
}
