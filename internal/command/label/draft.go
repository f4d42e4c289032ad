package label

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A decision is the answer to an item. Target is set for This and Not, and for Noise
// where a must_not_flag entry is in doubt.
type decision struct {
	item   *Item
	as     Choice
	target ref
}

// A draft is a fixture's labels while a decision is worked into them. It only adds,
// and only at the ends of lists, so refs and IDs by position stay as they are.
type draft struct {
	decision
	sheet *sheet
	// fixture is a copy of the sheet's, and results its score.
	fixture *fixture.Fixture
	results []match.Result
	// changed is set by each addition, until the draft is scored again.
	changed bool
	// denied holds the entries that the item was said not to be about.
	denied map[ref]bool
	// pinned counts the messages of other findings that were added, to keep their roles.
	pinned int
	notes  []string
}

// newDraft returns labels under which the decision holds and harms nothing.
func newDraft(d decision) (*draft, error) {
	sh := d.item.sheet
	f := *sh.fixture
	for _, list := range f.Lists() {
		*f.Entries(list.Key) = slices.Clone(list.Entries)
	}
	dr := &draft{decision: d, sheet: sh, fixture: &f, results: sh.results, denied: map[ref]bool{}}
	if err := dr.begin(); err != nil {
		return nil, err
	}
	// Each step can undo the other's work, since every example bears on all messages.
	// That ends, because there are only so many messages and places to add.
	for first := true; first || dr.changed; first = false {
		dr.results, dr.changed = sh.score(dr.fixture), false
		if dr.settle(); !dr.changed {
			dr.protect()
		}
	}
	return dr, dr.check()
}

// begin finds or makes the target, and teaches it the item's first finding.
func (dr *draft) begin() error {
	lead := dr.item.remarks[0]
	switch dr.as {
	case This:
	case Not:
		// All its wordings are written, since that is what keeps them from being asked again.
		for _, r := range dr.item.remarks {
			if err := dr.contradicts(r, dr.target.in(dr.fixture).Examples, "an example"); err != nil {
				return err
			}
			dr.deny(dr.target, r.Message)
		}
		return nil
	case New:
		dr.target = dr.entryIn(mustFlag)
	case Allowed:
		dr.target = dr.entryIn(mayFlag)
	case Noise:
		if dr.target == (ref{}) {
			dr.target = dr.entryIn(mustNotFlag)
		}
	}
	e := dr.target.in(dr.fixture)
	for _, r := range dr.item.remarks {
		if err := dr.contradicts(r, e.Counterexamples, "a counterexample"); err != nil {
			return err
		}
	}
	if !e.HasText() && !dr.couldMeet(e) {
		// An example would make text a condition, and gain nothing.
		dr.note("%s would still not count it: %s. It is in may_flag instead; to count it, relax the entry",
			dr.target.name(dr.fixture), dr.sheet.alone(lead.spots[0], dr.widened(e, lead.spots[0]))[0].Why)
		dr.target = dr.entryIn(mayFlag)
	}
	dr.teach(lead, lead.spots[0])
	return nil
}

func (dr *draft) contradicts(r *remark, messages []string, what string) error {
	if holds(messages, r.Message) {
		return fmt.Errorf("%q is %s of %s; remove it there first", plain.Clip(r.Message, 60), what, dr.target.name(dr.fixture))
	}
	return nil
}

// entryIn returns the entry of a list that has the item as an example, and makes
// it if there is none. It is bound to the item's place: what is noise on one line
// may be right on another.
func (dr *draft) entryIn(list string) ref {
	lead, entries := dr.item.remarks[0], dr.fixture.Entries(list)
	for i, e := range *entries {
		if holds(e.Examples, lead.Message) && dr.sheet.alone(lead.spots[0], e)[0].Caught {
			return ref{list, i}
		}
	}
	e := fixture.Entry{Place: match.PlaceOf(lead.Finding), Examples: []string{exampleOf(lead.Message)}}
	for n := len(*entries) + 1; e.ID == "" || refTo(dr.fixture, list, e.ID) != (ref{}); n++ {
		e.ID = strconv.Itoa(n)
	}
	if list == mustFlag {
		e.Description = summary(lead.Message)
		if _, known := dr.fixture.Resolve(e.File); e.File != "" && !known && len(dr.fixture.Files) > 0 {
			dr.note("%s is not in the change, so the new entry names no place", plain.Clip(e.File, 120))
			e.Place = fixture.Place{}
		}
	}
	*entries, dr.changed = append(*entries, e), true
	return ref{list, len(*entries) - 1}
}

