package control

import "github.com/reviewtest/reviewtest/internal/gate"

// pairs hands out each fixture's trials as pairs. Pair k is the old reviewer's
// trial k, and the new reviewer's trial k after those that picked the suspects.
type pairs struct {
	fixtures []gate.Fixture
	old      []Old
	settings gate.Settings
	// picking counts the new trials that are in no pair, taken the pairs that
	// have been read, and asked those that have been asked for.
	picking, taken, asked []int
	// most is the cap on the new reviewer's trials.
	most int
	// waiting is set once a batch needs trials that have yet to be fetched.
	waiting bool
}

func newPairs(fixtures []gate.Fixture, old []Old, s gate.Settings) *pairs {
	n := len(fixtures)
	p := &pairs{
		fixtures: fixtures, old: old, settings: s, most: s.Most(),
		picking: make([]int, n), taken: make([]int, n), asked: make([]int, n),
	}
	for i := range fixtures {
		p.picking[i] = min(s.FirstFor(&fixtures[i]), len(fixtures[i].After))
	}
	return p
}

func (p *pairs) firstPassDone() bool {
	for i := range p.fixtures {
		if f := &p.fixtures[i]; !f.Spent && len(f.After) < p.settings.FirstFor(f) {
			return false
		}
	}
	return true
}

// cutShort reports whether a side was Spent before it gave the pairs asked for.
func (p *pairs) cutShort(fixture int) bool {
	return !p.waiting && p.taken[fixture] < p.asked[fixture]
}

// left is how many more pairs the fixture may be asked for.
func (p *pairs) left(fixture int) int {
	if p.cutShort(fixture) {
		return 0
	}
	return p.most - p.picking[fixture] - p.taken[fixture]
}

// take reads the pairs that the bets are on, and returns the fixtures that got
// any. If some have yet to be fetched, it reads none and sets waiting.
func (p *pairs) take(bets []bet) map[int]bool {
	available := map[int]int{}
	for _, b := range bets {
		p.asked[b.fixture] = max(p.asked[b.fixture], b.to)
	}
	for _, b := range bets {
		i := b.fixture
		olds, news := len(p.old[i].Trials), len(p.fixtures[i].After)-p.picking[i]
		n := p.asked[i]
		if p.old[i].Spent {
			n = min(n, olds)
		}
		if p.fixtures[i].Spent {
			n = min(n, news)
		}
		available[i] = n
		p.waiting = p.waiting || min(olds, news) < n
	}
	changed := map[int]bool{}
	for i, n := range available {
		if p.waiting {
			p.asked[i] = n
			continue
		}
		p.taken[i], changed[i] = n, true
	}
	return changed
}

// wanted gives the numbers of trials that each side should hold.
func (p *pairs) wanted() (news, olds []int) {
	news, olds = make([]int, len(p.fixtures)), make([]int, len(p.fixtures))
	for i := range p.fixtures {
		news[i], olds[i] = len(p.fixtures[i].After), len(p.old[i].Trials)
		if !p.fixtures[i].Spent {
			news[i] = max(news[i], p.picking[i]+p.asked[i])
		}
		if !p.old[i].Spent {
			olds[i] = max(olds[i], p.asked[i])
		}
	}
	return news, olds
}

// has reports whether any pair of the fixture has been read.
func (p *pairs) has(fixture int) bool { return p.taken[fixture] > 0 }

// oldTrials and newTrials are the trials that have been read.
func (p *pairs) oldTrials(fixture int) []gate.Trial {
	return p.old[fixture].Trials[:p.taken[fixture]]
}

func (p *pairs) newTrials(fixture int) []gate.Trial {
	return p.fixtures[fixture].After[:p.picking[fixture]+p.taken[fixture]]
}

// loss is the question's score for pair k of a member.
func (p *pairs) loss(q *gate.Question, member, k int) int {
	i := q.Members[member]
	return q.Loss(member, &p.old[i].Trials[k], &p.fixtures[i].After[p.picking[i]+k])
}
