package sim

import (
	"math/rand/v2"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/control"
)

// A ControlRun is a finished run with a control.
type ControlRun struct {
	Decision control.Decision
	Old      []control.Old
	// Calls counts both sides, and Batches the times that trials were fetched.
	Calls, Batches int
}

// RunControl fetches trials of both reviewers until the decision is final.
func (w World) RunControl(r *rand.Rand, s gate.Settings) ControlRun {
	habits := w.Old
	if habits == nil {
		habits = w.Before
	}
	w.forget()
	run := ControlRun{Old: make([]control.Old, len(w.Fixtures))}
	for {
		run.Decision = control.Decide(w.Fixtures, run.Old, s)
		if run.Decision.Gate.Want == nil {
			return run
		}
		run.Batches++
		for i := range w.Fixtures {
			f, old := &w.Fixtures[i], &run.Old[i]
			run.Calls += w.After[i].fetch(r, &f.After, &f.Spent, run.Decision.Gate.Want[i])
			run.Calls += habits[i].fetch(r, &old.Trials, &old.Spent, run.Decision.WantOld[i])
		}
	}
}

// Controlled is the gate with a control, on a baseline of so many trials.
func Controlled(baseline int) Rule {
	return func(w World, r *rand.Rand, s gate.Settings) (red bool, calls int) {
		w.Record(r, baseline)
		run := w.RunControl(r, s)
		return failed(run.Decision.Gate), run.Calls
	}
}

// ControlCases lists the rows of the main table for the control.
func ControlCases() []Case {
	return []Case{
		{Name: "A harmless edit", World: standard},
		{Name: "The same, on a day when all rates are a fifth lower", World: badDay(standard)},
		{Name: "1 of all 50 falls from 100% to 30%", World: changed(1, 1, 0.3)},
		{Name: "A category of 5 falls from 100% to 60%", World: changed(categorySize, 1, 0.6)},
		{Name: "The edit lowers every rate by a fifth", World: weaker},
	}
}

// MoreControlCases lists the rows for other metrics and settings.
func MoreControlCases() []Case {
	suite := gate.Settings{Scopes: []gate.Scope{gate.ScopeSuite}}
	return []Case{
		{Name: "A harmless edit, with every kind of noise and 10% errors", World: careless},
		{Name: "1 of all 50 goes blind", World: changed(1, 1, 0)},
		{Name: "The same, on a day when all rates are a fifth lower", World: badDay(changed(1, 1, 0))},
		{Name: "A fifth of all answers turn invalid", World: garbled},
		{Name: "Two more unlabelled findings a review", World: chatty},
		{Name: "A third of all catches turn misplaced", World: misplacing},
		{Name: "Different but equally good, gating on the suite", World: shuffled, Settings: suite},
		{Name: "Different and a fifth worse, gating on the suite", World: shuffledWeaker, Settings: suite},
	}
}

func shuffledWeaker(r *rand.Rand) World {
	w := weaker(r)
	r.Shuffle(suiteSize, func(i, j int) { w.After[i], w.After[j] = w.After[j], w.After[i] })
	return w
}

// badDay makes both reviewers lose a fifth of their catches today.
func badDay(world func(*rand.Rand) World) func(*rand.Rand) World {
	return func(r *rand.Rand) World {
		w := world(r)
		w.Old = slices.Clone(w.Before)
		for i := range w.Old {
			w.Old[i].Catch = []float64{0.8 * w.Old[i].Catch[0]}
			w.After[i].Catch = []float64{0.8 * w.After[i].Catch[0]}
		}
		return w
	}
}
