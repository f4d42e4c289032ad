package match

import (
	"slices"
	"sync"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/match/meaning/prose"
)

// A Target is a fixture made ready for matching. It does each part of that work once,
// when a review first needs it. It is safe for concurrent use.
type Target struct {
	matcher *Matcher
	fixture *fixture.Fixture
	// These are the fixture's lists of those names.
	mustFlag, mustNotFlag, mayFlag *list
	code                           func() *code
	change                         func() *Change
}

// A list is one of a fixture's lists of entries.
type list struct {
	key      string
	entries  []entry
	meanings func() *meaning.Set
}

// An entry is a fixture's, with what can be worked out before any review.
type entry struct {
	*fixture.Entry
	// places have the file names that the diff gives.
	places   []fixture.Place
	keywords []keyword
	hasLines bool
	// isDefect is set for an entry of must_flag.
	isDefect bool
	// described is set if the entry has a description or examples.
	described bool
	// flexible is set if a message can make up for its place, and the reverse.
	flexible bool
	// terms are those of the description and the examples.
	terms func() map[string]bool
	// fix is nil if the fixture's fix is not that of this defect.
	fix func() *fixEvidence
	// saysNothing reports whether the description is no better than none.
	saysNothing func() bool
}

// Prepare returns the target for a fixture, which must not change afterwards.
func (m *Matcher) Prepare(f *fixture.Fixture) *Target {
	t := &Target{matcher: m, fixture: f}
	t.code = sync.OnceValue(func() *code { return readCode(f) })
	t.change = sync.OnceValue(func() *Change { return newChange(f.Diff, f.Fix) })
	lists := f.Lists()
	// What a review must not say, or may say, is about one place, and no fix tells of it.
	t.mustFlag = t.newList(lists[0], true)
	t.mustNotFlag = t.newList(lists[1], false)
	t.mayFlag = t.newList(fixture.List{Key: lists[2].Key, Entries: slices.Concat(f.MayFlag, f.Inherited)}, false)
	return t
}

func (t *Target) newList(from fixture.List, defects bool) *list {
	l := &list{key: from.Key, entries: make([]entry, len(from.Entries))}
	l.meanings = sync.OnceValue(func() *meaning.Set {
		exps := make([]meaning.Expectation, len(from.Entries))
		for i, e := range from.Entries {
			exps[i] = meaning.Expectation{
				Description: e.Description, Examples: e.Examples, Counterexamples: e.Counterexamples,
			}
		}
		return meaning.Prepare(exps)
	})
	for i := range l.entries {
		e := &l.entries[i]
		e.Entry = &from.Entries[i]
		e.places = e.Places()
		for k, p := range e.places {
			if p.File != "" {
				e.places[k].File, _ = t.fixture.Resolve(p.File)
			}
			e.hasLines = e.hasLines || p.Lines.Start > 0
		}
		for _, word := range e.Keywords {
			e.keywords = append(e.keywords, t.matcher.keyword(word))
		}
		e.described = e.Description != "" || len(e.Examples) > 0
		e.isDefect = defects
		e.flexible = defects && e.described && !t.matcher.exactLines
		e.terms = sync.OnceValue(func() map[string]bool { return termsOf(e.Entry) })
		e.fix = sync.OnceValue(func() *fixEvidence {
			if !defects || t.fixture.Fix == "" {
				return nil
			}
			return t.code().evidenceFor(e, len(l.entries) == 1)
		})
		e.saysNothing = sync.OnceValue(func() bool {
			if !defects || len(e.Keywords) > 0 || t.fixture.Diff == "" {
				return false
			}
			// Beside a fix it is a commit's message, which can be long and still say nothing.
			none, brief := l.meanings().NamesNoDefect(i)
			return none && (brief || e.fix() != nil) && !t.code().isNamedIn(e.Description)
		})
	}
	return l
}

func termsOf(e *fixture.Entry) map[string]bool {
	terms := map[string]bool{}
	for _, text := range append(slices.Clip(e.Examples), e.Description) {
		for _, term := range meaning.Terms(prose.ReadDescription(text).Tokens) {
			terms[term.Key] = true
		}
	}
	return terms
}
