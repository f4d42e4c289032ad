package report

import "testing"

func TestARatesCountAgreesWithItsPercentage(t *testing.T) {
	for want, r := range map[string]Rate{
		"-":             {},
		"60% (18/30)":   {Count: 18, Total: 30, Value: 0.6},
		"44% (4.4/10)":  {Count: 22, Total: 76, Value: 0.44, Units: 10},
		"33% (2/6)":     {Count: 4, Total: 30, Value: 1.0 / 3, Units: 6},
		"44% (1.32/3)":  {Count: 5, Total: 24, Value: 0.44, Units: 3},
		"87% (43.5/50)": {Count: 106, Total: 171, Value: 0.87, Units: 50},
	} {
		if got := r.String(); got != want {
			t.Errorf("%+v reads %q, want %q", r, got, want)
		}
	}
}
