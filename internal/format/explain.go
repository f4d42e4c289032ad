package format

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// The ways in which reading an answer ends, named as the ends of a trial are.
const (
	StatusOK      = "ok"
	StatusInvalid = "invalid"
	StatusError   = "error"
)

// A Reading says how an answer was read. As JSON it is a native answer with some
// more fields. It has no list of findings unless Status is StatusOK, so that no
// script takes a bad answer for a clean review.
type Reading struct {
	Status   string        `json:"status"`
	Reason   string        `json:"reason,omitempty"`
	Format   string        `json:"format,omitempty"`
	Findings []ReadFinding `json:"findings,omitzero"`
	Unsure   bool          `json:"unsure,omitempty"`
	Lacks    []string      `json:"lacks,omitempty"`
	Model    string        `json:"model,omitempty"`
	Usage    call.Usage    `json:"usage,omitzero"`
}

// A ReadFinding is a finding with the places that it names beside its own.
type ReadFinding struct {
	review.Finding
	OtherPlaces []Place `json:"other_places,omitempty"`
}

// Explain is Read, for showing the result to a user.
func Explain(raw, name string) Reading {
	r, err := Read(raw, name)
	reading := Reading{
		Status: StatusOK, Format: r.Format, Unsure: r.Unsure, Lacks: r.Lacks, Model: r.Model, Usage: r.Usage,
	}
	if failed, ok := errors.AsType[*Failure](err); ok {
		reading.Status, reading.Reason = StatusError, failed.Reason
	} else if err != nil {
		reading.Status, reading.Reason = StatusInvalid, err.Error()
	} else {
		reading.Findings = []ReadFinding{}
		for i, f := range r.Findings {
			reading.Findings = append(reading.Findings, ReadFinding{f, r.OtherPlaces[i]})
		}
	}
	return reading
}

// String lays the reading out for a terminal. It holds the answer's own text.
func (r Reading) String() string {
	var b strings.Builder
	as := ""
	if r.Format != "" {
		as = " (format " + r.Format + ")"
	}
	switch {
	case r.Status == StatusInvalid:
		fmt.Fprintf(&b, "Invalid answer%s: %s\n", as, r.Reason)
	case r.Status == StatusError:
		fmt.Fprintf(&b, "The reviewer reported an error%s: %s\n", as, r.Reason)
	case len(r.Findings) == 0:
		fmt.Fprintf(&b, "A clean review: no findings%s\n", as)
	default:
		fmt.Fprintf(&b, "%s%s\n", plain.Count(len(r.Findings), "finding"), as)
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "\n%s\n", field.Join("  ", f.places(), f.Severity.String(), f.Category))
		for line := range strings.SplitSeq(f.Message, "\n") {
			fmt.Fprintln(&b, strings.TrimRight("    "+line, " "))
		}
	}
	if len(r.Findings) > 0 && len(r.Lacks) > 0 {
		fmt.Fprintf(&b, "\nNot checked where a finding does not give it: %s\n", strings.Join(r.Lacks, ", "))
	}
	if r.Unsure {
		b.WriteString("\nUnsure: this reading is a guess, because of the answer's layout or language.\n" +
			"A run asks the judge to read it, if there is one. A single JSON answer leaves no doubt.\n")
	}
	if r.Usage != (call.Usage{}) {
		fmt.Fprintf(&b, "\n%s used %d input and %d output tokens", cmp.Or(r.Model, "The model"), r.Usage.Input,
			r.Usage.Output)
		if r.Usage.Cost > 0 {
			fmt.Fprintf(&b, ", for $%.4f", r.Usage.Cost)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// places returns text such as "a.py:3, also b.py:10-12, c.py:7".
func (f ReadFinding) places() string {
	text, separator := Place{f.File, f.LineStart, f.LineEnd}.String(), ", also "
	for _, p := range f.OtherPlaces {
		text += separator + p.String()
		separator = ", "
	}
	return text
}

// String returns the place as "a.py:10-12".
func (p Place) String() string {
	path := cmp.Or(p.File, "(no file)")
	switch {
	case p.LineStart == 0:
		return path
	case p.LineEnd > p.LineStart:
		return fmt.Sprintf("%s:%d-%d", path, p.LineStart, p.LineEnd)
	}
	return fmt.Sprintf("%s:%d", path, p.LineStart)
}
