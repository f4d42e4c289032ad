package label

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// The kinds of item.
const (
	uncertain  = "uncertain"
	unlabelled = "unlabelled"
)

// An Item is one question: a group of near-duplicate findings. Its JSON names are
// public.
type Item struct {
	// ID comes from the fixture's name and the first finding's place and message.
	ID      string `json:"id"`
	Fixture string `json:"fixture"`
	Kind    string `json:"kind" enum:"uncertain,unlabelled"`
	// Trials counts those that had one of the findings.
	Trials int `json:"trials"`
	// Findings are distinct, the commonest first.
	Findings []review.Finding `json:"findings"`
	// Candidate is the entry in doubt or else the closest defect, if there is one.
	Candidate *Candidate `json:"candidate"`
	// Ruling is set if the judge has sorted its findings.
	Ruling *Ruling `json:"ruling,omitempty"`

	sheet *sheet
	// shown has the labels as they were when the item was made.
	shown   *fixture.Fixture
	remarks []*remark
	rank    int
}

// A Candidate is an entry that an item may be about.
type Candidate struct {
	List     string `json:"list" enum:"must_flag,must_not_flag"`
	Entry    string `json:"entry"`
	Expected string `json:"expected"`
	// Confidence is the offline matcher's that the message means the entry. It is
	// nil for an entry with neither description nor examples.
	Confidence *float64 `json:"confidence"`
	// Why says why the finding meets the entry, or why not.
	Why string `json:"why"`

	ref ref
}

// The ranks of items, by what an answer gains.
const (
	guessed   = iota // a result rests on a guess
	nearMiss         // a defect was missed in this very place
	elsewhere        // only precision is at stake
	judged           // a judge has answered already
)

func byUse(a, b *Item) int {
	return cmp.Or(a.rank-b.rank, b.Trials-a.Trials, cmp.Compare(b.Candidate.confidence(), a.Candidate.confidence()))
}

func (c *Candidate) confidence() float64 {
	if c == nil || c.Confidence == nil {
		return 0
	}
	return *c.Confidence
}

func (sh *sheet) newItem(remarks []*remark) *Item {
	item := &Item{
		ID: remarks[0].id, Fixture: sh.fixture.Name, Kind: unlabelled, Ruling: rulingOn(remarks),
		sheet: sh, shown: sh.fixture, remarks: remarks, rank: elsewhere,
	}
	var doubt *match.Doubt
	var doubted occurrence
	trials := map[int]bool{}
	for _, r := range remarks {
		item.Findings = append(item.Findings, r.finding)
		for _, at := range r.occurrences {
			trials[at.answer] = true
			for _, d := range doubtsAt(sh.results, at) {
				if doubt == nil || d.Confidence > doubt.Confidence {
					doubt, doubted = &d, at
				}
			}
		}
	}
	item.Trials = len(trials)
	if doubt != nil {
		item.Kind, item.rank, item.Candidate = uncertain, guessed, sh.candidates(doubted, doubt.List)[doubt.Entry]
		if doubt.Judged {
			item.rank = judged
		}
		return item
	}

	// A finding that has another role is asked about only for a defect that was missed there.
	for _, at := range remarks[0].occurrences {
		k, offered := sh.offeredFor(at)
		if offered && sh.results[at.answer].Findings[at.finding].Role != match.Unlabelled {
			item.Kind, item.rank, item.Candidate = uncertain, nearMiss, sh.candidates(at, mustFlag)[k]
			return item
		}
	}

	// The closest defect is one in the finding's place, then the most similar.
	at, best := remarks[0].occurrences[0], -1.0
	for i, c := range sh.candidates(at, mustFlag) {
		closeness := c.confidence()
		if e := &sh.fixture.MustFlag[i]; sh.inPlace(at, e) {
			closeness++
			if onItsLines(e, remarks[0].finding) {
				closeness += nearerBy
			}
			for trial := range trials {
				if len(e.Places()) > 0 && !sh.results[trial].MustFlag[i].Caught {
					item.rank = nearMiss
				}
			}
		}
		if closeness > best {
			item.Candidate, best = c, closeness
		}
	}
	return item
}

// nearerBy is the confidence that a neighbour needs to be preferred to the defect
// whose very lines a finding is on.
const nearerBy = 0.2

func onItsLines(e *fixture.Entry, f review.Finding) bool {
	lines := match.LinesOf(f)
	return lines.Start > 0 && slices.ContainsFunc(e.Places(), func(p fixture.Place) bool {
		return p.Lines.Start <= lines.End && lines.Start <= p.Lines.End
	})
}

// candidates sets a finding against each entry of a list.
func (sh *sheet) candidates(at occurrence, list string) []*Candidate {
	entries := *sh.fixture.Entries(list)
	exps := make([]meaning.Expectation, len(entries))
	for i, e := range entries {
		exps[i] = meaning.Expectation{
			Description: e.Description, Examples: e.Examples, Counterexamples: e.Counterexamples,
		}
	}
	verdicts := meaning.Prepare(exps).Compare([]string{sh.answers[at.answer].Findings[at.finding].Message})
	candidates := make([]*Candidate, len(entries))
	for i, catch := range sh.matchAlone(at, entries...) {
		e := &entries[i]
		candidates[i] = &Candidate{
			List: list, Entry: e.ID, Expected: match.Describe(e), Why: catch.Why, ref: ref{list, i},
		}
		if e.Description != "" || len(e.Examples) > 0 {
			candidates[i].Confidence = new(math.Round(1000*verdicts[i][0].Confidence) / 1000)
		}
	}
	return candidates
}

// target returns the entry that a choice from the command line is about, or none
// where it makes its own. Only a doubt, or there being one defect, is ground to
// guess.
func (item *Item) target(as Choice, id string) (ref, error) {
	f := item.shown
	switch {
	case as != This && as != Not:
		return ref{}, nil
	case item.Candidate == nil:
		return ref{}, errors.New("its fixture has no must_flag entry; file it as new, allowed or noise")
	case id == "" && (item.Kind == uncertain || len(f.MustFlag) == 1):
		return item.Candidate.ref, nil
	case id == "":
		return ref{}, fmt.Errorf("%s has several defects; choose with --entry, from %s",
			item.Fixture, idsOf(f.MustFlag))
	}
	if r := refTo(f, mustFlag, id); r != (ref{}) {
		return r, nil
	}
	if len(f.MustFlag) == 0 {
		return ref{}, errors.New("its fixture has no must_flag entry; leave --entry out")
	}
	return ref{}, fmt.Errorf("%s has no must_flag entry %q; choose from %s",
		item.Fixture, id, idsOf(f.MustFlag))
}

func idsOf(entries []fixture.Entry) string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return plain.List(ids, 20)
}
