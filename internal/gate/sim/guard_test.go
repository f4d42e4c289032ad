package sim

import (
	"testing"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/margin"
)

// These guard the published tables. They take far fewer runs, so the bounds allow
// for the luck of a seed.

func TestControlTable(t *testing.T) {
	bounds := []struct {
		runs             int
		least, most, pay float64
	}{
		{150, 0, 0.01, 1.95}, {40, 0, 0.03, 4}, {60, 0.7, 1, 3}, {60, 0.93, 1, 3.3}, {60, 0.93, 1, 4.3},
	}
	for i, c := range ControlCases() {
		want := bounds[i]
		got := c.Measure(Controlled(baselineTrials), want.runs, 1)
		if got.Red < want.least || got.Red > want.most || got.Calls > want.pay {
			t.Errorf("%s: got %+v, want %+v", c.Name, got, want)
		}
	}
}

// Both reviewers are far under their baseline, so every run is followed up, and the
// rate is one at which a broken bound would show in few runs.
func TestControlKeepsItsFalseAlarmRate(t *testing.T) {
	const rate = 0.3
	c := Case{World: badDay(changed(suiteSize, 1, 1)), Settings: gate.Settings{FalseAlarm: rate}}
	if got := c.Measure(Controlled(baselineTrials), 100, 1); got.Red > rate || got.Red == 0 {
		t.Errorf("red in %g of runs, want some, and at most %g", got.Red, rate)
	}
}

func TestMarginTable(t *testing.T) {
	s := margin.Settings{Margin: Margin}
	if got := (Case{World: standard}).MeasureMargin(s, 100, 1); got.NoWorse < 0.9 {
		t.Errorf("an equal reviewer: got %+v", got)
	}
	got := Case{World: worseBy(Margin, standard)}.MeasureMargin(s, 300, 1)
	if max(got.NoWorse, got.Worse) > margin.Risk {
		t.Errorf("a reviewer on the margin: got %+v", got)
	}
}

func TestQuotedDropIsUsuallyCaught(t *testing.T) {
	for _, control := range []bool{false, true} {
		c := PowerCase{Size: categorySize, Baseline: baselineTrials, Control: control}
		if got := c.Measure(80, 1); got.Red < 0.72 || got.Red > 0.98 {
			t.Errorf("%+v: got %+v, want about four in five", c, got)
		}
	}
}
