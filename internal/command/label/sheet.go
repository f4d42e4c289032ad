package label

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/review"
)

// The keys of the three lists of entries.
const (
	mustFlag    = "must_flag"
	mustNotFlag = "must_not_flag"
	mayFlag     = "may_flag"
)

// A ref names an entry by its list and its index there. The zero value is none.
type ref struct {
	list  string
	index int
}

func (r ref) in(f *fixture.Fixture) *fixture.Entry { return &(*f.Entries(r.list))[r.index] }

// name returns "must_flag 2".
func (r ref) name(f *fixture.Fixture) string { return r.list + " " + r.in(f).ID }

func refOf(d match.Doubt) ref { return ref{d.List, d.Entry} }

// refTo returns the entry of a list that has the ID, or none.
func refTo(f *fixture.Fixture, list, id string) ref {
	if i := slices.IndexFunc(*f.Entries(list), func(e fixture.Entry) bool { return e.ID == id }); i >= 0 {
		return ref{list, i}
	}
	return ref{}
}

// giver returns the entry that gave a finding its role, or none.
func giver(f *fixture.Fixture, found match.Finding) ref {
	switch found.Role {
	case match.Hit, match.Duplicate:
		return refTo(f, mustFlag, found.Entry)
	case match.Allowed:
		return refTo(f, mayFlag, found.Entry)
	case match.Forbidden:
		return refTo(f, mustNotFlag, found.Entry)
	}
	return ref{}
}

// A sheet is one fixture with all that was said about it.
type sheet struct {
	matcher   *match.Matcher
	tolerance int
	// answers holds the run's reviews, as many as trials, and then the baseline's.
	// The latter are never asked about, but a decision must not harm them either.
	answers []answer
	trials  int
	remarks []*remark
	// verdicts holds the judge's, by the key of their pair.
	verdicts map[string]bool

	// These change with each decision. Results runs parallel to answers.
	fixture *fixture.Fixture
	results []match.Result
	items   []*Item
}

type answer struct {
	findings []review.Finding
	lacks    []string
}

// A remark is one message at one place, wherever the run made it.
type remark struct {
	review.Finding
	id    string
	spots []spot
}

// A spot is a finding of an answer, by their indexes.
type spot struct{ answer, finding int }

func newSheet(f *fixture.Fixture, detail *report.Detail, matcher *match.Matcher, tolerance int) *sheet {
	sh := &sheet{matcher: matcher, tolerance: tolerance, verdicts: map[string]bool{}}
	var results []match.Result
	for i, a := range slices.Concat(detail.After, detail.Before) {
		if a.Error != "" || a.Invalid != "" {
			continue
		}
		findings := make([]review.Finding, len(a.Findings))
		for j, found := range a.Findings {
			findings[j] = found.Finding
		}
		for _, d := range a.Doubts {
			if d.Judged {
				sh.verdicts[d.Pair.Key("")] = d.Match
			}
		}
		sh.answers, results = append(sh.answers, answer{findings, a.Lacks}), append(results, a.Result)
		if i < len(detail.After) {
			sh.trials++
		}
	}
	byID := map[string]*remark{}
	for i, a := range sh.answers[:sh.trials] {
		for j, finding := range a.findings {
			id := idOf(f.Name, finding)
			if byID[id] == nil {
				byID[id] = &remark{Finding: finding, id: id}
				sh.remarks = append(sh.remarks, byID[id])
			}
			byID[id].spots = append(byID[id].spots, spot{i, j})
		}
	}
	sh.set(f, results)
	return sh
}

const idLength = 10

// idOf depends on neither the labels nor the run.
func idOf(fixtureName string, f review.Finding) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", fixtureName, match.PlaceOf(f), fold(f.Message)))
	return hex.EncodeToString(sum[:])[:idLength]
}

// fold removes what the comparison of a message with an example ignores.
func fold(message string) string { return strings.ToLower(strings.Join(strings.Fields(message), " ")) }

func holds(messages []string, message string) bool {
	folded := fold(message)
	return slices.ContainsFunc(messages, func(m string) bool { return fold(m) == folded })
}

