package call

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Limits cap a command's spending. Nil is no cap.
type Limits struct {
	Calls *int
	// Cost is in US dollars.
	Cost *float64
}

// ErrBudget is in the chain of the error for a call that the limits forbid.
var ErrBudget = errors.New("the budget is spent")

const rounding = 1e-9

// A Budget holds the callers that share it to one set of Limits.
//
// A call's cost is known only when it ends, so each is expected to cost as much
// as the dearest so far, and the first runs alone. Only a call dearer than all
// before it can pass the cap. A call that was paid for but gave no cost, such as one
// that timed out, counts as the dearest too.
type Budget struct {
	limits Limits

	mu             sync.Mutex
	calls, running int
	spent, dearest float64
	// unknown counts the paid calls that gave no cost, and timedOut says that one timed out.
	unknown  int
	timedOut bool
	// settled is closed, and replaced, whenever a call ends.
	settled chan struct{}
}

// NewBudget returns a Budget with nothing spent.
func NewBudget(limits Limits) *Budget {
	return &Budget{limits: limits, settled: make(chan struct{})}
}

// reserve waits until a call that costs at least least may start. A free one counts
// only as a call.
func (b *Budget) reserve(ctx context.Context, least float64, free bool) error {
	for {
		wait, err := b.try(least, free)
		if wait == nil {
			return err
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (b *Budget) try(least float64, free bool) (wait <-chan struct{}, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if limit := b.limits.Calls; limit != nil && b.calls >= *limit {
		return nil, fmt.Errorf("%w: --max-calls is %d", ErrBudget, *limit)
	}
	if limit := b.limits.Cost; limit != nil && !free {
		each := max(b.dearest, least)
		fits := *limit > 0 && b.spent+float64(b.unknown+b.running+1)*each <= *limit+rounding
		switch {
		case b.dearest == 0 && b.timedOut:
			return nil, fmt.Errorf("%w, as far as can be told: a call timed out before any cost was known, and may "+
				"have been paid for; raise timeout, or set price.call in reviewtest.yaml", ErrBudget)
		case b.dearest == 0 && b.unknown > 0:
			return nil, fmt.Errorf("%w, as far as can be told: a reply gave no cost, nor tokens that have a price; "+
				"for --max-cost, set price in reviewtest.yaml", ErrBudget)
		case b.running > 0 && (!fits || each == 0):
			return b.settled, nil
		case !fits:
			return nil, fmt.Errorf("%w: another call would pass --max-cost %g", ErrBudget, *limit)
		}
	}
	b.calls++
	b.running++
	return nil, nil
}

func (b *Budget) settle(cost float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spent += cost
	b.end(cost)
}

// settleUnknown ends a call that cost at least least, and gave no cost of its own.
func (b *Budget) settleUnknown(least float64, timedOut bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unknown++
	b.timedOut = b.timedOut || timedOut
	b.end(least)
}

// end is called with mu held.
func (b *Budget) end(cost float64) {
	b.running--
	b.dearest = max(b.dearest, cost)
	if b.limits.Cost != nil {
		close(b.settled)
		b.settled = make(chan struct{})
	}
}

// Overrun says in a sentence that the cap on cost was passed, or may have been. It returns
// "" if the cap has held. Every command that takes the cap must show it.
func (b *Budget) Overrun() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch limit := b.limits.Cost; {
	case limit == nil:
		return ""
	case b.spent > *limit+rounding:
		return fmt.Sprintf("$%.4g was spent, which is over --max-cost %g: a call's cost is known only when it ends, "+
			"and one cost $%.4g", b.spent, *limit, b.dearest)
	case b.unknown > 0 && (b.dearest == 0 || b.spent+float64(b.unknown)*b.dearest > *limit+rounding):
		return fmt.Sprintf("--max-cost %g may have been passed, since %s timed out or gave no cost",
			*limit, plain.Count(b.unknown, "call"))
	}
	return ""
}
