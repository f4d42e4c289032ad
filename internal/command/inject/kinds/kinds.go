// Package kinds finds the places in a change where a defect can be put, and
// puts it there. Each kind of defect has one file.
//
// A kind applies only where the result is surely wrong, and where the code that
// proves it is in the diff. When in doubt it does not apply: a history has many
// more places than a suite needs.
package kinds

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// A Kind is one kind of defect.
type Kind struct {
	// Name is the value of --kind, and the fixture's tag.
	Name string
	// find returns the defect that can be put into a statement, or nil.
	find func(*Change, *syntax.Stmt) *Defect
}

// All holds every kind, sorted by name.
var All = []Kind{
	{"discarded-result", discardedResult},
	{"inverted-condition", invertedCondition},
	{"missing-await", missingAwait},
	{"missing-break", missingBreak},
	{"missing-close", missingClose},
	{"missing-error-check", missingErrorCheck},
	{"missing-escape", missingEscape},
	{"missing-lock", missingLock},
	{"missing-null-check", missingNullCheck},
	{"missing-permission-check", missingPermissionCheck},
	{"missing-return", missingReturn},
	{"missing-throw", missingThrow},
	{"missing-unlock", missingUnlock},
	{"off-by-one", offByOne},
	{"secret-in-log", secretInLog},
	{"sql-injection", sqlInjection},
	{"string-identity", stringIdentity},
	{"swallowed-error", swallowedError},
	{"swapped-arguments", swappedArguments},
	{"wrong-operator", wrongOperator},
	{"wrong-variable", wrongVariable},
}

// A Defect is a way to break one file of a change.
type Defect struct {
	Kind string
	// Description names the identifiers and the consequence, as a reviewer would.
	Description string

	edits []edit
	// at is the code that a reviewer would comment on, the likeliest first.
	at []syntax.Span
	// proof is further code that a reviewer needs to see.
	proof []syntax.Span
}

// defect returns a Defect at a place. The format is that of its description.
func defect(at syntax.Span, edits []edit, format string, args ...any) *Defect {
	return &Defect{Description: fmt.Sprintf(format, args...), edits: edits, at: []syntax.Span{at}}
}

func (d *Defect) alsoAt(span syntax.Span) *Defect {
	d.at = append(d.at, span)
	return d
}

func (d *Defect) provedBy(spans ...syntax.Span) *Defect {
	d.proof = append(d.proof, spans...)
	return d
}

// Find returns the defects of these kinds that fit the lines which the change
// adds, in an order that depends on nothing else. Apply may still refuse one.
func (c *Change) Find(kinds []Kind) []*Defect {
	var found []*Defect
	for _, s := range c.file.Stmts {
		if !c.adds(s.Span.FirstLine()) && (s.Head.Len() == 0 || !c.adds(s.Head.LastLine())) {
			continue
		}
		for _, kind := range kinds {
			d := kind.find(c, s)
			if d == nil || len(d.edits) == 0 || !c.allows(d.edits) || !c.shows(slices.Concat(d.at, d.proof)...) {
				continue
			}
			if !mayNeverRun(s.Func) && !c.breaksAlignment(d.edits) {
				d.Kind = kind.Name
				found = append(found, d)
			}
		}
	}
	return found
}
