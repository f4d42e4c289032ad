// Package match sets one review's findings against a fixture's entries. It is
// pure: a judge's rulings are an input.
//
// Each finding is compared with each entry: its place (place.go), its keywords
// (keyword.go), what it means (package meaning) and how like the fix it is (code.go,
// cure.go). That evidence is weighed together (weigh.go), entries compete for the findings
// (assign.go), and what is left in doubt is put to a judge (doubt.go).
package match

import (
	"slices"
	"sync"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/review"
)

// A Matcher holds a suite's settings. It is safe for concurrent use.
type Matcher struct {
	kinds      *category.Table
	ignore     fields
	tolerance  int
	exactLines bool
	weights    Features
	// keywords holds a keyword for each word, since many fixtures share theirs.
	keywords *sync.Map
}

// New returns a Matcher.
func New(cfg config.Match) *Matcher {
	return &Matcher{
		kinds: category.New(cfg.Aliases), ignore: fieldsNamed(cfg.Ignore),
		tolerance: cfg.LineTolerance, exactLines: cfg.ExactLines, weights: fixWeights, keywords: new(sync.Map),
	}
}

// WithWeights returns a copy of m that has other weights than those built in.
func (m *Matcher) WithWeights(weights Features) *Matcher {
	other := *m
	other.weights = weights
	return &other
}

// A Review is the findings of one answer.
type Review struct {
	Findings []review.Finding
	// OtherPlaces holds, by index into Findings, the places that a finding names beside its own.
	OtherPlaces map[int][]fixture.Place
	// Lacks names the fields that the answer's format cannot carry.
	Lacks []string
}

// Rulings looks up what a judge said of a pair.
type Rulings func(Pair) (ruling Ruling, known bool)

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
	// AtPlace is set for a miss although some finding is on the entry's lines, and
	// counts for no other entry.
	AtPlace bool
	// Uncertain is set if the rules hand the entry to a judge, and Guessed if no judge
	// has decided it yet.
	Uncertain, Guessed bool
	// Finding is the index of the finding that caught it or came closest, or -1.
	Finding int
	// Why says why that finding counted, or why it did not.
	Why string
}

// A Doubt is a pair of an entry and a finding that the rules are unsure of, where
// the answer would change the result.
type Doubt struct {
	// List is "must_flag" or "must_not_flag", and Entry an index in it.
	List           string
	Entry, Finding int
	Pair           Pair
	Confidence     float64
	// Match is how the pair was counted, and Judged whether a judge said so.
	Match, Judged bool
	// ByPlace is set if nothing speaks for the pair but that the finding is on the entry's lines.
	ByPlace bool
}

// A Result is one review, matched.
type Result struct {
	Findings []Finding
	// OtherPlaces is the review's.
	OtherPlaces map[int][]fixture.Place
	// MustFlag has one element for each such entry.
	MustFlag []Catch
	// MustNotFlag has, for each such entry, the first finding to meet it, or -1.
	MustNotFlag []int
	// Offences counts the findings that meet one that is no known miss.
	Offences  int
	OverLimit bool
	Doubts    []Doubt
	// Checks holds the pairs that the rules are fairly sure of, and that a judge should still
	// decide. Once it has, they are among the Doubts.
	Checks []Pair
}

// Match is Prepare and then Target.Match, for findings that have one place each.
func (m *Matcher) Match(f *fixture.Fixture, findings []review.Finding, lacks []string, rulings Rulings) Result {
	return m.Prepare(f).Match(Review{Findings: findings, Lacks: lacks}, rulings)
}

// Match matches a review with the target's entries. Rulings is nil if there is no judge.
func (t *Target) Match(review Review, rulings Rulings) Result {
	c, limit := t.compare(review), t.fixture.MaxTotalComments
	c.hasJudge = rulings != nil
	r := Result{
		Findings: make([]Finding, len(c.findings)), OtherPlaces: review.OtherPlaces,
		OverLimit: limit != nil && len(c.findings) > *limit,
	}
	for j, f := range c.findings {
		if f.inChange {
			f.File = f.places[0].File
		}
		r.Findings[j] = Finding{Finding: f.Finding, Role: Unlabelled}
	}
	// Each role overrides those given before it.
	for i, row := range slices.Backward(c.rows(t.mayFlag)) {
		r.give(row.met(), Allowed, &t.mayFlag.entries[i])
	}
	c.matchDefects(&r, rulings)
	c.matchForbidden(&r, rulings)
	return r
}

