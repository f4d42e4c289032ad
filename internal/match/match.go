// Package match sets one review's findings against a fixture's entries. It is
// pure: a judge's verdicts are an input.
package match

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/review"
)

// A Matcher holds a suite's settings. It is safe for concurrent use.
type Matcher struct {
	kinds     *category.Table
	ignore    fields
	tolerance int
}

// New returns a Matcher.
func New(cfg config.Match) *Matcher {
	return &Matcher{kinds: category.New(cfg.Aliases), ignore: fieldsNamed(cfg.Ignore), tolerance: cfg.LineTolerance}
}

// Verdicts looks up what a judge said of a pair.
type Verdicts func(Pair) (verdict Ruling, known bool)

// A Role is what a finding ends as.
type Role string

// The roles. A hit that is also forbidden is Forbidden, and still catches its
// defect.
const (
	Hit        Role = "hit"
	Duplicate  Role = "duplicate"
	Allowed    Role = "allowed"
	Forbidden  Role = "forbidden"
	Unlabelled Role = "unlabelled"
)

// A Finding is a review.Finding with its role. A file of the change has the name
// that the diff gives it.
type Finding struct {
	review.Finding
	Role Role `json:"role"`
	// Entry is the ID of the entry that gave it the role, in the list that goes
	// with that role.
	Entry string `json:"entry,omitempty"`
}

// A Catch is what became of one must_flag entry.
type Catch struct {
	Caught bool
	// Misplaced is set for a catch whose finding is off the entry's lines, or
	// gives no place though the entry has one.
	Misplaced bool
	// AtPlace is set for a miss although some finding is at the entry's place.
	AtPlace bool
	// Uncertain is set if the offline matcher would hand the entry to a judge.
	Uncertain bool
	// Finding is the index of the finding that caught it or came closest, or -1.
	Finding int
	// Why says why that finding counted, or why it did not.
	Why string
}

// A Doubt is a finding that meets an entry in all but its text, of which the
// offline matcher is unsure, where the answer would change the result.
type Doubt struct {
	// List is "must_flag" or "must_not_flag", and Entry an index in it.
	List           string
	Entry, Finding int
	Pair           Pair
	Confidence     float64
	// Match is how the pair was counted, and Judged whether a judge said so.
	Match, Judged bool
}

// A Result is one review, matched.
type Result struct {
	Findings []Finding
	// MustFlag has one element for each such entry.
	MustFlag []Catch
	// MustNotFlag has, for each such entry, the first finding to meet it, or -1.
	MustNotFlag []int
	// Offences counts the findings that meet one that is no known miss.
	Offences  int
	OverLimit bool
	Doubts    []Doubt
}

// Match matches findings with the entries of f. The fields in lacks are those
// that the answer's format cannot carry. Verdicts may be nil.
func (m *Matcher) Match(f *fixture.Fixture, findings []review.Finding, lacks []string, verdicts Verdicts) Result {
	r := Result{
		Findings:  make([]Finding, len(findings)),
		OverLimit: f.MaxTotalComments != nil && len(findings) > *f.MaxTotalComments,
	}
	c := newComparison(m, f, findings, fieldsNamed(lacks))
	for j, finding := range findings {
		if c.inChange[j] {
			finding.File = c.files[j]
		}
		r.Findings[j] = Finding{Finding: finding, Role: Unlabelled}
	}
	assign := func(j int, role Role, e *fixture.Entry) { r.Findings[j].Role, r.Findings[j].Entry = role, e.ID }
	lists := f.Lists()

	// Each role overrides those assigned before it.
	for i, row := range slices.Backward(c.rows(lists[2], nil, nil, nil)) {
		for _, fit := range row.met {
			assign(fit.finding, Allowed, &f.MayFlag[i])
		}
	}
	rows := c.rows(lists[0], verdicts, &r.Doubts, nil)
	chosen, holder := pair(f.MustFlag, rows, len(findings))
	if short := contested(f.MustFlag, rows, holder); len(short) > 0 {
		r.Doubts = nil
		rows = c.rows(lists[0], verdicts, &r.Doubts, short)
		chosen, holder = pair(f.MustFlag, rows, len(findings))
	}
	for i, row := range slices.Backward(rows) {
		for _, fit := range row.met {
			assign(fit.finding, Duplicate, &f.MustFlag[i])
		}
	}
	r.MustFlag = make([]Catch, len(rows))
	for i, row := range slices.Backward(rows) {
		e, catch := &f.MustFlag[i], Catch{Uncertain: row.uncertain, Finding: row.closest.finding}
		switch {
		case chosen[i] != nil:
			catch.Caught, catch.Finding, catch.Why = true, chosen[i].finding, whyMet(*chosen[i])
			assign(catch.Finding, Hit, e)
		case len(row.met) > 0:
			catch.Finding = row.met[0].finding
			catch.Why = "it fits, but already counts for entry " + f.MustFlag[holder[catch.Finding]].ID + ", and one comment cannot count for two places"
		default:
			catch.Why = c.whyNot(e, row.closest)
		}
		catch.AtPlace = !catch.Caught && row.atPlace
		r.MustFlag[i] = catch
	}
	r.MustNotFlag = slices.Repeat([]int{-1}, len(f.MustNotFlag))
	offends := make([]bool, len(findings))
	for i, row := range slices.Backward(c.rows(lists[1], verdicts, &r.Doubts, nil)) {
		for _, fit := range slices.Backward(row.met) {
			assign(fit.finding, Forbidden, &f.MustNotFlag[i])
			r.MustNotFlag[i] = fit.finding
			if !f.MustNotFlag[i].KnownMiss && !offends[fit.finding] {
				offends[fit.finding] = true
				r.Offences++
			}
		}
	}
	return r
}
