package gate

import "slices"

// What the zero values of Settings stand for.
const (
	DefaultFalseAlarm = 0.01
	DefaultMaxTrials  = 20
)

const (
	defaultFirstPass = 2
	// floorShare is the part of the false-alarm rate that floors take, if any is set.
	floorShare = 0.3
)

// First is the number of trials that completes any fixture's first pass. Unless
// FirstPass is set, Decide asks some fixtures for fewer.
func (s Settings) First() int {
	if s.FirstPass > 0 {
		return s.FirstPass
	}
	if s.MaxTrials > 0 {
		return min(defaultFirstPass, s.MaxTrials)
	}
	return defaultFirstPass
}

// FirstFor is the first pass of one fixture. A second trial guards catches, so
// it is wasted where the baseline had few to lose.
func (s Settings) FirstFor(f *Fixture) int {
	if s.FirstPass > 0 || len(f.Before) == 0 || len(f.Expectations) == 0 {
		return s.First()
	}
	for e := range f.Expectations {
		if CatchesOf(f.Before, e).Share() >= 0.5 {
			return s.First()
		}
	}
	return 1
}

func (s Settings) falseAlarm() float64 {
	if s.FalseAlarm > 0 {
		return s.FalseAlarm
	}
	return DefaultFalseAlarm
}

// ShiftAlarm is the false-alarm rate left for comparisons with the baseline.
func (s Settings) ShiftAlarm() float64 {
	if len(s.MinRecall) > 0 {
		return s.falseAlarm() * (1 - floorShare)
	}
	return s.falseAlarm()
}

// Gates reports whether a loss in the scope fails the run.
func (s Settings) Gates(scope Scope) bool {
	return len(s.Scopes) == 0 || slices.Contains(s.Scopes, scope)
}

// Most is the most trials that a fixture can get.
func (s Settings) Most() int {
	looks := s.Looks()
	return looks[len(looks)-1]
}

// mostFor is the most trials that the fixture can get.
func (s Settings) mostFor(f *Fixture) int {
	if f.Spent {
		return min(s.Most(), len(f.After))
	}
	return s.Most()
}

// Looks lists the numbers of trials a fixture at which a test is made: 2, 4, 8,
// 12 and 20 by default. They depend on no data, which keeps the tests exact.
func (s Settings) Looks() []int {
	limit := s.MaxTrials
	if limit <= 0 {
		limit = DefaultMaxTrials
	}
	looks := []int{s.First()}
	for n := s.First(); n < limit; {
		n += min(n, max(4, n/2))
		if 5*n > 4*limit {
			n = limit
		}
		looks = append(looks, n)
	}
	return looks
}