// give gives a role to the findings of some fits.
func (r *Result) give(fits []*fit, role Role, e *entry) {
	for _, f := range fits {
		r.Findings[f.finding].Role, r.Findings[f.finding].Entry = role, e.ID
	}
}

func (c *comparison) matchDefects(r *Result, rulings Rulings) {
	l := c.target.mustFlag
	rows := c.rows(l)
	compete(l.entries, rows)
	var a *assignment
	// A ruling can move a finding to another entry, and so leave a third one in doubt.
	for more := true; more; {
		a, more = assign(l.entries, rows, len(c.findings)), false
		for i := range rows {
			if !a.settled(i) && rows[i].asked == nil {
				c.ask(&rows[i], &l.entries[i], rulings)
				more = more || rows[i].asked != nil
			}
		}
	}
	r.MustFlag = make([]Catch, len(rows))
	for i := range rows {
		doubts := c.addDoubts(r, l, i, &rows[i], a.settled(i))
		r.MustFlag[i] = c.catch(i, &rows[i], a)
		r.MustFlag[i].Uncertain = len(doubts) > 0
		r.MustFlag[i].Guessed = slices.ContainsFunc(doubts, func(d Doubt) bool { return !d.Judged })
	}
	for i, met := range slices.Backward(a.met) {
		r.give(met, Duplicate, &l.entries[i])
	}
	for i, chosen := range slices.Backward(a.chosen) {
		if chosen != nil {
			r.give([]*fit{chosen}, Hit, &l.entries[i])
		}
	}
}

// catch says what became of must_flag entry i.
func (c *comparison) catch(i int, row *row, a *assignment) Catch {
	entries := c.target.mustFlag.entries
	if chosen := a.chosen[i]; chosen != nil {
		placed := slices.ContainsFunc(a.met[i], func(f *fit) bool { return !f.misplaced() && a.free(f.finding, i) })
		return Catch{Caught: true, Misplaced: !placed, Finding: chosen.finding, Why: whyMet(chosen)}
	}
	catch := Catch{AtPlace: slices.ContainsFunc(row.onLines, func(j int) bool { return a.free(j, i) })}
	switch nearest := row.nearestMiss(); {
	case len(a.met[i]) > 0:
		catch.Finding = a.met[i][0].finding
		catch.Why = "it fits, but already counts for entry " + entries[a.holder[catch.Finding]].ID +
			", and one comment cannot count for two places"
	case nearest == nil:
		catch.Finding, catch.Why = -1, "the review has no findings"
	default:
		catch.Finding, catch.Why = nearest.finding, c.whyNot(&entries[i], nearest)
	}
	return catch
}

func (c *comparison) matchForbidden(r *Result, rulings Rulings) {
	l := c.target.mustNotFlag
	rows := c.rows(l)
	for i := range rows {
		settled := func() bool {
			return slices.ContainsFunc(rows[i].fits, func(f *fit) bool { return f.met() && !f.guessed() })
		}
		if !settled() {
			c.ask(&rows[i], &l.entries[i], rulings)
			c.addDoubts(r, l, i, &rows[i], settled())
		}
	}
	r.MustNotFlag = slices.Repeat([]int{-1}, len(rows))
	offends := map[int]bool{}
	for i, row := range slices.Backward(rows) {
		met := row.met()
		r.give(met, Forbidden, &l.entries[i])
		for _, f := range met {
			if r.MustNotFlag[i] < 0 || f.finding < r.MustNotFlag[i] {
				r.MustNotFlag[i] = f.finding
			}
			if !l.entries[i].KnownMiss {
				offends[f.finding] = true
			}
		}
	}
	r.Offences = len(offends)
}

// Features returns the evidence that each finding reports the first must_flag entry, for
// fitting the weights. It leaves out the findings that the weights do not decide.
func (t *Target) Features(review Review) map[int]Features {
	c, e := t.compare(review), &t.mustFlag.entries[0]
	all := map[int]Features{}
	for j, sense := range c.senses(t.mustFlag)[0] {
		f := fit{finding: j, sense: sense, placing: c.place(j, e)}
		if fix := e.fix(); fix != nil && f.placing.position != otherFile {
			all[j], _ = c.features(&f, fix)
		}
	}
	return all
}
