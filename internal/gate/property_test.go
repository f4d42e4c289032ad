package gate_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/sim"
	"github.com/reviewtest/reviewtest/internal/sys/property"
)

// drawRun draws a small suite, two reviewers and settings, and runs the gate.
func drawRun(t *rapid.T) (sim.World, gate.Settings, gate.Decision) {
	r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	w, s := sim.Arbitrary(r, rapid.IntRange(0, 12).Draw(t, "fixtures"))
	d, _ := w.Run(r, s)
	return w, s, d
}

func TestStoredRunGivesTheSameDecision(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		w, s, live := drawRun(t)
		for i := range w.Fixtures {
			w.Fixtures[i].Spent = true
		}
		if stored := gate.Decide(w.Fixtures, s); !reflect.DeepEqual(stored, live) {
			t.Fatalf("live %+v\nstored %+v", live, stored)
		}
	})
}

func TestDecisionsAreCoherent(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		w, s, d := drawRun(t)
		for _, f := range w.Fixtures {
			if limit := max(s.First(), s.MaxTrials); len(f.After) > limit && (s.MaxTrials > 0 || len(f.After) > 20) {
				t.Fatalf("%s had %d trials", f.Name, len(f.After))
			}
		}
		for _, shift := range slices.Concat(d.Regressions, d.Suspicions, d.Untestable) {
			if len(s.Scopes) > 0 && !slices.Contains(s.Scopes, shift.Scope) {
				t.Fatalf("%s is not gated", name(shift))
			}
		}
		losses := slices.Concat(d.Regressions, d.Ungated, d.Suspicions)
		for fell, shifts := range map[bool][]gate.Shift{true: losses, false: d.Gains} {
			if len(shifts) > 0 && !shifts[0].Headline {
				t.Fatalf("no headline comes first in %+v", shifts)
			}
			for _, shift := range shifts {
				lower := shift.After.Value < shift.Before.Value
				if lower != (fell == (shift.Metric == gate.Recall)) || len(shift.Moved) == 0 {
					t.Fatalf("%+v goes the wrong way", shift)
				}
				for _, r := range []gate.Rate{shift.Before, shift.After} {
					if !slices.IsSorted([]float64{0, r.Low, r.Value, r.High, 1}) {
						t.Fatalf("rate %+v", r)
					}
				}
			}
		}
		if drop := gate.ReachOf(w.Fixtures, s).Drop; math.IsNaN(drop) || drop < 0 || drop > 1 {
			t.Fatalf("reach %g", drop)
		}
	})
}

func TestCompareIsSymmetric(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		w, _, _ := drawRun(t)
		// What counts as buried is set by side A, so it has no mirror image.
		compare := func() []gate.Difference {
			buried := func(d gate.Difference) bool { return d.Kind == gate.NoiseBuried }
			return slices.DeleteFunc(gate.Compare(w.Fixtures, 0), buried)
		}
		forth := compare()
		for i := range w.Fixtures {
			f := &w.Fixtures[i]
			f.Before, f.After = f.After, f.Before
		}
		back := compare()
		if len(forth) != len(back) {
			t.Fatalf("%d rows one way, %d the other", len(forth), len(back))
		}
		for i, a := range forth {
			b := back[i]
			if a.Proven != b.Proven || !near(a.P, b.P) || !near(a.Delta, -b.Delta) || !near(a.Low, -b.High) {
				t.Fatalf("%+v\nmirrors to %+v", a, b)
			}
		}
	})
}
