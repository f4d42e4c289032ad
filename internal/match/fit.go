package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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

var fieldNames = map[string]fields{"severity": severityField, "category": categoryField, "lines": linesField, "file": fileField}

func fieldsNamed(names []string) (set fields) {
	for _, name := range names {
		set |= fieldNames[name]
	}
	return set
}

// maxExtraLines is how much longer than an entry a finding may be before its
// lines say nothing.
const maxExtraLines = 100

// A fit is how one finding stands to one entry.
type fit struct {
	finding         int
	checked, failed fields
	// broader is set if the category holds only together with the text.
	broader bool
	// place is the entry's nearest, and distance the lines between the two.
	place    fixture.Place
	distance int
	keyword  string
	sense    meaning.Verdict
	verdict  *Ruling
}

func (f *fit) met() bool { return f.checked != 0 && f.failed == 0 }

func (f *fit) note(field fields, holds bool) {
	f.checked |= field
	if f.failed &^= field; !holds {
		f.failed |= field
	}
}

// noteText records whether the text evidence holds.
func (f *fit) noteText(holds bool) {
	f.note(textField, holds)
	if f.broader {
		f.note(categoryField, holds)
	}
}

// doubtful reports whether only an uncertain reading of the text decides it.
func (f *fit) doubtful() bool {
	open := textField
	if f.broader {
		open |= categoryField
	}
	return f.sense.Uncertain && f.keyword == "" && f.checked&textField != 0 && f.failed&^open == 0
}

// byCloseness orders fits from the best.
func byCloseness(a, b fit) int {
	return cmp.Or(int(a.failed)-int(b.failed), a.distance-b.distance, cmp.Compare(b.sense.Confidence, a.sense.Confidence))
}

// A row is how all findings stand to one entry.
type row struct {
	met     []fit
	closest fit
	// doubted is set if some fit is doubtful, and uncertain if that matters.
	doubted, uncertain bool
	// atPlace is set if some finding is at the entry's place.
	atPlace bool
}

// A comparison is one review, prepared for its fixture's entries.
type comparison struct {
	*Matcher
	fixture  *fixture.Fixture
	findings []review.Finding
	lacks    fields
	// These run parallel to findings.
	messages, folded, files []string
	inChange                []bool
}

func newComparison(m *Matcher, f *fixture.Fixture, findings []review.Finding, lacks fields) *comparison {
	c := &comparison{Matcher: m, fixture: f, findings: findings, lacks: lacks}
	resolved, inChange := map[string]string{"": ""}, map[string]bool{}
	for _, finding := range findings {
		if _, ok := resolved[finding.File]; !ok {
			resolved[finding.File], inChange[finding.File] = f.Resolve(finding.File)
		}
		c.messages = append(c.messages, finding.Message)
		c.folded = append(c.folded, Fold(finding.Message))
		c.files, c.inChange = append(c.files, resolved[finding.File]), append(c.inChange, inChange[finding.File])
	}
	return c
}

