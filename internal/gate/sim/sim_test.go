package sim

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// The published table has far more runs a row. These are seeded, so cannot flake.
func TestTargets(t *testing.T) {
	targets := map[string]struct {
		runs             int
		least, most, pay float64
	}{
		"Unchanged":                      {400, 0, 0.01, 2.5},
		"Unchanged, with correlated":     {100, 0, 0.01, 2.5},
		"A category of 5 falls":          {200, 0.95, 1, 3},
		"2 of a category's 5 go blind":   {50, 0.99, 1, 3},
		"1 of all 50 goes blind":         {50, 0.99, 1, 3},
		"Every catch probability falls":  {150, 0.8, 1, 8},
		"Unchanged, a category right on": {100, 0, 0.01, 3},
		"Unchanged, a category at 50%":   {50, 0.95, 1, 3},
	}
	for prefix, want := range targets {
		t.Run(prefix, func(t *testing.T) {
			for _, c := range Cases() {
				if strings.HasPrefix(c.Name, prefix) {
					got := c.Measure(Adaptive, want.runs, 1)
					if got.Red < want.least || got.Red > want.most || got.Calls > want.pay {
						t.Errorf("got %+v, want %+v", got, want)
					}
					return
				}
			}
			t.Error("no such case")
		})
	}
}

// A rate this high is one at which a broken bound would show in few runs.
func TestFalseAlarmSettingHolds(t *testing.T) {
	const rate = 0.3
	c := Case{World: changed(suiteSize, 0.5, 0.5), Settings: gate.Settings{FalseAlarm: rate}}
	if got := c.Measure(Adaptive, 100, 1); got.Red > rate || got.Red == 0 {
		t.Errorf("red in %g of runs, want some, and at most %g", got.Red, rate)
	}
}

func TestReachIsUsuallyCaught(t *testing.T) {
	c := Case{World: func(r *rand.Rand) World {
		w := standard(r)
		w.Record(r, baselineTrials)
		before, _ := gate.RecallOf(w.Fixtures, nil)
		return w.Thinned(gate.ReachOf(w.Fixtures, gate.Settings{}).Drop/before.Value, suiteSize)
	}}
	if got := c.Measure(Adaptive, 150, 1); got.Red < 0.75 || got.Red > 0.97 {
		t.Errorf("the drop that a pass quotes is caught in %g of runs, want about four in five", got.Red)
	}
}

func TestSingleRunRuleCriesWolf(t *testing.T) {
	if got := Cases()[0].Measure(SingleRun, 200, 1); got.Red < 0.9 {
		t.Errorf("got %+v", got)
	}
}
