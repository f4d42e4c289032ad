package stats

import "math"

// Z95 is the normal quantile of a two-sided 95% interval.
const Z95 = 1.959963984540054

// UpperQuantile is the z that a standard normal variable exceeds with chance p.
func UpperQuantile(p float64) float64 {
	return math.Sqrt2 * math.Erfcinv(2*p)
}

// Wilson is the 95% score interval of a share seen in n trials. n may be an
// effective size, and so fractional. With no trials it is 0 to 1.
func Wilson(share, n float64) (low, high float64) {
	if n <= 0 {
		return 0, 1
	}
	k := Z95 * Z95 / n
	centre := (share + k/2) / (1 + k)
	half := math.Sqrt(k*share*(1-share)+k*k/4) / (1 + k)
	return max(0, min(share, centre-half)), min(1, max(share, centre+half))
}

// A Draw is an observation between 0 and 1, independent of the others.
type Draw struct {
	Value float64
	// Guess, between 0 and 1 too, predicts Value from earlier data only. A poor
	// guess costs power, never validity.
	Guess float64
}

// Under is a p-value for the hypothesis that the draws' means, which may all
// differ, sum to at least total. binary promises that a draw can only be 0 or 1.
//
// It is twice the lesser of two bounds: the binomial one is strong for few
// draws, and the empirical Bernstein one for predictable draws.
func Under(draws []Draw, total float64, binary bool) float64 {
	var seen, surprise float64
	for _, d := range draws {
		seen += d.Value
		surprise += (d.Value - d.Guess) * (d.Value - d.Guess)
	}
	if seen >= total {
		return 1
	}

	// Hoeffding (1956) for binary draws, and Bentkus (2004) for bounded ones.
	binomial := binomialTail(int(math.Ceil(seen-1e-9)), len(draws), total/float64(len(draws)))
	if !binary || seen > total-1 {
		binomial *= math.E
	}

	// Each bet gives an e-value (Waudby-Smith and Ramdas, 2024); so does their mean.
	bets := [...]float64{0.05, 0.2, 0.5, 0.8, 0.95}
	e := 0.0
	for _, bet := range bets {
		e += math.Exp(bet*(total-seen)+(math.Log1p(-bet)+bet)*surprise) / float64(len(bets))
	}
	return min(1, 2*binomial, 2/e)
}

// binomialTail is the chance of at most k successes in n trials.
func binomialTail(k, n int, p float64) float64 {
	if k >= n {
		return 1
	}
	if p >= 1 {
		return 0
	}
	tail := 0.0
	for i := 0; i <= k; i++ {
		tail += math.Exp(logChoose(n, i) + float64(i)*math.Log(p) + float64(n-i)*math.Log1p(-p))
	}
	return tail
}
