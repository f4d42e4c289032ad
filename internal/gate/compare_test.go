package gate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
)

func near(got, want float64) bool {
	return math.Abs(got-want) <= 1e-3*math.Abs(want)
}

func TestCompareRows(t *testing.T) {
	fixtures := record(suite(2, 3), 3, first(1, gate.Trial{Caught: []bool{true}, Forbidden: 1}))
	fixtures = append(fixtures, gate.Fixture{Name: "only in A", Before: times(3, hit)})
	var got []string
	for _, row := range gate.Compare(fixtures, 0) {
		got = append(got, name(row.Shift))
		if row.Proven || row.Low > row.Delta || row.High < row.Delta || row.Low == row.High {
			t.Errorf("got %+v", row)
		}
	}
	want := []string{
		"suite suite recall", "category c0 recall", "fixture f0 1 recall", "fixture f1 1 recall", "suite suite invalid",
		"suite suite noise forbidden", "category c0 noise forbidden", "fixture f0 noise forbidden",
		"suite suite noise over_limit", "suite suite noise buried",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if rows := gate.Compare(nil, 0); len(rows) != 0 {
		t.Errorf("no fixtures gave %+v", rows)
	}
}

func TestCompareOneTrialASide(t *testing.T) {
	for lost, proven := range map[int]bool{7: false, 8: true} {
		row := gate.Compare(record(suite(20, 1), 1, first(lost, miss)), 0.01)[0]
		// With one trial a side the test is the sign test.
		if !near(row.P, 2/math.Exp2(float64(lost))) || !near(row.Delta, -float64(lost)/20) || row.High >= 0 ||
			row.Proven != proven || row.Headline != proven || row.Better {
			t.Errorf("%d lost: got %+v", lost, row)
		}
	}
}

func TestCompareSaysWhichSideIsBetter(t *testing.T) {
	fixtures := record(suite(5, 10), 10, first(5, gate.Trial{Caught: []bool{true}, Forbidden: 1}))
	fixtures[0].Before = times(10, miss)
	var got []string
	for _, row := range gate.Compare(fixtures, 0) {
		if row.Headline {
			got = append(got, name(row.Shift))
			if row.Delta <= 0 || row.Better != (row.Metric == gate.Recall) {
				t.Errorf("got %+v", row)
			}
		}
	}
	if want := []string{"fixture f0 1 recall", "category c0 noise forbidden"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRates(t *testing.T) {
	one := suite(1, 10)
	one[0].After = append(times(18, hit), times(12, miss)...)
	if _, r := gate.RecallOf(one, nil); r.Value != 0.6 || !near(r.Low, 0.4232) || !near(r.High, 0.7541) {
		t.Errorf("18 of 30: got %+v", r)
	}

	// A fixture that was tried more often weighs no more.
	fixtures := suite(2, 10)
	fixtures[0].After, fixtures[1].After = times(18, miss), times(2, hit)
	before, after := gate.RecallOf(fixtures, nil)
	if before.Count != 20 || after.Count != 2 || after.Total != 20 || after.Value != 0.5 ||
		before.Units != 0 || after.Units != 2 {
		t.Errorf("got %+v, then %+v", before, after)
	}
	second := func(f *gate.Fixture, _ gate.Expectation) bool { return f.Name == "f1" }
	if _, after := gate.RecallOf(fixtures, second); after.Count != 2 || after.Total != 2 {
		t.Errorf("f1: got %+v", after)
	}
}
