package margin_test

import (
	"math"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/margin"
)

// suite has so many trials a side. A catches everything, and B all but the first lost.
func suite(size, lost, trials int) []gate.Fixture {
	fixtures := make([]gate.Fixture, size)
	for i := range fixtures {
		fixtures[i] = gate.Fixture{
			Expectations: []gate.Expectation{{ID: "1"}, {ID: "known", KnownMiss: true}},
			Before:       slices.Repeat([]gate.Trial{{Caught: []bool{true, true}}}, trials),
			After:        slices.Repeat([]gate.Trial{{Caught: []bool{i >= lost, false}}}, trials),
		}
	}
	return fixtures
}

var (
	live   = margin.Settings{Margin: 0.05}
	stored = margin.Settings{Margin: 0.05, StoredA: true, StoredB: true}
)

func TestVerdicts(t *testing.T) {
	for _, tt := range []struct {
		name               string
		size, lost, trials int
		settings           margin.Settings
		verdict            margin.Verdict
		want               int
	}{
		{"no trials yet", 50, 0, 0, live, margin.Undecided, 2},
		{"too few to be sure", 50, 0, 2, live, margin.Undecided, 4},
		{"equal", 50, 0, 4, live, margin.NoWorse, 0},
		{"a little worse", 50, 1, 20, live, margin.NoWorse, 0},
		{"much worse", 50, 10, 2, live, margin.Worse, 0},
		{"two fixtures at the cap", 2, 0, 20, live, margin.Undecided, 0},
		{"stored, equal", 50, 0, 2, stored, margin.NoWorse, 0},
		{"stored, one trial of a few", 10, 0, 1, stored, margin.Undecided, 0},
		{"stored, one trial, much worse", 50, 20, 1, stored, margin.Worse, 0},
		{"nothing to compare", 0, 0, 0, live, margin.Undecided, 0},
	} {
		d := margin.Decide(suite(tt.size, tt.lost, tt.trials), tt.settings)
		if d.Verdict != tt.verdict || d.Want != tt.want {
			t.Errorf("%s: got %+v", tt.name, d)
		}
		if !slices.IsSorted([]float64{-1, d.Others.Low, d.These.Low, d.Delta, d.These.High, d.Others.High, 1}) {
			t.Errorf("%s: the intervals do not nest: %+v", tt.name, d)
		}
		if d.Fixtures > 0 && math.Abs(d.Delta+float64(tt.lost)/float64(tt.size)) > 1e-9 {
			t.Errorf("%s: the difference is %g", tt.name, d.Delta)
		}
	}
}

func TestLaterTrialsDoNotChangeAVerdict(t *testing.T) {
	if early, late := margin.Decide(suite(50, 0, 4), live), margin.Decide(suite(50, 0, 20), live); early != late {
		t.Errorf("%+v became %+v", early, late)
	}
}

func TestUndecidedSaysWhatWouldSettleIt(t *testing.T) {
	d := margin.Decide(suite(10, 0, 2), stored)
	for _, fixtures := range [][]gate.Fixture{suite(10, 0, d.NeedTrials), suite(d.NeedFixtures, 0, 2)} {
		if got := margin.Decide(fixtures, stored); got.Verdict != margin.NoWorse {
			t.Errorf("%+v was followed, and gave %+v", d, got)
		}
	}
	if d := margin.Decide(suite(20, 1, 20), live); d.Verdict != margin.Undecided || d.NeedTrials+d.NeedFixtures != 0 {
		t.Errorf("right on the margin: got %+v", d)
	}
}

func TestOneStoredSide(t *testing.T) {
	fixtures := suite(50, 0, 10)
	for i := range fixtures {
		fixtures[i].After = fixtures[i].After[:4]
	}
	fixtures[0].After, fixtures[0].Spent = nil, true
	d := margin.Decide(fixtures, margin.Settings{Margin: 0.05, StoredA: true})
	if d.Verdict != margin.NoWorse || d.Fixtures != 49 {
		t.Errorf("got %+v", d)
	}
}
