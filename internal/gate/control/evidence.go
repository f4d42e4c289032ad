package control

import (
	"cmp"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

const (
	// namingEvidence is what a suspect's own bets must make for it to be named as
	// a cause, once the test is proven.
	namingEvidence = 20
	// mostAsides is how many suspects are confirmed when the run has failed already.
	mostAsides = 20
)

// A test gathers the evidence for a loss in one metric, by betting on pairs.
//
// The evidence starts at 1. Before a pair is read, a share of it is staked on the
// new answer being the worse. A loss wins the stake, a win loses it, and a tie
// changes nothing. If the reviewers are alike the bet is fair, however the pair and
// the stake were chosen, so the evidence ever reaches 1/alpha with a chance of at
// most alpha (Ville's inequality).
type test struct {
	pairs    *pairs
	model    *model
	suspects []*suspect
	// suite is the suspect that holds every fixture.
	suite *suspect
	// byFixture is set if a loss in any one fixture fails the run. Bets can then
	// favour the fixtures that tell most. Otherwise a gain in one member offsets a
	// loss in another, and all members of a group must be bet on alike.
	byFixture bool
	// evidence and goal are logarithms. proven is set once the one reached the other.
	evidence, goal float64
	proven         bool
	// asides holds the suspects that were given pairs after the run had failed.
	asides map[*suspect]bool
}

// newTests makes a test for each metric that has a suspect after the first pass.
// Only these share the false-alarm rate, which is sound as no pair has been read.
func newTests(p *pairs, s gate.Settings) []*test {
	var tests []*test
	shares := 0.0
	for _, questions := range gate.Questions(p.fixtures, s) {
		t := newTest(questions, p)
		if slices.ContainsFunc(t.suspects, (*suspect).promising) {
			tests = append(tests, t)
			shares += questions[0].MetricShare
		}
	}
	for _, t := range tests {
		t.byFixture = s.Gates(gate.ScopeFixture)
		t.goal = -math.Log(s.ShiftAlarm() * t.suspects[0].question.MetricShare / shares)
	}
	return tests
}

func newTest(questions []gate.Question, p *pairs) *test {
	t := &test{pairs: p, asides: map[*suspect]bool{}}
	var baseline []stats.Tally
	faults := false
	for _, q := range questions {
		if len(q.Names(gate.ScopeFixture)) > 0 && len(q.Entries(0)) <= 1 {
			for _, c := range q.Count(0, nil, p.newTrials(q.Members[0])) {
				baseline = append(baseline, c.Baseline)
				faults = faults || c.New.Hits < c.New.Trials
			}
		}
	}
	if !faults {
		return t
	}
	t.model = &model{stats.FitBeta(baseline), map[gate.Tallies]*fit{}}
	for i := range questions {
		q := &questions[i]
		s := &suspect{question: q, fits: make([][]*fit, len(q.Members))}
		for _, fixture := range q.Members {
			s.baselineTrials += float64(len(p.fixtures[fixture].Before)) / float64(len(q.Members))
		}
		t.suspects = append(t.suspects, s)
		if len(q.Names(gate.ScopeSuite)) > 0 {
			t.suite = s
		}
	}
	t.update(nil)
	return t
}

// update weighs the suspects again, and puts the likeliest first.
func (t *test) update(changed map[int]bool) {
	for _, s := range t.suspects {
		s.refit(t.model, t.pairs, changed)
	}
	t.suite.weigh(noDrop)
	// Once the suite has had pairs, a bad day for all is no news in a part of it.
	shared := noDrop
	if t.suite.picked {
		shared = t.suite.belief.oldDrops()
	}
	for _, s := range t.suspects {
		if s != t.suite && (t.suite.picked || s.touches(changed)) {
			s.weigh(shared)
		}
		// A first pass that misled about the suite is no witness against a part of it.
		s.over = s.belied() || t.suite.belied() && s.level(t.pairs)
	}
	slices.SortStableFunc(t.suspects, func(a, b *suspect) int {
		return cmp.Compare(b.belief.unusual, a.belief.unusual)
	})
}

// named reports whether the suspect is shown to be a cause of a proven loss.
func (t *test) named(s *suspect) bool {
	return t.proven && s.evidence >= min(t.goal, math.Log(namingEvidence))
}

// missing is the log evidence that the suspect has yet to bring.
func (t *test) missing(s *suspect) float64 {
	if t.proven {
		return math.Log(namingEvidence) - s.evidence
	}
	return t.goal - t.evidence
}

// plan places the bets of the next batch. It takes the likeliest suspects that
// share no fixture, so that no pair is bet on twice.
func (t *test) plan(failed bool) []bet {
	var bets []bet
	used := map[int]bool{}
	for _, s := range t.suspects {
		members := s.question.Members
		if !s.promising() || slices.ContainsFunc(members, func(i int) bool { return used[i] }) {
			continue
		}
		var own []bet
		switch {
		case t.named(s):
		case !failed:
			own = t.bets(s)
		case s.likely() && (t.asides[s] || len(t.asides) < mostAsides):
			t.asides[s] = true
			own = t.bets(s)
		}
		if len(own) == 0 && !t.named(s) {
			continue
		}
		for _, i := range members {
			used[i] = true
		}
		s.pending = len(own) > 0
		bets = append(bets, own...)
	}
	return bets
}

// settle pays out a batch's bets.
func (t *test) settle(bets []bet) {
	batch := 0.0
	for _, b := range bets {
		b.suspect.picked, b.suspect.pending = true, false
		for k := b.from; k < min(b.to, t.pairs.taken[b.fixture]); k++ {
			outcome := b.outcome(t.pairs.loss(b.suspect.question, b.member, k))
			gain := b.gain(outcome)
			b.suspect.evidence += gain
			b.suspect.expected += b.mean
			b.suspect.lost += outcome
			b.suspect.scatter += outcome * outcome
			batch += gain
		}
	}
	if t.suspects[0].question.Metric == gate.Invalid {
		// One batch may have met a burst, so it cannot be the whole proof.
		batch = min(batch, 0.6*t.goal)
	}
	t.evidence += batch
	t.proven = t.proven || t.evidence >= t.goal
}
