package control

import (
	"cmp"
	"math"
	"slices"
)

// A bet is placed on some pairs of one member of a suspect, before they are read.
type bet struct {
	suspect         *suspect
	member, fixture int
	// The pairs are those numbered from up to, but not including, to.
	from, to int
	// stake is the share of the evidence that is bet on each pair, and scale the
	// loss that wins all of it.
	stake, scale float64
	// offset is added to each outcome. The offsets of a suspect's bets sum to 0.
	offset float64
	// growth is the gain in log evidence that a pair is expected to bring.
	growth float64
	// mean is the expected outcome of a pair.
	mean float64
}

// outcome scales a pair's loss to between -1 and 1.
func (b *bet) outcome(loss int) float64 { return max(-1, min(1, float64(loss)/b.scale)) }

// gain is the log of what a pair with this outcome multiplies the evidence by.
func (b *bet) gain(outcome float64) float64 { return math.Log1p(b.stake * (outcome + b.offset)) }

// leastBatch is the fewest pairs that a suspect of each size gets at once.
var leastBatch = [...]int{single: 2, small: 4, large: 10}

// bets plans the suspect's next pairs, or none if it can have no more.
func (t *test) bets(s *suspect) []bet {
	if !t.byFixture {
		return t.netBets(s)
	}
	var bets []bet
	for member, fixture := range s.question.Members {
		if t.pairs.left(fixture) > 0 {
			b, f := t.newBet(s, member), s.belief.forecast(s.fits[member])
			b.stake, b.growth, b.mean = f.stake(), f.growth(), f.loss-f.win
			bets = append(bets, b)
		}
	}
	if len(bets) == 0 {
		return nil
	}
	return t.deal(s, mostTelling(bets))
}

// newBet is on no pairs yet.
func (t *test) newBet(s *suspect, member int) bet {
	fixture := s.question.Members[member]
	next := t.pairs.taken[fixture]
	return bet{suspect: s, member: member, fixture: fixture, from: next, to: next, scale: 1}
}

// mostTelling keeps the bets that promise nearly as much as the best, with the
// fixtures that have had the fewest pairs first.
func mostTelling(bets []bet) []bet {
	const nearly = 0.6
	best := slices.MaxFunc(bets, func(a, b bet) int { return cmp.Compare(a.growth, b.growth) }).growth
	bets = slices.DeleteFunc(bets, func(b bet) bool { return b.growth < min(best, nearly*best) })
	slices.SortStableFunc(bets, func(a, b bet) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.growth, a.growth))
	})
	return bets
}

// deal shares out a batch's pairs among the bets in turn.
func (t *test) deal(s *suspect, bets []bet) []bet {
	n := t.batchSize(s, bets[0].growth)
	for i := range min(n, len(bets)*t.pairs.most) {
		if b := &bets[i%len(bets)]; b.to-b.from < t.pairs.left(b.fixture) {
			b.to++
		}
	}
	return bets[:min(n, len(bets))]
}

// batchSize is the number of pairs to ask for at once. The likelier the loss, the
// more of the way to a proof is taken in one batch, which saves waiting.
func (t *test) batchSize(s *suspect, growth float64) int {
	const part, leastGrowth = 0.5, 0.02
	chance := 1 / (1 + math.Exp(-s.belief.change))
	n := int(math.Ceil(part * chance * chance * t.missing(s) / max(growth, leastGrowth)))
	// A first look at the old reviewer may show that the loss is upstream.
	most := max(2*leastBatch[sizeOf(s.question)], 2*s.count(t.pairs).pairs)
	return max(leastBatch[sizeOf(s.question)], min(n, most))
}
