package audit

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Result is audit's. Its JSON names are public.
type Result struct {
	diagnose.Summary
	Mutations []Mutation `json:"mutations"`
	// NeverPass and Flaky name the fixtures that the unchanged reviewer passes in no
	// trial, or only in some. PatternsPass names those with a defect that the
	// built-in pattern reviewer passes.
	NeverPass    []string `json:"never_pass"`
	Flaky        []string `json:"flaky"`
	PatternsPass []string `json:"patterns_pass"`
	// Reach says what drop the gate would catch in each category and tag.
	Reach []report.Reach `json:"reach"`

	// advice goes with Reach.
	advice []string
	// stopped is why the audit ended early, or "".
	stopped string
}

// A Kind says what a mutation does.
type Kind string

// The kinds.
const (
	Remove Kind = "remove"
	Add    Kind = "add"
)

// An Outcome is what the gate made of a mutation.
type Outcome string

// The outcomes. A mutation is Unresolved if it left too few answers to judge, and
// Untried if the audit stopped first.
const (
	Caught     Outcome = "caught"
	Unnoticed  Outcome = "unnoticed"
	Unresolved Outcome = "unresolved"
	Untried    Outcome = "untried"
)

// A Mutation is one change to a prompt.
type Mutation struct {
	Kind Kind   `json:"kind"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the added line, or the first line of the removed section.
	Text    string  `json:"text"`
	Outcome Outcome `json:"outcome"`
	Why     string  `json:"why,omitempty"`

	// Unproven says that an unnoticed mutation did seem to hurt, on too little evidence.
	Unproven bool `json:"unproven,omitempty"`

	// content is the whole file after it.
	content string
}

// count returns how many mutations of a kind, or of any if that is "", ended so.
func (r *Result) count(kind Kind, outcome Outcome) (n int) {
	for _, m := range r.Mutations {
		if m.Outcome == outcome && (kind == "" || m.Kind == kind) {
			n++
		}
	}
	return n
}

// Conclusive is false if the audit stopped early, or could judge no mutation.
func (r *Result) Conclusive() bool {
	return r.count("", Untried) == 0 && r.count("", Unresolved) < len(r.Mutations)
}

func (r *Result) sumUp() {
	say := func(n int, noun, format string) {
		if n > 0 {
			r.Headlines = append(r.Headlines, fmt.Sprintf(format, plain.Count(n, noun)))
		}
	}
	if n := r.count("", Untried); n > 0 {
		r.Headlines = append(r.Headlines, "The audit stopped with "+plain.Count(n, "mutation")+" untried: "+r.stopped)
	}
	caught := r.count("", Caught)
	say(caught+r.count("", Unnoticed), "mutation", fmt.Sprintf("The suite caught %d of %%s.", caught))
	unproven := map[Kind]int{}
	for _, m := range r.Mutations {
		if m.Unproven {
			unproven[m.Kind]++
		}
	}
	say(unproven[Remove]+unproven[Add], "mutation",
		"%s seemed to hurt, but the suite has too little evidence to prove it: it needs more fixtures.")
	other := ""
	if len(unproven) > 0 {
		other = "other "
	}
	say(r.count(Remove, Unnoticed)-unproven[Remove], other+"section",
		"%s can be removed unnoticed: either the section does nothing, or a fixture is missing.")
	say(r.count(Add, Unnoticed)-unproven[Add], other+"harmful edit",
		"%s passed unnoticed: either the reviewer shrugs the edit off, or a fixture is missing.")
	say(r.count("", Unresolved), "mutation", "%s left too few answers to judge.")
}

// Document shows a row for each mutation, and then the weak fixtures.
func (r *Result) Document() *diagnose.Document {
	d := &diagnose.Document{Title: "audit", Summary: r.Summary}
	for _, kind := range []struct {
		Kind
		title, noun string
	}{{Remove, "Sections removed", "Section"}, {Add, "Harmful edits added", "Edit"}} {
		table := diagnose.Table{Head: []string{"Outcome", "Place", kind.noun, "Evidence"}, Text: 4}
		for _, m := range r.Mutations {
			if m.Kind != kind.Kind || m.Outcome == Untried {
				continue
			}
			place := fmt.Sprintf("%s:%d", m.File, m.Line)
			row := console.Row{Cells: []string{string(m.Outcome), place, plain.Clip(m.Text, 60), m.Why}}
			if m.Outcome != Caught {
				row.Style = console.Yellow
			}
			table.Rows = append(table.Rows, row)
		}
		if table.Rows != nil {
			d.Sections = append(d.Sections, diagnose.Section{Title: kind.title, Table: table})
		}
	}
	if len(r.Reach) > 0 {
		d.Sections = append(d.Sections, diagnose.Section{
			Title: "What the suite can see", Text: strings.Join(r.advice, " "),
			Table: diagnose.Table{Head: report.ReachHead, Text: 1, Rows: report.ReachRows(r.Reach)},
		})
	}
	var weak []string
	for _, list := range []struct {
		what  string
		names []string
	}{{"Never pass", r.NeverPass}, {"Flaky", r.Flaky}, {"Passed by the pattern reviewer too", r.PatternsPass}} {
		if len(list.names) > 0 {
			weak = append(weak, list.what+": "+plain.List(list.names, 30))
		}
	}
	if weak != nil {
		d.Sections = append(d.Sections, diagnose.Section{Title: "Fixtures that guard little", Items: weak})
	}
	return d
}
