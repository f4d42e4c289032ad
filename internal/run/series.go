package run

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Samples returns an empty sample for each fixture. Cached answers are shared only
// among samples with the same purpose, so that trials which have to be independent
// are. All cache keys come from here.
func (ss *Session) Samples(purpose string, fixtures []*fixture.Fixture) []*trial.Sample {
	samples := make([]*trial.Sample, len(fixtures))
	for i, f := range fixtures {
		samples[i] = &trial.Sample{Fixture: f, Series: purpose}
		// Fixtures with the same change must not replay each other's answers.
		if n := ss.ordinals[f.Name]; n > 0 {
			samples[i].Series += "#" + strconv.Itoa(n)
		}
	}
	return samples
}

func ordinalsOf(fixtures []*fixture.Fixture) map[string]int {
	ordinals, seen := map[string]int{}, map[string]int{}
	for _, f := range fixtures {
		seen[f.Hash]++
		if seen[f.Hash] > 1 {
			ordinals[f.Name] = seen[f.Hash]
		}
	}
	return ordinals
}

// A Reference gives the trials that a fixture's new ones are compared with.
// A *trial.Baseline is one, even if nil.
type Reference interface {
	Of(*fixture.Fixture) trial.Accepted
}

// A Series is one configuration's trials on some fixtures, beside their reference.
type Series struct {
	samples   []*trial.Sample
	reference Reference
	evidence  *verdict.Evidence
	// control holds the trials of the baseline's reviewer, parallel to samples. It is nil
	// unless they are what losses are proven against.
	control []*trial.Sample
}

// NewSeries returns a series with no trials yet. Reference may be nil. Trials is the
// number that every fixture gets, or 0 to leave that to the gate.
func (ss *Session) NewSeries(purpose string, fixtures []*fixture.Fixture, reference Reference, trials int) *Series {
	if reference == nil {
		reference = (*trial.Baseline)(nil)
	}
	s := &Series{samples: ss.Samples(purpose, fixtures), reference: reference}
	cases := make([]*verdict.Case, len(fixtures))
	for i, sample := range s.samples {
		before := reference.Of(sample.Fixture)
		// Answers that were cached before this baseline was accepted may be part of it.
		sample.Against = before.Digest
		sample.Series += before.Digest
		cases[i] = &verdict.Case{Fixture: sample.Fixture, Before: before.Tally, After: &sample.Tally}
		// Only the gate takes a fixture's errors for a finding.
		cases[i].ErrorProne = before.Errors > 0 || purpose != runlog.CommandRun
	}
	s.evidence = verdict.New(cases, ss.Suite.Fixtures, ss.Suite.Config, trials)
	return s
}

// UseControl has losses proven against the trials of samples, which run parallel to the
// series' own.
func (s *Series) UseControl(samples []*trial.Sample) { s.control = samples }

// find returns the named fixture's sample, or nil.
func (s *Series) find(name string) *trial.Sample {
	byName := func(s *trial.Sample, name string) int { return cmp.Compare(s.Fixture.Name, name) }
	if i, found := slices.BinarySearchFunc(s.samples, name, byName); found {
		return s.samples[i]
	}
	return nil
}

// Evidence returns what the trials so far show. Its cases are in the fixtures' order.
func (s *Series) Evidence() *verdict.Evidence {
	for i, sample := range s.samples {
		c := s.evidence.Cases[i]
		update(c, sample)
		c.Unjudged = cmp.Or(c.Unjudged, s.reference.Of(sample.Fixture).Unjudged)
		c.Control, c.ControlSpent = nil, false
		if s.control != nil {
			old := s.control[i]
			c.Control, c.ControlSpent = &old.Tally, old.Spent
			c.Unjudged = cmp.Or(c.Unjudged, old.Unjudged)
		}
	}
	s.evidence.UseControl(s.control != nil)
	return s.evidence
}

// update gives a case what its sample knows beside the tally, which they share.
func update(c *verdict.Case, s *trial.Sample) {
	c.Errors, c.Earlier, c.Error, c.Fresh = s.Errors, s.Earlier, s.Error, s.Fresh
	c.Lost, c.Spent, c.Unjudged = s.Lost(), s.Spent, s.Unjudged
}

// Depth says how far Gate goes.
type Depth int

const (
	// Decided goes on until every question is settled, or out of trials.
	Decided Depth = iota
	// FirstLoss ends at the first proven regression.
	FirstLoss
	// FirstPass gets only the trials that every fixture has.
	FirstPass
)

// A Look is the trials that the gate wants to have for its next decision.
type Look struct {
	Samples []*trial.Sample
	Want    []int
	// WantControl is for the baseline's reviewer, and nil without a control.
	WantControl []int
}

// Gate has fill get the trials that the gate asks for, look after look. Its error is
// that of fill; what was measured until then is kept.
func (s *Series) Gate(depth Depth, fill func(Look) error) error {
	for i, c := range s.Evidence().Cases {
		// There is no use in paying for answers that have nothing to be compared with.
		s.samples[i].Unjudged = c.Unjudged
	}
	look := Look{Samples: s.samples, Want: s.evidence.Needs()}
	for look.Want != nil {
		if err := fill(look); err != nil {
			return err
		}
		look = s.next(depth)
	}
	return nil
}

// next returns the next look, whose Want is nil if there is none.
func (s *Series) next(depth Depth) Look {
	e, look := s.Evidence(), Look{Samples: s.samples}
	if depth == FirstLoss && e.Regressed() {
		return look
	}
	look.Want = e.WantForErrors()
	if look.Want == nil && depth != FirstPass {
		look.Want, look.WantControl = e.Want()
	}
	return look
}
