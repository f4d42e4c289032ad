package gate_test

import (
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

func TestReachKeepsItsWordOnBlindFixtures(t *testing.T) {
	for _, size := range []int{1, 2, 6, 50, 500} {
		for _, baseline := range []int{1, 2, 3, 5, 10} {
			reach := gate.ReachOf(suite(size, baseline), gate.Settings{})
			if reach.Blind != (reach.BaselineTrials == 0) || !reach.Blind && reach.BaselineTrials <= baseline {
				t.Fatalf("%d fixtures, %d trials: got %+v", size, baseline, reach)
			}
			enough := max(baseline, reach.BaselineTrials)
			if d, _ := run(t, suite(size, enough), gate.Settings{}, first(1, miss)); len(d.Regressions) == 0 {
				t.Errorf("%d fixtures: %d baseline trials were promised to be enough, and are not", size, enough)
			}
		}
	}
}

func TestReachShrinksWithSize(t *testing.T) {
	last := 1.01
	for _, size := range []int{1, 5, 50, 500} {
		drop := gate.ReachOf(suite(size, 10), gate.Settings{}).Drop
		if drop <= 0 || drop >= last {
			t.Errorf("%d fixtures: drop %g, after %g for fewer", size, drop, last)
		}
		last = drop
	}
}

func TestReachOfNothing(t *testing.T) {
	never := suite(5, 10)
	for i := range never {
		never[i].Before = times(10, miss)
	}
	for what, fixtures := range map[string][]gate.Fixture{
		"no fixtures": nil, "no baseline": suite(5, 0), "one trial": suite(1, 1), "nothing caught": never,
		"a few recorded answers": record(suite(4, 1), 1, first(0, miss)),
	} {
		if reach := gate.ReachOf(fixtures, gate.Settings{}); reach.Drop != 0 {
			t.Errorf("%s: got %+v", what, reach)
		}
	}
}

func TestReachOfRecordedAnswers(t *testing.T) {
	n := gate.ReachOf(record(suite(4, 1), 1, first(0, miss)), gate.Settings{}).BaselineTrials
	if d := gate.Decide(record(suite(4, n), n, first(1, miss)), gate.Settings{}); len(d.Regressions) == 0 {
		t.Errorf("%d trials a side were promised to be enough, and are not", n)
	}
}

func BenchmarkReachOf(b *testing.B) {
	fixtures := suite(100_000, 10)
	for b.Loop() {
		gate.ReachOf(fixtures, gate.Settings{})
	}
}
