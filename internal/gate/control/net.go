package control

import (
	"math"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// netBets plans bets on a group's net loss, for when single fixtures are not gated
// and a gain in one member offsets a loss in another.
//
// Every member gets the same stake and number of pairs, and an offset that takes
// away how its expected outcome differs from the mean. The bets' expected factors
// then average at most 1 if there is no net loss, so their product is at most 1 too.
func (t *test) netBets(s *suspect) []bet {
	var bets []bet
	scale, rounds := 1.0, math.MaxInt
	for member, fixture := range s.question.Members {
		if !t.pairs.cutShort(fixture) {
			bets = append(bets, t.newBet(s, member))
			scale = max(scale, float64(len(s.question.Entries(member))))
			rounds = min(rounds, t.pairs.left(fixture))
		}
	}
	if len(bets) == 0 || rounds <= 0 {
		return nil
	}

	n := float64(len(bets))
	var mean, variance, highest float64
	for i := range bets {
		b := &bets[i]
		loss, spread := t.guess(s, b.member)
		b.mean = loss / scale
		mean += b.mean / n
		variance += spread / (scale * scale * n)
		highest = max(highest, b.mean)
	}
	if mean <= 0 {
		return nil
	}
	// The worst outcome must leave some of the evidence.
	stake := min(mean/(variance+mean*mean), mostStake/(1+highest-mean))
	growth := stake*mean - stake*stake*(variance+mean*mean)/2
	const enoughPairs = 16 // to prove most losses in a single fixture
	if growth*n*enoughPairs < t.missing(s)/2 {
		return nil // So small a loss is out of reach.
	}
	rounds = min(rounds, max(1, t.batchSize(s, growth)/len(bets)))
	for i := range bets {
		b := &bets[i]
		b.to, b.stake, b.scale, b.offset = b.from+rounds, stake, scale, mean-b.mean
	}
	return bets
}

// guess gives the mean and variance of the loss in a member's next pair. Unlike
// the model, it allows for a member that got better.
func (t *test) guess(s *suspect, member int) (loss, variance float64) {
	// toward is the tally's share, with a few imagined trials at another share.
	toward := func(share, imagined float64, t stats.Tally) float64 {
		return (share*imagined + float64(t.Hits)) / (imagined + float64(t.Trials))
	}
	fixture := s.question.Members[member]
	tallies := s.question.Count(member, t.pairs.oldTrials(fixture), t.pairs.newTrials(fixture))
	for _, c := range tallies {
		was := toward(t.model.prior.After(c.Baseline).Mean(), 3, c.Old)
		is := toward(was, 0.5, c.New)
		loss += was - is
		variance += (was*(1-was) + is*(1-is)) * math.Sqrt(float64(len(tallies)))
	}
	return loss, variance
}
