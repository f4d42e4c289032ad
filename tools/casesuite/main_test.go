package main

import (
	"slices"
	"testing"
)

func TestRanks(t *testing.T) {
	if got, want := ranks([]float64{0.3, 0.1, 0.3, 0.9}), []float64{2.5, 1, 2.5, 4}; !slices.Equal(got, want) {
		t.Errorf("ranks = %v, want %v", got, want)
	}
}
