// Package control decides whether a changed reviewer got worse by running the
// baseline's reviewer beside it. Stored answers and the first pass only pick the
// suspects. Fresh pairs of an old and a new answer prove the loss, so whatever
// affects both reviewers today cancels out. Like package gate, it is pure.
package control

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// Old holds today's trials of the baseline's reviewer on one fixture.
type Old struct {
	// Trials are in the order in which they were asked for.
	Trials []gate.Trial
	// Spent says that no further trial can be had.
	Spent bool
}

// A Decision is the reading of the evidence so far.
type Decision struct {
	// Gate is as from gate.Decide, and its Want is for the new reviewer. In a loss,
	// Before is the old reviewer today and After the new one in the same pairs.
	// A suspect without pairs shows its baseline and first pass.
	//
	// Suspicions are the suspects that the pairs neither proved nor dismissed.
	// Untestable are those among them for which too few pairs could be had. Gains
	// are against the baseline, and no trial is spent on them.
	Gate gate.Decision
	// WantOld is Gate.Want for the old reviewer. Both are nil once the decision is
	// final. Send the old and new calls of one batch in turn, not side after side.
	WantOld []int
	// Upstream lists losses that the old reviewer has too, from the baseline to its
	// trials of today. They fail nothing.
	Upstream []gate.Shift
}

// Usable reports whether the cap leaves at least as many trials for pairs as the first pass
// takes. If not, use gate.Decide. No trial of the first pass can be in a pair, since it has no
// partner of the same hour.
func Usable(s gate.Settings) bool { return s.Most() >= 2*s.First() }

// Decide reads the evidence so far. old runs parallel to fixtures, and may be nil
// before there is any. Fetch what it wants of both sides, in any concurrency, and
// call it again until Gate.Want is nil.
//
// Each call goes through the batches from the start, and reads only the trials
// that it would have asked for. Further trials, such as a cache may hold, change
// no loss, and a finished run reads the same with everything marked Spent.
func Decide(fixtures []gate.Fixture, old []Old, s gate.Settings) Decision {
	if old == nil {
		old = make([]Old, len(fixtures))
	}
	d := Decision{Gate: gate.DecideFloors(fixtures, s)}
	pairs := newPairs(fixtures, old, s)
	if pairs.firstPassDone() {
		tests := newTests(pairs, s)
		run(tests, pairs, len(d.Gate.Breaches) > 0)
		report(&d, tests, pairs, s)
	}
	if d.Gate.Want == nil && !pairs.waiting {
		return d
	}
	d.Gate.Untestable = nil
	floors := d.Gate.Want
	d.Gate.Want, d.WantOld = pairs.wanted()
	for i, n := range floors {
		d.Gate.Want[i] = max(d.Gate.Want[i], n)
	}
	return d
}

// run plays batch after batch, until none is planned or one has to be fetched.
func run(tests []*test, pairs *pairs, breached bool) {
	for {
		failed := breached || slices.ContainsFunc(tests, func(t *test) bool { return t.proven })
		bets := make([][]bet, len(tests))
		for i, t := range tests {
			bets[i] = t.plan(failed)
		}
		all := slices.Concat(bets...)
		if len(all) == 0 {
			return
		}
		changed := pairs.take(all)
		if pairs.waiting {
			return
		}
		for i, t := range tests {
			t.settle(bets[i])
			t.update(changed)
		}
	}
}
