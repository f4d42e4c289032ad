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

// An Outcome is one answer, matched. An invalid one has no findings.
type Outcome struct {
	Invalid string
	// Lacks names the fields that the answer's format cannot carry.
	Lacks []string
	match.Result
	// Unsure is set if the findings are the rules' guess at how the answer reads, and a
	// judge could read it better.
	Unsure bool
	// readingKey is the key of the judge's reading, if the findings are that.
	readingKey string
}

// Open reports whether a judge has yet to decide some of the outcome.
func (o *Outcome) Open() bool { return o.Unsure || len(o.openPairs()) > 0 }

func (o *Outcome) openPairs() []match.Pair {
	pairs := slices.Clone(o.Checks)
	for _, d := range o.Doubts {
		if !d.Judged {
			pairs = append(pairs, d.Pair)
		}
	}
	return pairs
}

// A Judge settles what the rules are unsure of. It has to be safe for concurrent use.
type Judge interface {
	// Connected reports whether Decide and Split may be called.
	Connected() bool
	// Decide gets rulings on pairs of one review, and pays for them if need be.
	Decide(context.Context, []match.Pair) error
	// Split does the same for the reading of an answer, which CanSplit has to allow.
	Split(ctx context.Context, answer string) error
	CanSplit(answer string) bool
	// Reading returns the findings of an answer, with their places, if that takes no call.
	Reading(answer string) (format.Review, bool)

	// Key and ReadingKey return the keys under which rulings and readings are stored.
	Key(match.Pair) string
	ReadingKey(answer string) string
	// Ruling returns what is stored under a key, and Learn stores it.
	Ruling(key string) (match.Ruling, bool)
	Learn(key string, r match.Ruling)
}

// A Scorer is safe for concurrent use. A fixture must not change once it has been scored.
type Scorer struct {
	Matcher *match.Matcher
	// Judge is nil if the suite has none.
	Judge   Judge
	targets targets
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

// Known scores with no call. Where the judge has given no ruling, the rules' guess stands.
func (s *Scorer) Known(f *fixture.Fixture, r Reading) Outcome {
	r.Locate(f.Files)
	o := Outcome{Invalid: r.Invalid, Unsure: r.Unsure && r.Invalid == ""}
	var rulings match.Rulings
	if s.Judge != nil {
		rulings = func(p match.Pair) (match.Ruling, bool) { return s.Judge.Ruling(s.Judge.Key(p)) }
		o.Unsure = o.Unsure && s.Judge.CanSplit(r.source())
	}
	if o.Unsure && s.Judge != nil {
		if read, ok := s.Judge.Reading(r.source()); ok {
			o.Unsure, o.readingKey = false, s.Judge.ReadingKey(r.source())
			r.adopt(read)
		}
	}
	o.Lacks = r.Lacks
	o.Result = s.targets.get(s.Matcher, f).Match(r.forMatching(), rulings)
	return o
}

// Score is Known, after a connected judge has settled all that is in doubt. With an
// error, the outcome must not be used.
func (s *Scorer) Score(ctx context.Context, f *fixture.Fixture, r Reading) (Outcome, error) {
	o := s.Known(f, r)
	if !s.CanAsk() {
		return o, nil
	}
	if o.Unsure {
		if err := s.Judge.Split(ctx, r.source()); err != nil {
			return o, err
		}
		o = s.Known(f, r)
	}
	// A second question is needed only where a ruling takes a finding from another entry.
	for pairs := o.openPairs(); len(pairs) > 0; pairs = o.openPairs() {
		if err := s.Judge.Decide(ctx, pairs); err != nil {
			return o, err
		}
		o = s.Known(f, r)
	}
	return o, nil
}

// Rulings returns the judge's rulings that o rests on, its reading included, by key.
func (s *Scorer) Rulings(o *Outcome) map[string]match.Ruling {
	if s.Judge == nil || len(o.Doubts) == 0 && o.readingKey == "" {
		return nil
	}
	rulings := map[string]match.Ruling{}
	add := func(key string) {
		if r, ok := s.Judge.Ruling(key); ok {
			rulings[key] = r
		}
	}
	if o.readingKey != "" {
		add(o.readingKey)
	}
	for _, d := range o.Doubts {
		add(s.Judge.Key(d.Pair))
	}
	return rulings
}
