package trial

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// outage is how many fixtures in a row have to fail for the rest not to be tried.
const outage = 24

// patience returns the strikes in a row at which a fixture is given up. The more
// has been answered, the likelier an error is to be mere bad luck. A slow failure,
// which is a time-out or an outage that outlasted its retries, is two strikes.
func (sp *Sampler) patience(s *Sample) int {
	switch {
	case len(s.Tally.Trials) > 0:
		return 10
	case sp.stats.Answers > 0:
		return 6
	}
	return 3
}

// strike counts an error against its fixture, and returns why the run has to
// stop, if it does.
func (sp *Sampler) strike(s *Sample, t *runlog.Trial, err error) error {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	sp.Cache.Put(s.errorsKey(), storedErrors{s.Earlier + s.Errors, t.Error})
	kind := call.KindOf(err)
	if kind == call.Fatal {
		return errors.New(t.Error)
	}
	if _, finite := sp.Stock(s); finite {
		return nil
	}
	timedOut := errors.Is(err, call.ErrTimeout)
	s.strikes++
	if timedOut || kind != call.Failed {
		s.strikes++
	}
	// A trial that timed out is tried again only once.
	if timedOut {
		s.Spent = s.Spent || slices.Contains(s.timedOut, t.Number)
		s.timedOut = append(s.timedOut, t.Number)
	}
	if sp.failing == nil {
		sp.failing = map[*Sample]bool{}
	}
	// A fixture that has failed before says little of the others.
	if s.Errors == 1 {
		sp.failing[s] = true
	}
	if n := len(sp.failing); n >= max(outage, 2*sp.Concurrency) {
		return fmt.Errorf("%d fixtures in a row got no answer: %s", n, t.Error)
	}
	return nil
}
