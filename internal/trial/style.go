package trial

import (
	"iter"
	"sync"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// A Style is the form in which a baseline's reviewer answered. Later answers are held
// to it: a bot that expects JSON posts nothing when it gets prose, and one that filters
// by severity posts nothing without it.
//
// It is that of the whole baseline, so that every shard has the same rule. The
// baseline is read only once an answer makes that necessary.
type Style struct {
	// structured reports whether no answer was prose, and askedForText whether any was
	// recorded with output: text.
	structured, askedForText func() bool
	// gave reports, by field, whether every answer with findings gave it.
	gave map[string]func() bool
}

// StyleOf returns the style of a baseline, which need not exist. Today is the reviewer
// as it is now.
func StyleOf(stored baseline.Store, today *snapshot.Snapshot) *Style {
	// always asks whether there are answers that count, and all of them hold.
	always := func(test func(*score.Reading) (counts, holds bool)) func() bool {
		return sync.OnceValue(func() (some bool) {
			for config, entry := range entries(stored) {
				for _, a := range readAnswers(entry, RulesFor(config, today)) {
					counts, holds := test(&a.reading)
					if counts && !holds {
						return false
					}
					some = some || counts
				}
			}
			return some
		})
	}
	s := &Style{gave: map[string]func() bool{}}
	s.structured = always(func(r *score.Reading) (bool, bool) { return r.Invalid == "" || r.Prose, !r.Prose })
	for _, field := range score.LabelFields {
		s.gave[field] = always(func(r *score.Reading) (bool, bool) { return len(r.Findings) > 0, !r.Omits(field) })
	}
	s.askedForText = sync.OnceValue(func() bool {
		for config := range entries(stored) {
			if config.Settings.Output == "text" {
				return true
			}
		}
		return false
	})
	return s
}

// entries yields a baseline's entries, each after the configuration that produced it.
// It passes over what cannot be read, which says nothing.
func entries(stored baseline.Store) iter.Seq2[*snapshot.Snapshot, *baseline.Entry] {
	return func(yield func(*snapshot.Snapshot, *baseline.Entry) bool) {
		r := stored.Read()
		defer r.Close()
		names, _ := r.Names()
		var known configs
		for _, name := range names {
			entry, _ := r.Entry(name)
			if entry == nil {
				continue
			}
			if config, err := known.get(r, entry.Config); err == nil && !yield(config, entry) {
				return
			}
		}
	}
}

// Rules says how to read the answers of a reviewer with the given settings. Where those
// ask for prose and the baseline has none, the change of style is on purpose.
func (s *Style) Rules(settings *config.Reviewer) score.Rules {
	wantsProse := func() bool {
		return settings.Format == "markdown" || settings.Output == "text" && !s.askedForText()
	}
	changedStyle := func() bool { return wantsProse() && s.structured() }
	return score.Rules{
		Format:      settings.Format,
		RefuseProse: func() bool { return !wantsProse() && s.structured() },
		Requires:    func(field string) bool { return s.gave[field]() && !changedStyle() },
	}
}
