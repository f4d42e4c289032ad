package label

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report/accept"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A decision is the answer to an item. Target is set for This and Not, and for Noise
// where a must_not_flag entry is in doubt.
type decision struct {
	item   *Item
	as     Choice
	target ref
}

// A proposal is a fixture's labels while a decision is worked into them. It only adds,
// and only at the ends of lists, so refs and IDs by position stay as they are.
type proposal struct {
	decision decision
	// target is the entry that takes the item.
	target ref
	sheet  *sheet
	// fixture is a copy of the sheet's, and results its score.
	fixture *fixture.Fixture
	results []match.Result
	// changed is set by each addition, until the proposal is scored again.
	changed bool
	// denied holds the entries that the item was said not to be about.
	denied map[ref]bool
	// kept counts the messages of other findings that were added, to keep their roles.
	kept  int
	notes []string
}

// newProposal returns labels under which the decision holds and harms nothing.
func newProposal(d decision) (*proposal, error) {
	sh := d.item.sheet
	f := *sh.fixture
	for _, list := range f.Lists() {
		*f.Entries(list.Key) = slices.Clone(list.Entries)
	}
	p := &proposal{
		decision: d, target: d.target, sheet: sh, fixture: &f, results: sh.results, denied: map[ref]bool{},
	}
	if err := p.begin(); err != nil {
		return nil, err
	}
	// Each step can undo the other's work, since every example bears on all messages.
	// That ends, because there are only so many messages and places to add.
	for first := true; first || p.changed; first = false {
		p.results, p.changed = sh.score(p.fixture), false
		p.settle()
		if !p.changed {
			p.protect()
		}
	}
	return p, p.check()
}

// begin finds or makes the target, and adds the item's first finding to it.
func (p *proposal) begin() error {
	lead := p.decision.item.remarks[0]
	switch p.decision.as {
	case This:
	case Not:
		// All its wordings are written, since that is what keeps them from being asked again.
		for _, r := range p.decision.item.remarks {
			if err := p.contradicts(r, p.target.in(p.fixture).Examples, "an example"); err != nil {
				return err
			}
			p.deny(p.target, r.finding.Message)
		}
		return nil
	case New:
		p.target = p.entryIn(mustFlag)
	case Allowed:
		p.target = p.entryIn(mayFlag)
	case Noise:
		if p.target == (ref{}) {
			p.target = p.entryIn(mustNotFlag)
		}
	}
	e := p.target.in(p.fixture)
	for _, r := range p.decision.item.remarks {
		if err := p.contradicts(r, e.Counterexamples, "a counterexample"); err != nil {
			return err
		}
	}
	if !e.HasText() && !p.couldMeet(e) {
		// An example would make text a condition, and gain nothing.
		p.note("%s would still not count it: %s. It is in may_flag instead; to count it, relax the entry",
			p.target.name(p.fixture), p.sheet.matchAlone(lead.occurrences[0], p.widened(e, lead.occurrences[0]))[0].Why)
		p.target = p.entryIn(mayFlag)
	}
	p.addToTarget(lead, lead.occurrences[0])
	return nil
}

func (p *proposal) contradicts(r *remark, messages []string, what string) error {
	if accept.Holds(messages, r.finding.Message) {
		return fmt.Errorf("%q is %s of %s; remove it there first",
			plain.Clip(r.finding.Message, 60), what, p.target.name(p.fixture))
	}
	return nil
}

