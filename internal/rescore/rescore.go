// Package rescore scores the raw answers of a stored baseline under today's labels,
// parser and matcher, so that both sides of the gate are read by one rule.
package rescore

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// A Base is a reviewer's baseline, as far as some cases need it, scored under
// today's labels.
type Base struct {
	// Configs are those that produced the cases' entries, the most used first.
	Configs []*snapshot.Snapshot
	// New and Edited name the cases that have no entry, or one for another change.
	New, Edited []string
	// Damaged lists the files that could not be read. Their cases have no Before.
	Damaged yamlfile.Problems

	in Input

	mu      sync.Mutex
	configs map[string]*snapshot.Snapshot
	uses    map[string]int
	// open holds the entries with pairs that a judge has yet to decide.
	open map[*verdict.Case]*baseline.Entry
	// seen holds the fixtures whose answers prose and structured tell of.
	seen              map[string]bool
	prose, structured bool
}

// Input says which baseline to score, and how.
type Input struct {
	Store  baseline.Store
	Scorer *score.Scorer
	// Today is the reviewer as it is now, or nil.
	Today *snapshot.Snapshot
	// Concurrency limits the calls to the judge.
	Concurrency int
	// Record returns the command that records some fixtures again.
	Record func(fixtures []string) string
}

// Load sets Before and Against for each case that the baseline covers, with no
// call. It returns nil if there is no baseline, and an error if that is of a later
// format.
func Load(in Input, cases []*verdict.Case) (*Base, error) {
	b := &Base{
		in: in, configs: map[string]*snapshot.Snapshot{}, uses: map[string]int{},
		open: map[*verdict.Case]*baseline.Entry{}, seen: map[string]bool{},
	}
	r := b.in.Store.Read()
	defer r.Close()
	if exists, err := r.Exists(); !exists {
		return nil, err
	}
	spoiled := map[yamlfile.Problem][]string{}
	err := parallel.Each(len(cases), runtime.GOMAXPROCS(0), func(i int) error {
		err := b.load(r, cases[i])
		if _, newer := errors.AsType[*store.NewerError](err); newer {
			return err
		}
		problems, _ := errors.AsType[yamlfile.Problems](err)
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, p := range problems {
			spoiled[p] = append(spoiled[p], cases[i].Fixture.Name)
		}
		return nil
	})
	for p, names := range spoiled {
		p.Message += ", or record it again: " + in.Record(names)
		b.Damaged = append(b.Damaged, p)
	}
	slices.Sort(b.New)
	slices.Sort(b.Edited)
	for _, id := range slices.SortedFunc(maps.Keys(b.uses), func(x, y string) int { return cmp.Or(b.uses[y]-b.uses[x], cmp.Compare(x, y)) }) {
		b.Configs = append(b.Configs, b.configs[id])
	}
	return b, err
}

