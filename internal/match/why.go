package match

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// inReadingOrder lists the conditions as explanations name them.
var inReadingOrder = []struct {
	field fields
	noun  string
}{{fileField, "file"}, {linesField, "lines"}, {categoryField, "category"}, {severityField, "severity"}, {textField, "message"}}

// held returns "right file and lines", or "" if none of the conditions holds.
func held(set fields) string {
	var nouns []string
	for _, condition := range inReadingOrder {
		if set&condition.field != 0 {
			nouns = append(nouns, condition.noun)
		}
	}
	if n := len(nouns); n > 1 {
		return "right " + strings.Join(nouns[:n-1], ", ") + " and " + nouns[n-1]
	} else if n == 1 {
		return "right " + nouns[0]
	}
	return ""
}

func whyMet(f fit) string {
	var text string
	switch {
	case f.checked&textField == 0:
		return held(f.checked)
	case f.sense.Exact:
		text = "the message is one of the examples"
	case f.keyword != "":
		text = "has the keyword " + strconv.Quote(f.keyword)
	case f.verdict != nil:
		text = "the judge says it is this defect" + reason(f)
	default:
		text = "means the description" + evidence(f)
	}
	return strings.TrimPrefix(held(f.checked&^textField)+"; "+text, "; ")
}

func (c *comparison) whyNot(e *fixture.Entry, f fit) string {
	switch {
	case f.finding < 0:
		return "the review has no findings"
	case f.checked == 0:
		return "nothing is left to check, since all that the entry gives is in match.ignore or is not in this format; add keywords or a description"
	}
	var faults []string
	for _, condition := range inReadingOrder {
		// Lines in another file say nothing.
		if f.failed&condition.field != 0 && (condition.field != linesField || f.failed&fileField == 0 || c.files[f.finding] == "") {
			faults = append(faults, c.fault(e, f, condition.field))
		}
	}
	right := f.checked &^ f.failed
	if f.failed&fileField != 0 {
		right &^= linesField
	}
	return strings.TrimPrefix(held(right)+", but ", ", but ") + strings.Join(faults, ", and ")
}

func (c *comparison) fault(e *fixture.Entry, f fit, field fields) string {
	finding := c.findings[f.finding]
	lines := LinesOf(finding)
	lacking := func(name string) string {
		return fmt.Sprintf("no %s (if this reviewer never reports it, add %s to match.ignore)", name, name)
	}
	switch {
	case field == fileField && finding.File == "":
		return lacking("file")
	case field == fileField:
		return fmt.Sprintf("file %s; expected %s", plain.Clip(finding.File, 120), f.place.File)
	case field == linesField && lines.Start == 0:
		return lacking("lines")
	case field == linesField && tooLong(lines, f.place.Lines):
		return fmt.Sprintf("lines %s are too many to point at anything; expected %s", lines, f.place.Lines)
	case field == linesField:
		return fmt.Sprintf("line %s; expected %s, give or take %d", lines, f.place.Lines, c.tolerance)
	case field == severityField && finding.Severity == 0:
		return lacking("severity")
	case field == severityField:
		return fmt.Sprintf("severity %s; expected at least %s", finding.Severity, e.Severity)
	case field == categoryField && finding.Category == "":
		return lacking("category")
	case field == categoryField && f.broader:
		return fmt.Sprintf("category %s is broader than %s, which only keywords or a description can make up for", plain.Clip(finding.Category, 60), e.Category)
	case field == categoryField:
		return fmt.Sprintf("category %s; expected %s (match.aliases can join them)", plain.Clip(finding.Category, 60), e.Category)
	}
	return textFault(e, f)
}

func textFault(e *fixture.Entry, f fit) string {
	if f.sense.Exact {
		return "the message is one of the counterexamples"
	}
	var faults []string
	if len(e.Keywords) > 0 {
		faults = append(faults, "has none of the keywords "+quoted(e.Keywords, 8))
	}
	switch {
	case f.verdict != nil:
		faults = append(faults, "is not this defect, says the judge"+reason(f))
	case e.Description != "":
		faults = append(faults, "does not mean the description"+evidence(f))
	case len(e.Examples) > 0:
		faults = append(faults, "is unlike the examples"+evidence(f))
	}
	return "the message " + strings.Join(faults, " and ")
}

func reason(f fit) string {
	if f.verdict.Reason == "" {
		return ""
	}
	return " (" + plain.Clip(f.verdict.Reason, 200) + ")"
}

func evidence(f fit) string {
	text := " (confidence " + plain.Percent(min(max(f.sense.Confidence, 0.01), 0.99))
	if f.sense.Uncertain {
		text += ", uncertain"
	}
	if len(f.sense.Words) > 0 {
		text += "; by the words " + strings.Join(f.sense.Words[:min(len(f.sense.Words), 6)], ", ")
	}
	return text + ")"
}

func quoted(words []string, limit int) string {
	out := make([]string, len(words))
	for i, word := range words {
		out[i] = strconv.Quote(word)
	}
	return plain.List(out, limit)
}

// Describe says in a line what an entry asks for.
func Describe(e *fixture.Entry) string {
	var parts []string
	add := func(prefix, text string) {
		if text != "" {
			parts = append(parts, prefix+text)
		}
	}
	add("", e.Category)
	place := e.Place
	add("at ", place.String())
	what := strings.Join(parts, " ")
	parts = nil
	add("", what)
	add("at least ", e.Severity.String())
	switch {
	case e.Description != "" && len(e.Keywords) > 0:
		add("saying ", strconv.Quote(plain.Clip(e.Description, 160))+" or one of its keywords")
	case e.Description != "":
		add("saying ", strconv.Quote(plain.Clip(e.Description, 160)))
	case len(e.Keywords) > 0:
		add("mentioning one of ", quoted(e.Keywords, 8))
	case len(e.Examples) > 0:
		add("like ", strconv.Quote(plain.Clip(e.Examples[0], 160)))
	}
	return strings.Join(parts, ", ")
}
