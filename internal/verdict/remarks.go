package verdict

import (
	"cmp"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// remarks lists what deserves a word whatever the verdict.
func (e *Evidence) remarks() []string {
	caught := map[string]bool{}
	var nowCaught, twins, empty []string
	answers, invalid, why := 0, 0, ""
	errors, cause := 0, ""
	catches, misplaced := 0, 0
	for _, c := range e.counted {
		// A fixture with no answer gives its own cause.
		if len(c.After.Trials) > 0 && c.Errors > 0 {
			errors, cause = errors+c.Errors, cmp.Or(cause, c.Error)
		}
		answers, invalid, why = answers+len(c.After.Trials), invalid+c.After.Invalid.Trials, cmp.Or(why, c.After.Invalid.Why)
		for k, d := range c.After.MustFlag {
			if d.Caught.Trials == 0 {
				continue
			}
			caught[c.Fixture.Name] = true
			catches, misplaced = catches+d.Caught.Trials, misplaced+d.Misplaced.Trials
			if entry := &c.Fixture.MustFlag[k]; entry.KnownMiss {
				nowCaught = append(nowCaught, fmt.Sprintf("%s entry %s (in %d of %s)", c.Fixture.Name, entry.ID, d.Caught.Trials, plain.Count(len(c.After.Trials), "trial")))
			}
		}
	}
	for _, c := range e.counted {
		if c.Before == nil && c.Fixture.Empty() {
			empty = append(empty, c.Fixture.Name)
		}
		// One false alarm in two trials is luck, and says nothing of the catch.
		flagged := 0
		for _, event := range c.After.MustNotFlag {
			flagged = max(flagged, event.Trials)
		}
		if trials := len(c.After.Trials); caught[c.Fixture.TwinOf] && 2*flagged > trials && (flagged > 1 || c.Before == nil) {
			twins = append(twins, fmt.Sprintf("%s (in %d of %s)", c.Fixture.Name, flagged, plain.Count(trials, "trial")))
		}
	}
	var notes []string
	if misplaced > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d catches were misplaced: off their lines, or with none", misplaced, catches))
	}
	if invalid > 0 {
		notes = append(notes, fmt.Sprintf("%d of %s could not be used; for one, %s", invalid, plain.Count(answers, "answer"), why))
	}
	if errors > 0 {
		notes = append(notes, fmt.Sprintf("%s brought no answer; for one, %s", plain.Count(errors, "trial"), plain.Clip(cause, 400)))
	}
	if len(nowCaught) > 0 {
		notes = append(notes, "a known miss is now caught: "+plain.List(nowCaught, 5)+"; remove known_miss to keep it so")
	}
	if len(twins) > 0 {
		notes = append(notes, "the reviewer also reports a defect on its clean twin, so those catches may be guesses: "+plain.List(twins, 5))
	}
	if len(empty) > 0 {
		notes = append(notes, "expected.yaml asks nothing, so without a baseline any review passes: "+plain.List(empty, 8))
	}
	return notes
}
