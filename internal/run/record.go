package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Record measures the reviewer, and stores what it does as its baseline. Unless
// the report's verdict is Measured, the baseline is as it was.
func Record(ctx context.Context, s *suite.Suite, o Options) (*report.Report, error) {
	ss, err := Begin(s, o.Spending)
	if err != nil {
		return nil, err
	}
	defer ss.Close()
	j, err := ss.newJob(ctx, runlog.CommandBaseline, o)
	if err != nil {
		return nil, err
	}
	// The old one is read to show what changes. Files that are damaged do not matter,
	// since recording is how they are mended.
	old, err := ss.LoadBaseline(j.reviewer.Name, j.reviewer.Snapshot, j.fixtures)
	if _, newer := errors.AsType[*store.NewerError](err); newer {
		return nil, err
	}
	if err := baseline.At(s.Dir, j.reviewer.Name).CheckWritable(); err != nil {
		return nil, err
	}
	if err := j.measure(ctx); err != nil {
		return nil, err
	}

	evidence := j.series.Evidence()
	for _, c := range evidence.Cases {
		c.Before = old.Of(c.Fixture).Tally
	}
	r := j.report()
	evidence.Measure(r, j.status, true)
	if why := j.refuseOutage(r, old); why != "" {
		r.Verdict = report.Inconclusive
		r.Headlines = append(r.Headlines, why)
	}
	if r.Verdict == report.Measured {
		j.accept(r, old)
	}
	if r.Verdict != report.Measured {
		j.baseline = old // for the report's detail
		r.Headlines = append(r.Headlines, "the baseline is unchanged")
		if !j.reviewer.Settings.Free() && !failsOnInvalid(r) {
			r.Next = []report.Step{j.resumeStep()}
		}
	}
	j.finish(r)
	return r, nil
}

// accept replaces the baseline, and says in r what that changed.
func (j *job) accept(r *report.Report, old *trial.Baseline) {
	s := j.session.Suite
	folder := baseline.At(s.Dir, j.reviewer.Name)
	// Only a draft can be without answers by now.
	unanswered := func(s *trial.Sample) bool { return len(s.Tally.Trials) == 0 }
	samples := slices.DeleteFunc(slices.Clone(j.series.samples), unanswered)
	update := baseline.Update{
		Config: j.reported(),
		Entry:  func(i int) (*baseline.Entry, error) { return j.entry(samples[i]) },
		Keep:   func(name string) bool { return s.Find(name) != nil || !j.plan.Filter.IsZero() },
	}
	answers := 0
	for _, sample := range samples {
		update.Fixtures = append(update.Fixtures, sample.Fixture.Name)
		answers += len(sample.Tally.Trials)
	}
	dropped, err := folder.Replace(update)
	if err != nil {
		r.Verdict, r.Headlines = report.Inconclusive, []string{err.Error()}
		return
	}
	snapshot.Keep(s.Dir, update.Config, s.Secrets)
	r.Headlines = []string{fmt.Sprintf("Recorded %s of %s in %s. Commit that folder.",
		plain.Count(answers, "trial"), plain.Count(len(samples), "fixture"), folder.Dir)}
	if old != nil {
		r.Changes = old.Changes(update.Config)
		if len(old.Configs) > 0 {
			r.Diffs = j.session.diffs(old.Configs[0], update.Config)
		}
		r.Headlines = append(r.Headlines, verdict.Moves(j.series.Evidence().Cases)...)
	}
	if len(dropped) > 0 {
		r.Headlines = append(r.Headlines, "Dropped, since they are no longer in the suite: "+plain.List(dropped, 8))
	}
	if r.Calls.Made == 0 && len(j.imports) == 0 && j.resumed == nil {
		r.Notes = append(r.Notes, "every answer came from the cache; to record what the model says now, add --fresh")
	}
	if r.Suite().Recall.Total > 0 && r.Suite().Recall.Count == 0 {
		r.Notes = append(r.Notes, "the reviewer caught nothing, so this baseline guards no defect; "+
			"reviewtest run --strict says why")
	}
}

func (j *job) entry(c *trial.Sample) (*baseline.Entry, error) {
	trials, err := j.log.Reread(c.Spans)
	if err != nil {
		return nil, err
	}
	entry := &baseline.Entry{Change: c.Fixture.Hash, Config: j.reviewer.Snapshot.ID}
	entry.Verdicts = map[string]match.Ruling{}
	if verdict.ErrsOften(c.Errors, len(c.Tally.Trials)) {
		entry.Errors = c.Errors
	}
	for _, t := range trials {
		if t.Error == "" {
			entry.Add(t.Answer)
		}
	}
	for i := 0; j.session.Scorer.Judge != nil && i < len(entry.Answers); i++ {
		if reading, err := j.source.sampler.Rules.Read(entry.Answers[i].Raw()); err == nil {
			outcome := j.session.Scorer.Known(c.Fixture, reading)
			maps.Copy(entry.Verdicts, j.session.Scorer.Rulings(&outcome))
		}
	}
	return entry, nil
}