// set changes the labels. Results is what score gives for them.
func (sh *sheet) set(f *fixture.Fixture, results []match.Result) {
	sh.fixture, sh.results, sh.items = f, results, nil
	for _, group := range sh.group(slices.DeleteFunc(slices.Clone(sh.remarks), sh.settled)) {
		sh.items = append(sh.items, sh.newItem(group))
	}
}

// score matches every answer under the labels of f.
func (sh *sheet) score(f *fixture.Fixture) []match.Result {
	results := make([]match.Result, len(sh.answers))
	_ = parallel.Each(len(results), runtime.GOMAXPROCS(0), func(i int) error {
		results[i] = sh.matcher.Match(f, sh.answers[i].findings, sh.answers[i].lacks, sh.verdict)
		return nil
	})
	return results
}

func (sh *sheet) verdict(p match.Pair) (match.Ruling, bool) {
	matches, known := sh.verdicts[p.Key("")]
	return match.Ruling{Match: matches}, known
}

// alone matches one finding with the given entries, as if they were all of must_flag.
func (sh *sheet) alone(at spot, entries ...fixture.Entry) []match.Catch {
	a, f := sh.answers[at.answer], *sh.fixture
	f.Labels = fixture.Labels{MustFlag: entries}
	return sh.matcher.Match(&f, a.findings[at.finding:at.finding+1], a.lacks, sh.verdict).MustFlag
}

// inPlace reports whether a finding is where e wants it.
func (sh *sheet) inPlace(at spot, e *fixture.Entry) bool {
	// The keyword is sure to hold, and leaves something to check where no place is.
	own := []string{sh.answers[at.answer].findings[at.finding].Message}
	return sh.alone(at, fixture.Entry{Place: e.Place, AlsoAt: e.AlsoAt, Keywords: own})[0].Caught
}

// missingPlace returns the place that e lacks to take in a finding. There is none
// if the finding is in place, or says less of where it is than e asks.
func (sh *sheet) missingPlace(at spot, e *fixture.Entry) (place fixture.Place, missing bool) {
	if sh.inPlace(at, e) {
		return place, false
	}
	place = match.PlaceOf(sh.answers[at.answer].findings[at.finding])
	if !slices.ContainsFunc(e.Places(), func(p fixture.Place) bool { return p.Lines.Start > 0 }) {
		place.Lines = fixture.Lines{}
	} else if place.Lines.Start == 0 && !slices.Contains(sh.answers[at.answer].lacks, "lines") {
		return place, false
	}
	wider := fixture.Entry{Place: e.Place, AlsoAt: append(slices.Clip(e.AlsoAt), place)}
	return place, place != fixture.Place{} && sh.inPlace(at, &wider)
}

// doubtsAt returns the doubts about one finding. One that only its place raises is no guess.
func doubtsAt(results []match.Result, at spot) (doubts []match.Doubt) {
	for _, d := range results[at.answer].Doubts {
		if d.Finding == at.finding && (d.Judged || !d.ByPlace) {
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// settled reports whether there is nothing to ask about r.
func (sh *sheet) settled(r *remark) bool {
	return !slices.ContainsFunc(r.spots, func(at spot) bool {
		return len(doubtsAt(sh.results, at)) > 0 || sh.results[at.answer].Findings[at.finding].Role == match.Unlabelled && !sh.answered(r, at)
	})
}

// answered reports whether an unlabelled finding has been filed all the same: as
// not an entry's, or as an example that fails another of its conditions.
func (sh *sheet) answered(r *remark, at spot) bool {
	for _, e := range slices.Concat(sh.fixture.MustFlag, sh.fixture.MustNotFlag) {
		if holds(e.Examples, r.Message) {
			if _, missing := sh.missingPlace(at, &e); !missing {
				return true
			}
		}
		if holds(e.Counterexamples, r.Message) {
			return true
		}
	}
	return false
}

func (sh *sheet) find(id string) *Item {
	has := func(r *remark) bool { return r.id == id }
	for _, item := range sh.items {
		if slices.ContainsFunc(item.remarks, has) {
			return item
		}
	}
	if i := slices.IndexFunc(sh.remarks, has); i >= 0 {
		return sh.newItem(sh.remarks[i : i+1])
	}
	return nil
}
