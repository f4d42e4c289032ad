package verdict

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// remarks lists what deserves a word whatever the verdict. Each of its parts returns ""
// if it has nothing to say.
func (e *Evidence) remarks() []string {
	notes := []string{
		e.misplacedRemark(), e.invalidRemark(), e.errorsRemark(), e.knownMissRemark(), e.twinRemark(), e.emptyRemark(),
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

func (e *Evidence) misplacedRemark() string {
	catches, misplaced := 0, 0
	for _, c := range e.counted {
		for _, d := range c.After.MustFlag {
			catches += d.Caught.Trials
			misplaced += d.Misplaced.Trials
		}
	}
	if misplaced == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d catches were misplaced: off their lines, or with none", misplaced, catches)
}

func (e *Evidence) invalidRemark() string {
	answers, invalid, why := 0, 0, ""
	for _, c := range e.counted {
		answers += len(c.After.Trials)
		invalid += c.After.Invalid.Trials
		why = cmp.Or(why, c.After.Invalid.Why)
	}
	if invalid == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s could not be used; for one, %s", invalid, plain.Count(answers, "answer"), why)
}

func (e *Evidence) errorsRemark() string {
	errors, cause := 0, ""
	for _, c := range e.counted {
		// A fixture with no answer gives its own cause.
		if len(c.After.Trials) > 0 && c.Errors > 0 {
			errors += c.Errors
			cause = cmp.Or(cause, c.Error)
		}
	}
	if errors == 0 {
		return ""
	}
	return fmt.Sprintf("%s brought no answer; for one, %s", plain.Count(errors, "trial"), plain.Clip(cause, 400))
}

func (e *Evidence) knownMissRemark() string {
	var caught []string
	for _, c := range e.counted {
		for k, d := range c.After.MustFlag {
			if entry := &c.Fixture.MustFlag[k]; entry.KnownMiss && d.Caught.Trials > 0 {
				caught = append(caught, c.Fixture.Name+" entry "+entry.ID+" ("+c.in(d.Caught.Trials)+")")
			}
		}
	}
	if len(caught) == 0 {
		return ""
	}
	return "a known miss is now caught: " + plain.List(caught, 5) + "; remove known_miss to keep it so"
}

func (e *Evidence) twinRemark() string {
	caught := map[string]bool{}
	for _, c := range e.counted {
		for _, d := range c.After.MustFlag {
			caught[c.Fixture.Name] = caught[c.Fixture.Name] || d.Caught.Trials > 0
		}
	}
	var twins []string
	for _, c := range e.counted {
		flagged := 0
		for _, event := range c.After.MustNotFlag {
			flagged = max(flagged, event.Trials)
		}
		// One false alarm in two trials is luck, and says nothing of the catch.
		usually := 2*flagged > len(c.After.Trials) && (flagged > 1 || c.Before == nil)
		if usually && caught[c.Fixture.TwinOf] {
			twins = append(twins, c.Fixture.Name+" ("+c.in(flagged)+")")
		}
	}
	if len(twins) == 0 {
		return ""
	}
	return "the reviewer also reports a defect on its clean twin, so those catches may be guesses: " +
		plain.List(twins, 5)
}

func (e *Evidence) emptyRemark() string {
	var empty []string
	for _, c := range e.counted {
		if c.Before == nil && c.Fixture.Empty() {
			empty = append(empty, c.Fixture.Name)
		}
	}
	if len(empty) == 0 {
		return ""
	}
	return "expected.yaml asks nothing, so without a baseline any review passes: " + plain.List(empty, 8)
}
