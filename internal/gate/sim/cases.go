package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// The standard suite.
const (
	suiteSize      = 50
	categorySize   = 5
	baselineTrials = 10
)

// A Case is one row of the published table.
type Case struct {
	Name     string
	Settings gate.Settings
	// World draws a new suite and reviewers for each run.
	World func(*rand.Rand) World
}

// Cases lists the rows.
func Cases() []Case {
	floor := gate.Settings{MinRecall: map[string]float64{"category-0": 0.8}}
	return []Case{
		{Name: "Unchanged", World: standard},
		{Name: "Unchanged, with correlated expectations, noise and 10% errors", World: messy},
		{Name: "The same, with misplaced and repeated comments", World: careless},
		{Name: "Unchanged, every defect caught 80% of the time", World: changed(suiteSize, 0.8, 0.8)},
		{Name: "A category of 5 falls from 100% to 60%", World: changed(categorySize, 1, 0.6)},
		{Name: "2 of a category's 5 go blind", World: changed(2, 1, 0)},
		{Name: "1 of all 50 goes blind", World: changed(1, 1, 0)},
		{Name: "1 of all 50 falls from 100% to 30%", World: changed(1, 1, 0.3)},
		{Name: "Every catch probability falls by a fifth", World: weaker},
		{Name: "A fifth of all answers turn invalid", World: garbled},
		{Name: "Different but equally good", World: shuffled},
		{Name: "The same, gating on categories and the suite", World: shuffled,
			Settings: gate.Settings{Scopes: []gate.Scope{gate.ScopeCategory, gate.ScopeSuite}}},
		{Name: "The same, gating on the suite", World: shuffled,
			Settings: gate.Settings{Scopes: []gate.Scope{gate.ScopeSuite}}},
		{Name: "Unchanged, a category right on its floor of 80%", World: changed(categorySize, 0.8, 0.8),
			Settings: floor},
		{Name: "Unchanged, a category at 50% under a floor of 80%", World: changed(categorySize, 0.5, 0.5),
			Settings: floor},
	}
}

// catchChance draws from the distribution fitted to recorded reviews.
func catchChance(r *rand.Rand) float64 {
	return mathext.InvRegIncBeta(gate.Typical.A, gate.Typical.B, r.Float64())
}

func category(fixture int) string {
	return fmt.Sprint("category-", fixture/categorySize)
}

// standard has one expectation a fixture, and an unchanged reviewer.
func standard(r *rand.Rand) World {
	var w World
	for i := range suiteSize {
		w.Fixtures = append(w.Fixtures, gate.Fixture{
			Name:         fmt.Sprint("fixture-", i),
			Expectations: []gate.Expectation{{ID: "1", Category: category(i)}},
		})
		w.Before = append(w.Before, Habit{Catch: []float64{catchChance(r)}})
	}
	w.After = slices.Clone(w.Before)
	return w
}

// messy has up to four expectations a fixture, tags, a clean change in every
// ten, and an unchanged reviewer that is noisy in every way.
func messy(r *rand.Rand) World {
	var w World
	for i := range suiteSize {
		f := gate.Fixture{Name: fmt.Sprint("fixture-", i), Tags: []string{fmt.Sprint("tag-", i%4)}}
		h := Habit{Together: 0.5, Remarks: 2 * r.Float64(), Forbidden: 0.3 * catchChance(r), Invalid: 0.02, Error: 0.1}
		if i%10 != 9 {
			for e := range 1 + r.IntN(4) {
				f.Expectations = append(f.Expectations, gate.Expectation{ID: fmt.Sprint(e + 1), Category: category(i)})
				h.Catch = append(h.Catch, catchChance(r))
			}
		}
		w.Fixtures, w.Before = append(w.Fixtures, f), append(w.Before, h)
	}
	w.After = w.Before
	return w
}

// careless is messy, with a reviewer that also misplaces and repeats its catches.
func careless(r *rand.Rand) World {
	w := messy(r)
	for i := range w.Before {
		w.Before[i].Misplaced, w.Before[i].Repeat = 0.4*r.Float64(), 0.1
	}
	return w
}

