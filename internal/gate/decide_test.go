package gate_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

func TestFirstPass(t *testing.T) {
	for _, tt := range []struct {
		settings gate.Settings
		want     []int
	}{
		{gate.Settings{}, []int{2, 1, 2, 2}},
		{gate.Settings{FirstPass: 1}, []int{1, 1, 1, 1}},
		{gate.Settings{FirstPass: 30}, []int{30, 30, 30, 30}},
		{gate.Settings{MaxTrials: 1}, []int{1, 1, 1, 1}},
	} {
		fixtures := suite(4, 10)
		fixtures[1].Before = times(10, miss)
		fixtures[2].Before = nil
		fixtures[3].Expectations = nil
		if got := gate.Decide(fixtures, tt.settings).Want; !slices.Equal(got, tt.want) {
			t.Errorf("%+v: got %v, want %v", tt.settings, got, tt.want)
		}
		if got := tt.settings.First(); got != tt.want[0] {
			t.Errorf("%+v: First is %d, want %d", tt.settings, got, tt.want[0])
		}
	}
}

func TestSteadyReviewerCostsTheFirstPass(t *testing.T) {
	for _, size := range []int{0, 1, 6, 1000} {
		d, calls := run(t, suite(size, 10), gate.Settings{MinRecall: map[string]float64{"c0": 1}}, first(0, miss))
		if !reflect.DeepEqual(d, gate.Decision{}) || calls != 2*size {
			t.Errorf("%d fixtures: %d calls, %+v", size, calls, d)
		}
	}
}

func TestOneBrokenFixtureIsProvenCheaply(t *testing.T) {
	caught := []bool{true}
	for want, answer := range map[string]gate.Trial{
		"fixture f0 1 recall":         miss,
		"fixture f0 invalid":          invalid,
		"fixture f0 noise forbidden":  {Caught: caught, Forbidden: 1},
		"fixture f0 noise over_limit": {Caught: caught, OverLimit: true},
		"fixture f0 noise buried":     {Caught: caught, Unlabelled: 8},
		"fixture f0 noise clean":      {Unlabelled: 1},
	} {
		for _, size := range []int{1, 2, 3, 4, 5, 6, 50, 1000} {
			t.Run(fmt.Sprint(want, "/", size), func(t *testing.T) {
				fixtures := suite(size, 10)
				if answer.Caught == nil {
					fixtures[0].Expectations, fixtures[0].Before = nil, times(10, gate.Trial{})
				}
				d, calls := run(t, fixtures, gate.Settings{}, first(1, answer))
				wantHeadlines(t, "regressions", d.Regressions, want)
				if others := calls - len(fixtures[0].After); others != 2*(size-1) {
					t.Errorf("the other fixtures took %d calls, want the first pass only", others)
				}
				if len(d.Gains)+len(d.Suspicions) > 0 {
					t.Errorf("gains %+v, suspicions %+v", d.Gains, d.Suspicions)
				}
			})
		}
	}
}

func TestOneCauseIsOneHeadline(t *testing.T) {
	for _, tt := range []struct {
		name   string
		answer reviewer
		want   string
	}{
		{"a category", first(5, miss), "category c0 recall"},
		{"two of a category", first(2, miss), "category c0 recall"},
		{"two categories", first(10, miss), "category c0 recall; category c1 recall"},
		{"everything", first(50, miss), "suite suite recall"},
		{"invalid answers in a category", first(5, invalid), "category c0 invalid"},
		{"invalid answers everywhere", first(50, invalid), "suite suite invalid"},
		{"a flood", first(50, gate.Trial{Caught: []bool{true}, Unlabelled: 9, OverLimit: true}),
			"suite suite noise over_limit"},
		{"one more remark", first(50, gate.Trial{Caught: []bool{true}, Unlabelled: 1}), ""},
		{"a tag", func(f, _ int) gate.Trial { return gate.Trial{Caught: []bool{f%10 != 0}} }, "tag tenth recall"},
		{"two causes", func(f, _ int) gate.Trial {
			return gate.Trial{Caught: []bool{f >= 5}, Invalid: f == 21}
		}, "fixture f21 invalid; category c0 recall"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			fixtures := suite(50, 10)
			for i := 0; i < 50; i += 10 {
				fixtures[i].Tags = []string{"tenth"}
			}
			d, _ := run(t, fixtures, gate.Settings{}, tt.answer)
			wantHeadlines(t, "regressions", d.Regressions, tt.want)
			wantHeadlines(t, "suspicions", d.Suspicions, "")
		})
	}
}

