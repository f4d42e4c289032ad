package control

import (
	"math"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// Catches is gate.Catches with a control: it estimates whether a group that loses
// a share of its catches at random is picked and then proven, four times in five.
func Catches(parts []gate.Part, drop float64, s gate.Settings) bool {
	const (
		// pickingEvidence is about the log likelihood ratio at which a group is picked.
		pickingEvidence = 1.5
		usually         = 1.0 // standard deviations: both stages must succeed
	)
	var picking, proof total
	for _, p := range parts {
		count := p.Count / math.Sqrt(float64(p.Together))
		was, is := p.Chance, p.Chance*(1-min(drop, drops[len(drops)-1]))
		picking.add(count*float64(p.First), is, math.Log(is/was), 1-is, math.Log((1-is)/(1-was)))
		f := forecast{was * (1 - is), is * (1 - was)}
		proof.add(count*float64(p.Most-p.First), f.loss, math.Log1p(f.stake()), f.win, math.Log1p(-f.stake()))
	}
	return picking.mean-usually*math.Sqrt(picking.variance) >= pickingEvidence &&
		proof.mean-usually*math.Sqrt(proof.variance) >= -math.Log(s.ShiftAlarm())
}

// A total is a sum of independent terms.
type total struct {
	mean, variance float64
}

// add adds n terms that are x with chance p, y with chance q, and otherwise 0.
func (t *total) add(n, p, x, q, y float64) {
	mean := p*x + q*y
	t.mean += n * mean
	t.variance += n * (p*x*x + q*y*y - mean*mean)
}
