package trial

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// A Baseline is a reviewer's accepted answers to some fixtures, scored under today's
// labels, parser and matcher, so that one rule reads both sides of the gate.
type Baseline struct {
	// Configs are those that produced the entries, the most used first.
	Configs []*snapshot.Snapshot
	// New and Edited name the fixtures that have no entry, or one for another change.
	New, Edited []string
	// Damaged lists the files that could not be read.
	Damaged yamlfile.Problems

	in      BaselineInput
	configs *configs
	memo    *Memo
	// accepted is by fixture name.
	accepted map[string]*Accepted
}

// Accepted is what a baseline holds for one fixture.
type Accepted struct {
	// Tally is nil if it holds nothing usable.
	Tally *score.Tally
	// Digest identifies the trials, and Config the reviewer that gave them.
	Digest, Config string
	// Errors counts the errored trials, if there were many.
	Errors int
	// Unjudged, if set, is why Tally must not be used.
	Unjudged string

	fixture *fixture.Fixture
	// open is the entry, for as long as it has pairs that a judge has yet to decide.
	open *baseline.Entry
}

// A BaselineInput says which baseline to score, and how.
type BaselineInput struct {
	Store  baseline.Store
	Scorer *score.Scorer
	// Today is the reviewer as it is now, or nil.
	Today *snapshot.Snapshot
	// Concurrency limits the calls to the judge.
	Concurrency int
	// Memo is called only if there is a baseline. It may return nil.
	Memo func() *Memo
	// Record returns the command that records some fixtures again.
	Record func(fixtures []string) string
}

var errEdited = errors.New("the entry is for another change")

// LoadBaseline scores the entries of some fixtures, with no call. It returns nil if
// there is no baseline, and an error if that is of a later format.
func LoadBaseline(in BaselineInput, fixtures []*fixture.Fixture) (*Baseline, error) {
	r := in.Store.Read()
	defer r.Close()
	if exists, err := r.Exists(); !exists {
		return nil, err
	}
	b := &Baseline{in: in, configs: &configs{}, memo: in.Memo(), accepted: make(map[string]*Accepted, len(fixtures))}
	loaded, errs := make([]*Accepted, len(fixtures)), make([]error, len(fixtures))
	_ = parallel.Each(len(fixtures), runtime.GOMAXPROCS(0), func(i int) error {
		loaded[i], errs[i] = b.load(r, fixtures[i])
		return nil
	})

	uses, damaged := map[string]int{}, map[yamlfile.Problem][]string{}
	for i, f := range fixtures {
		if _, newer := errors.AsType[*store.NewerError](errs[i]); newer {
			return nil, errs[i]
		}
		problems, _ := errors.AsType[yamlfile.Problems](errs[i])
		for _, p := range problems {
			damaged[p] = append(damaged[p], f.Name)
		}
		switch {
		case loaded[i] != nil:
			b.accepted[f.Name] = loaded[i]
			uses[loaded[i].Config]++
		case errors.Is(errs[i], errEdited):
			b.Edited = append(b.Edited, f.Name)
		case errs[i] == nil:
			b.New = append(b.New, f.Name)
		}
	}
	for p, names := range damaged {
		p.Message += ", or record it again: " + in.Record(names)
		b.Damaged = append(b.Damaged, p)
	}
	mostUsed := func(x, y string) int { return cmp.Or(uses[y]-uses[x], cmp.Compare(x, y)) }
	for _, id := range slices.SortedFunc(maps.Keys(uses), mostUsed) {
		b.Configs = append(b.Configs, b.configs.byID[id])
	}
	return b, nil
}

// load returns nil if the fixture has no usable answer.
func (b *Baseline) load(r *baseline.Reader, f *fixture.Fixture) (*Accepted, error) {
	entry, err := r.Entry(f.Name)
	if entry == nil || err != nil {
		return nil, err
	}
	if entry.Change != f.Hash {
		return nil, errEdited
	}
	tally, err := b.tally(r, f, entry)
	if err != nil || len(tally.Trials) == 0 {
		return nil, err
	}
	a := &Accepted{Tally: tally, Digest: entry.Digest(), Config: entry.Config, Errors: entry.Errors, fixture: f}
	if a.Tally.Open > 0 && b.in.Scorer.CanAsk() {
		a.open = entry
	}
	return a, nil
}

