package control

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// A size is a class of groups: one fixture, a few or many.
type size int

const (
	single size = iota
	small
	large
)

func sizeOf(q *gate.Question) size {
	const mostSmall = 10
	switch n := len(q.Members); {
	case n == 1:
		return single
	case n <= mostSmall:
		return small
	}
	return large
}

// The Bayes factors at which the recall of a group of each size is worth pairs. They
// were chosen on the simulation, and bear on cost and power only.
var (
	recallBars = [...]float64{single: 4.5, small: 5, large: 2.5}
	// leniency lowers the log of a bar for a group that has had pairs, so that a few
	// lucky answers do not clear it.
	leniency = [...]float64{single: 0.4, small: 1.1, large: 0}
)

const (
	// longBaseline is the number of trials for which recallBars are set.
	longBaseline = 10
	// faultBar is the Bayes factor for the other metrics, which are many.
	faultBar = 30
	// changeOdds and upstreamOdds, times a group's share of the false-alarm rate,
	// are the prior odds of a loss in it from the change and from elsewhere.
	changeOdds, upstreamOdds = 2, 0.5
	// likelyOdds are those at which a loss is mentioned without a proof.
	likelyOdds = 20
)

// A suspect is a question with what the trials so far say about it.
type suspect struct {
	question *gate.Question
	// baselineTrials is the mean number of the members' trials in the baseline.
	baselineTrials float64
	// fits has the fits of each member's tallies.
	fits [][]*fit
	// logLikelihood sums up the fits.
	logLikelihood table
	belief        belief
	// evidence is the log of what the bets on this suspect have multiplied the
	// test's evidence by. picked is set once there was any, and pending while one
	// waits for its pairs.
	evidence        float64
	picked, pending bool
	// expected and lost sum up the outcomes of its pairs, as forecast and as read, and
	// scatter the squares of the latter.
	expected, lost, scatter float64
	// over is set while the pairs show that the loss in the first pass has passed. The model
	// knows only lasting drops, and would take a bad minute for an ever smaller one.
	over bool
}

// logBar is the log Bayes factor that makes the suspect worth pairs.
func (s *suspect) logBar() float64 {
	size := sizeOf(s.question)
	if s.question.Metric != gate.Recall {
		return math.Log(faultBar)
	}
	bar := math.Log(recallBars[size])
	if s.picked {
		bar -= leniency[size]
	}
	// A short baseline cannot make any group look as bad as a long one can.
	return bar * math.Sqrt(min(1, s.baselineTrials/longBaseline))
}

// touches reports whether any member is among the changed fixtures. Nil means all.
func (s *suspect) touches(changed map[int]bool) bool {
	return changed == nil || slices.ContainsFunc(s.question.Members, func(i int) bool { return changed[i] })
}

// refit brings the fits up to date with the pairs of the changed fixtures.
func (s *suspect) refit(m *model, p *pairs, changed map[int]bool) {
	q := s.question
	if !s.touches(changed) {
		return
	}
	var total table
	for member, fixture := range q.Members {
		if changed == nil || changed[fixture] {
			s.fits[member] = nil
			for _, t := range q.Count(member, p.oldTrials(fixture), p.newTrials(fixture)) {
				s.fits[member] = append(s.fits[member], m.fit(t))
			}
		}
		// The expectations of one trial go together, so each counts for less than one.
		weight := 1 / math.Sqrt(float64(len(s.fits[member])))
		for _, f := range s.fits[member] {
			for i := range drops {
				for j := i; j < len(drops); j++ {
					total[i][j] += weight * f.logLikelihood[i][j]
				}
			}
		}
	}
	s.logLikelihood = total
}

// weigh brings the belief up to date, given the drop that the whole suite may have.
func (s *suspect) weigh(shared spread) {
	q := s.question
	p := prior{shared, &dropPriors[sizeOf(q)], changeOdds * q.GroupShare, upstreamOdds * q.GroupShare}
	s.belief = believe(&s.logLikelihood, p)
}

// promising reports whether the suspect is worth pairs: to prove a loss, or to be
// sure of one that looks upstream.
func (s *suspect) promising() bool {
	q := s.question
	unsure := s.picked && s.belief.upstream > 0 && !s.upstream()
	odds := s.logBar() + math.Log(changeOdds*q.GroupShare)
	worse := s.belief.unusual >= odds && s.belief.change >= min(odds, math.Log(0.5)) && !s.over
	return q.Gated && (unsure || worse)
}

// belied reports whether the suspect's pairs lost far less than was forecast for them.
func (s *suspect) belied() bool {
	const deviations = 3
	return s.picked && s.evidence <= 0 && s.expected-s.lost > deviations*math.Sqrt(max(s.expected, s.scatter))
}

// likely reports whether the change probably caused a loss here.
func (s *suspect) likely() bool {
	return s.belief.unusual >= math.Log(likelyOdds) && s.belief.change >= math.Log(2)
}

// stark reports whether the suspect looks much worse than the baseline, however
// many other groups there are.
func (s *suspect) stark() bool {
	const factor = 50
	unusual := s.belief.unusual >= math.Log(factor*changeOdds*s.question.GroupShare)
	return unusual && s.belief.change > math.Log(0.5) && !s.over
}

// upstream reports whether the old reviewer probably has a loss here too.
func (s *suspect) upstream() bool {
	return s.belief.upstream >= math.Log(likelyOdds)
}

// A count sums up the pairs of a group.
type count struct {
	pairs, losses, wins int
	// fixtures counts those with any pair.
	fixtures int
}

func (s *suspect) count(p *pairs) (c count) {
	for member, fixture := range s.question.Members {
		c.pairs += p.taken[fixture]
		c.fixtures += min(1, p.taken[fixture])
		for k := range p.taken[fixture] {
			switch loss := p.loss(s.question, member, k); {
			case loss > 0:
				c.losses++
			case loss < 0:
				c.wins++
			}
		}
	}
	return c
}

// level reports whether every member has had a pair, and the new reviewer did no worse in them.
func (s *suspect) level(p *pairs) bool {
	c := s.count(p)
	return c.fixtures == len(s.question.Members) && c.losses <= c.wins
}

// evidence is the log evidence for a loss from the pairs alone: the mean of what
// a few fixed stakes would have made.
func (c count) evidence() float64 {
	var logs []float64
	for _, stake := range [...]float64{0.3, 0.6, 0.9} {
		logs = append(logs, float64(c.losses)*math.Log1p(stake)+float64(c.wins)*math.Log1p(-stake))
	}
	return stats.LogSum(logs) - math.Log(float64(len(logs)))
}