// Fold returns text as keywords are compared: in lower case, with a wrapped line
// or any other run of white space as one space, and with the hyphens and quotation
// marks of a keyboard.
func Fold(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	space := false
	for _, r := range strings.ToLower(text) {
		was := space
		if space = unicode.IsSpace(r); !space {
			b.WriteRune(typed(r))
		} else if !was {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// typed returns the key for a typographer's character, which models often write.
func typed(r rune) rune {
	switch r {
	case '\u2010', '\u2011', '–':
		return '-'
	case '‘', '’':
		return '\''
	case '“', '”':
		return '"'
	}
	return r
}

// rows compares every entry of a list with every finding. It adds to doubts, if
// that is not nil: those of an entry that has no sure match, or is contested.
func (c *comparison) rows(list fixture.List, verdicts Verdicts, doubts *[]Doubt, contested map[int]bool) []row {
	rows, senses := make([]row, len(list.Entries)), c.senses(list.Entries)
	fits := make([]fit, len(c.findings))
	for i := range list.Entries {
		e, r := &list.Entries[i], &rows[i]
		c.fitAll(e, senses[i], fits)
		sure := !contested[i] && slices.ContainsFunc(fits, func(f fit) bool { return f.met() && !f.doubtful() })
		r.closest.finding = -1
		for j, f := range fits {
			r.atPlace = r.atPlace || f.checked&linesField != 0 && f.failed&(fileField|linesField) == 0
			r.doubted = r.doubted || f.doubtful()
			if doubts != nil && !sure && f.doubtful() {
				r.uncertain = true
				pair := Pair{Description: e.Description, Examples: e.Examples, Counterexamples: e.Counterexamples, Message: c.messages[j]}
				if verdicts != nil {
					if v, known := verdicts(pair); known {
						f.verdict = &v
						f.noteText(v.Match)
					}
				}
				*doubts = append(*doubts, Doubt{list.Key, i, j, pair, f.sense.Confidence, f.met(), f.verdict != nil})
			}
			if f.met() {
				r.met = append(r.met, f)
			} else if r.closest.finding < 0 || byCloseness(f, r.closest) < 0 {
				r.closest = f
			}
		}
	}
	return rows
}

// senses returns, for each entry that needs them, the offline matcher's verdicts
// on all messages.
func (c *comparison) senses(entries []fixture.Entry) [][]meaning.Verdict {
	senses := make([][]meaning.Verdict, len(entries))
	var exps []meaning.Expectation
	var at []int
	for i, e := range entries {
		if e.Description != "" || len(e.Examples)+len(e.Counterexamples) > 0 {
			exps = append(exps, meaning.Expectation{Description: e.Description, Examples: e.Examples, Counterexamples: e.Counterexamples})
			at = append(at, i)
		}
	}
	if len(exps) > 0 && len(c.messages) > 0 {
		for k, verdicts := range meaning.Prepare(exps).Compare(c.messages) {
			senses[at[k]] = verdicts
		}
	}
	return senses
}

// fitAll sets fits[j] to how finding j stands to e.
func (c *comparison) fitAll(e *fixture.Entry, senses []meaning.Verdict, fits []fit) {
	places := e.Places()
	for k, p := range places {
		if p.File != "" {
			places[k].File, _ = c.fixture.Resolve(p.File)
		}
	}
	keywords := make([]string, len(e.Keywords))
	for k, keyword := range e.Keywords {
		keywords[k] = Fold(keyword)
	}
	relations := map[string]category.Relation{"": category.Unknown}
	for j := range c.findings {
		finding, f := &c.findings[j], fit{finding: j}
		for k, p := range places {
			if here := c.fitPlace(j, p); k == 0 || byCloseness(here, f) < 0 {
				f = here
			}
		}
		if e.Severity != 0 && c.checks(severityField, finding.Severity != 0) {
			f.note(severityField, finding.Severity >= e.Severity)
		}
		if e.Category != "" {
			relation, ok := relations[finding.Category]
			if !ok {
				relation = c.kinds.Relate(finding.Category, e.Category)
				relations[finding.Category] = relation
			}
			// Where a format has no category, a rule's code may stand in its place.
			if c.checks(categoryField, relation != category.Unknown) {
				f.broader = relation == category.Broader
				f.note(categoryField, relation == category.Within)
			}
		}
		if senses != nil {
			f.sense = senses[j]
		}
		if f.sense.Exact {
			f.noteText(f.sense.Match)
		} else if e.HasText() {
			if k := slices.IndexFunc(keywords, func(k string) bool { return strings.Contains(c.folded[j], k) }); k >= 0 {
				f.keyword = e.Keywords[k]
			}
			f.noteText(f.keyword != "" || f.sense.Match)
		}
		fits[j] = f
	}
}

// checks reports whether a field counts for a finding that has or lacks it.
func (c *comparison) checks(field fields, has bool) bool {
	return c.ignore&field == 0 && (has || c.lacks&field == 0)
}

func (c *comparison) fitPlace(j int, p fixture.Place) fit {
	f := fit{finding: j, place: p}
	if file := c.files[j]; p.File != "" && c.checks(fileField, file != "") {
		// Without a diff there is no list of files in which a suffix could be unique.
		bySuffix := len(c.fixture.Files) == 0 && (fixture.HasSuffix(file, p.File) || fixture.HasSuffix(p.File, file))
		f.note(fileField, file == p.File || bySuffix)
	}
	if lines := LinesOf(c.findings[j]); p.Lines.Start > 0 && c.checks(linesField, lines.Start > 0) {
		f.distance = max(0, lines.Start-p.Lines.End, p.Lines.Start-lines.End)
		f.note(linesField, lines.Start > 0 && !tooLong(lines, p.Lines) && f.distance <= c.tolerance)
	}
	return f
}

// LinesOf returns the lines that a finding is about.
func LinesOf(f review.Finding) fixture.Lines {
	if f.LineStart <= 0 {
		return fixture.Lines{Start: max(f.LineEnd, 0), End: max(f.LineEnd, 0)}
	}
	return fixture.Lines{Start: f.LineStart, End: max(f.LineStart, f.LineEnd)}
}

// PlaceOf returns where a finding points.
func PlaceOf(f review.Finding) fixture.Place { return fixture.Place{File: f.File, Lines: LinesOf(f)} }

func tooLong(lines, entry fixture.Lines) bool {
	return (lines.End-lines.Start)-(entry.End-entry.Start) > maxExtraLines
}
