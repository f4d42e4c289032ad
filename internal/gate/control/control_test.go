package control_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/control"
	"github.com/reviewtest/reviewtest/internal/gate/sim"
)

var (
	sound = sim.Habit{Catch: []float64{1}}
	blind = sim.Habit{Catch: []float64{0}}
)

// world has a baseline of always-caught fixtures, f0 and on, five to a category,
// c0 and on. Today the reviewers have these habits on the first n of them.
func world(size, n int, old, changed sim.Habit) sim.World {
	w := sim.World{Before: slices.Repeat([]sim.Habit{sound}, size)}
	w.Old, w.After = slices.Clone(w.Before), slices.Clone(w.Before)
	for i := range size {
		expectations := []gate.Expectation{{ID: "1", Category: fmt.Sprint("c", i/5)}}
		w.Fixtures = append(w.Fixtures, gate.Fixture{Name: fmt.Sprint("f", i), Expectations: expectations})
		if i < n {
			w.Old[i], w.After[i] = old, changed
		}
	}
	w.Record(seeded(), 10)
	return w
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func wantHeadlines(t *testing.T, what string, shifts []gate.Shift, want string) {
	t.Helper()
	var names []string
	for _, s := range gate.Headlines(shifts) {
		names = append(names, strings.TrimSpace(fmt.Sprint(s.Name, " ", s.Metric, " ", s.Kind)))
	}
	if got := strings.Join(names, "; "); got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestSoundReviewerCostsTheFirstPass(t *testing.T) {
	run := world(50, 0, sound, sound).RunControl(seeded(), gate.Settings{})
	if run.Calls != 100 || !reflect.DeepEqual(run.Decision, control.Decision{}) {
		t.Errorf("%d calls, %+v", run.Calls, run.Decision)
	}
}

func TestLossIsBlamedOnTheChangeOrUpstream(t *testing.T) {
	for fault, habit := range map[string]sim.Habit{
		"recall":           blind,
		"invalid":          {Catch: []float64{1}, Invalid: 1},
		"misplaced":        {Catch: []float64{1}, Misplaced: 1},
		"noise forbidden":  {Catch: []float64{1}, Forbidden: 1},
		"noise over_limit": {Catch: []float64{1}, Remarks: 40},
	} {
		for n, name := range map[int]string{1: "f0", 5: "c0", 50: "suite"} {
			want := name + " " + fault
			t.Run(want, func(t *testing.T) {
				d := world(50, n, sound, habit).RunControl(seeded(), gate.Settings{}).Decision
				wantHeadlines(t, "regressions", d.Gate.Regressions, want)
				wantHeadlines(t, "suspicions", d.Gate.Suspicions, "")
				wantHeadlines(t, "upstream", d.Upstream, "")

				d = world(50, n, habit, habit).RunControl(seeded(), gate.Settings{}).Decision
				wantHeadlines(t, "both have it: regressions", d.Gate.Regressions, "")
				wantHeadlines(t, "both have it: untestable", d.Gate.Untestable, "")
				wantHeadlines(t, "both have it: upstream", d.Upstream, want)
			})
		}
	}
}

func TestSeparateCausesAreEachTold(t *testing.T) {
	w := world(50, 5, blind, blind)
	w.After[20], w.After[40] = blind, blind
	d := w.RunControl(seeded(), gate.Settings{}).Decision
	wantHeadlines(t, "regressions", d.Gate.Regressions, "f20 recall; f40 recall")
	wantHeadlines(t, "upstream", d.Upstream, "c0 recall")
}

func TestOneBlindFixtureIsProvenInAnySuite(t *testing.T) {
	for _, size := range []int{1, 2, 5, 50, 1000} {
		for _, baseline := range []int{1, 3, 10} {
			w := world(size, 1, sound, blind)
			w.Record(seeded(), baseline)
			run := w.RunControl(seeded(), gate.Settings{})
			what := fmt.Sprintf("%d fixtures, %d trials", size, baseline)
			wantHeadlines(t, what, run.Decision.Gate.Regressions, "f0 recall")
			if extra := run.Calls - 2*size; extra > 40 {
				t.Errorf("%s: %d calls after the first pass", what, extra)
			}
		}
	}
}

func TestScopes(t *testing.T) {
	suite := gate.Settings{Scopes: []gate.Scope{gate.ScopeSuite}}
	w := world(10, 5, sound, blind)
	wantHeadlines(t, "a net loss", w.RunControl(seeded(), suite).Decision.Gate.Regressions, "suite recall")

	for i := 5; i < 10; i++ {
		w.Before[i], w.Old[i] = blind, blind
	}
	w.Record(seeded(), 10)
	wantHeadlines(t, "a trade", w.RunControl(seeded(), suite).Decision.Gate.Regressions, "")
	wantHeadlines(t, "all gated", w.RunControl(seeded(), gate.Settings{}).Decision.Gate.Regressions, "c0 recall")
}

func TestFloorHoldsWhoeverIsToBlame(t *testing.T) {
	s := gate.Settings{MinRecall: map[string]float64{"c0": 0.8}}
	d := world(10, 5, blind, blind).RunControl(seeded(), s).Decision.Gate
	if len(d.Breaches) != 1 || len(d.Regressions) > 0 {
		t.Errorf("got %+v", d)
	}
}

func TestTooFewPairs(t *testing.T) {
	d := world(20, 1, sound, blind).RunControl(seeded(), gate.Settings{MaxTrials: 4}).Decision
	wantHeadlines(t, "a low cap", d.Gate.Untestable, "f0 recall")

	d = world(20, 1, sim.Habit{Error: 1}, blind).RunControl(seeded(), gate.Settings{}).Decision
	wantHeadlines(t, "the old reviewer fails", d.Gate.Untestable, "f0 recall")
	wantHeadlines(t, "the old reviewer fails: suspicions", d.Gate.Suspicions, "f0 recall")

	if control.Usable(gate.Settings{MaxTrials: 2}) || control.Usable(gate.Settings{FirstPass: 11}) {
		t.Error("a cap of 2 leaves no pair, and a long first pass too few")
	}
	d = world(20, 1, sound, blind).RunControl(seeded(), gate.Settings{FirstPass: 10}).Decision
	wantHeadlines(t, "a long first pass", d.Gate.Regressions, "f0 recall")
}

func TestABadSpellInTheFirstPassIsSoonDismissed(t *testing.T) {
	for _, s := range []gate.Settings{{}, {FirstPass: 10}, {Scopes: []gate.Scope{gate.ScopeSuite}}} {
		fixtures, old, calls := world(20, 0, sound, sound).Fixtures, make([]control.Old, 20), 0
		first := 20 * s.First()
		fetch := func(trials *[]gate.Trial, want int) {
			for ; len(*trials) < want; calls++ {
				*trials = append(*trials, gate.Trial{Caught: []bool{calls >= first || calls%5 >= 2}})
			}
		}
		d := control.Decide(fixtures, old, s)
		for ; d.Gate.Want != nil; d = control.Decide(fixtures, old, s) {
			for i := range fixtures {
				fetch(&fixtures[i].After, d.Gate.Want[i])
				fetch(&old[i].Trials, d.WantOld[i])
			}
		}
		wantHeadlines(t, fmt.Sprintf("%+v", s), slices.Concat(d.Gate.Regressions, d.Gate.Untestable), "")
		if calls-first > 200 {
			t.Errorf("%+v: %d calls after the first pass", s, calls-first)
		}
	}
}

func TestALossCountsOnlyItsPairs(t *testing.T) {
	run := world(50, 50, sound, blind).RunControl(seeded(), gate.Settings{})
	loss, pairs := run.Decision.Gate.Regressions[0], (run.Calls-100)/2
	if loss.Before.Total != pairs || loss.After.Total != pairs || len(loss.Moved) != 50 {
		t.Errorf("after %d pairs: %+v", pairs, loss)
	}
}

func TestBurstOfInvalidAnswersPasses(t *testing.T) {
	for _, size := range []int{1, 5, 50} {
		for start := 0; start < 2*size; start += 1 + size/5 {
			fixtures, old, calls := world(size, 0, sound, sound).Fixtures, make([]control.Old, size), 0
			fetch := func(trials *[]gate.Trial, trial, want int) {
				if len(*trials) == trial && trial < want {
					burst := calls >= start && calls < start+8
					*trials = append(*trials, gate.Trial{Caught: []bool{true}, Invalid: burst})
					calls++
				}
			}
			d := control.Decide(fixtures, old, gate.Settings{})
			for ; d.Gate.Want != nil; d = control.Decide(fixtures, old, gate.Settings{}) {
				for trial := range gate.DefaultMaxTrials {
					for i := range fixtures {
						fetch(&fixtures[i].After, trial, d.Gate.Want[i])
					}
				}
				// The old reviewer comes last, so that the burst favours it.
				for trial := range gate.DefaultMaxTrials {
					for i := range fixtures {
						fetch(&old[i].Trials, trial, d.WantOld[i])
					}
				}
			}
			what := fmt.Sprintf("%d fixtures, from call %d", size, start)
			wantHeadlines(t, what, slices.Concat(d.Gate.Regressions, d.Gate.Untestable), "")
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	w := world(10_000, 5, sound, blind)
	run := w.RunControl(seeded(), gate.Settings{})
	for b.Loop() {
		control.Decide(w.Fixtures, run.Old, gate.Settings{})
	}
}
