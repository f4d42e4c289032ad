package match

import (
	"cmp"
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
}{
	{fileField, "file"}, {linesField, "lines"}, {categoryField, "category"}, {severityField, "severity"},
	{textField, "message"},
}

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

func whyMet(f *fit) string {
	var text string
	switch {
	case f.ruling != nil:
		text = "the judge says it is this defect" + reason(f)
	case f.basis == byFields && f.checked&textField == 0:
		return held(f.checked)
	case f.basis == byFields:
		text = "the description says too little to go by, so this is uncertain"
	case f.basis == byExample:
		text = "the message is one of the examples"
	case f.basis == byKeyword:
		text = "has the keyword " + strconv.Quote(f.keyword)
		if f.doubtful {
			text += " (uncertain)"
		}
	case f.basis == byFix:
		text = "fits the description and the fix" + evidence(f)
	default:
		text = "means the description" + evidence(f)
	}
	right := f.checked &^ f.failed &^ textField
	if f.placing.position == otherFile {
		right &^= linesField
	}
	return strings.TrimPrefix(held(right)+"; "+text, "; ") + misplacement(&f.placing)
}

func misplacement(p *placing) string {
	switch {
	case p.position == inPlace:
		return ""
	case p.given == fixture.Place{}:
		return "; misplaced, with no place where " + p.wanted.String() + " is expected"
	}
	return fmt.Sprintf("; misplaced, at %s where %s is expected", plain.Clip(p.given.String(), 140), p.wanted)
}

func (c *comparison) whyNot(e *entry, f *fit) string {
	if f.checked == 0 {
		return "nothing is left to check, since all that the entry gives is in match.ignore or is not in this " +
			"format; " +
			"add keywords or a description"
	}
	failed := f.failed
	switch {
	case f.claimed && f.ruling == nil:
		return "it is on the lines of another entry, and counts for that one"
	case f.ruling != nil, f.vague, failed == 0:
		failed |= textField
	}
	// A place that the message could have made up for is not why it failed.
	if e.flexible && failed&textField != 0 && f.placing.position == unplaced {
		failed &^= fileField | linesField
	}
	var faults []string
	for _, condition := range inReadingOrder {
		// Lines in another file say nothing.
		if failed&condition.field != 0 && (condition.field != linesField || f.placing.position != otherFile) {
			faults = append(faults, c.fault(e, f, condition.field))
		}
	}
	right := f.checked &^ f.failed &^ failed
	if f.failed&fileField != 0 {
		right &^= linesField
	}
	if f.broader && failed&textField != 0 {
		right &^= categoryField
	}
	return strings.TrimPrefix(held(right)+", but ", ", but ") + strings.Join(faults, ", and ")
}

func (c *comparison) fault(e *entry, f *fit, field fields) string {
	finding, given, wanted := &c.findings[f.finding], f.placing.given, f.placing.wanted
	lacking := func(name string) string {
		return fmt.Sprintf("no %s (if this reviewer never reports it, add %s to match.ignore)", name, name)
	}
	switch {
	case field == fileField && given.File == "":
		return lacking("file")
	case field == fileField:
		return fmt.Sprintf("file %s; expected %s", plain.Clip(cmp.Or(finding.File, given.File), 120), wanted.File)
	case field == linesField && given.Lines.Start == 0:
		return lacking("lines")
	case field == linesField && tooLong(given.Lines, wanted.Lines):
		return fmt.Sprintf("lines %s are too many to point at anything; expected %s", given.Lines, wanted.Lines)
	case field == linesField:
		return fmt.Sprintf("line %s; expected %s, give or take %d", given.Lines, wanted.Lines,
			c.target.matcher.tolerance)
	case field == severityField && finding.Severity == 0:
		return lacking("severity")
	case field == severityField:
		return fmt.Sprintf("severity %s; expected at least %s", finding.Severity, e.Severity)
	case field == categoryField && finding.Category == "":
		return lacking("category")
	case field == categoryField && f.broader:
		return fmt.Sprintf("category %s is broader than %s, which only keywords or a description can make up for",
			plain.Clip(finding.Category, 60), e.Category)
	case field == categoryField:
		return fmt.Sprintf("category %s; expected %s (match.aliases can join them)",
			plain.Clip(finding.Category, 60), e.Category)
	}
	return "the message " + textFault(e, f)
}

func textFault(e *entry, f *fit) string {
	switch {
	case f.ruling != nil:
		return "is not this defect, says the judge" + reason(f)
	case f.basis == byExample:
		return "is one of the counterexamples"
	case f.vague:
		return "gives no place and names nothing of the change (uncertain)"
	}
	var faults []string
	switch {
	case f.keywordUse == insideWord:
		faults = append(faults, "has the keyword "+strconv.Quote(f.keyword)+" only inside another word")
	case f.keywordUse == dismissed:
		faults = append(faults, "has the keyword "+strconv.Quote(f.keyword)+" only in a denial or a checklist")
	case len(e.Keywords) > 0:
		faults = append(faults, "has none of the keywords "+quoted(e.Keywords, 8))
	}
	switch {
	case f.basis == byFix:
		faults = append(faults, "has too little in common with the description and the fix"+evidence(f))
	case e.Description != "":
		faults = append(faults, "does not mean the description"+evidence(f))
	case len(e.Examples) > 0:
		faults = append(faults, "is unlike the examples"+evidence(f))
	}
	return strings.Join(faults, " and ")
}

func reason(f *fit) string {
	if f.ruling.Reason == "" {
		return ""
	}
	return " (" + plain.Clip(f.ruling.Reason, 200) + ")"
}

func evidence(f *fit) string {
	text := " (confidence " + plain.Percent(min(max(f.confidence, 0.01), 0.99))
	if f.doubtful {
		text += ", uncertain"
	}
	if len(f.words) > 0 {
		text += "; by the words " + strings.Join(f.words[:min(len(f.words), 6)], ", ")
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