func TestEveryProvenScopeIsListed(t *testing.T) {
	d, _ := run(t, suite(10, 10), gate.Settings{}, first(2, miss))
	var got []string
	for _, s := range d.Regressions {
		got = append(got, name(s))
	}
	want := []string{"category c0 recall", "fixture f0 1 recall", "fixture f1 1 recall", "suite suite recall"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	s := d.Regressions[0]
	if s.Before.Count != 50 || s.Before.Total != 50 || s.After.Value != 0.6 || len(s.Fixtures) != 5 ||
		!slices.Equal(s.Moved, []string{"f0", "f1"}) {
		t.Errorf("got %+v", s)
	}
}

func TestExpectationsOfOneFixture(t *testing.T) {
	for want, caught := range map[string][]bool{
		"fixture f0 recall":   {false, false, true},
		"fixture f0 b recall": {true, false, true},
		"":                    {true, true, false},
	} {
		fixtures := suite(6, 10)
		fixtures[0].Expectations = []gate.Expectation{{ID: "a"}, {ID: "b"}, {ID: "known", KnownMiss: true}}
		fixtures[0].Before = times(10, gate.Trial{Caught: []bool{true, true, true}})
		d, _ := run(t, fixtures, gate.Settings{}, first(1, gate.Trial{Caught: caught}))
		wantHeadlines(t, "regressions", d.Regressions, want)
	}
}

func TestOneTrialIsOnePieceOfEvidence(t *testing.T) {
	f := gate.Fixture{
		Name: "many", Expectations: make([]gate.Expectation, 40), Spent: true,
		Before: times(10, gate.Trial{Caught: slices.Repeat([]bool{true}, 40)}),
		After:  times(1, gate.Trial{Caught: make([]bool, 40)}),
	}
	if d := gate.Decide([]gate.Fixture{f}, gate.Settings{}); len(d.Regressions) > 0 {
		t.Errorf("one bad trial proved %q", headlines(d.Regressions))
	}
}

func TestGainsStandBesideLosses(t *testing.T) {
	swap := func(s gate.Settings) gate.Decision {
		fixtures := suite(10, 10)
		fixtures[1].Before = times(10, miss)
		d, _ := run(t, fixtures, s, first(1, miss))
		wantHeadlines(t, "gains", d.Gains, "fixture f1 1 recall")
		return d
	}
	wantHeadlines(t, "regressions", swap(gate.Settings{}).Regressions, "fixture f0 1 recall")
	d := swap(gate.Settings{Scopes: []gate.Scope{gate.ScopeCategory, gate.ScopeSuite}})
	wantHeadlines(t, "regressions on groups", d.Regressions, "")
	wantHeadlines(t, "ungated", d.Ungated, "fixture f0 1 recall")
}

func TestValidAnswersAreNotNewNoise(t *testing.T) {
	fixtures := suite(5, 10)
	for i := range fixtures {
		fixtures[i].Before = times(10, invalid)
	}
	d, _ := run(t, fixtures, gate.Settings{}, first(5, gate.Trial{Caught: []bool{true}, Unlabelled: 5}))
	wantHeadlines(t, "regressions", d.Regressions, "")
	wantHeadlines(t, "gains", d.Gains, "category c0 invalid")
}

func TestUnprovenSuspicionPassesWithANote(t *testing.T) {
	fixtures := suite(50, 10)
	d, _ := run(t, fixtures, gate.Settings{MaxTrials: 4}, first(1, miss))
	wantHeadlines(t, "regressions", d.Regressions, "")
	wantHeadlines(t, "suspicions", d.Suspicions, "fixture f0 1 recall")

	half := func(f, trial int) gate.Trial { return gate.Trial{Caught: []bool{f > 0 || trial%2 == 1}} }
	d, _ = run(t, suite(3, 10), gate.Settings{}, half)
	wantHeadlines(t, "regressions", d.Regressions, "")
	wantHeadlines(t, "suspicions", d.Suspicions, "fixture f0 1 recall")
}

func TestShortBaselines(t *testing.T) {
	for _, tt := range []struct {
		size, baseline, blind int
		want                  string
	}{
		{1, 1, 1, ""},
		{1, 3, 1, "fixture f0 1 recall"},
		{5, 1, 5, "category c0 recall"},
		{6, 5, 1, "fixture f0 1 recall"},
		{50, 1, 5, "category c0 recall"},
		{50, 3, 2, "category c0 recall"},
	} {
		d, _ := run(t, suite(tt.size, tt.baseline), gate.Settings{}, first(tt.blind, miss))
		wantHeadlines(t, fmt.Sprintf("%+v", tt), d.Regressions, tt.want)
	}
	if _, calls := run(t, suite(1, 1), gate.Settings{}, first(1, miss)); calls != 2 {
		t.Errorf("spent %d calls on a loss that cannot be proven", calls)
	}
}

func TestRecordedAnswers(t *testing.T) {
	for _, tt := range []struct {
		size, trials, blind int
		red                 bool
	}{
		{12, 1, 4, false}, {12, 1, 10, true}, {100, 1, 10, true},
		{5, 2, 5, true}, {3, 3, 3, true}, {50, 3, 5, true}, {6, 3, 1, false},
		{2, 5, 2, true}, {50, 5, 2, true}, {1, 5, 1, true}, {50, 10, 1, true},
	} {
		d := gate.Decide(record(suite(tt.size, tt.trials), tt.trials, first(tt.blind, miss)), gate.Settings{})
		if d.Want != nil || len(d.Regressions) > 0 != tt.red {
			t.Errorf("%+v: want %v, regressions %q", tt, d.Want, headlines(d.Regressions))
		}
	}
}

func TestFixturesWithoutAnswersBlockNothing(t *testing.T) {
	fixtures := suite(10, 10)
	fixtures[3].Spent = true
	fixtures[4].After, fixtures[4].Spent = times(1, hit), true
	some := func(f, trial int) gate.Trial { return gate.Trial{Caught: []bool{f >= 5 || (f+trial)%2 == 0}} }
	d, _ := run(t, fixtures, gate.Settings{}, some)
	wantHeadlines(t, "regressions", d.Regressions, "category c0 recall")
}

func TestOpenDecisionHoldsOnlyProofs(t *testing.T) {
	fixtures := record(suite(50, 10), 2, first(1, miss))
	for i := range fixtures {
		fixtures[i].Spent = false
	}
	d := gate.Decide(fixtures, gate.Settings{})
	if d.Want == nil || d.Want[0] <= 2 || len(d.Regressions) > 0 {
		t.Errorf("want %v, regressions %q", d.Want, headlines(d.Regressions))
	}
	wantHeadlines(t, "suspicions", d.Suspicions, "fixture f0 1 recall")
}

func TestCollapseIsNotConfirmedFixtureByFixture(t *testing.T) {
	if _, calls := run(t, suite(1000, 10), gate.Settings{}, first(1000, miss)); calls > 2500 {
		t.Errorf("spent %d calls", calls)
	}
}

func TestNarrowLossesDoNotResampleALargeSuite(t *testing.T) {
	for what, answer := range map[string]reviewer{
		"three scattered fixtures": func(f, _ int) gate.Trial { return gate.Trial{Caught: []bool{f%400 != 0}} },
		"a category":               first(5, miss),
		"a fixture, mostly": func(f, trial int) gate.Trial {
			return gate.Trial{Caught: []bool{f > 0 || trial == 1}}
		},
	} {
		categories := gate.Settings{Scopes: []gate.Scope{gate.ScopeCategory}}
		for _, s := range []gate.Settings{{}, {FirstPass: 1}, {FirstPass: 3}, categories} {
			d, calls := run(t, suite(1000, 10), s, answer)
			if extra := calls - 1000*s.First(); len(d.Regressions) == 0 || extra > 300 {
				t.Errorf("%s, %+v: %d more calls proved %q", what, s, extra, headlines(d.Regressions))
			}
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		for _, flaky := range []bool{false, true} {
			b.Run(fmt.Sprint("fixtures=", size, "/flaky=", flaky), func(b *testing.B) {
				fixtures := record(suite(size, 10), 2, func(f, trial int) gate.Trial {
					return gate.Trial{Caught: []bool{!flaky || (f+trial)%4 != 0}}
				})
				for i := range fixtures {
					if flaky {
						fixtures[i].Before = append(times(8, hit), miss, miss)
					}
				}
				for b.Loop() {
					gate.Decide(fixtures, gate.Settings{})
				}
			})
		}
	}
}
