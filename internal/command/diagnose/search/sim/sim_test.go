package sim

import "testing"

// The bounds are the published targets. The table's own figures need more runs.
func TestTargets(t *testing.T) {
	for i, c := range Cases() {
		f := c.Measure(300, 1)
		exact := c.Culprits == 0 || c.Before == 1
		switch {
		case f.Innocent > 0.02,
			i == 0 && (f.Exact < 0.95 || f.Calls > 200),
			c.Culprits == 2 && f.Exact < 0.85,
			c.Before == 1 && f.Calls > float64(70+c.Fixtures),
			exact && f.Exact < 0.98 || c.Before == 1 && f.Exact < 1,
			c.Culprits == 0 && c.Fluke == 0 && f.Upstream < 0.95,
			c.Culprits > 0 && f.Upstream > 0.02:
			t.Errorf("%s: %+v", c.Name, f)
		}
	}
}
