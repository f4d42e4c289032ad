package suite

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// baselineTrials lets one always-caught defect going blind be proven in a suite of
// any likely size.
const baselineTrials = 10

// Record measures the reviewer, and stores what it does as its baseline. Unless
// the report's verdict is Measured, the baseline is as it was.
func (s *Suite) Record(ctx context.Context, o Options) (*report.Report, error) {
	j, done, err := s.prepare(runlog.CommandBaseline, o)
	if err != nil {
		return nil, err
	}
	defer done()
	store := baseline.At(s.Dir, j.reviewer)
	if err := store.CheckWritable(); err != nil {
		return nil, err
	}
	if err := j.start(ctx); err != nil {
		return nil, err
	}
	j.fill(ctx, j.evidence.Needs())

	j.checkUnchanged()
	r := j.report()
	j.evidence.Measure(r, j.end, true)
	if r.Verdict == report.Measured {
		j.accept(r, store)
	}
	if r.Verdict != report.Measured {
		r.Headlines = append(r.Headlines, "the baseline is unchanged")
		if !j.settings.Free() {
			r.Next = []report.Step{j.resumeStep()}
		}
	}
	j.finish(r)
	return r, nil
}

// loadOld reads the baseline that is to be replaced, to show what changes. Files
// that are damaged do not matter, since recording is how they are mended.
func (j *job) loadOld() error {
	var err error
	j.base, err = j.LoadBase(j.reviewer, j.source.Snapshot, j.cases)
	if _, newer := errors.AsType[*store.NewerError](err); newer {
		return err
	}
	for _, c := range j.cases {
		c.Against = ""
	}
	// What an accepted run lacks has to come from the reviewer as it is now, which
	// the cache may be older than. The log says so too, for --resume.
	j.Fresh = j.Fresh || len(j.imports) > 0
	j.source.Fresh = j.Fresh
	j.weigh(baselineTrials)
	return nil
}

// accept replaces the baseline, and says in r what that changed.
func (j *job) accept(r *report.Report, store baseline.Store) {
	update := baseline.Update{Config: j.reported(), Entry: func(i int) (*baseline.Entry, error) { return j.entry(j.cases[i]) }}
	for _, c := range j.cases {
		update.Fixtures = append(update.Fixtures, c.Fixture.Name)
	}
	update.Keep = func(name string) bool { return j.has(name) || !j.Filter.IsZero() }
	dropped, err := store.Replace(update)
	if err != nil {
		r.Verdict, r.Headlines = report.Inconclusive, []string{err.Error()}
		return
	}
	snapshot.Keep(j.Dir, update.Config, j.Secrets)
	r.Headlines = []string{fmt.Sprintf("Recorded %s of %s in %s. Commit that folder.",
		plain.Count(r.Suite().Trials, "trial"), plain.Count(len(j.cases), "fixture"), store.Dir)}
	if j.base != nil {
		r.Changes = j.base.Changes(update.Config)
		r.Headlines = append(r.Headlines, verdict.Moves(j.cases)...)
		j.base = nil // or r.Detail would give the new answers as the old
	}
	if len(dropped) > 0 {
		r.Headlines = append(r.Headlines, "Dropped, since they are no longer in the suite: "+plain.List(dropped, 8))
	}
	if r.Calls.Made == 0 && len(j.imports) == 0 && j.resumed == nil {
		r.Notes = append(r.Notes, "every answer came from the cache; to record what the model says now, add --fresh")
	}
	if r.Suite().Recall.Total > 0 && r.Suite().Recall.Count == 0 {
		r.Notes = append(r.Notes, "the reviewer caught nothing, so this baseline guards no defect; reviewtest run --strict says why")
	}
}

func (j *job) entry(c *verdict.Case) (*baseline.Entry, error) {
	trials, err := j.log.Reread(c.Spans)
	if err != nil {
		return nil, err
	}
	entry := &baseline.Entry{Change: c.Fixture.Hash, Config: j.source.Snapshot.ID, Verdicts: map[string]match.Ruling{}}
	for _, t := range trials {
		if t.Error == "" {
			entry.Add(t.Answer)
		}
	}
	for i := 0; j.Scorer.Judge != nil && i < len(entry.Answers); i++ {
		if reading, err := j.source.Rules.Read(entry.Answers[i].Raw()); err == nil {
			outcome := j.Scorer.Known(c.Fixture, reading)
			maps.Copy(entry.Verdicts, j.Scorer.Rulings(&outcome))
		}
	}
	return entry, nil
}
