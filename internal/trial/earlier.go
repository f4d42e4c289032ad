package trial

import (
	"cmp"

	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// Answers are replayed, so errors have to be too. Otherwise a reviewer that crashes on
// the hard cases would pass at its second run, on the answers that survived the first.

// StartOver marks where a new process takes up a log: the errors so far become earlier
// ones, and their trials may be asked for again.
func (s *Sample) StartOver() {
	s.Earlier += s.Errors
	s.Errors, s.Fresh, s.errored = 0, 0, nil
}

// MostlyErrs reports whether the next answer would be a survivor among errors. Such an
// answer may be one of the easy ones, so it is never replayed.
func (s *Sample) MostlyErrs() bool { return s.OutnumberedBy(s.Errors) }

// OutnumberedBy is MostlyErrs for errors that the sample has not counted.
func (s *Sample) OutnumberedBy(errors int) bool { return errors >= 2 && errors > len(s.Tally.Trials) }

// storedErrors is what the cache holds of a sample's errors.
type storedErrors struct {
	Count int    `json:"count"`
	Error string `json:"error"`
}

func (s *Sample) errorsKey() cache.Key { return cache.KeyOf(s.Series, s.Fixture.Hash, "errors") }

// recallErrors gives a sample the errors that came with its cached answers, and logs them.
func (sp *Sampler) recallErrors(s *Sample) error {
	if s.recalled || sp.Fresh || sp.Control {
		return nil
	}
	s.recalled = true
	var found storedErrors
	// A resumed log holds some or all of the same errors.
	if !sp.Cache.Get(s.errorsKey(), &found) || found.Count <= s.Earlier {
		return nil
	}
	return sp.CarryErrors(s, found.Count-s.Earlier, found.Error)
}

// CarryErrors counts and logs errors from before the run. Cause is that of the last one.
func (sp *Sampler) CarryErrors(s *Sample, count int, cause string) error {
	record := &runlog.Errors{Fixture: s.Fixture.Name, Count: count, Error: cause}
	s.AddEarlier(record)
	if sp.Log == nil {
		return nil
	}
	_, err := sp.Log.Append(runlog.Record{Earlier: record})
	return err
}

// AddEarlier counts errors from before the run.
func (s *Sample) AddEarlier(e *runlog.Errors) {
	s.Earlier += e.Count
	s.Error = cmp.Or(s.Error, e.Error)
}

// ForgetErrors takes a sample's errors out of the cache, once they have been shown to
// be few, or to have stopped.
func (sp *Sampler) ForgetErrors(s *Sample) {
	if s.Errors > 0 || sp.Cache.Has(s.errorsKey()) {
		sp.Cache.Delete(s.errorsKey())
	}
}

// ForgetAnswers takes all of a sample's answers out of the cache. To take out only the
// bad ones would let a few more runs replace them with good ones.
func (sp *Sampler) ForgetAnswers(s *Sample) {
	for _, number := range s.Tally.Numbers {
		sp.Cache.Delete(s.key(number))
	}
}
