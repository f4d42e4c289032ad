package control

import (
	"cmp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
)

// findings sorts the questions by what the tests found.
type findings struct {
	proven, ungated, unproven, untestable, upstream []gate.Question
}

// report fills in the losses and gains.
func report(d *Decision, tests []*test, p *pairs, s gate.Settings) {
	var f findings
	for _, t := range tests {
		f.add(t)
	}
	ungated := func(scope gate.Scope) bool { return !s.Gates(scope) }
	paired := p.view(func(f *gate.Fixture, i int) { f.Before, f.After = p.oldTrials(i), f.After[p.picking[i]:] })
	d.Gate.Regressions = gate.Losses(f.proven, paired, p.has, s.Gates)
	d.Gate.Ungated = gate.Losses(slices.Concat(f.proven, f.ungated), paired, p.has, ungated)
	d.Gate.Suspicions = gate.Headlines(gate.Losses(f.unproven, paired, p.has, s.Gates))
	if len(d.Gate.Regressions)+len(d.Gate.Breaches) == 0 {
		d.Gate.Untestable = gate.Headlines(gate.Losses(f.untestable, paired, p.has, s.Gates))
	}
	oldToday := p.view(func(f *gate.Fixture, i int) { f.After = p.oldTrials(i) })
	d.Upstream = gate.Losses(f.upstream, oldToday, p.has, s.Gates)
	if !p.waiting {
		d.Gate.Gains = gate.Decide(p.view(func(*gate.Fixture, int) {}), s).Gains
	}
}

// view copies the fixtures with the new trials that have been read, and lets
// change alter those that have pairs.
func (p *pairs) view(change func(f *gate.Fixture, index int)) []gate.Fixture {
	fixtures := slices.Clone(p.fixtures)
	for i := range fixtures {
		fixtures[i].After, fixtures[i].Spent = p.newTrials(i), p.picking[i] == 0
		if p.has(i) {
			change(&fixtures[i], i)
		}
	}
	return fixtures
}

func (f *findings) add(t *test) {
	// A proof names at least the suspect that did most for it.
	best := slices.MaxFunc(t.suspects, func(a, b *suspect) int { return cmp.Compare(a.evidence, b.evidence) })
	told := map[int]bool{}
	var open []*suspect
	for _, s := range t.suspects {
		q, c := s.question, s.count(t.pairs)
		// One member's pairs do not speak for a wider group.
		shown := c.evidence() >= t.goal && c.fixtures >= min(2, len(q.Members))
		switch {
		case !q.Gated && shown:
			f.ungated = append(f.ungated, *q)
		case q.Gated && t.proven && (shown || s == best || t.named(s)):
			f.proven = append(f.proven, *q)
			for _, i := range q.Members {
				told[i] = true
			}
		case s.pending || s.untestable(t.pairs) || q.Gated && s.likely() && c.evidence() > 0:
			open = append(open, s)
		}
		if s.picked && s.upstream() {
			f.upstream = append(f.upstream, *q)
		}
	}
	for _, s := range open {
		q := s.question
		if slices.ContainsFunc(q.Members, func(i int) bool { return told[i] }) {
			continue
		}
		f.unproven = append(f.unproven, *q)
		if s.untestable(t.pairs) {
			f.untestable = append(f.untestable, *q)
		}
	}
}

// untestable reports whether an unproven suspect had too few pairs to tell: a side
// gave out, or the cap was reached although the new reviewer lost every pair.
func (s *suspect) untestable(p *pairs) bool {
	if !s.picked || !s.stark() {
		return false
	}
	c := s.count(p)
	return c.losses == c.pairs || c.losses >= c.wins && slices.ContainsFunc(s.question.Members, p.cutShort)
}
