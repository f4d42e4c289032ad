package run

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// findResumed looks for the last run that this command line could have begun.
func (j *job) findResumed() error {
	l, err := runlog.Last(store.Of(j.session.Suite.Dir).Runs(), func(h *runlog.Header) bool {
		sameFixtures := j.plan.Filter.IsZero() || reflect.DeepEqual(h.Filter, j.plan.Filter)
		sameShard := j.plan.Shard.Count == 0 || h.Shard == j.plan.Shard
		return h.Command == j.command && h.Reviewer == j.reviewer.Name && sameFixtures && sameShard
	})
	if err != nil {
		return err
	}
	if l == nil {
		j.session.note("there was no run to resume, so this is a new one")
		return nil
	}
	switch end, why := l.End(), j.reviewer.Snapshot.CannotResume(l.Config, l.Local); {
	case why != "":
		j.session.note("the reviewer has changed since the last run, so this is a new one (%s)", why)
	case concluded(end):
		j.session.note("the last run had finished, so this is a new one")
	case end != nil && end.Invalid:
		j.session.note("the last run ended on invalid answers, so this is a new one")
	default:
		j.resumed, j.started = l, l.Started
		j.plan.Filter, j.plan.Shard = l.Filter, l.Shard
		j.plan.Precision = j.plan.Precision || l.Precision
		j.inheritPlan(l)
	}
	return nil
}

// concluded reports whether a log's end, which may be nil, is that of a run that measured enough.
func concluded(end *runlog.End) bool { return end != nil && end.Verdict != string(report.Inconclusive) }

// inheritPlan takes from a log how to ask for trials, where the command line does not say.
func (j *job) inheritPlan(l *runlog.Log) {
	j.plan.Trials = cmp.Or(j.plan.Trials, l.Trials)
	j.plan.Strict = j.plan.Strict || l.Strict
	j.plan.Fresh = j.plan.Fresh || l.Fresh
}

// takeOver counts the answers of the resumed log, and copies in those of From.
func (j *job) takeOver(ctx context.Context) (stop error) {
	if j.resumed != nil {
		stop = j.takeOverResumed(ctx)
	}
	for _, l := range j.imports {
		stop = cmp.Or(stop, j.takeOverImport(ctx, l))
	}
	return stop
}

// usable is false for a trial that was asked for against another baseline, since it may
// have become part of this one.
func usable(s *trial.Sample, t *runlog.Trial) bool {
	return t.Change == s.Fixture.Hash && (s.Against == "" || t.Against == s.Against) && !s.Tally.Has(t.Number)
}

func (j *job) takeOverResumed(ctx context.Context) error {
	j.noteAge(j.resumed)
	err := j.readLog(j.resumed, func(s *trial.Sample, t *runlog.Trial, at store.Span) error {
		// A recorded error is read again from its file.
		if !usable(s, t) || t.Error == "" && s.MostlyErrs() || t.Error != "" && j.recorded() {
			return nil
		}
		t.Calls = 0
		return j.source.sampler.Restore(ctx, s, t, at)
	}, j.markErrors)
	for _, s := range j.series.samples {
		s.StartOver()
	}
	if j.control != nil {
		err = cmp.Or(err, j.restoreControl(ctx, j.resumed))
	}
	return err
}

func (j *job) noteAge(l *runlog.Log) {
	if age := time.Since(l.Started); age > cacheAge {
		days := plain.Count(int(age/cacheAge), "day")
		j.session.note("the answers in %s are %s old, so they say nothing of a model that has changed since",
			l.Path, days)
	}
}