// entryIn returns the entry of a list that has the item as an example, and makes
// it if there is none. It is bound to the item's place: what is noise on one line
// may be right on another.
func (p *proposal) entryIn(list string) ref {
	lead, entries := p.decision.item.remarks[0], p.fixture.Entries(list)
	for i, e := range *entries {
		if accept.Holds(e.Examples, lead.finding.Message) && p.sheet.matchAlone(lead.occurrences[0], e)[0].Caught {
			return ref{list, i}
		}
	}
	e := fixture.Entry{Place: match.PlaceOf(lead.finding), Examples: []string{exampleOf(lead.finding.Message)}}
	for n := len(*entries) + 1; e.ID == "" || refTo(p.fixture, list, e.ID) != (ref{}); n++ {
		e.ID = strconv.Itoa(n)
	}
	if list == mustFlag {
		e.Description = summary(lead.finding.Message)
		if _, known := p.fixture.Resolve(e.File); e.File != "" && !known && len(p.fixture.Files) > 0 {
			p.note("%s is not in the change, so the new entry names no place", plain.Clip(e.File, 120))
			e.Place = fixture.Place{}
		}
	}
	*entries, p.changed = append(*entries, e), true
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
func (p *proposal) widened(e *fixture.Entry, at occurrence) fixture.Entry {
	wider := *e
	if place, missing := p.sheet.missingPlace(at, e); missing {
		wider.AlsoAt = append(slices.Clip(e.AlsoAt), place)
	}
	return wider
}

// couldMeet reports whether a place and an example would make the item meet e.
func (p *proposal) couldMeet(e *fixture.Entry) bool {
	return slices.ContainsFunc(p.decision.item.remarks, func(r *remark) bool {
		return slices.ContainsFunc(r.occurrences, func(at occurrence) bool {
			wider := p.widened(e, at)
			wider.Examples = []string{r.finding.Message}
			return p.sheet.matchAlone(at, wider)[0].Caught
		})
	})
}

// addToTarget makes the target accept a finding, as far as a place and an example can.
func (p *proposal) addToTarget(r *remark, at occurrence) {
	e := p.target.in(p.fixture)
	if wider := p.widened(e, at); len(wider.AlsoAt) > len(e.AlsoAt) {
		*e, p.changed = wider, true
	}
	if !e.HasText() {
		if p.sheet.matchAlone(at, *e)[0].Caught {
			return
		}
		p.note("%s now has examples, so a finding's message has to be like them; add a description to widen that",
			p.target.name(p.fixture))
	}
	p.add(e, &e.Examples, r.finding.Message)
}

// add adds a message to a list of e, unless e has a view on it already.
func (p *proposal) add(e *fixture.Entry, list *[]string, message string) bool {
	if accept.Holds(e.Examples, message) || accept.Holds(e.Counterexamples, message) {
		return false
	}
	*list, p.changed = append(slices.Clip(*list), exampleOf(message)), true
	return true
}

// deny makes a message of the item a counterexample of an entry.
func (p *proposal) deny(r ref, message string) {
	e := r.in(p.fixture)
	p.add(e, &e.Counterexamples, message)
	p.denied[r] = true
}

// settle adds what it takes for each finding of the item to get its role from the
// target, and to leave no doubt.
func (p *proposal) settle() {
	if p.decision.as == Not {
		return
	}
	for _, r := range p.decision.item.remarks {
		for _, at := range r.occurrences {
			for _, d := range doubtsAt(p.results, at) {
				if refOf(d) == p.target {
					p.addToTarget(r, at)
				} else {
					p.deny(refOf(d), r.finding.Message)
				}
			}
			found := p.results[at.answer].Findings[at.finding]
			other := entryOf(p.fixture, found)
			// Only a message that is written down is not offered for a missed defect again.
			offered := slices.ContainsFunc(accept.Offers(p.fixture, &p.results[at.answer]),
				func(o accept.Offer) bool { return o.Finding == at.finding })
			if other != p.target || offered {
				p.addToTarget(r, at)
			}
			if p.overrides(other, r.finding.Message) {
				p.deny(other, r.finding.Message)
			}
		}
	}
}

// overrides reports whether the entry that gave a finding of the item its role has
// to give way to the target. A defect keeps a message that was ever a sure hit.
func (p *proposal) overrides(other ref, message string) bool {
	if other.list == mustFlag {
		return other != p.target && !p.needs(other, message)
	}
	return other.list == mustNotFlag && p.target.list != mustNotFlag
}

func (p *proposal) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.notes, text) {
		p.notes = append(p.notes, text)
	}
}
