package sim

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/power"
)

// A PowerCase checks one of package power's promises on a category of the standard
// suite: it lets the category lose the quoted drop, and counts the red runs.
type PowerCase struct {
	Name string
	// Size is the category's number of fixtures, and Baseline its trials a fixture.
	Size, Baseline int
	// Steady makes the old reviewer catch all of the category, and Control runs one.
	Steady, Control bool
	// Assumed quotes the drop before there is a baseline.
	Assumed bool
	// Grow adds the fixtures that are said to catch 20 points, and loses that much.
	Grow bool
}

// PowerCases lists the rows of the table for power, without a control.
func PowerCases() []PowerCase {
	return []PowerCase{
		{Name: "1 fixture, always caught", Size: 1, Baseline: 10, Steady: true},
		{Name: "5 fixtures, always caught", Size: 5, Baseline: 10, Steady: true},
		{Name: "5 fixtures", Size: 5, Baseline: 10},
		{Name: "20 fixtures", Size: 20, Baseline: 10},
		{Name: "5 fixtures, a baseline of 4 trials", Size: 5, Baseline: 4},
		{Name: "5 fixtures, no baseline yet", Size: 5, Baseline: 10, Assumed: true},
		{Name: "5 fixtures, grown to catch 20 points", Size: 5, Baseline: 10, Grow: true},
	}
}

// A PowerOutcome sums up the runs for which anything was quoted: their share of
// all runs, the mean drop and size of the category, and the share that were red.
type PowerOutcome struct {
	Quoted, Drop, Size, Red float64
}

// Measure runs the case.
func (c PowerCase) Measure(runs int, seed uint64) (o PowerOutcome) {
	for run := range uint64(runs) {
		r := rand.New(rand.NewPCG(seed, run))
		w := c.world(r)
		if !c.Assumed {
			w.Record(r, c.Baseline)
		}
		g := power.Of(w.Fixtures, gate.Settings{})[0]
		reach, rule := g.Plain, gated(c.Baseline)
		if c.Control {
			reach, rule = g.Control, Controlled(c.Baseline)
		}
		size, drop := c.Size, reach.Drop
		if c.Grow && reach.MoreFixtures > 0 {
			w, size, drop = w.grown(c.Size, reach.MoreFixtures), c.Size+reach.MoreFixtures, power.Goal
		} else if c.Grow || drop == 0 {
			continue
		}
		// The estimate is for the chances that the baseline suggests, so the run
		// keeps the baseline unless the suite is a new one.
		w = w.Thinned(min(1, drop/g.Recall), size)
		var red bool
		switch {
		case c.Assumed || c.Grow:
			red, _ = rule(w, r, gate.Settings{})
		case c.Control:
			red = failed(w.RunControl(r, gate.Settings{}).Decision.Gate)
		default:
			d, _ := w.Run(r, gate.Settings{})
			red = failed(d)
		}
		o.Quoted++
		o.Drop += drop
		o.Size += float64(size)
		if red {
			o.Red++
		}
	}
	n := max(o.Quoted, 1)
	return PowerOutcome{o.Quoted / float64(runs), o.Drop / n, o.Size / n, o.Red / n}
}

// world is the standard one, with the case's category first.
func (c PowerCase) world(r *rand.Rand) World {
	w := standard(r)
	for i := c.Size; i < categorySize; i++ {
		w.Fixtures[i].Expectations[0].Category = category(categorySize)
	}
	for i := range c.Size {
		w.Fixtures[i].Expectations[0].Category = category(0)
		if c.Steady {
			w.Before[i].Catch = []float64{1}
		}
	}
	return w
}

// grown puts more fixtures in front, which are copies of the first size in turn.
func (w World) grown(size, more int) World {
	fixtures, habits := make([]gate.Fixture, more), make([]Habit, more)
	for i := range more {
		fixtures[i], habits[i] = w.Fixtures[i%size], w.Before[i%size]
		fixtures[i].Name = fmt.Sprint("added-", i)
	}
	return World{Fixtures: slices.Concat(fixtures, w.Fixtures), Before: slices.Concat(habits, w.Before)}
}