// tally scores an entry, unless the memo has done so.
func (b *Baseline) tally(r *baseline.Reader, f *fixture.Fixture, entry *baseline.Entry) (*score.Tally, error) {
	stored, err := b.configs.get(r, entry.Config)
	if err != nil {
		return nil, err
	}
	b.in.Scorer.Learn(entry.Verdicts)
	key := b.memo.key(f, entry, RulesFor(stored, b.in.Today))
	if tally := b.memo.get(key, b.in.Scorer); tally != nil {
		return tally, nil
	}
	answers, err := b.score(r, f, entry)
	tally := tallyOf(answers)
	if err == nil {
		b.memo.put(key, b.in.Scorer, tally, answers)
	}
	return tally, err
}

// score scores the answers of an entry with no call. R may be nil if the entry has
// been read before.
func (b *Baseline) score(r *baseline.Reader, f *fixture.Fixture, entry *baseline.Entry) ([]StoredAnswer, error) {
	stored, err := b.configs.get(r, entry.Config)
	if err != nil {
		return nil, err
	}
	b.in.Scorer.Learn(entry.Verdicts)
	answers := readAnswers(entry, RulesFor(stored, b.in.Today))
	for i := range answers {
		answers[i].Outcome = b.in.Scorer.Known(f, answers[i].reading)
	}
	return answers, nil
}

// Of returns what the baseline holds for a fixture. A nil Baseline holds nothing.
func (b *Baseline) Of(f *fixture.Fixture) Accepted {
	if b == nil || b.accepted[f.Name] == nil {
		return Accepted{}
	}
	return *b.accepted[f.Name]
}

// Judge has the judge decide what the stored rulings leave open, and updates the
// tallies in place. Its error is one that stops a run.
func (b *Baseline) Judge(ctx context.Context) error {
	if b == nil {
		return nil
	}
	var open []*Accepted
	for _, a := range b.accepted {
		if a.open != nil {
			a.Unjudged = "the run stopped before the judge had scored the baseline's answers"
			open = append(open, a)
		}
	}
	return parallel.Each(len(open), b.in.Concurrency, func(i int) error {
		a := open[i]
		answers, err := b.score(nil, a.fixture, a.open)
		for k := 0; k < len(answers) && err == nil; k++ {
			answers[k].Outcome, err = b.in.Scorer.Score(ctx, a.fixture, answers[k].reading)
		}
		if err != nil {
			a.Unjudged = err.Error()
			return stops(ctx, err)
		}
		*a.Tally = *tallyOf(answers)
		a.Unjudged, a.open = "", nil
		return nil
	})
}

// IsOf reports whether that very reviewer produced any of the baseline.
func (b *Baseline) IsOf(now *snapshot.Snapshot) bool {
	return slices.ContainsFunc(b.Configs, now.Is)
}

// IsOfOne reports whether one reviewer produced all of it. That one may have two
// configurations, if two releases recorded it.
func (b *Baseline) IsOfOne() bool {
	return !slices.ContainsFunc(b.Configs, func(s *snapshot.Snapshot) bool { return !b.Configs[0].Is(s) })
}

// Changes says how a reviewer differs from those that produced the baseline.
func (b *Baseline) Changes(now *snapshot.Snapshot) []string {
	var changes []string
	for _, stored := range b.Configs {
		for _, change := range snapshot.Changes(stored, now) {
			if !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// Fixtures names all that have an entry, or as many as can be listed.
func (b *Baseline) Fixtures() []string {
	r := b.in.Store.Read()
	defer r.Close()
	names, _ := r.Names()
	return names
}

// Answers reads a fixture's entry again, for a report's detail.
func (b *Baseline) Answers(f *fixture.Fixture) ([]StoredAnswer, error) {
	r := b.in.Store.Read()
	defer r.Close()
	entry, err := r.Entry(f.Name)
	if entry == nil {
		return nil, err
	}
	return b.score(r, f, entry)
}
