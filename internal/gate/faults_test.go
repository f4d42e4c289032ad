package gate_test

import (
	"fmt"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

func TestAmountOfNoise(t *testing.T) {
	// nits gives n comments in so many reviews of ten.
	nits := func(n, tenths int) func(int) gate.Trial {
		return func(trial int) gate.Trial {
			if (3*trial+1)%10 < tenths {
				return gate.Trial{Caught: []bool{true}, Unlabelled: n}
			}
			return hit
		}
	}
	copies := func(n int) func(int) gate.Trial {
		return func(int) gate.Trial { return gate.Trial{Caught: []bool{true}, Duplicates: n} }
	}
	for _, tt := range []struct {
		name          string
		clean         bool
		before, after func(trial int) gate.Trial
		want          string
	}{
		{"one nit becomes 40", true, nits(1, 9), nits(40, 9), "suite suite noise clean_comments"},
		{"40 nits every time", true, nits(1, 9), nits(40, 10), "suite suite noise clean_comments"},
		{"noisy reviews get longer", false, nits(5, 4), nits(40, 4), "suite suite noise extra_comments"},
		{"each comment 30 times", false, copies(0), copies(29), "suite suite noise extra_comments"},
		{"one nit becomes two", true, nits(1, 9), nits(2, 9), ""},
		{"as noisy as before", true, nits(40, 9), nits(40, 9), ""},
		{"quieter", false, copies(29), copies(0), ""},
	} {
		fixtures := suite(10, 0)
		for i := range fixtures {
			if tt.clean {
				fixtures[i].Expectations = nil
			}
			for trial := range 10 {
				fixtures[i].Before = append(fixtures[i].Before, tt.before(trial))
			}
		}
		d, _ := run(t, fixtures, gate.Settings{}, func(f, trial int) gate.Trial { return tt.after(f + trial) })
		wantHeadlines(t, tt.name, d.Regressions, tt.want)
		if tt.name == "one nit becomes 40" && len(d.Regressions) > 0 {
			if a := d.Regressions[0].Amount; !near(a.Before, 0.9) || a.After < 30 || a.After > 40 {
				t.Errorf("got %+v, want 0.9 to about 36", a)
			}
		}
	}
}

func TestLostLinesFail(t *testing.T) {
	adrift := gate.Trial{Caught: []bool{true}, Misplaced: []bool{true}}
	d, _ := run(t, suite(5, 10), gate.Settings{}, first(5, adrift))
	wantHeadlines(t, "regressions", d.Regressions, "category c0 misplaced")
	if s := d.Regressions[0]; s.Before.Value != 0 || s.After.Value != 1 {
		t.Errorf("got %+v", s)
	}
	d = gate.Decide(record(suite(5, 3), 3, first(5, adrift)), gate.Settings{})
	wantHeadlines(t, "recorded", d.Regressions, "category c0 misplaced")
}

func TestCatchingMoreOrLessIsNotMisplacing(t *testing.T) {
	// The second defect is misplaced whenever it is caught.
	trial := func(a, b bool) gate.Trial { return gate.Trial{Caught: []bool{a, b}, Misplaced: []bool{false, b}} }
	for what, sides := range map[string][2]gate.Trial{
		"more": {trial(true, false), trial(true, true)},
		"less": {trial(true, true), trial(false, true)},
	} {
		fixtures := suite(20, 0)
		for i := range fixtures {
			fixtures[i].Expectations = []gate.Expectation{{ID: "a"}, {ID: "b"}}
			fixtures[i].Before = append(times(9, sides[0]), sides[1])
		}
		d, _ := run(t, fixtures, gate.Settings{FirstPass: 10}, first(20, sides[1]))
		for _, s := range append(d.Regressions, d.Suspicions...) {
			if s.Metric == gate.Misplaced {
				t.Errorf("catching %s is told as %s", what, name(s))
			}
		}
	}
}

// withBurst runs a steady reviewer whose calls from start on, size in all, are
// invalid. Calls go out one at a time, lower trial numbers first.
func withBurst(fixtures []gate.Fixture, s gate.Settings, start, size int) (d gate.Decision, calls int) {
	for d = gate.Decide(fixtures, s); d.Want != nil; d = gate.Decide(fixtures, s) {
		for trial := range gate.DefaultMaxTrials {
			for i := range fixtures {
				if f := &fixtures[i]; len(f.After) == trial && trial < d.Want[i] {
					f.After = append(f.After, hit)
					f.After[trial].Invalid = calls >= start && calls < start+size
					calls++
				}
			}
		}
	}
	return d, calls
}

func TestBurstOfInvalidAnswersPasses(t *testing.T) {
	for _, s := range []gate.Settings{{}, {FirstPass: 1}, {MinRecall: map[string]float64{"c0": 1, "c4": 0.95}}} {
		for _, fixtures := range []int{1, 2, 5, 12, 50} {
			for _, size := range []int{3, 5, 8} {
				for start := 0; start < 2*fixtures; start += 1 + fixtures/8 {
					d, _ := withBurst(suite(fixtures, 10), s, start, size)
					if len(d.Regressions)+len(d.Breaches)+len(d.Untestable) > 0 {
						t.Errorf("%+v, %d fixtures, %d calls from %d: %q, %d breaches, untestable %q", s, fixtures,
							size, start, headlines(d.Regressions), len(d.Breaches), headlines(d.Untestable))
					}
				}
			}
		}
	}
	if d, calls := withBurst(suite(50, 10), gate.Settings{}, 20, 40); len(d.Regressions) > 0 || calls > 200 {
		t.Errorf("a long burst: %q after %d calls", headlines(d.Regressions), calls)
	}
}

func TestLastingInvalidAnswersFail(t *testing.T) {
	for _, s := range []gate.Settings{{}, {MaxTrials: 2}, {FirstPass: 20}} {
		d, _ := withBurst(suite(50, 10), s, 20, 10_000)
		wantHeadlines(t, fmt.Sprintf("%+v", s), d.Regressions, "suite suite invalid")
	}
	for _, trials := range []int{1, 2, 3, 10} {
		d := gate.Decide(record(suite(20, trials), trials, first(20, invalid)), gate.Settings{})
		wantHeadlines(t, fmt.Sprint(trials, " recorded"), d.Regressions, "suite suite invalid")
	}
	d, _ := run(t, suite(5, 0), gate.Settings{MinRecall: map[string]float64{"c0": 0.8}}, first(5, invalid))
	if len(d.Breaches) != 1 {
		t.Errorf("got %+v, want a breach", d)
	}
}

func TestUntestableLosses(t *testing.T) {
	traded := func(size, lost int) []gate.Fixture {
		fixtures := record(suite(size, 1), 1, first(lost, miss))
		fixtures[size-1].Before = times(1, miss)
		return fixtures
	}
	half := func(f, trial int) gate.Trial { return gate.Trial{Caught: []bool{f > 0 || trial%2 == 1}} }
	for _, tt := range []struct {
		name     string
		fixtures []gate.Fixture
		answer   reviewer
		want     string
	}{
		{"one recorded answer, all lost", record(suite(5, 1), 1, first(5, miss)), nil, "category c0 recall"},
		{"one lost", record(suite(8, 1), 1, first(1, miss)), nil, "fixture f0 1 recall"},
		{"most lost, one gained", traded(10, 8), nil, "suite suite recall"},
		{"one lost, one gained", traded(10, 1), nil, ""},
		{"none lost", record(suite(8, 1), 1, first(0, miss)), nil, ""},
		{"a short baseline", suite(1, 1), first(1, miss), "fixture f0 1 recall"},
		{"a short baseline and one miss", suite(20, 3), half, ""},
		{"a suspicion in a sound suite", suite(3, 10), half, ""},
		{"a suspicion in recorded answers", record(suite(3, 10), 10, half), nil, ""},
	} {
		d, _ := run(t, tt.fixtures, gate.Settings{}, tt.answer)
		wantHeadlines(t, tt.name, d.Untestable, tt.want)
		wantHeadlines(t, tt.name+": regressions", d.Regressions, "")
	}
}
