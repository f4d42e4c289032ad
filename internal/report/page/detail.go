package page

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
)

// Each fixture's diff, and its raw answers together, get an equal share of
// pageBudget within these bounds, in bytes.
const (
	pageBudget = 64 << 20
	leastShare = 16 << 10
	mostShare  = 512 << 10
	// leastRaw is kept of any answer, and mostText of a message or description.
	leastRaw = 2 << 10
	mostText = 8 << 10
)

const mostProblems = 50

// A detail is all that a fixture's view shows.
type detail struct {
	Title    string    `json:"title,omitempty"`
	Body     string    `json:"body,omitempty"`
	Problems []problem `json:"problems,omitempty"`
	Defects  []defect  `json:"defects,omitempty"`
	Diff     excerpt   `json:"diff"`
	// Answers holds each distinct answer once, and Trials points into it for each side.
	Answers []answer           `json:"answers,omitempty"`
	Trials  [sideCount][]trial `json:"trials"`
	// Unread is why the answers could not be read back, if so.
	Unread string `json:"unread,omitempty"`
}

type problem struct {
	Summary string      `json:"summary"`
	Facts   [][2]string `json:"facts,omitempty"`
}

// A defect is a must_flag entry.
type defect struct {
	ID          string  `json:"id"`
	Category    string  `json:"category,omitempty"`
	Description string  `json:"description,omitempty"`
	Asks        string  `json:"asks"`
	Places      []place `json:"places"`
	KnownMiss   bool    `json:"known_miss,omitempty"`
	// Caught is in how many of Trials, for each side.
	Caught [sideCount]int `json:"caught"`
	Trials [sideCount]int `json:"trials"`
	// Misplaced counts those of this run's catches that were off the lines.
	Misplaced int `json:"misplaced,omitempty"`
}

// A place names its file as the diff does, where the diff has it.
type place struct {
	File  string `json:"file,omitempty"`
	Start int    `json:"start,omitempty"`
	End   int    `json:"end,omitempty"`
}

type trial struct {
	Answer   int  `json:"answer"`
	Millis   int  `json:"ms,omitempty"`
	Replayed bool `json:"replayed,omitempty"`
}

func detailOf(r *report.Report, i int) *detail {
	f := &r.Fixtures[i]
	source := f.Source
	d := &detail{
		Title: clip(source.Title, mostText), Body: clip(source.Body, mostText),
		Problems: problemsOf(f), Trials: [sideCount][]trial{{}, {}, {}},
	}
	for k, result := range f.MustFlag {
		entry := &source.MustFlag[k]
		one := defect{
			ID: result.ID, Category: result.Category, KnownMiss: result.KnownMiss, Misplaced: result.Misplaced,
			Description: clip(entry.Description, mostText), Asks: clip(match.Describe(entry), mostText),
		}
		one.Caught[after], one.Trials[after] = result.Caught, f.Trials
		if result.Before != nil {
			one.Caught[before], one.Trials[before] = *result.Before, f.BeforeTrials
		}
		for _, p := range entry.Places() {
			one.Places = append(one.Places, placeOf(source, p))
		}
		if one.Places == nil {
			one.Places = []place{{}} // the change as a whole
		}
		d.Defects = append(d.Defects, one)
	}
	share := min(max(pageBudget/len(r.Fixtures), leastShare), mostShare)
	if said, err := r.Detail(i); err != nil {
		d.Unread = err.Error() // the rest of the page is still worth having
	} else {
		d.addAnswers(source, said, storageOf(r), share)
		d.countControl(said.Control)
	}
	d.Diff = excerptOf(source.Diff, d.places(), share)
	return d
}

func problemsOf(f *report.Fixture) []problem {
	var problems []problem
	for _, p := range f.Problems[:min(len(f.Problems), mostProblems)] {
		one := problem{Summary: p.Summary}
		for _, fact := range p.Facts() {
			one.Facts = append(one.Facts, [2]string{fact.Label, clip(fact.Text, mostText)})
		}
		problems = append(problems, one)
	}
	if rest := len(f.Problems) - mostProblems; rest > 0 {
		problems = append(problems, problem{Summary: fmt.Sprintf("and %d more, which --json shows", rest)})
	}
	return problems
}

// addAnswers adds the trials, and once each the answers that they gave.
func (d *detail) addAnswers(f *fixture.Fixture, said *report.Detail, from storage, share int) {
	type identity struct{ raw, invalid, failure string }
	seen := map[identity]int{}
	var distinct []*report.Answer
	for side, answers := range [sideCount][]report.Answer{said.Before, said.After, said.Control} {
		for i := range answers {
			a := &answers[i]
			id := identity{a.Raw, a.Invalid, a.Error}
			// Two reviewers may have different formats, and so read one text differently.
			at, ok := seen[id]
			if !ok || !slices.Equal(distinct[at].Findings, a.Findings) || !slices.Equal(distinct[at].Merits, a.Merits) {
				at = len(distinct)
				seen[id], distinct = at, append(distinct, a)
			}
			for range a.Count {
				d.Trials[side] = append(d.Trials[side], trial{at, a.Millis, a.Replayed})
			}
		}
	}
	for _, a := range distinct {
		d.Answers = append(d.Answers, answerOf(f, a, from, max(share/len(distinct), leastRaw)))
	}
}

// countControl counts the control's catches, which a report does not hold.
func (d *detail) countControl(answers []report.Answer) {
	for _, a := range answers {
		for k := range d.Defects {
			if a.Error == "" {
				d.Defects[k].Trials[control] += a.Count
			}
			if k < len(a.MustFlag) && a.MustFlag[k].Caught {
				d.Defects[k].Caught[control] += a.Count
			}
		}
	}
}

// places lists where the defects are, and then where the comments are.
func (d *detail) places() []place {
	var places []place
	for _, one := range d.Defects {
		places = append(places, one.Places...)
	}
	for _, a := range d.Answers {
		for _, c := range a.Comments {
			places = append(places, c.Place)
		}
	}
	return places
}

func placeOf(f *fixture.Fixture, p fixture.Place) place {
	at := place{Start: p.Lines.Start, End: cmp.Or(p.Lines.End, p.Lines.Start)}
	if name, ok := f.Resolve(p.File); ok {
		at.File = name
	} else if p.File == "" && at.Start > 0 && len(f.Files) == 1 {
		at.File = f.Files[0]
	} else {
		at.File = clip(p.File, mostLine)
	}
	return at
}

// clip cuts s to about n bytes, and says so.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return fmt.Sprintf("%s … [%d more bytes left out]", s[:n], len(s)-n)
}
