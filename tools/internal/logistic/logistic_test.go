package logistic

import (
	"math"
	"testing"
)

func TestFitRecoversLogOdds(t *testing.T) {
	// One in five match without the feature, and four in five with it.
	var all []Sample
	for i := range 5000 {
		all = append(all, Sample{[]float64{1, 0}, i%5 == 0, 1}, Sample{[]float64{1, 1}, i%5 != 0, 1})
	}
	if w := Fit(all, 4); math.Abs(w[0]+math.Log(4)) > 0.02 || math.Abs(w[1]-math.Log(16)) > 0.02 {
		t.Errorf("weights %v, want -log 4 and log 16", w)
	}
}
