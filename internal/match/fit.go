package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/review"
)

// fields is a set of an entry's conditions. A weightier one has a higher bit, so
// that of two sets of failed conditions the smaller number is the nearer miss.
type fields uint8

const (
	severityField fields = 1 << iota
	categoryField
	linesField
	textField
	fileField
)

var fieldNames = map[string]fields{
	"severity": severityField, "category": categoryField, "lines": linesField, "file": fileField,
}

func fieldsNamed(names []string) (set fields) {
	for _, name := range names {
		set |= fieldNames[name]
	}
	return set
}

// A fit is how one finding stands to one entry.
type fit struct {
	finding int
	placing placing
	// checked and failed hold each condition as it stands alone, for explanations.
	checked, failed fields
	// broader is set if the category holds only together with the text.
	broader bool
	// barred is set if the finding fails a condition that nothing can make up for.
	barred bool

	keyword    string
	keywordUse use
	sense      meaning.Sense
	// vague is set for a finding that has no place and names nothing of the change.
	vague bool

	// These three are the rules' verdict on place and text together.
	confidence float64
	reports    bool
	doubtful   bool
	// byPlace is set if only its place puts the finding in doubt.
	byPlace bool
	// slight is set if the doubt is worth a judge's look, but too small to mention without one.
	slight bool
	// basis is the evidence that the verdict rests on, and words are those that told most.
	basis basis
	words []string

	// ruling is the judge's, and overrides the rules' verdict.
	ruling *Ruling
	// claimed is set if the finding is on the lines of another entry, and fits that one better.
	claimed bool
}

func (f *fit) met() bool {
	if f.ruling != nil {
		return f.ruling.Match
	}
	return f.reports && !f.barred && !f.claimed
}

// guessed reports whether the fit is in doubt, and no judge has ruled on it.
func (f *fit) guessed() bool { return f.doubtful && f.ruling == nil }

func (f *fit) misplaced() bool { return f.placing.position != inPlace }

func (f *fit) note(field fields, holds bool) {
	f.checked |= field
	if !holds {
		f.failed |= field
	}
}

// byMerit orders fits that are met, from the best.
func byMerit(a, b *fit) int {
	return cmp.Or(
		falseFirst(a.guessed(), b.guessed()),
		cmp.Compare(a.placing.position, b.placing.position),
		cmp.Compare(a.placing.distance, b.placing.distance),
		cmp.Compare(b.confidence, a.confidence))
}

