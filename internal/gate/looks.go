package gate

import "github.com/reviewtest/reviewtest/internal/gate/stats"

// A sequence is one hypothesis, tested at each of a fixed list of looks.
//
// Imagine that every fixture had been given all its trials in advance. A look
// reads the first n of each member's, so its p-value is exact whatever made the
// gate fetch them, and the looks' levels sum to alpha. Fetching fewer trials only
// leaves looks unmade, which cannot add a false alarm.
type sequence struct {
	members []member
	looks   []int
	alpha   float64
	// rejects reports whether the first n trials of these members reject the
	// hypothesis at a level.
	rejects func(members []member, n int, level float64) bool
	// burst is the metric whose proofs must not rest on a burst of invalid
	// answers, or empty if invalid answers cannot make a proof.
	burst Metric
	// least, if not nil, gives the least p-value that look n could have. It may
	// depend on numbers of trials only.
	least func(n int) float64
}

// follow makes the looks that the trials allow. If none is a proof, next is the
// look that needs more trials, or 0 if there can be none.
//
// Spent is heeded only if pursued is set, that is, where the gate would otherwise
// ask for trials. A finished run therefore reads the same with every fixture Spent.
func (q sequence) follow(pursued bool) (proven bool, next int) {
	// The last look has two parts of alpha, and the others one each.
	part := q.alpha / float64(len(q.looks)+1)
	level := 0.0
	for i, n := range q.looks {
		level += part
		if q.lacks(n, pursued) {
			return false, n
		}
		if i == len(q.looks)-1 || pursued && q.ends(n) {
			return q.proves(n, level+part*float64(len(q.looks)-i), true), 0
		}
		if q.least != nil && q.least(n) > level {
			continue // This look could prove nothing, so the next inherits its level.
		}
		if q.proves(n, level, false) {
			return true, 0
		}
		level = 0
	}
	return false, 0
}

// proves makes look n, and makes it again without what may be a burst of invalid
// answers. The second test can only withdraw a proof, so it needs no part of alpha.
func (q sequence) proves(n int, level float64, last bool) bool {
	if !q.rejects(q.members, n, level) {
		return false
	}
	if q.burst == "" {
		return true
	}
	end := invalidsOf(q.members, n).unconfirmed(q.looks, last)
	return end == 0 || q.rejects(withoutBurst(q.members, q.burst, end, n), n, level)
}

// lacks reports whether look n has to wait for trials.
func (q sequence) lacks(n int, heedSpent bool) bool {
	for _, of := range q.members {
		if len(of.After) < n && (!heedSpent || !of.Spent) {
			return true
		}
	}
	return false
}

// ends reports whether look n sees every trial that there will ever be.
func (q sequence) ends(n int) bool {
	for _, of := range q.members {
		if !of.Spent || len(of.After) > n {
			return false
		}
	}
	return true
}

// sequence is the test for a move of the members in direction d.
func (m measure) sequence(members []member, d direction, looks []int, alpha float64) sequence {
	q := sequence{
		members: members, looks: looks, alpha: alpha,
		rejects: func(of []member, n int, level float64) bool { return significant(m.strata(of, n, d), level) },
		least: func(n int) float64 {
			p := 1.0
			for i := 0; i < len(members) && p > 0; i++ {
				p *= stats.Separated(len(members[i].Before), n)
			}
			return p
		},
	}
	if d == worse && m.readsInvalid() {
		q.burst = m.metric
	}
	return q
}

// significant skips the exact test where the scores are plainly not low.
func significant(strata []stats.Stratum, level float64) bool {
	return stats.Shortfall(strata) > 0.9 && stats.Lower(strata) <= level
}
