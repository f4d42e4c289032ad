package call

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"
)

// The retry rules.
const (
	// The first pause doubles with each attempt, up to the longest.
	firstPause   = 500 * time.Millisecond
	longestPause = 8 * time.Second
	// A server that asks for more patience than this is as good as down.
	longestWait = 5 * time.Minute

	transientAttempts = 3
	// A rate limit is waited out for longer, and for as long as other calls get
	// through, up to mostAttempts.
	throttledAttempts = 7
	mostAttempts      = 40
)

// ErrTimeout is in the chain of the error for a call that took too long. Such a
// call is not repeated, since it may well have been paid for.
var ErrTimeout = errors.New("timed out")

// A Runner makes the calls to one reviewer or judge. It is safe for concurrent
// use.
type Runner struct {
	// Free, if set before the first call, says that calls cost no money.
	Free bool

	budget   *Budget
	throttle *throttle
	timeout  time.Duration
	price    Price

	made, answered atomic.Int64
}

// NewRunner returns a Runner that gives each attempt so much time.
func NewRunner(timeout time.Duration, price Price, concurrency int, budget *Budget) *Runner {
	return &Runner{budget: budget, throttle: newThrottle(concurrency), timeout: timeout, price: price}
}

// Made returns the number of attempts so far.
func (r *Runner) Made() int { return int(r.made.Load()) }

// A Receipt tells what a call took.
type Receipt struct {
	Attempts int
	// Usage, with its price, and Latency are those of the last attempt.
	Usage   Usage
	Latency time.Duration
}

// An Attempt makes one try. It has to return soon after ctx is done.
type Attempt func(ctx context.Context) (Usage, error)

// Do tries until there is an answer, or an error that another try would not mend.
func (r *Runner) Do(ctx context.Context, attempt Attempt) (Receipt, error) {
	var receipt Receipt
	var last error
	for failures := 1; ; failures++ {
		answered := r.answered.Load()
		err := r.once(ctx, attempt, &receipt)
		if last != nil && errors.Is(err, ErrBudget) {
			return receipt, last // which says what the budget went on; the next call is refused
		}
		last = err
		e, known := errors.AsType[*Error](err)
		if !known || ctx.Err() != nil {
			return receipt, err
		}
		again := e.Kind == Transient && failures < transientAttempts ||
			e.Kind == Throttled && failures < throttledAttempts
		if !again || receipt.Attempts >= mostAttempts {
			return receipt, err
		}
		if e.Wait > longestWait {
			return receipt, Errorf(Fatal, "%w; the server asks to wait %s, so try again then", err,
				e.Wait.Round(time.Second))
		}
		pause := e.Wait
		if pause == 0 {
			pause = min(firstPause<<(failures-1), longestPause)
			pause -= rand.N(pause / 4)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return receipt, ctx.Err()
		}
		if e.Kind == Throttled && r.answered.Load() > answered {
			failures = min(failures, 2)
		}
	}
}

func (r *Runner) once(ctx context.Context, attempt Attempt, receipt *Receipt) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	era, err := r.throttle.enter(ctx)
	if err != nil {
		return err
	}
	defer func() { r.throttle.leave(era, err == nil, KindOf(err) == Throttled) }()
	if err := r.budget.reserve(ctx, r.price.Of(0, 0), r.Free); err != nil {
		return err
	}
	r.made.Add(1)
	receipt.Attempts++

	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	start := time.Now()
	usage, err := attempt(limited)
	if e, ok := errors.AsType[*Error](err); ok && e.Kind == Fatal && e.Unsent {
		r.made.Add(-1)
		receipt.Attempts--
	}
	if err == nil || usage != (Usage{}) {
		usage = usage.Priced(r.price, true)
	}
	timedOut := err != nil && ctx.Err() == nil && limited.Err() != nil
	receipt.Usage, receipt.Latency = usage, time.Since(start)
	if !r.Free && usage.Cost == 0 && (err == nil || timedOut) {
		r.budget.settleUnknown(r.price.Of(0, 0), timedOut)
	} else {
		r.budget.settle(usage.Cost)
	}
	switch {
	case err == nil:
		r.answered.Add(1)
	case ctx.Err() != nil:
		return ctx.Err()
	case timedOut:
		// What follows the context's own words is a program's last output.
		_, last, _ := strings.Cut(err.Error(), limited.Err().Error())
		return fmt.Errorf("%w after %s (raise timeout if it needs longer)%s", ErrTimeout, r.timeout, last)
	}
	return err
}
