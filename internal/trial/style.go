package trial

import (
	"sync"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// A Style is the form in which a baseline's reviewer answered. A later answer is held
// to it, since a bot that expects JSON posts nothing when it gets prose.
//
// It is that of the whole baseline, so that every shard has the same rule. The
// baseline is read only once an answer makes that necessary.
type Style struct {
	survey func() survey
}

// A survey is what a baseline's answers have in common.
type survey struct {
	prose, structured bool
	// askedForText says that they were recorded with output: text.
	askedForText bool
}

// StyleOf returns the style of a baseline, which need not exist. Today is the reviewer
// as it is now.
func StyleOf(s baseline.Store, today *snapshot.Snapshot) *Style {
	return &Style{survey: sync.OnceValue(func() survey { return takeSurvey(s, today) })}
}

// takeSurvey passes over what cannot be read, which says nothing.
func takeSurvey(s baseline.Store, today *snapshot.Snapshot) (found survey) {
	r := s.Read()
	defer r.Close()
	names, _ := r.Names()
	var known configs
	for _, name := range names {
		entry, _ := r.Entry(name)
		if entry == nil {
			continue
		}
		stored, err := known.get(r, entry.Config)
		if err != nil {
			continue
		}
		found.askedForText = found.askedForText || stored.Settings.Output == "text"
		for _, a := range readAnswers(entry, RulesFor(stored, today)) {
			found.prose = found.prose || a.reading.Prose
			found.structured = found.structured || a.reading.Invalid == "" && !a.reading.Prose
		}
		if found.prose {
			break
		}
	}
	return found
}

// Rules says how to read the answers of a reviewer with the given settings. Prose is
// invalid if all the baseline's answers were structured, unless the settings ask for it.
func (s *Style) Rules(settings *config.Reviewer) score.Rules {
	return score.Rules{Format: settings.Format, RefuseProse: func() bool {
		if settings.Format == "markdown" {
			return false
		}
		found := s.survey()
		changedToText := settings.Output == "text" && !found.askedForText
		return found.structured && !found.prose && !changedToText
	}}
}
