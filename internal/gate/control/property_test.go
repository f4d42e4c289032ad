package control_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/control"
	"github.com/reviewtest/reviewtest/internal/gate/sim"
	"github.com/reviewtest/reviewtest/internal/sys/property"
)

// A replay may find more trials than the run took, or find everything Spent.
func TestReplayGivesTheSameDecision(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		w, s := sim.Arbitrary(r, rapid.IntRange(0, 12).Draw(t, "fixtures"))
		s.MinRecall = nil // A floor is tested on all the trials there are.
		run := w.RunControl(r, s)
		check := func(what string, fixtures []gate.Fixture, old []control.Old) {
			if got := control.Decide(fixtures, old, s); !reflect.DeepEqual(got, run.Decision) {
				t.Fatalf("live %+v\n%s %+v", run.Decision, what, got)
			}
		}

		fixtures, old := slices.Clone(w.Fixtures), slices.Clone(run.Old)
		for i := range fixtures {
			if len(fixtures[i].After) > s.Most() || len(old[i].Trials) > s.Most() {
				t.Fatalf("%s is over the cap", fixtures[i].Name)
			}
			fixtures[i].Spent, old[i].Spent = true, true
		}
		check("spent", fixtures, old)

		for i := range fixtures {
			if !w.Fixtures[i].Spent {
				fixtures[i].After = append(fixtures[i].After, w.After[i].Trial(r))
			}
			if !run.Old[i].Spent {
				old[i].Trials = append(old[i].Trials, w.After[i].Trial(r))
			}
		}
		check("cached", fixtures, old)
	})
}

func TestLossesAreCoherent(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		w, s := sim.Arbitrary(r, rapid.IntRange(0, 12).Draw(t, "fixtures"))
		d := w.RunControl(r, s).Decision
		for _, shifts := range [][]gate.Shift{d.Gate.Regressions, d.Gate.Suspicions, d.Gate.Untestable, d.Upstream} {
			if len(shifts) > 0 && !shifts[0].Headline {
				t.Fatalf("no headline comes first in %+v", shifts)
			}
			for _, shift := range shifts {
				fell := shift.After.Value < shift.Before.Value
				if !s.Gates(shift.Scope) || fell != (shift.Metric == gate.Recall) || len(shift.Moved) == 0 {
					t.Fatalf("%+v is not a gated loss", shift)
				}
			}
		}
	})
}
