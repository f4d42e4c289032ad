package call

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Limits cap a command's spending. Nil is no cap.
type Limits struct {
	Calls *int
	// Cost is in US dollars.
	Cost *float64
}

// ErrBudget is in the chain of the error for a call that the limits forbid.
var ErrBudget = errors.New("the budget is spent")

// A Budget holds the callers that share it to one set of Limits.
//
// A call's cost is known only when it ends, so each is expected to cost as much
// as the dearest so far, and the first runs alone. Only a call dearer than all
// before it can pass the cap.
type Budget struct {
	limits Limits

	mu             sync.Mutex
	calls, running int
	spent, dearest float64
	unpriced       bool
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
	const rounding = 1e-9
	b.mu.Lock()
	defer b.mu.Unlock()
	if limit := b.limits.Calls; limit != nil && b.calls >= *limit {
		return nil, fmt.Errorf("%w: --max-calls is %d", ErrBudget, *limit)
	}
	if limit := b.limits.Cost; limit != nil && !free {
		each := max(b.dearest, least)
		fits := *limit > 0 && b.spent+float64(b.running+1)*each <= *limit+rounding
		switch {
		case b.unpriced:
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

func (b *Budget) settle(cost float64, billed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running--
	b.spent, b.dearest = b.spent+cost, max(b.dearest, cost)
	b.unpriced = b.unpriced || billed && cost == 0
	if b.limits.Cost != nil {
		close(b.settled)
		b.settled = make(chan struct{})
	}
}
