package suite

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/rescore"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// FindLog opens the log at path, or with no path the newest one, of the named
// reviewer if that is not "".
func (s *Suite) FindLog(path, reviewer string) (*runlog.Log, error) {
	if path != "" {
		return s.OpenLog(path)
	}
	if reviewer != "" {
		if _, _, err := s.Config.Pick(reviewer); err != nil {
			return nil, err
		}
	}
	dir := store.Of(s.Dir).Runs()
	l, err := runlog.Last(dir, func(h *runlog.Header) bool { return reviewer == "" || h.Reviewer == reviewer })
	if l == nil && err == nil {
		err = fmt.Errorf("%s: no run is stored here; make one with: %s", dir, s.Command("run", reviewer))
	}
	return l, err
}

// Replay scores a stored run under today's labels, settings and baseline, with no
// call.
func (s *Suite) Replay(ctx context.Context, l *runlog.Log) (*report.Report, error) {
	ss, err := s.Begin(Spending{Offline: true})
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	j, err := ss.reopen(l)
	if err != nil {
		return nil, err
	}
	if l.Command != runlog.CommandRun {
		j.weigh(1)
		if err := j.restore(ctx, nil); err != nil {
			return nil, err
		}
		r := j.report()
		if j.evidence.Measure(r, j.end, false); r.Verdict == report.Measured {
			r.Headlines = []string{fmt.Sprintf("This is a log of %s, so it has no verdict.", l.Command)}
		}
		return r, nil
	}
	if err := j.loadGate(); err != nil {
		return nil, err
	}
	if err := j.restore(ctx, nil); err != nil {
		return nil, err
	}
	for _, c := range j.cases {
		// The offline matcher must not score one side where the judge scored the other.
		if ss.Scorer.Judge != nil && (c.Open > 0 || c.Before != nil && c.Before.Open > 0) {
			c.Unjudged, c.Open = "the judge has given no verdict on one of its matches", 0
		}
	}
	return j.judge(), nil
}

// reopen returns the job that wrote a log, with a case for each of its fixtures
// that still exists.
func (ss *Session) reopen(l *runlog.Log) (*job, error) {
	j := &job{Session: ss, Plan: l.Plan, command: l.Command, reviewer: l.Reviewer, started: l.Started, log: l}
	var today *snapshot.Snapshot
	if r := ss.Config.Reviewers[l.Reviewer]; r != nil {
		today, _ = snapshot.Take(ss.Dir, r, ss.Env, ss.Secrets) // the run's own settings will do
	}
	if today == nil || today.ID != l.Config.ID {
		today = l.Config
	}
	j.source = &Source{Sampler: &trial.Sampler{Scorer: ss.Scorer, Rules: rescore.RulesFor(l.Config, today)}, Snapshot: today}

	j.end.Stopped = "the run did not finish"
	end := l.End()
	if end != nil {
		j.end.Stopped = end.Stopped
	}
	logged := map[string]bool{}
	_, err := l.Each(func(r runlog.Record, _ store.Span) error {
		if r.Trial != nil {
			logged[r.Trial.Fixture] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A run that stopped early also lacks the fixtures that it never got to.
	if j.end.Stopped != "" && j.choose() == nil {
		for _, c := range j.cases {
			logged[c.Fixture.Name] = true
		}
	}
	j.cases = nil
	var absent []string
	for _, f := range ss.Fixtures {
		if logged[f.Name] {
			j.cases = append(j.cases, caseOf(f))
		} else if l.Filter.IsZero() && l.Shard.Count == 0 {
			absent = append(absent, f.Name)
		}
	}
	if len(absent) > 0 {
		j.note("not in this run: %s", plain.List(absent, 8))
	}
	if len(j.cases) == 0 && l.Shard.Count == 0 {
		return nil, fmt.Errorf("%s: none of this run's fixtures is in the suite; name the suite's folder with -C", l.Path)
	}
	if end != nil && end.Fixtures > len(logged) {
		j.end.Gaps = append(j.end.Gaps, fmt.Sprintf("the log has trials for only %d of the run's %d fixtures", len(logged), end.Fixtures))
	}
	return j, nil
}

// Cases returns a case with no trials for each fixture.
func Cases(fixtures []*fixture.Fixture) []*verdict.Case {
	cases := make([]*verdict.Case, len(fixtures))
	for i, f := range fixtures {
		cases[i] = caseOf(f)
	}
	return cases
}

func caseOf(f *fixture.Fixture) *verdict.Case {
	return &verdict.Case{Sample: trial.Sample{Fixture: f}}
}

// editedSince is the Error of a case whose stored trials are of another change.
const editedSince = "its change has been edited since this run"

// restore counts the trials of a reopened job's log, less any that skip picks.
func (j *job) restore(ctx context.Context, skip func(*runlog.Trial) bool) error {
	var rebased atomic.Bool
	err := j.readLog(j.log, func(c *verdict.Case, t *runlog.Trial, at store.Span) error {
		switch {
		case t.Change != c.Fixture.Hash:
			c.Error = editedSince
			return nil
		case skip != nil && skip(t):
			return nil
		case t.Against != c.Against && c.Against != "":
			rebased.Store(true)
		}
		return j.source.Restore(ctx, &c.Sample, t, at)
	})
	if rebased.Load() {
		j.note("the baseline has changed since this run, and may hold its very answers")
	}
	if j.end.Stopped == "" {
		for _, c := range j.cases {
			c.Spent = c.Lost() || j.source.Snapshot.Settings.Kind() == config.KindRecorded
		}
	}
	return err
}