// byNearness orders fits that are not met, from the nearest miss.
func byNearness(a, b *fit) int {
	return cmp.Or(
		cmp.Compare(a.failed, b.failed),
		falseFirst(!a.placing.onLines, !b.placing.onLines),
		cmp.Compare(b.confidence, a.confidence),
		cmp.Compare(a.placing.distance, b.placing.distance))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// A row is how all findings stand to one entry.
type row struct {
	// fits holds those that are met or in doubt.
	fits []*fit
	// nearest is the best of the others, or nil.
	nearest *fit
	// onLines lists the findings that are on the entry's lines.
	onLines []int
	// asked holds the fits that are for a judge to decide.
	asked []*fit
}

// met returns the fits that meet the entry, from the best.
func (r *row) met() []*fit {
	met := slices.DeleteFunc(slices.Clone(r.fits), func(f *fit) bool { return !f.met() })
	slices.SortStableFunc(met, byMerit)
	return met
}

// nearestMiss returns the fit that came closest, or nil if the review has no findings.
func (r *row) nearestMiss() *fit {
	best := r.nearest
	for _, f := range r.fits {
		if best == nil || byNearness(f, best) < 0 {
			best = f
		}
	}
	return best
}

// A comparison is one review, set against a target.
type comparison struct {
	target   *Target
	findings []candidate
	lacks    fields
	hasJudge bool
}

// A candidate is a finding, with what has been worked out about it so far.
type candidate struct {
	review.Finding
	// places have the file names that the diff gives. The first is the finding's own.
	places   []fixture.Place
	inChange bool

	read         *meaning.Message
	readTerms    []meaning.Term
	readPieces   []piece
	lower, cased string
}

func (f *candidate) message() *meaning.Message {
	if f.read == nil {
		f.read = meaning.Read(f.Message)
	}
	return f.read
}

// terms returns those of the message. One that only quotes code has none.
func (f *candidate) terms() []meaning.Term {
	if text := &f.message().Text; f.readTerms == nil && len(text.Windows()) > 0 {
		f.readTerms = meaning.Terms(text.Tokens)
	}
	return f.readTerms
}

// pieces returns those of the message, if it has terms.
func (f *candidate) pieces() []piece {
	if f.readPieces == nil && len(f.terms()) > 0 {
		f.readPieces = piecesOf(f.Message)
	}
	return f.readPieces
}

// folded returns the message as Fold does, and the same in its own case.
func (f *candidate) folded() (lower, cased string) {
	if f.lower == "" {
		f.cased = asTyped(f.Message)
		f.lower = strings.ToLower(f.cased)
		if len(f.lower) != len(f.cased) {
			f.cased = f.lower
		}
	}
	return f.lower, f.cased
}

func (t *Target) compare(r Review) *comparison {
	c := &comparison{target: t, findings: make([]candidate, len(r.Findings)), lacks: fieldsNamed(r.Lacks)}
	resolved, inChange := map[string]string{"": ""}, map[string]bool{}
	for j, finding := range r.Findings {
		places := append([]fixture.Place{PlaceOf(finding)}, r.OtherPlaces[j]...)
		for k, p := range places {
			if _, ok := resolved[p.File]; !ok {
				resolved[p.File], inChange[p.File] = t.fixture.Resolve(p.File)
			}
			places[k].File = resolved[p.File]
		}
		c.findings[j] = candidate{Finding: finding, places: places, inChange: inChange[finding.File]}
	}
	return c
}

// checks reports whether a field counts for a finding that has or lacks it.
func (c *comparison) checks(field fields, has bool) bool {
	return c.target.matcher.ignore&field == 0 && (has || c.lacks&field == 0)
}

// rows compares every entry of a list with every finding.
func (c *comparison) rows(l *list) []row {
	rows := make([]row, len(l.entries))
	if len(c.findings) == 0 {
		return rows
	}
	senses := c.senses(l)
	for i := range l.entries {
		e, r := &l.entries[i], &rows[i]
		relations := map[string]category.Relation{"": category.Unknown}
		var f, nearest fit
		for j := range c.findings {
			f = fit{finding: j, sense: senses[i][j]}
			c.fitFields(&f, e, relations)
			c.weigh(&f, e)
			if f.placing.onLines {
				r.onLines = append(r.onLines, j)
			}
			switch {
			case f.met() || f.doubtful:
				r.fits = append(r.fits, new(f))
			case r.nearest == nil || byNearness(&f, &nearest) < 0:
				nearest, r.nearest = f, &nearest
			}
		}
	}
	return rows
}

// senses returns what each message means for each entry.
func (c *comparison) senses(l *list) [][]meaning.Sense {
	return l.meanings().CompareRead(len(c.findings), func(j int) *meaning.Message { return c.findings[j].message() })
}

// fitFields checks all conditions but the text. Relations remembers the categories seen.
func (c *comparison) fitFields(f *fit, e *entry, relations map[string]category.Relation) {
	finding := &c.findings[f.finding]
	f.placing = c.place(f.finding, e)
	f.checked, f.failed = f.placing.checked, f.placing.failed
	if e.Severity != 0 && c.checks(severityField, finding.Severity != 0) {
		f.note(severityField, finding.Severity >= e.Severity)
	}
	if e.Category != "" {
		relation, ok := relations[finding.Category]
		if !ok {
			relation = c.target.matcher.kinds.Relate(finding.Category, e.Category)
			relations[finding.Category] = relation
		}
		// Where a format has no category, a rule's code may stand in its place.
		if c.checks(categoryField, relation != category.Unknown) {
			f.broader = relation == category.Broader
			f.note(categoryField, relation == category.Within || f.broader && e.HasText())
		}
	}
	f.barred = f.failed&(severityField|categoryField) != 0 || f.failed != 0 && !e.flexible
}
