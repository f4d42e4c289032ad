package main

import (
	"math"
	"testing"
)

func TestRegressRecoversLogOdds(t *testing.T) {
	// One in five match without the feature, and four in five with it.
	var all []sample
	for i := range 5000 {
		all = append(all, sample{[]float64{1, 0}, i%5 == 0}, sample{[]float64{1, 1}, i%5 != 0})
	}
	if w := regress(all); math.Abs(w[0]+math.Log(4)) > 0.02 || math.Abs(w[1]-math.Log(16)) > 0.02 {
		t.Errorf("weights %v, want -log 4 and log 16", w)
	}
}
