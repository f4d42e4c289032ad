package control

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// This file models what may have happened to a group, to choose the suspects and
// the size of the bets. It proves nothing, so it bears on cost and power only.

// drops are the shares of its good trials that a reviewer may have lost today.
var drops = [...]float64{0, 0.04, 0.1, 0.2, 0.4, 0.7, 0.97}

// A table has a number for each drop of the old reviewer and each drop of the new
// one. Only the cells in which the new one lost at least as much are used.
type table [len(drops)][len(drops)]float64

// A spread has a weight for each drop.
type spread [len(drops)]float64

// noDrop is certain that nothing was lost.
var noDrop = spread{1}

// dropPriors weighs the drops for one fixture, a few and many. A small drop in a
// small group could not be proven, so it is not looked for.
var dropPriors = [...]spread{
	{0, 0, 0, 0, 0.15, 0.5, 0.35},
	{0, 0, 0, 0.2, 0.45, 0.2, 0.15},
	{0, 0.1, 0.25, 0.35, 0.15, 0.1, 0.05},
}

// A fit is what one expectation's or fixture's tallies say.
type fit struct {
	// logLikelihood is relative to no drop on either side.
	logLikelihood table
	// chance is the expected chance of a good trial before any drop.
	chance table
}

// A model fits tallies, given how the baseline's chances are spread.
type model struct {
	prior stats.Beta
	known map[gate.Tallies]*fit
}

// fit integrates over the chance of a good trial, in even steps of its log odds.
func (m *model) fit(t gate.Tallies) *fit {
	if f := m.known[t]; f != nil {
		return f
	}
	const steps, width = 8, 0.9
	belief := m.prior.After(t.Baseline)
	peak := belief.A*math.Log(belief.Mean()) + belief.B*math.Log1p(-belief.Mean())
	var mass, moment table
	for step := -steps; step <= steps; step++ {
		p := 1 / (1 + math.Exp(-width*float64(step)))
		weight := math.Exp(belief.A*math.Log(p) + belief.B*math.Log1p(-p) - peak)
		switch step { // The end points stand for the tails beyond them.
		case -steps:
			weight /= -math.Expm1(-width * belief.A)
		case steps:
			weight /= -math.Expm1(-width * belief.B)
		}
		olds, news := likelihoods(t.Old, p), likelihoods(t.New, p)
		for i := range drops {
			for j := i; j < len(drops); j++ {
				mass[i][j] += weight * olds[i] * news[j]
				moment[i][j] += weight * olds[i] * news[j] * p
			}
		}
	}
	f := &fit{}
	const least = 1e-300 // keeps the logarithms finite
	for i := range drops {
		for j := i; j < len(drops); j++ {
			f.logLikelihood[i][j] = math.Log(mass[i][j]+least) - math.Log(mass[0][0]+least)
			f.chance[i][j] = moment[i][j] / (mass[i][j] + least)
		}
	}
	m.known[t] = f
	return f
}

// likelihoods gives the chance of the tally after each drop from the chance p.
func likelihoods(t stats.Tally, p float64) (l [len(drops)]float64) {
	for i, drop := range drops {
		good := p * (1 - drop)
		l[i] = 1
		for range t.Hits {
			l[i] *= good
		}
		for range t.Trials - t.Hits {
			l[i] *= 1 - good
		}
	}
	return l
}

// A prior weighs the drops of one group before its trials are seen.
type prior struct {
	// shared is the chance of each drop that both reviewers have across the suite.
	shared spread
	// own weighs a further drop in this group alone. change and upstream are the
	// odds that the change causes one, and that something else does.
	own              *spread
	change, upstream float64
}

// A belief is the chance of each pair of drops in one group.
type belief struct {
	chance table
	// change is the log odds that the new reviewer lost more than the old, and
	// upstream the log odds that the old one lost anything.
	change, upstream float64
	// unusual is the log odds of a loss from the change against the group having
	// no drop of its own. Unlike change, it can be high before there is any pair.
	unusual float64
}

func believe(logLikelihood *table, p prior) belief {
	top := 0.0
	for i := range drops {
		top = max(top, slices.Max(logLikelihood[i][i:]))
	}
	const least, leastLog = 1e-300, -600 // keep the logarithms finite
	var b belief
	changed, same, fell, held, usual := least, least, least, least, least
	for i := range drops {
		for j := i; j < len(drops); j++ {
			weight := p.shared[i] + p.upstream*p.own[i]
			if j > i {
				weight *= p.change * p.own[j]
			}
			if weight == 0 {
				continue
			}
			likelihood := math.Exp(max(logLikelihood[i][j]-top, leastLog))
			weight *= likelihood
			if j > i {
				changed += weight
			} else {
				same += weight
				usual += likelihood * p.shared[i]
			}
			if i > 0 {
				fell += weight
			} else {
				held += weight
			}
			b.chance[i][j] = weight
		}
	}
	for i := range drops {
		for j := i; j < len(drops); j++ {
			b.chance[i][j] /= changed + same
		}
	}
	b.change, b.unusual = math.Log(changed)-math.Log(same), math.Log(changed)-math.Log(usual)
	b.upstream = math.Log(fell) - math.Log(held)
	return b
}

// oldDrops is the chance of each drop for the old reviewer.
func (b *belief) oldDrops() (s spread) {
	for i := range drops {
		for _, chance := range b.chance[i] {
			s[i] += chance
		}
	}
	return s
}

// A forecast is the chance that the next pair is a loss, and that it is a win.
type forecast struct {
	loss, win float64
}

func (b *belief) forecast(fits []*fit) (f forecast) {
	for _, fit := range fits {
		for i := range drops {
			for j := i; j < len(drops); j++ {
				was, is := fit.chance[i][j]*(1-drops[i]), fit.chance[i][j]*(1-drops[j])
				f.loss += b.chance[i][j] * was * (1 - is)
				f.win += b.chance[i][j] * is * (1 - was)
			}
		}
	}
	// With several expectations the sum can pass 1, but a pair has one outcome.
	scale := max(1, f.loss+f.win)
	return forecast{f.loss / scale, f.win / scale}
}

// mostStake is the largest share of the evidence that one pair can cost.
const mostStake = 0.92

// stake is the share of the evidence to bet on a loss that makes it grow fastest
// (Kelly's rule), short of risking all.
func (f forecast) stake() float64 {
	if f.loss <= f.win {
		return 0
	}
	return min((f.loss-f.win)/(f.loss+f.win), mostStake)
}

// growth is the expected gain in log evidence from one pair.
func (f forecast) growth() float64 {
	return f.loss*math.Log1p(f.stake()) + f.win*math.Log1p(-f.stake())
}
