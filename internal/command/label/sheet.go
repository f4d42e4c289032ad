package label

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/report/accept"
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

// entryOf returns the entry that gave a finding its role, or none.
func entryOf(f *fixture.Fixture, found match.Finding) ref {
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
	answers []match.Review
	trials  int
	remarks []*remark
	// verdicts holds the judge's, by the key of their pair.
	verdicts map[string]bool

	// These change with each decision. Results and offers run parallel to answers.
	fixture *fixture.Fixture
	results []match.Result
	offers  [][]accept.Offer
	items   []*Item
}

// A remark is one message at one place, wherever the run made it.
type remark struct {
	finding     review.Finding
	id          string
	occurrences []occurrence
	// ruling has a Merit if the judge has sorted the remark.
	ruling match.Ruling
}

// An occurrence is a finding of an answer, by their indexes.
type occurrence struct{ answer, finding int }

func newSheet(f *fixture.Fixture, detail *report.Detail, matcher *match.Matcher, tolerance int) *sheet {
	sh := &sheet{matcher: matcher, tolerance: tolerance, verdicts: map[string]bool{}}
	var results []match.Result
	merits := map[string]match.Ruling{}
	for i, a := range slices.Concat(detail.After, detail.Before) {
		if a.Error != "" || a.Invalid != "" {
			continue
		}
		findings := make([]review.Finding, len(a.Findings))
		for j, found := range a.Findings {
			findings[j] = found.Finding
		}
		for j, ruling := range a.Merits {
			if ruling.Merit != "" {
				merits[accept.ID(f.Name, findings[j])] = ruling
			}
		}
		for _, d := range a.Doubts {
			if d.Judged {
				sh.verdicts[d.Pair.Key("")] = d.Match
			}
		}
		sh.answers = append(sh.answers, match.Review{Findings: findings, OtherPlaces: a.OtherPlaces, Lacks: a.Lacks})
		results = append(results, a.Result)
		if i < len(detail.After) {
			sh.trials++
		}
	}
	byID := map[string]*remark{}
	for i, a := range sh.answers[:sh.trials] {
		for j, finding := range a.Findings {
			id := accept.ID(f.Name, finding)
			if byID[id] == nil {
				byID[id] = &remark{finding: finding, id: id, ruling: merits[id]}
				sh.remarks = append(sh.remarks, byID[id])
			}
			byID[id].occurrences = append(byID[id].occurrences, occurrence{i, j})
		}
	}
	sh.set(f, results)
	return sh
}

// set changes the labels. Results is what score gives for them.
func (sh *sheet) set(f *fixture.Fixture, results []match.Result) {
	sh.fixture, sh.results, sh.items = f, results, nil
	sh.offers = make([][]accept.Offer, sh.trials)
	for i := range sh.offers {
		sh.offers[i] = accept.Offers(f, &results[i])
	}
	for _, group := range sh.group(slices.DeleteFunc(slices.Clone(sh.remarks), sh.settled)) {
		sh.items = append(sh.items, sh.newItem(group))
	}
}

// score matches every answer under the labels of f.
func (sh *sheet) score(f *fixture.Fixture) []match.Result {
	target, results := sh.matcher.Prepare(f), make([]match.Result, len(sh.answers))
	for i, a := range sh.answers {
		results[i] = target.Match(a, sh.rulings())
	}
	return results
}

// rulings returns what the judge said of these answers, or nil if it said nothing.
func (sh *sheet) rulings() match.Rulings {
	if len(sh.verdicts) == 0 {
		return nil
	}
	return func(p match.Pair) (match.Ruling, bool) {
		matches, known := sh.verdicts[p.Key("")]
		return match.Ruling{Match: matches}, known
	}
}

// matchAlone matches one finding with the given entries, as if they were all of must_flag.
func (sh *sheet) matchAlone(at occurrence, entries ...fixture.Entry) []match.Catch {
	a, f := sh.answers[at.answer], *sh.fixture
	f.Labels = fixture.Labels{MustFlag: entries}
	a.Findings = a.Findings[at.finding : at.finding+1]
	a.OtherPlaces = map[int][]fixture.Place{0: a.OtherPlaces[at.finding]}
	return sh.matcher.Prepare(&f).Match(a, sh.rulings()).MustFlag
}

// inPlace reports whether a finding is where e wants it.
func (sh *sheet) inPlace(at occurrence, e *fixture.Entry) bool {
	// The keyword is sure to hold, and leaves something to check where no place is.
	own := []string{sh.answers[at.answer].Findings[at.finding].Message}
	return sh.matchAlone(at, fixture.Entry{Place: e.Place, AlsoAt: e.AlsoAt, Keywords: own})[0].Caught
}

// missingPlace returns the place that e lacks to take in a finding. There is none
// if the finding is in place, or says less of where it is than e asks.
func (sh *sheet) missingPlace(at occurrence, e *fixture.Entry) (place fixture.Place, missing bool) {
	if sh.inPlace(at, e) {
		return place, false
	}
	place = match.PlaceOf(sh.answers[at.answer].Findings[at.finding])
	if !slices.ContainsFunc(e.Places(), func(p fixture.Place) bool { return p.Lines.Start > 0 }) {
		place.Lines = fixture.Lines{}
	} else if place.Lines.Start == 0 && !slices.Contains(sh.answers[at.answer].Lacks, "lines") {
		return place, false
	}
	wider := fixture.Entry{Place: e.Place, AlsoAt: append(slices.Clip(e.AlsoAt), place)}
	return place, place != fixture.Place{} && sh.inPlace(at, &wider)
}

// doubtsAt returns the doubts about one finding. One that only its place raises is no guess.
func doubtsAt(results []match.Result, at occurrence) (doubts []match.Doubt) {
	for _, d := range results[at.answer].Doubts {
		if d.Finding == at.finding && (d.Judged || !d.ByPlace) {
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// settled reports whether there is nothing to ask about r.
func (sh *sheet) settled(r *remark) bool {
	return !slices.ContainsFunc(r.occurrences, func(at occurrence) bool {
		_, offered := sh.offeredFor(at)
		unlabelled := sh.results[at.answer].Findings[at.finding].Role == match.Unlabelled
		return len(doubtsAt(sh.results, at)) > 0 || (offered || unlabelled) && !sh.answered(r, at)
	})
}

// offeredFor returns the index of a missed defect that a finding might be the catch of.
func (sh *sheet) offeredFor(at occurrence) (entry int, ok bool) {
	for _, o := range sh.offers[at.answer] {
		if o.Finding == at.finding {
			return o.Entry, true
		}
	}
	return 0, false
}

// answered reports whether an unlabelled finding has been filed all the same: as
// not an entry's, or as an example that fails another of its conditions.
func (sh *sheet) answered(r *remark, at occurrence) bool {
	entries := slices.Concat(sh.fixture.MustFlag, sh.fixture.MustNotFlag)
	if k, offered := sh.offeredFor(at); offered {
		entries = entries[k : k+1] // that it is not another entry says nothing of this one
	}
	for _, e := range entries {
		if accept.Holds(e.Examples, r.finding.Message) {
			if _, missing := sh.missingPlace(at, &e); !missing {
				return true
			}
		}
		if accept.Holds(e.Counterexamples, r.finding.Message) {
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
