// Package sim drives the real gate with simulated reviewers, to measure how often
// it goes red and what it spends. Everything follows from a seed.
package sim

import (
	"math/rand/v2"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// A Habit is how a reviewer behaves on one fixture. All but Remarks are chances.
type Habit struct {
	// Catch has an element for each expectation.
	Catch []float64
	// Together is the chance that one stroke of luck decides all of a trial's
	// expectations.
	Together float64
	// Remarks is the mean number of unlabelled findings.
	Remarks float64
	// Misplaced is the chance that a catch is off its lines, and Repeat the chance
	// that it is posted twice.
	Misplaced, Repeat  float64
	Forbidden, Invalid float64
	// Error is the chance that a call gives no answer.
	Error float64
}

const (
	// commentLimit plays max_total_comments.
	commentLimit = 5
	// attempts is how many errors in a row leave a fixture Spent.
	attempts = 3
)

// Trial draws one answer.
func (h Habit) Trial(r *rand.Rand) gate.Trial {
	t := gate.Trial{Caught: make([]bool, len(h.Catch))}
	if r.Float64() < h.Invalid {
		t.Invalid = true
		return t
	}
	comments := 0
	together, luck := r.Float64() < h.Together, r.Float64()
	for e, chance := range h.Catch {
		if !together {
			luck = r.Float64()
		}
		if luck < chance {
			t.Caught[e] = true
			comments++
		}
	}
	if r.Float64() < h.Forbidden {
		t.Forbidden = 1
	}
	for wait := r.ExpFloat64(); wait < h.Remarks; wait += r.ExpFloat64() {
		t.Unlabelled++
	}
	h.place(&t, r)
	t.OverLimit = comments+t.Duplicates+t.Forbidden+t.Unlabelled > commentLimit
	return t
}

// place draws which of the trial's catches are misplaced, and which repeated.
func (h Habit) place(t *gate.Trial, r *rand.Rand) {
	if h.Misplaced == 0 && h.Repeat == 0 {
		return
	}
	t.Misplaced = make([]bool, len(t.Caught))
	for e, caught := range t.Caught {
		t.Misplaced[e] = caught && r.Float64() < h.Misplaced
		if caught && r.Float64() < h.Repeat {
			t.Duplicates++
		}
	}
}

// A World is a suite, with the reviewer of its baseline and the one under test.
type World struct {
	Fixtures      []gate.Fixture
	Before, After []Habit
	// Old is how the baseline's reviewer behaves today. Nil means as Before.
	Old []Habit
}

// Record gives every fixture a baseline of n trials.
func (w World) Record(r *rand.Rand, n int) {
	for i := range w.Fixtures {
		w.Fixtures[i].Before = make([]gate.Trial, n)
		for t := range n {
			w.Fixtures[i].Before[t] = w.Before[i].Trial(r)
		}
	}
}

// Run fetches trials until the gate's decision is final. calls includes errors.
func (w World) Run(r *rand.Rand, s gate.Settings) (d gate.Decision, calls int) {
	w.forget()
	for d = gate.Decide(w.Fixtures, s); d.Want != nil; d = gate.Decide(w.Fixtures, s) {
		for i, want := range d.Want {
			calls += w.After[i].fetch(r, &w.Fixtures[i].After, &w.Fixtures[i].Spent, want)
		}
	}
	return d, calls
}

// forget drops the trials of an earlier run.
func (w World) forget() {
	for i := range w.Fixtures {
		w.Fixtures[i].After, w.Fixtures[i].Spent = nil, false
	}
}

// fetch adds trials until there are as many as wanted, or errors set spent.
func (h Habit) fetch(r *rand.Rand, trials *[]gate.Trial, spent *bool, want int) (calls int) {
	for errors := 0; len(*trials) < want && !*spent; calls++ {
		if r.Float64() < h.Error {
			errors++
			*spent = errors == attempts
			continue
		}
		errors = 0
		*trials = append(*trials, h.Trial(r))
	}
	return calls
}
