package trial

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// keep logs a trial, then counts it.
func (sp *Sampler) keep(ctx context.Context, s *Sample, t *runlog.Trial, reading score.Reading) error {
	t.Change, t.Against = s.Fixture.Hash, s.Against
	var at store.Span
	if sp.Log != nil {
		record := runlog.Record{Trial: t}
		if sp.Control {
			record = runlog.Record{ControlTrial: t}
		}
		var err error
		at, err = sp.Log.Append(record)
		if err != nil {
			return err
		}
	}
	return sp.count(ctx, s, t, reading, at)
}

// Restore counts a trial that is already in the log, at the given span. Its
// errors are those of Fill.
func (sp *Sampler) Restore(ctx context.Context, s *Sample, t *runlog.Trial, at store.Span) error {
	return sp.count(ctx, s, t, sp.reread(t), at)
}

// Import logs and counts trials from another run's log, under the same numbers.
// With share, their answers go into the cache too.
func (sp *Sampler) Import(ctx context.Context, s *Sample, share bool, trials ...*runlog.Trial) error {
	for _, t := range trials {
		reading := sp.reread(t)
		t.Calls = 0
		if share && t.Error == "" {
			sp.Cache.Put(s.key(t.Number), stored{t.Answer, t.Millis})
		}
		if err := sp.keep(ctx, s, t, reading); err != nil {
			return err
		}
	}
	return nil
}

// reread reads a stored trial's answer, which today's parser may find to be a
// tool's report of failure.
func (sp *Sampler) reread(t *runlog.Trial) (reading score.Reading) {
	if t.Error == "" {
		var err error
		reading, err = sp.Rules.Read(t.Answer)
		if err != nil {
			t.Error = err.Error()
		}
	}
	return reading
}

func (sp *Sampler) count(ctx context.Context, s *Sample, t *runlog.Trial, reading score.Reading, at store.Span) error {
	var outcome score.Outcome
	var unjudged, stop error
	if t.Error == "" {
		outcome, unjudged = sp.Scorer.Score(ctx, s.Fixture, reading)
		if unjudged == nil {
			stop = sp.logRulings(&outcome)
		} else {
			stop = stops(ctx, unjudged)
		}
	}

	sp.mu.Lock()
	defer sp.mu.Unlock()
	if s.Tally.Has(t.Number) {
		return stop
	}
	sp.stats.add(t, sp.usageOf(t, reading))
	if at.Length > 0 {
		s.Spans = append(s.Spans, at)
	}
	s.errored = slices.DeleteFunc(s.errored, func(n int) bool { return n == t.Number })
	switch {
	case t.Error != "":
		s.Errors++
		s.Error = t.Error
		s.errored = append(s.errored, t.Number)
		sp.progress.Errors++
	case unjudged != nil:
		s.Unjudged = unjudged.Error()
	default:
		s.Tally.Add(t.Number, 1, &outcome)
		s.strikes = 0
	}
	if t.Error == "" && t.Calls > 0 {
		s.Fresh++
		clear(sp.failing)
	}
	if sp.progress.Done < sp.progress.Total {
		sp.progress.Done++
		sp.advance()
	}
	return stop
}

func (sp *Sampler) usageOf(t *runlog.Trial, reading score.Reading) call.Usage {
	switch {
	case t.Answer == nil:
		return call.Usage{}
	case sp.Price == nil || t.Error != "":
		return t.Answer.Usage
	}
	return sp.Price(t.Answer.Usage, reading.Usage.Cost > 0)
}

// stops returns a judge's error if it is one that no other pair would escape.
func stops(ctx context.Context, err error) error {
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return ErrInterrupted
	case errors.Is(err, call.ErrBudget) || call.KindOf(err) == call.Fatal:
		return err
	}
	return nil
}

// logRulings stores what an outcome rests on, so that the log scores the same on
// another machine.
func (sp *Sampler) logRulings(o *score.Outcome) error {
	if sp.Log == nil {
		return nil
	}
	for key, v := range sp.Scorer.Rulings(o) {
		if _, seen := sp.logged.LoadOrStore(key, true); seen {
			continue
		}
		if _, err := sp.Log.Append(runlog.Record{Ruling: &runlog.Ruling{Key: key, Ruling: v}}); err != nil {
			return err
		}
	}
	return nil
}

func (sp *Sampler) advance() {
	if sp.Progress != nil {
		sp.Progress(sp.progress)
	}
}
