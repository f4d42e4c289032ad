package gate

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

const (
	// neverTrials is how often a defect must have been missed, with no catch, to
	// count as one that the reviewer cannot catch.
	neverTrials = 10
	// lowBaselineTrials is how far a floor is pursued on the baseline's word alone.
	lowBaselineTrials = 8
)

// floors tests each group that has a floor, on this run's trials.
func (d *decider) floors(fixtures []Fixture) (breaches, doubts []Breach) {
	if len(d.settings.MinRecall) == 0 {
		return nil, nil
	}
	type floored struct {
		*group
		label
	}
	var all []floored
	for _, g := range groupsOf(fixtures, everyExpectation, (*Fixture).answerable) {
		for i, l := range g.labels {
			// A category and a tag with the same name and members are one floor.
			twin := slices.Contains(g.labels[:i], label{scope: ScopeCategory, name: l.name})
			if d.settings.MinRecall[l.name] > 0 && (l.scope == ScopeCategory || l.scope == ScopeTag && !twin) {
				all = append(all, floored{g, l})
			}
		}
	}
	slices.SortFunc(all, func(a, b floored) int { return a.compare(b.label) })

	for _, f := range all {
		floor := d.settings.MinRecall[f.name]
		before, after := recall.rates(f.members)
		if after.Total == 0 {
			continue
		}
		q := sequence{
			members: f.members, looks: d.looks, alpha: d.settings.falseAlarm() * floorShare / float64(len(all)),
			rejects: func(of []member, n int, level float64) bool { return underFloor(of, n, floor) <= level },
			burst:   Recall,
		}
		// A burst of invalid answers that has ended is no reason to go on.
		_, steady := recall.rates(withoutEndedBurst(f.members, d.looks))
		under := max(after.Value, steady.Value) < floor-tiny
		// A reviewer that was under the floor does not get by on one lucky pass.
		wasUnder := before.Total > 0 && before.Value < floor-tiny &&
			after.Low < floor && q.lacks(lowBaselineTrials, false)
		proven, next := q.follow(under || wasUnder)
		if !proven && next == 0 {
			// No trial is left to take. Answers that ran out before the cap, as
			// recorded ones do, are held to the interval that the report shows.
			ranOut := q.ends(d.looks[len(d.looks)-1] - 1)
			proven = ceiling(f.members) < floor-tiny || ranOut && after.High < floor
		}
		breach := Breach{f.scope, f.name, floor, after, f.names()}
		if under && proven {
			breaches = append(breaches, breach)
			continue
		}
		if under {
			doubts = append(doubts, breach)
		}
		if under || wasUnder {
			d.pursue(f.members, next)
		}
	}
	return breaches, doubts
}

// underFloor is a p-value for the members' recall being at least the floor, from
// their first n trials.
func underFloor(members []member, n int, floor float64) float64 {
	// Every expectation weighs alike, so a trial weighs its fixture's
	// expectations over its fixture's trials.
	weight := func(of member) float64 { return float64(len(of.entries)) / float64(min(n, len(of.After))) }
	heaviest := 0.0
	for _, of := range members {
		heaviest = max(heaviest, weight(of))
	}

	var draws []stats.Draw
	total, binary := 0.0, true
	for _, of := range members {
		scale := weight(of) / heaviest
		binary = binary && scale == 1 && len(of.entries) == 1
		share := func(t *Trial) float64 { return 1 - float64(recall.faults(t, of.entries))/float64(len(of.entries)) }
		// The baseline only helps to guess the next trial.
		seen, trials := 0.05, 0.1
		for i := range of.Before {
			seen, trials = seen+share(&of.Before[i]), trials+1
		}
		for i := range of.After[:min(n, len(of.After))] {
			x := share(&of.After[i])
			draws = append(draws, stats.Draw{Value: scale * x, Guess: scale * seen / trials})
			seen, trials = seen+x, trials+1
			total += scale * floor
		}
	}
	return stats.Under(draws, total, binary)
}

// ceiling is the recall that the members would have if all were always caught
// but those that never were. No number of trials tells 75% from 76%, yet a
// reviewer that never sees one defect of four is plainly under a floor of 76%.
func ceiling(members []member) float64 {
	var possible, all float64
	for _, of := range members {
		for _, c := range recall.cells(nil, of) {
			all++
			misses := c.after.Trials
			if c.before.Hits == 0 {
				misses += c.before.Trials
			}
			if c.after.Hits > 0 || misses < neverTrials {
				possible++
			}
		}
	}
	return possible / all
}