func (b *Base) load(r *baseline.Reader, c *verdict.Case) error {
	entry, err := r.Entry(c.Fixture.Name)
	if err != nil {
		return err
	}
	if entry == nil || entry.Change != c.Fixture.Hash {
		b.mu.Lock()
		defer b.mu.Unlock()
		if entry == nil {
			b.New = append(b.New, c.Fixture.Name)
		} else {
			b.Edited = append(b.Edited, c.Fixture.Name)
		}
		return nil
	}
	tally := &score.Tally{}
	err = b.each(r, c.Fixture.Name, entry, func(a *baseline.Answer, reading score.Reading) {
		outcome := b.in.Scorer.Known(c.Fixture, reading)
		tally.Add(len(tally.Trials)+1, a.Count, &outcome)
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case err != nil:
		return err
	case len(tally.Trials) == 0:
		b.New = append(b.New, c.Fixture.Name)
		return nil
	case tally.Open > 0 && b.in.Scorer.CanAsk():
		b.open[c] = entry
	}
	b.uses[entry.Config]++
	c.Before, c.Against = tally, entry.Digest()
	return nil
}

// each reads the answers of an entry, less any that today's parser finds to be a
// tool's report of failure. R may be nil if the entry has been read before.
func (b *Base) each(r *baseline.Reader, name string, entry *baseline.Entry, visit func(*baseline.Answer, score.Reading)) error {
	stored, err := b.config(r, entry.Config)
	if err != nil {
		return err
	}
	if judge := b.in.Scorer.Judge; judge != nil {
		for key, verdict := range entry.Verdicts {
			judge.Learn(key, verdict)
		}
	}
	rules := RulesFor(stored, b.in.Today)
	for i := range entry.Answers {
		reading, err := rules.Read(entry.Answers[i].Raw())
		if err != nil {
			continue
		}
		b.mu.Lock()
		b.seen[name], b.prose = true, b.prose || reading.Prose
		b.structured = b.structured || reading.Invalid == "" && !reading.Prose
		b.mu.Unlock()
		visit(&entry.Answers[i], reading)
	}
	return nil
}

// RulesFor says how to read stored answers: as configured today if the reviewer
// is the same, so that a corrected format applies, and else as configured then.
func RulesFor(stored, today *snapshot.Snapshot) score.Rules {
	if today != nil && today.ID == stored.ID {
		stored = today
	}
	return score.Rules{Format: stored.Settings.Format}
}

func (b *Base) config(r *baseline.Reader, id string) (*snapshot.Snapshot, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if stored := b.configs[id]; stored != nil {
		return stored, nil
	}
	stored, err := r.Config(id)
	b.configs[id] = stored
	return stored, err
}

// Judge has the judge decide what the baseline's stored verdicts leave open. Its
// error is one that stops a run.
func (b *Base) Judge(ctx context.Context) error {
	cases := slices.Collect(maps.Keys(b.open))
	for _, c := range cases {
		c.Unjudged = "the run stopped before the judge had scored the baseline's answers"
	}
	return parallel.Each(len(cases), b.in.Concurrency, func(i int) error {
		c, tally := cases[i], &score.Tally{}
		var unjudged error
		err := b.each(nil, c.Fixture.Name, b.open[c], func(a *baseline.Answer, reading score.Reading) {
			if unjudged == nil {
				var outcome score.Outcome
				outcome, unjudged = b.in.Scorer.Score(ctx, c.Fixture, reading)
				tally.Add(len(tally.Trials)+1, a.Count, &outcome)
			}
		})
		if err = cmp.Or(err, unjudged); err != nil {
			c.Unjudged = err.Error()
			return trial.Stops(ctx, err)
		}
		c.Before, c.Unjudged = tally, ""
		return nil
	})
}

// RefuseProse returns the rule of that name in score.Rules, for a reviewer with
// the given settings: prose is invalid if all the baseline's answers are structured.
func (b *Base) RefuseProse(settings *config.Reviewer) func() bool {
	if settings.Format == "markdown" || settings.Output == "text" && !b.askedForText() {
		return nil
	}
	return sync.OnceValue(func() bool {
		// Fixtures that this run leaves out count too, or a shard's rule would differ.
		r := b.in.Store.Read()
		defer r.Close()
		names, _ := r.Names() // what cannot be read says nothing
		for _, name := range names {
			b.mu.Lock()
			known := b.prose || b.seen[name]
			b.mu.Unlock()
			if known {
				continue
			}
			if entry, _ := r.Entry(name); entry != nil {
				_ = b.each(r, name, entry, func(*baseline.Answer, score.Reading) {})
			}
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		return b.structured && !b.prose
	})
}

// askedForText reports whether the baseline was recorded with output: text. If
// not, a reviewer that now has it was changed to prose on purpose.
func (b *Base) askedForText() bool {
	return slices.ContainsFunc(b.Configs, func(s *snapshot.Snapshot) bool { return s.Settings.Output == "text" })
}

// IsOf reports whether that very reviewer produced any of the baseline.
func (b *Base) IsOf(now *snapshot.Snapshot) bool {
	return slices.ContainsFunc(b.Configs, func(s *snapshot.Snapshot) bool { return s.ID == now.ID })
}

// Changes says how a reviewer differs from those that produced the baseline.
func (b *Base) Changes(now *snapshot.Snapshot) []string {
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
func (b *Base) Fixtures() []string {
	r := b.in.Store.Read()
	defer r.Close()
	names, _ := r.Names()
	return names
}

// Answers reads a case's entry again, for a report's detail.
func (b *Base) Answers(c *verdict.Case) ([]report.Answer, error) {
	r := b.in.Store.Read()
	defer r.Close()
	entry, err := r.Entry(c.Fixture.Name)
	if entry == nil {
		return nil, err
	}
	var answers []report.Answer
	err = b.each(r, c.Fixture.Name, entry, func(a *baseline.Answer, reading score.Reading) {
		answers = append(answers, report.Answer{Count: a.Count, Raw: a.Text, Outcome: b.in.Scorer.Known(c.Fixture, reading)})
	})
	return answers, err
}
