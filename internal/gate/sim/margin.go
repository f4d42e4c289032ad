package sim

import (
	"math/rand/v2"

	"github.com/reviewtest/reviewtest/internal/gate/margin"
)

// Margin is the one that MarginCases are built around: 5 points.
const Margin = 0.05

// RunMargin fetches trials of both reviewers until the verdict is final. A stored
// side is given s.FirstPass trials beforehand.
func (w World) RunMargin(r *rand.Rand, s margin.Settings) (d margin.Decision, calls int) {
	w.forget()
	fetch := func(a, b bool, want int) {
		for i := range w.Fixtures {
			f := &w.Fixtures[i]
			if a {
				calls += w.Before[i].fetch(r, &f.Before, &f.Spent, want)
			}
			if b {
				calls += w.After[i].fetch(r, &f.After, &f.Spent, want)
			}
		}
	}
	fetch(s.StoredA, s.StoredB, s.FirstPass)
	for d = margin.Decide(w.Fixtures, s); d.Want > 0; d = margin.Decide(w.Fixtures, s) {
		fetch(!s.StoredA, !s.StoredB, d.Want)
	}
	return d, calls
}

// MarginCases lists the rows of the table for the margin.
func MarginCases() []Case {
	return []Case{
		{Name: "Equal", World: standard},
		{Name: "Different but equally good", World: shuffled},
		{Name: "Equal, with correlated expectations and 10% errors", World: messy},
		{Name: "Worse by exactly the margin", World: worseBy(Margin, standard)},
		{Name: "The same, where A catches everything", World: worseBy(Margin, changed(suiteSize, 1, 1))},
		{Name: "The same, where A catches 80% of the time", World: worseBy(Margin, changed(suiteSize, 0.8, 0.8))},
		{Name: "The same, with correlated expectations and 10% errors", World: worseBy(Margin, messy)},
		{Name: "Worse by 12 points", World: worseBy(0.12, standard)},
	}
}

// worseBy makes B lose catches at random until its recall is so much under A's.
func worseBy(points float64, world func(*rand.Rand) World) func(*rand.Rand) World {
	return func(r *rand.Rand) World {
		w := world(r)
		var caught, defects float64
		for _, h := range w.Before {
			for _, chance := range h.Catch {
				caught += chance * (1 - h.Invalid)
				defects++
			}
		}
		return w.Thinned(points*defects/caught, len(w.Fixtures))
	}
}

// A MarginOutcome sums up many runs: the share with each verdict, and the mean
// calls a fixture for both sides together.
type MarginOutcome struct {
	NoWorse, Worse, Calls float64
}

// MeasureMargin runs the case.
func (c Case) MeasureMargin(s margin.Settings, runs int, seed uint64) MarginOutcome {
	verdicts := map[margin.Verdict]float64{}
	perFixture := 0.0
	for run := range uint64(runs) {
		r := rand.New(rand.NewPCG(seed, run))
		w := c.World(r)
		d, calls := w.RunMargin(r, s)
		verdicts[d.Verdict]++
		perFixture += float64(calls) / float64(len(w.Fixtures))
	}
	n := float64(runs)
	return MarginOutcome{verdicts[margin.NoWorse] / n, verdicts[margin.Worse] / n, perFixture / n}
}
