package gate_test

import (
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

func floor(name string, least float64) gate.Settings {
	return gate.Settings{MinRecall: map[string]float64{name: least}}
}

func TestFloorNeedsNoDropAndNoBaseline(t *testing.T) {
	for _, tt := range []struct {
		size, missed int
		floor        float64
		breach       bool
	}{
		{1, 1, 0.1, true}, {1, 1, 0.9, true}, {2, 1, 0.6, true}, {4, 1, 0.76, true}, {5, 1, 0.9, true}, {5, 1, 1, true},
		{5, 1, 0.8, false}, {2, 1, 0.5, false}, {5, 0, 1, false}, {1, 1, 0, false},
	} {
		for _, baseline := range []int{0, 10} {
			fixtures := suite(tt.size, baseline)
			for i := range tt.missed {
				fixtures[i].Before = times(baseline, miss)
			}
			d, calls := run(t, fixtures, floor("c0", tt.floor), first(tt.missed, miss))
			if len(d.Breaches) == 1 != tt.breach || len(d.Doubts)+len(d.Regressions) > 0 ||
				!tt.breach && calls > 2*tt.size {
				t.Errorf("%+v, baseline %d: %d calls, %+v", tt, baseline, calls, d)
			}
		}
	}
}

func TestFloorOnATag(t *testing.T) {
	fixtures := suite(10, 0)
	fixtures[0].Tags = []string{"critical"}
	fixtures[7].Expectations[0].Tags = []string{"critical"}
	d, _ := run(t, fixtures, floor("critical", 0.9), first(1, miss))
	if len(d.Breaches) != 1 {
		t.Fatalf("got %+v", d)
	}
	if b := d.Breaches[0]; b.Scope != gate.ScopeTag || b.Recall.Value != 0.5 || len(b.Fixtures) != 2 {
		t.Errorf("got %+v", b)
	}
}

func TestFloorIgnoresKnownMisses(t *testing.T) {
	fixtures := suite(5, 0)
	fixtures[0].Expectations[0].KnownMiss = true
	if d, _ := run(t, fixtures, floor("c0", 1), first(1, miss)); len(d.Breaches)+len(d.Doubts) > 0 {
		t.Errorf("got %+v", d)
	}
}

func TestRecallJustUnderTheFloorIsADoubt(t *testing.T) {
	threeInFour := func(f, trial int) gate.Trial { return gate.Trial{Caught: []bool{(f+trial)%4 != 0}} }
	if d, _ := run(t, suite(5, 0), floor("c0", 0.8), threeInFour); len(d.Breaches) != 0 || len(d.Doubts) != 1 {
		t.Errorf("got %+v", d)
	}
}

func TestLuckyFirstPassDoesNotClearALowBaseline(t *testing.T) {
	fixtures := suite(1, 0)
	fixtures[0].Before = append(times(3, hit), times(7, miss)...)
	lucky := func(_, trial int) gate.Trial { return gate.Trial{Caught: []bool{trial < 2}} }
	if d, _ := run(t, fixtures, floor("c0", 0.9), lucky); len(d.Breaches) != 1 {
		t.Errorf("got %+v", d)
	}
}

func TestFloorOnRecordedAnswers(t *testing.T) {
	for missed, want := range map[int]int{1: 0, 3: 1} {
		d := gate.Decide(record(suite(5, 0), 1, first(missed, miss)), floor("c0", 0.85))
		if len(d.Breaches) != want || len(d.Doubts) != 1-want {
			t.Errorf("%d missed: got %+v", missed, d)
		}
	}
}
