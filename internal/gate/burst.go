package gate

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// This file keeps a provider's bad minute from failing a run. The trials of one
// look are fetched together, so the look that first shows invalid answers only
// raises the question, and later trials have to answer it.

// burstSize is the most invalid answers that are taken for one burst even if they
// span several looks, as they do in a small group.
const burstSize = 10

// readsInvalid reports whether an invalid answer counts against the measure.
func (m measure) readsInvalid() bool {
	return m.metric == Invalid || m.metric == Recall
}

// invalids tallies the invalid answers in the first n trials of some members.
type invalids struct {
	n int
	// earliest is the least position of one among its fixture's trials.
	earliest int
	// all covers every trial, and newest the last one of each member.
	all, newest stats.Tally
}

func invalidsOf(members []member, n int) invalids {
	v := invalids{n: n, earliest: math.MaxInt}
	for _, of := range members {
		trials := of.After[:min(n, len(of.After))]
		if i := slices.IndexFunc(trials, func(t Trial) bool { return t.Invalid }); i >= 0 {
			v.earliest = min(v.earliest, i)
		}
		v.all = v.all.Plus(invalidTally(trials))
		v.newest = v.newest.Plus(invalidTally(trials[max(len(trials)-1, 0):]))
	}
	return v
}

func invalidTally(trials []Trial) stats.Tally {
	return stats.Tally{Hits: countInvalid(trials), Trials: len(trials)}
}

// firstLook is the look in which the earliest invalid answer came.
func (v invalids) firstLook(looks []int) int {
	i, _ := slices.BinarySearch(looks, v.earliest+1)
	return looks[min(i, len(looks)-1)]
}

// unconfirmed is the number of leading trials whose invalid answers could be one
// burst. At the last look no later trial can be had, so all of them count if
// they were still coming at the end.
func (v invalids) unconfirmed(looks []int, last bool) int {
	switch {
	case v.all.Hits == 0, last && v.newest.Share() >= v.all.Share()/2:
		return 0
	case v.all.Hits <= burstSize:
		return v.n
	}
	return v.firstLook(looks)
}

// withoutBurst copies the members with their first n trials, less the evidence
// that a burst within the first end trials gives. For Invalid that is all those
// trials, and for Recall the invalid ones. Members with no trial left are dropped.
func withoutBurst(members []member, metric Metric, end, n int) []member {
	var kept []member
	for _, of := range members {
		f := *of.Fixture
		f.After = nil
		for i, t := range of.After[:min(n, len(of.After))] {
			if i >= end || metric == Recall && !t.Invalid {
				f.After = append(f.After, t)
			}
		}
		if len(f.After) > 0 {
			kept = append(kept, member{&f, of.index, of.entries})
		}
	}
	return kept
}

// withoutEndedBurst leaves out a burst's invalid answers once later trials have
// shown that it ended, so that no more trials are spent on it.
func withoutEndedBurst(members []member, looks []int) []member {
	if len(members) == 0 {
		return members
	}
	n, _ := depth(members, looks)
	v := invalidsOf(members, n)
	if v.all.Hits == 0 {
		return members
	}
	end := v.firstLook(looks)
	early := invalidsOf(members, end).all
	later := stats.Tally{Hits: v.all.Hits - early.Hits, Trials: v.all.Trials - early.Trials}
	if later.Trials <= 0 || later.Share() >= early.Share()/4 {
		return members
	}
	if kept := withoutBurst(members, Recall, end, math.MaxInt); len(kept) > 0 {
		return kept
	}
	return members
}