// exampleOf returns a message as it is stored: valid UTF-8 that folds alike.
func exampleOf(message string) string { return string([]rune(strings.TrimSpace(message))) }

// summary returns as many of a message's opening sentences as make a description.
func summary(message string) string {
	const least, most = 60, 300
	text := plain.Clip(message, most)
	if n := strings.Index(text[min(least, len(text)):], ". "); n >= 0 {
		return text[:least+n+1]
	}
	return text
}

// widened returns e with a finding's place, if it lacks that.
func (dr *draft) widened(e *fixture.Entry, at spot) fixture.Entry {
	wider := *e
	if place, missing := dr.sheet.missingPlace(at, e); missing {
		wider.AlsoAt = append(slices.Clip(e.AlsoAt), place)
	}
	return wider
}

// couldMeet reports whether a place and an example would make the item meet e.
func (dr *draft) couldMeet(e *fixture.Entry) bool {
	return slices.ContainsFunc(dr.item.remarks, func(r *remark) bool {
		return slices.ContainsFunc(r.spots, func(at spot) bool {
			wider := dr.widened(e, at)
			wider.Examples = []string{r.Message}
			return dr.sheet.alone(at, wider)[0].Caught
		})
	})
}

// teach makes the target take in a finding, as far as a place and an example can.
func (dr *draft) teach(r *remark, at spot) {
	e := dr.target.in(dr.fixture)
	if wider := dr.widened(e, at); len(wider.AlsoAt) > len(e.AlsoAt) {
		*e, dr.changed = wider, true
	}
	if !e.HasText() {
		if dr.sheet.alone(at, *e)[0].Caught {
			return
		}
		dr.note("%s now has examples, so a finding's message has to be like them; add a description to widen that", dr.target.name(dr.fixture))
	}
	dr.add(e, &e.Examples, r.Message)
}

// add adds a message to a list of e, unless e has a view on it already.
func (dr *draft) add(e *fixture.Entry, list *[]string, message string) bool {
	if holds(e.Examples, message) || holds(e.Counterexamples, message) {
		return false
	}
	*list, dr.changed = append(slices.Clip(*list), exampleOf(message)), true
	return true
}

// deny makes a message of the item a counterexample of an entry.
func (dr *draft) deny(r ref, message string) {
	e := r.in(dr.fixture)
	dr.add(e, &e.Counterexamples, message)
	dr.denied[r] = true
}

// settle adds what it takes for each finding of the item to get its role from the
// target, and to leave no doubt.
func (dr *draft) settle() {
	if dr.as == Not {
		return
	}
	for _, r := range dr.item.remarks {
		for _, at := range r.spots {
			for _, d := range doubtsAt(dr.results, at) {
				if refOf(d) == dr.target {
					dr.teach(r, at)
				} else {
					dr.deny(refOf(d), r.Message)
				}
			}
			found := dr.results[at.answer].Findings[at.finding]
			other := giver(dr.fixture, found)
			if other != dr.target {
				dr.teach(r, at)
			}
			if dr.overrides(other, r.Message) {
				dr.deny(other, r.Message)
			}
		}
	}
}

// overrides reports whether the entry that gave a finding of the item its role has
// to give way to the target. A defect keeps a message that was ever a sure hit.
func (dr *draft) overrides(other ref, message string) bool {
	if other.list == mustFlag {
		return other != dr.target && !dr.needs(other, message)
	}
	return other.list == mustNotFlag && dr.target.list != mustNotFlag
}

func (dr *draft) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(dr.notes, text) {
		dr.notes = append(dr.notes, text)
	}
}
