package run

import (
	"cmp"
	"errors"
	"maps"
	"runtime"
	"slices"

	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// A visitor is given a logged trial, with its sample and its place in the log.
type visitor func(*trial.Sample, *runlog.Trial, store.Span) error

// A logReading says what to take from a log.
type logReading struct {
	// pick returns a record's trial, or nil. Only those of samples are visited.
	pick    func(runlog.Record) *runlog.Trial
	samples []*trial.Sample
	// visit is called in order for one sample, and concurrently for different ones.
	visit visitor
	// mark, if not nil, is called, in order with the visits, with each record that is
	// neither a trial nor a ruling.
	mark func(runlog.Record)
}

// readLog reads the trials of the job's own reviewer.
func (j *job) readLog(l *runlog.Log, visit visitor, mark func(runlog.Record)) error {
	return j.session.read(l, logReading{ownTrial, j.series.samples, visit, mark})
}

func ownTrial(r runlog.Record) *runlog.Trial     { return r.Trial }
func controlTrial(r runlog.Record) *runlog.Trial { return r.ControlTrial }

// read goes through a log. A visit's error does not end it, since the answers that
// follow are paid for too; the first is returned.
func (ss *Session) read(l *runlog.Log, reading logReading) error {
	type item struct {
		trial *runlog.Trial
		at    store.Span
	}
	byName := make(map[string]*trial.Sample, len(reading.samples))
	for _, s := range reading.samples {
		byName[s.Fixture.Name] = s
	}
	if err := ss.learnRulings(l); err != nil {
		return err
	}

	workers := max(runtime.GOMAXPROCS(0), ss.Suite.Config.Concurrency)
	const batchBytes = 1 << 20
	batch, size := map[string][]item{}, 0
	var stop error
	flush := func() {
		names := slices.Collect(maps.Keys(batch))
		errs := make([]error, len(names))
		_ = parallel.Each(len(names), workers, func(i int) error {
			for _, it := range batch[names[i]] {
				errs[i] = cmp.Or(errs[i], reading.visit(byName[names[i]], it.trial, it.at))
			}
			return nil
		})
		stop, size = cmp.Or(stop, cmp.Or(errs...)), 0
		clear(batch)
	}
	damaged, err := l.Each(func(r runlog.Record, at store.Span) error {
		switch t := reading.pick(r); {
		case t != nil && byName[t.Fixture] != nil:
			batch[t.Fixture] = append(batch[t.Fixture], item{t, at})
			size += at.Length
			if size > batchBytes {
				flush()
			}
		case r.Trial == nil && r.ControlTrial == nil && r.Ruling == nil && reading.mark != nil:
			flush()
			reading.mark(r)
		}
		return nil
	})
	flush()
	if damaged > 0 {
		ss.note("skipped %s of %s", plain.Count(damaged, "damaged line"), l.Path)
	}
	return errors.Join(stop, err)
}

// learnRulings gives the judge those of a log. That takes a pass of its own, since a
// ruling follows the trial that needed it.
func (ss *Session) learnRulings(l *runlog.Log) error {
	if ss.judge == nil {
		return nil
	}
	_, err := l.Each(func(r runlog.Record, _ store.Span) error {
		if r.Ruling != nil {
			ss.judge.Learn(r.Ruling.Key, r.Ruling.Ruling)
		}
		return nil
	})
	return err
}

// markErrors applies what a record of the job's own log says of errors.
func (j *job) markErrors(r runlog.Record) {
	if r.Earlier != nil {
		if s := j.series.find(r.Earlier.Fixture); s != nil {
			s.AddEarlier(r.Earlier)
		}
	}
	if !r.Resumed.IsZero() {
		for _, s := range j.series.samples {
			s.StartOver()
		}
	}
}