// changed sets the catch probabilities of the first n fixtures.
func changed(n int, before, after float64) func(*rand.Rand) World {
	return func(r *rand.Rand) World {
		w := standard(r)
		for i := range n {
			w.Before[i].Catch, w.After[i].Catch = []float64{before}, []float64{after}
		}
		return w
	}
}

// Thinned gives the world a new reviewer that is like the old one, but loses each
// catch on the first n fixtures with a chance.
func (w World) Thinned(drop float64, n int) World {
	w.After = slices.Clone(w.Before)
	for i := range n {
		w.After[i].Catch = slices.Clone(w.After[i].Catch)
		for e := range w.After[i].Catch {
			w.After[i].Catch[e] *= 1 - drop
		}
	}
	return w
}

func weaker(r *rand.Rand) World {
	return standard(r).Thinned(0.2, suiteSize)
}

func garbled(r *rand.Rand) World {
	w := standard(r)
	for i := range w.After {
		w.After[i].Invalid = 0.2
	}
	return w
}

// chatty has a reviewer that goes from one unlabelled finding a review to three.
func chatty(r *rand.Rand) World {
	w := standard(r)
	for i := range w.After {
		w.Before[i].Remarks, w.After[i].Remarks = 1, 3
	}
	return w
}

// misplacing has a reviewer that goes from misplacing 5% of its catches to a third.
func misplacing(r *rand.Rand) World {
	w := standard(r)
	for i := range w.After {
		w.Before[i].Misplaced, w.After[i].Misplaced = 0.05, 1.0/3
	}
	return w
}

// shuffled deals the same catch probabilities out to different fixtures.
func shuffled(r *rand.Rand) World {
	w := standard(r)
	r.Shuffle(suiteSize, func(i, j int) { w.After[i], w.After[j] = w.After[j], w.After[i] })
	return w
}

// A Rule is a way to turn a World into a verdict.
type Rule func(w World, r *rand.Rand, s gate.Settings) (red bool, calls int)

// Adaptive is the gate as it ships.
func Adaptive(w World, r *rand.Rand, s gate.Settings) (red bool, calls int) {
	return gated(baselineTrials)(w, r, s)
}

// gated is the gate without a control, on a baseline of so many trials.
func gated(baseline int) Rule {
	return func(w World, r *rand.Rand, s gate.Settings) (red bool, calls int) {
		w.Record(r, baseline)
		d, calls := w.Run(r, s)
		return failed(d), calls
	}
}

func failed(d gate.Decision) bool {
	return len(d.Regressions)+len(d.Breaches) > 0
}

// FixedTen is the same tests, made once on ten trials of every fixture.
func FixedTen(w World, r *rand.Rand, s gate.Settings) (red bool, calls int) {
	s.FirstPass, s.MaxTrials = 10, 10
	return Adaptive(w, r, s)
}

// SingleRun fails when one run misses a defect that an earlier run caught.
func SingleRun(w World, r *rand.Rand, _ gate.Settings) (red bool, calls int) {
	for i := range w.Fixtures {
		before, after := w.Before[i].Trial(r), w.After[i].Trial(r)
		for e, caught := range before.Caught {
			red = red || caught && !after.Caught[e]
		}
	}
	return red, len(w.Fixtures)
}

// An Outcome sums up many runs.
type Outcome struct {
	// Red is the share of runs that failed, and Calls the mean calls a fixture.
	Red, Calls float64
}

// Measure runs the case under a rule. Equal seeds give every rule the same worlds.
func (c Case) Measure(rule Rule, runs int, seed uint64) Outcome {
	var reds, calls, fixtures int
	for run := range uint64(runs) {
		r := rand.New(rand.NewPCG(seed, run))
		w := c.World(r)
		red, n := rule(w, r, c.Settings)
		if red {
			reds++
		}
		calls += n
		fixtures += len(w.Fixtures)
	}
	return Outcome{float64(reds) / float64(runs), float64(calls) / float64(fixtures)}
}
