package call

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
)

// These tests run on synctest's clock, so their times are exact and take none.

func TestRetries(t *testing.T) {
	for name, c := range map[string]struct {
		err      error
		attempts int
		kind     Kind
		waited   time.Duration
	}{
		"crash":   {errors.New("boom"), 1, Failed, 0},
		"bad key": {Errorf(Fatal, "401"), 1, Fatal, 0},
		"outage": {
			&Error{Kind: Transient, Wait: time.Second, Err: errors.New("503")}, transientAttempts, Transient,
			2 * time.Second,
		},
		"rate limit": {
			&Error{Kind: Throttled, Wait: time.Minute, Err: errors.New("429")}, throttledAttempts, Throttled,
			6 * time.Minute,
		},
		"a day's ban": {&Error{Kind: Throttled, Wait: 24 * time.Hour, Err: errors.New("429")}, 1, Fatal, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			receipt, err := NewRunner((&config.Model{}).Limit(), config.Price{}, 1, NewBudget(Limits{})).Do(t.Context(),
				func(context.Context) (Usage, error) { return Usage{}, c.err })
			if err == nil || receipt.Attempts != c.attempts || KindOf(err) != c.kind || time.Since(start) != c.waited {
				t.Errorf("%s: %d attempts in %s gave %v", name, receipt.Attempts, time.Since(start), err)
			}
		})
	}
}

func TestABudgetSpentOnRetriesDoesNotHideTheOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, outage := NewRunner((&config.Model{}).Limit(), config.Price{}, 1,
			NewBudget(Limits{Calls: new(2)})), Errorf(Transient, "503")
		for _, want := range []error{outage, ErrBudget} {
			if _, err := r.Do(t.Context(), func(context.Context) (Usage, error) {
				return Usage{}, outage
			}); !errors.Is(err, want) || r.Made() != 2 {
				t.Errorf("%d attempts gave %v, want %v", r.Made(), err, want)
			}
		}
	})
}

func TestATimeOutIsNotRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		receipt, err := NewRunner((&config.Model{}).Limit(), config.Price{}, 1, NewBudget(Limits{})).Do(t.Context(),
			func(ctx context.Context) (Usage, error) {
				<-ctx.Done()
				return Usage{}, Errorf(Transient, "connection lost")
			})
		if !errors.Is(err, ErrTimeout) || receipt.Attempts != 1 {
			t.Errorf("%d attempts gave %v", receipt.Attempts, err)
		}
	})
}

// crowd makes 16 streams of calls, and returns how many were answered.
func crowd(t *testing.T, r *Runner, each int, attempt Attempt) int {
	var answered atomic.Int64
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			for range each {
				if _, err := r.Do(t.Context(), attempt); err == nil {
					answered.Add(1)
				}
			}
		})
	}
	wg.Wait()
	return int(answered.Load())
}

func TestConcurrencyBacksOffAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running, peak, capacity atomic.Int64
		server := func(context.Context) (Usage, error) {
			n := running.Add(1)
			defer running.Add(-1)
			if n > capacity.Load() {
				return Usage{}, Errorf(Throttled, "429")
			}
			peak.Store(max(peak.Load(), n))
			time.Sleep(time.Second)
			return Usage{}, nil
		}
		r := NewRunner((&config.Model{}).Limit(), config.Price{}, 16, NewBudget(Limits{}))
		capacity.Store(3)
		if answered := crowd(t, r, 20, server); answered != 320 || r.Made() > 320*3/2 {
			t.Errorf("%d calls brought %d answers", r.Made(), answered)
		}
		capacity.Store(100)
		crowd(t, r, 30, server)
		if peak.Load() < 14 {
			t.Errorf("concurrency rose to only %d", peak.Load())
		}
	})
}

func TestTheBudgetHoldsUnderConcurrency(t *testing.T) {
	for name, c := range map[string]struct {
		limits Limits
		price  config.Price
		want   int
	}{
		"calls":    {Limits{Calls: new(5)}, config.Price{}, 5},
		"no calls": {Limits{Calls: new(0)}, config.Price{}, 0},
		"cost":     {Limits{Cost: new(0.7)}, config.Price{Input: 100}, 7},
		"too dear": {Limits{Cost: new(0.7)}, config.Price{Call: 1}, 0},
		"unpriced": {Limits{Cost: new(0.7)}, config.Price{}, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := NewRunner(time.Minute, c.price, 16, NewBudget(c.limits))
			answered := crowd(t, r, 3, func(context.Context) (Usage, error) {
				time.Sleep(time.Second)
				return Usage{Input: 1000}, nil
			})
			if answered != c.want || r.Made() != c.want {
				t.Errorf("%s: %d calls brought %d answers, want %d", name, r.Made(), answered, c.want)
			}
		})
	}
}
