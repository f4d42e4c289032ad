package run

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// readLog calls visit with each trial of l that belongs to a case: in order for
// one case, and concurrently for different ones. A visit's error does not end it,
// since the answers that follow are paid for too; the first is returned. Mark is called,
// in order with the visits, with each record that is neither a trial nor a ruling.
func (j *job) readLog(l *runlog.Log, visit visitor, mark func(runlog.Record)) error {
	return j.readTrials(l, j.series.samples, ownTrial, visit, mark)
}

func ownTrial(r runlog.Record) *runlog.Trial     { return r.Trial }
func controlTrial(r runlog.Record) *runlog.Trial { return r.ControlTrial }

// readTrials is readLog for any samples, and the trials that pick finds in records.
func (j *job) readTrials(
	l *runlog.Log, samples []*trial.Sample, pick func(runlog.Record) *runlog.Trial, visit visitor, mark func(runlog.Record),
) error {
	type item struct {
		trial *runlog.Trial
		at    store.Span
	}
	byName := make(map[string]*trial.Sample, len(samples))
	for _, c := range samples {
		byName[c.Fixture.Name] = c
	}
	if j.session.Scorer.Judge != nil {
		// A ruling follows the trial that needed it.
		_, err := l.Each(func(r runlog.Record, _ store.Span) error {
			if r.Ruling != nil {
				j.session.Scorer.Judge.Learn(r.Ruling.Key, r.Ruling.Ruling)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}

	const batchBytes = 1 << 20
	batch, size := map[string][]item{}, 0
	var stop error
	flush := func() {
		names := slices.Collect(maps.Keys(batch))
		errs := make([]error, len(names))
		_ = parallel.Each(len(names), max(runtime.GOMAXPROCS(0), j.session.Suite.Config.Concurrency), func(i int) error {
			for _, it := range batch[names[i]] {
				errs[i] = cmp.Or(errs[i], visit(byName[names[i]], it.trial, it.at))
			}
			return nil
		})
		stop, size = cmp.Or(stop, cmp.Or(errs...)), 0
		clear(batch)
	}
	damaged, err := l.Each(func(r runlog.Record, at store.Span) error {
		switch t := pick(r); {
		case t != nil && byName[t.Fixture] != nil:
			batch[t.Fixture] = append(batch[t.Fixture], item{t, at})
			size += at.Length
			if size > batchBytes {
				flush()
			}
		case r.Trial == nil && r.ControlTrial == nil && r.Ruling == nil:
			flush()
			mark(r)
		}
		return nil
	})
	flush()
	if damaged > 0 {
		j.session.note("skipped %s of %s", plain.Count(damaged, "damaged line"), l.Path)
	}
	return errors.Join(stop, err)
}

type visitor func(*trial.Sample, *runlog.Trial, store.Span) error

// markErrors applies what a record of the job's own log says of errors.
func (j *job) markErrors(r runlog.Record) {
	samples := j.series.samples
	if r.Earlier != nil {
		byName := func(s *trial.Sample, name string) int { return strings.Compare(s.Fixture.Name, name) }
		if i, found := slices.BinarySearchFunc(samples, r.Earlier.Fixture, byName); found {
			samples[i].AddEarlier(r.Earlier)
		}
	}
	if !r.Resumed.IsZero() {
		for _, s := range samples {
			s.StartOver()
		}
	}
}
