// Package margin decides whether reviewer B's recall is no worse than A's by a
// given margin, and how many trials it takes to tell. Like package gate, it is pure.
package margin

import (
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/stats"
)

// Risk is the chance of each wrong verdict when B is worse by exactly the margin.
const Risk = 0.05

// Settings are the user's choices.
type Settings struct {
	// Margin is the loss of recall that is acceptable: 0.05 is 5 points.
	Margin float64
	// FirstPass and MaxTrials are the least and the most trials a fixture, on each
	// side. Zero means the gate's default.
	FirstPass, MaxTrials int
	// StoredA and StoredB mark a side that can get no more trials, such as a stored
	// run. All its trials are read, so their number must not have depended on the
	// answers: of a run that the gate extended, pass the first pass only.
	StoredA, StoredB bool
}

// A Verdict is the answer to "is B no worse than A by the margin?".
type Verdict string

// The verdicts.
const (
	NoWorse   Verdict = "no_worse"
	Worse     Verdict = "worse"
	Undecided Verdict = "undecided"
)

// An Interval bounds B's recall less A's. Each end is wrong in at most Risk of runs.
type Interval struct {
	Low, High float64
}

// A Decision is the reading of the trials so far.
type Decision struct {
	// Want is the number of trials that each fixture should have, on each side that
	// is not stored, before Decide is asked again. It is 0 once the verdict is final.
	Want int
	// Verdict is Undecided while trials are wanted.
	Verdict Verdict
	// Fixtures counts those that were compared: the ones with answers on both sides
	// and a defect that is not a known miss.
	Fixtures int
	// A and B are the recalls, in which every defect weighs alike. Delta is B less A.
	A, B, Delta float64
	// These is the interval for these fixtures. The verdict is NoWorse if it lies
	// above -Margin, and Worse if below. Others is the wider interval for other
	// fixtures like them.
	These, Others Interval
	// For Undecided, NeedTrials is the trials a fixture and side that would usually
	// settle it if Delta stays as it is. NeedFixtures is the number of fixtures, in
	// all, that would do so with the present trials. Either is 0 if it is out of
	// reach, because Delta is too close to the margin.
	NeedTrials, NeedFixtures int
}

// Decide reads A's trials from each fixture's Before, and B's from After, both in
// the order in which they were asked for. Spent says that the fixture can get no
// more trials. Fetch what it wants and call it again, until Want is 0. With both
// sides stored, the first call is final.
func Decide(fixtures []gate.Fixture, s Settings) Decision {
	if s.StoredA && s.StoredB {
		return decide(sampleOf(fixtures, s, math.MaxInt), s.Margin, Risk)
	}
	looks := gate.Settings{FirstPass: s.FirstPass, MaxTrials: s.MaxTrials}.Looks()
	d := decide(sample{}, s.Margin, Risk)
	for i, n := range looks {
		if slices.ContainsFunc(fixtures, func(f gate.Fixture) bool { return s.lacks(&f, n) }) {
			d.Want = n
			return d
		}
		d = decide(sampleOf(fixtures, s, n), s.Margin, level(i, len(looks)))
		if d.Verdict != Undecided || d.Fixtures == 0 {
			break
		}
	}
	return d
}

// lacks reports whether the look at n trials has to wait for the fixture.
func (s Settings) lacks(f *gate.Fixture, n int) bool {
	return !f.Spent && (!s.StoredA && len(f.Before) < n || !s.StoredB && len(f.After) < n)
}

// level is a look's part of the Risk. The last look has most of it, for a close call.
func level(look, looks int) float64 {
	const early = 0.4
	switch {
	case looks == 1:
		return Risk
	case look == looks-1:
		return (1 - early) * Risk
	}
	return early * Risk / float64(looks-1)
}

// decide makes one look.
func decide(x sample, margin, level float64) Decision {
	all := Interval{-1, 1}
	d := Decision{Verdict: Undecided, Fixtures: len(x.differences), These: all, Others: all}
	if d.Fixtures == 0 {
		return d
	}
	d.A, d.B, d.Delta = x.a, x.b, x.b-x.a
	z := stats.UpperQuantile(level)
	d.These = around(d.Delta, x.halfWidth(z, 1))
	d.Others = around(d.Delta, max(x.halfWidth(z, 1), x.halfWidthForOthers(level)))
	switch {
	case d.These.Low > -margin:
		d.Verdict = NoWorse
	case d.These.High < -margin:
		d.Verdict = Worse
	default:
		d.NeedTrials, d.NeedFixtures = x.needs(math.Abs(d.Delta+margin), z)
	}
	return d
}

func around(centre, half float64) Interval {
	return Interval{max(-1, centre-half), min(1, centre+half)}
}
