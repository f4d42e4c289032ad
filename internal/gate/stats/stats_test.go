package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*math.Abs(want)
}

// relabellings lists the sum of After under every relabelling of the strata.
func relabellings(strata []Stratum) []int {
	sums := []int{0}
	for _, s := range strata {
		pool := slices.Concat(s.Before, s.After)
		var next []int
		for chosen := range uint(1) << len(pool) {
			if bits.OnesCount(chosen) != len(s.After) {
				continue
			}
			total := 0
			for i, x := range pool {
				total += x * int(chosen>>i&1)
			}
			for _, earlier := range sums {
				next = append(next, earlier+total)
			}
		}
		sums = next
	}
	return sums
}

func TestLowerMatchesEnumeration(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var strata []Stratum
		observed := 0
		for range rapid.IntRange(0, 3).Draw(t, "strata") {
			scores := rapid.IntRange(rapid.IntRange(-4, 0).Draw(t, "low"), 1)
			s := Stratum{rapid.SliceOfN(scores, 0, 4).Draw(t, "before"), rapid.SliceOfN(scores, 0, 3).Draw(t, "after")}
			strata = append(strata, s)
			observed += sum(s.After)
		}
		sums := relabellings(strata)
		lowest, highest := slices.Min(sums), slices.Max(sums)
		share := func(from, to int) float64 {
			n := 0
			for _, x := range sums {
				if from <= x && x <= to {
					n++
				}
			}
			return float64(n) / float64(len(sums))
		}
		if got, want := Lower(strata), share(lowest, observed); !near(got, want, 1e-9) {
			t.Fatalf("Lower is %g, want %g", got, want)
		}
		if got, want := Least(strata), min(share(lowest, lowest), share(highest, highest)); !near(got, want, 1e-9) {
			t.Fatalf("Least is %g, want %g", got, want)
		}
	})
}

func TestLowerOnManyStrata(t *testing.T) {
	// One trial a side makes it the sign test, whose tail is binomial.
	const n, gains = 20_000, 9_700
	strata := slices.Repeat([]Stratum{{[]int{1}, []int{0}}}, n)
	for i := range gains {
		strata[i] = Stratum{[]int{0}, []int{1}}
	}
	if got, want := Lower(strata), binomialTail(gains, n, 0.5); !near(got, want, 1e-6) {
		t.Errorf("got %g, want %g", got, want)
	}
	if got, want := Shortfall(strata), 600/math.Sqrt(n); !near(got, want, 1e-9) {
		t.Errorf("shortfall is %g, want %g", got, want)
	}
}

func TestSeparated(t *testing.T) {
	if got := Separated(10, 2); !near(got, 1.0/66, 1e-9) {
		t.Errorf("got %g, want 1/66", got)
	}
}

func TestUnderIsAPValue(t *testing.T) {
	const runs, level = 2000, 0.2
	r := rand.New(rand.NewPCG(1, 2))
	for _, chances := range [][]float64{{0.5}, {0.9, 0.9, 0.9}, {1, 1, 1, 0.1}, {0.2, 0.99}} {
		for _, rounds := range []int{1, 4, 20} {
			alarms := 0
			for range runs {
				var draws []Draw
				total := 0.0
				for _, p := range slices.Repeat(chances, rounds) {
					draws = append(draws, Draw{Value: math.Floor(r.Float64() + p), Guess: math.Round(p)})
					total += p
				}
				if Under(draws, total, true) <= level {
					alarms++
				}
			}
			if alarms > level*runs {
				t.Errorf("%v, %d rounds: %d alarms in %d", chances, rounds, alarms, runs)
			}
		}
	}
}

func TestUnderRewardsPredictableDraws(t *testing.T) {
	steady := slices.Repeat([]Draw{{1, 1}, {0, 0}}, 50)
	erratic := slices.Repeat([]Draw{{1, 0.5}, {0, 0.5}}, 50)
	if s, e := Under(steady, 60, true), Under(erratic, 60, true); s > 0.001 || e < 0.01 {
		t.Errorf("steady %g, erratic %g", s, e)
	}
}

func TestLogThinnedMatchesIntegration(t *testing.T) {
	b, seen, drop := Beta{3, 2}, Tally{2, 5}, 0.4
	marginal := func(keep float64) (total float64) {
		for p := 0.00005; p < 1; p += 0.0001 {
			hit, miss := keep*p, 1-keep*p
			total += p * p * (1 - p) * hit * hit * miss * miss * miss
		}
		return total
	}
	if got, want := b.LogThinned(seen, drop), math.Log(marginal(1-drop)/marginal(1)); !near(got, want, 1e-4) {
		t.Errorf("got %g, want %g", got, want)
	}
}

func TestFitBeta(t *testing.T) {
	steady := FitBeta(slices.Repeat([]Tally{{10, 10}, {0, 10}}, 25))
	erratic := FitBeta(slices.Repeat([]Tally{{7, 10}, {9, 10}}, 25))
	if steady.A >= 1 || steady.B >= 1 || erratic.A+erratic.B < 4 || !near(erratic.Mean(), 0.8, 0.05) {
		t.Errorf("steady %+v, erratic %+v", steady, erratic)
	}
}
