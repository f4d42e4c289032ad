package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// ErrInterrupted is the error of a Fill whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

// A job is one trial to get.
type job struct {
	sample *Sample
	number int
	key    cache.Key
	// cached says that its answer is to be replayed.
	cached bool
}

// Fill brings each sample up to the wanted number of answered trials, or marks it
// Spent. An error is why it had to stop: an interrupt, the budget, an outage, a
// fatal call or a log that cannot be written. What was measured is kept.
func (sp *Sampler) Fill(ctx context.Context, samples []*Sample, want []int) error {
	_, err := FillInTurn(ctx, Order{Sampler: sp, Samples: samples, Want: want})
	return err
}

// An Order is what Fill takes, for one reviewer.
type Order struct {
	Sampler *Sampler
	Samples []*Sample
	Want    []int
	// Paired has an answer replayed only if those beside it in the other orders are too. Both
	// answers of a pair have to be of the same hour, or drift would not cancel out.
	Paired bool
}

// A task is a job of the order at an index.
type task struct {
	job   job
	order int
	// turn counts the job's sample's earlier ones, and place is the sample's index.
	turn, place int
}

// FillInTurn is Fill for several reviewers, whose calls on a fixture go out side by
// side, so that a provider's bad minute hits them alike. With an error it returns the
// index of the order that met it.
func FillInTurn(ctx context.Context, orders ...Order) (culprit int, err error) {
	for i, o := range orders {
		for _, s := range o.Samples {
			if err := o.Sampler.recallErrors(s); err != nil {
				return i, err
			}
		}
	}
	for {
		free, paid := tasksOf(orders)
		if len(free)+len(paid) == 0 {
			return 0, nil
		}
		// Free answers come first, so that a spent budget costs none of them.
		for _, tasks := range [][]task{free, paid} {
			if culprit, err := carryOut(ctx, orders, tasks); err != nil {
				return culprit, err
			}
		}
	}
}

// tasksOf lists the trials to get, every fixture's first before any second, so that a
// run that is cut short has covered as much as it could.
func tasksOf(orders []Order) (free, paid []task) {
	var all []task
	for i, o := range orders {
		sp, count := o.Sampler, 0
		for place, s := range o.Samples {
			for turn, j := range sp.missing(s, o.Want[place]) {
				t := task{j, i, turn, place}
				if len(orders) == 1 {
					t.turn = j.number
				}
				all = append(all, t)
				count++
			}
		}
		if count > 0 {
			sp.progress.Total = sp.progress.Done + count
			sp.advance()
		}
	}
	slices.SortFunc(all, func(a, b task) int { return cmp.Or(a.turn-b.turn, a.place-b.place, a.order-b.order) })
	// called holds the turns and places at which some order makes a call.
	called := map[[2]int]bool{}
	for _, t := range all {
		if !t.job.cached && orders[t.order].Paired {
			called[[2]int{t.turn, t.place}] = true
		}
	}
	for _, t := range all {
		t.job.cached = t.job.cached && !called[[2]int{t.turn, t.place}]
		if t.job.cached {
			free = append(free, t)
		} else {
			paid = append(paid, t)
		}
	}
	return free, paid
}

func carryOut(ctx context.Context, orders []Order, tasks []task) (culprit int, err error) {
	calls, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var first sync.Once
	err = parallel.Each(len(tasks), orders[0].Sampler.Concurrency, func(i int) error {
		t := tasks[i]
		err := orders[t.order].Sampler.trial(calls, t.job)
		// Calls that the budget allowed may finish.
		if err != nil && !errors.Is(err, call.ErrBudget) {
			first.Do(func() {
				culprit = t.order
				cancel(err)
			})
		}
		return err
	})
	switch {
	case ctx.Err() != nil:
		return culprit, ErrInterrupted
	case calls.Err() != nil:
		return culprit, context.Cause(calls)
	}
	return culprit, err
}

// Needed returns how many trials Fill would ask for, and how many of them the
// cache holds.
func (sp *Sampler) Needed(s *Sample, want int) (trials, cached int) {
	for _, j := range sp.missing(s, want) {
		trials++
		if j.cached {
			cached++
		}
	}
	return trials, cached
}

// Stock returns how many answers the reviewer has for a fixture, if it has only
// so many.
func (sp *Sampler) Stock(s *Sample) (n int, finite bool) {
	if r, ok := sp.Reviewer.(reviewer.Finite); ok {
		return r.Stock(s.Fixture.Name), true
	}
	return 0, false
}

// missing lists the trials to ask for, and marks a sample that can get none as Spent.
func (sp *Sampler) missing(s *Sample, want int) (jobs []job) {
	stock, finite := sp.Stock(s)
	// With no stock at all, one call brings the error that says why.
	last := max(stock, 1)
	givenUp := !finite && s.Lost() && s.strikes >= sp.patience(s)
	usedUp := finite && len(s.Tally.Trials)+len(s.errored) >= last
	s.Spent = s.Spent || s.Unjudged != "" || givenUp || usedUp
	for number := 1; len(s.Tally.Trials)+len(jobs) < want && !s.Spent && (!finite || number <= last); number++ {
		// A stored answer that is an error would be one again.
		if !s.Tally.Has(number) && (!finite || !slices.Contains(s.errored, number)) {
			key := s.key(number)
			jobs = append(jobs, job{s, number, key, !sp.Fresh && sp.Cache.Has(key)})
		}
	}
	return jobs
}
