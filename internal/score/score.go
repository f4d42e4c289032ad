// Package score turns raw answers into outcomes, and outcomes into tallies. A
// baseline and a new run both pass through it, so one rule scores them.
package score

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/match"
)

// A Reading is an answer that has been read but not matched.
type Reading struct {
	format.Review
	// Text is the raw answer.
	Text string
	// Invalid is why the answer does not count, or "".
	Invalid string
}

// An Outcome is one answer, matched. An invalid one has no findings.
type Outcome struct {
	Invalid string
	// Lacks names the fields that the answer's format cannot carry.
	Lacks []string
	match.Result
}

// Open reports whether a judge has yet to decide some of the outcome.
func (o *Outcome) Open() bool {
	return slices.ContainsFunc(o.Doubts, func(d match.Doubt) bool { return !d.Judged })
}

// A Judge rules on the pairs that the matcher is unsure of. It has to be safe for
// concurrent use.
type Judge interface {
	// Connected reports whether Decide may be called.
	Connected() bool
	// Decide returns the ruling on a pair, and pays for it if need be.
	Decide(context.Context, match.Pair) (match.Ruling, error)
	// Lookup returns the ruling on a pair, if that takes no call.
	Lookup(match.Pair) (match.Ruling, bool)
	// Key returns the key under which the ruling on a pair is stored.
	Key(match.Pair) string
	// Learn takes a stored ruling.
	Learn(key string, r match.Ruling)
}

// A Scorer is safe for concurrent use.
type Scorer struct {
	Matcher *match.Matcher
	// Judge is nil if the suite has none.
	Judge Judge
}

// CanAsk reports whether there is a judge that may be called.
func (s *Scorer) CanAsk() bool { return s.Judge != nil && s.Judge.Connected() }

// Learn takes stored rulings, by their keys. Without a judge they are not used.
func (s *Scorer) Learn(rulings map[string]match.Ruling) {
	if s.Judge == nil {
		return
	}
	for key, r := range rulings {
		s.Judge.Learn(key, r)
	}
}

// Known scores with no call. Where the judge has given no verdict, the offline
// matcher's guess stands.
func (s *Scorer) Known(f *fixture.Fixture, r Reading) Outcome {
	var verdicts match.Verdicts
	if s.Judge != nil {
		verdicts = s.Judge.Lookup
	}
	r.Locate(f.Files)
	return Outcome{Invalid: r.Invalid, Lacks: r.Lacks, Result: s.Matcher.Match(f, r.Findings, r.Lacks, verdicts)}
}

// Score is Known, after a connected judge has decided every uncertain pair. With
// an error, the outcome must not be used.
func (s *Scorer) Score(ctx context.Context, f *fixture.Fixture, r Reading) (Outcome, error) {
	o := s.Known(f, r)
	if !s.CanAsk() || !o.Open() {
		return o, nil
	}
	for _, d := range o.Doubts {
		if _, err := s.Judge.Decide(ctx, d.Pair); err != nil {
			return o, err
		}
	}
	return s.Known(f, r), nil
}

// Rulings returns the judge's rulings that o rests on, by key.
func (s *Scorer) Rulings(o *Outcome) map[string]match.Ruling {
	if s.Judge == nil || len(o.Doubts) == 0 {
		return nil
	}
	verdicts := map[string]match.Ruling{}
	for _, d := range o.Doubts {
		if v, ok := s.Judge.Lookup(d.Pair); ok {
			verdicts[s.Judge.Key(d.Pair)] = v
		}
	}
	return verdicts
}
