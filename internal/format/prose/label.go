package prose

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// A labelKind says what follows a label such as "**File:**".
type labelKind int

const (
	partLabel labelKind = iota + 1 // a part of the message: the problem, the fix
	placeLabel
	lineLabel
	severityLabel
	categoryLabel
)

// cutLabel splits "**Severity:** High" into "severity" and "High". The label is
// empty unless it is a known one.
func cutLabel(line string) (label, value string) {
	colon := strings.IndexByte(field.Head(line, 40), ':')
	if colon < 0 {
		return "", line
	}
	label = strings.Join(field.Words(line[:colon]), " ")
	if vocabulary().labels[label] == 0 {
		return "", line
	}
	return label, strings.Trim(line[colon+1:], " *\t\n")
}

// Describe reads one remark in stripped Markdown. It takes a severity or a
// category only from a label, a tag or a CWE, never from the run of the text,
// since a wrong guess would turn a catch into a miss.
func Describe(text string) review.Finding {
	var f review.Finding
	var message []string
	n := 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		content, _ := cutMarker(line)
		if readLabels(&f, content) {
			continue
		}
		n++
		if n <= 2 && readTags(&f, content) {
			continue
		}
		message = append(message, line)
	}
	f.Message = trimBadges(Plain(strings.Join(message, "\n")))
	field.Find(text).Fill(&f)
	f.Category = field.Join(", ", append([]string{f.Category}, field.CWEs(text)...)...)
	return f
}

// placesIn returns all the places that a remark names.
func placesIn(text string) []field.Place {
	return field.FindAll(strings.ReplaceAll(text, "**", ""))
}

// readLabels reads a line of labelled fields, such as "File: a.py | Line: 3",
// and reports whether the line says nothing more.
func readLabels(f *review.Finding, line string) bool {
	only := true
	for _, separator := range []string{" — **", " – **", " · **", " - **"} {
		if label, _ := cutLabel(line); label != "" {
			line = strings.ReplaceAll(line, separator, " | **")
		}
	}
	for part := range strings.SplitSeq(line, " | ") {
		label, value := cutLabel(part)
		value = strings.Trim(value, "`* ")
		limit := 4
		switch vocabulary().labels[label] {
		case placeLabel:
			p := field.Find(value)
			whole := field.SplitPlace(value)
			if label != "location" && label != "where" && p.File != "" && strings.HasSuffix(whole.File, p.File) &&
				!strings.Contains(value, "`") {
				p.File = whole.File
			}
			p.Fill(f)
			limit = 6
		case lineLabel:
			f.LineStart, f.LineEnd = field.Lines(value)
		case severityLabel:
			f.Severity = 0
			readTags(f, value)
			if f.Severity == 0 {
				f.Severity = field.Severity(strings.Trim(value, "."))
			}
		case categoryLabel:
			if strings.Count(value, " ") < limit && !vague(value) {
				f.Category = value
			}
		default:
			limit = 0
		}
		only = only && strings.Count(value, " ") < limit
	}
	return only
}

// vague reports whether a label fits any kind of problem, like "Potential issue".
func vague(label string) bool {
	for _, word := range field.Words(label) {
		if !vocabulary().vague[word] {
			return false
		}
	}
	return true
}

// readTags reads the tags in a line, such as "[P1]", "(high)", "**Major**" or
// "Security:", and reports whether the line holds nothing else.
func readTags(f *review.Finding, line string) bool {
	only, tagged := len(line) <= maxSummary, false
	for _, tag := range segments(field.Head(line, maxSummary)) {
		words := field.Words(tag)
		name := strings.Join(words, " ")
		severity := field.Severity(name)
		switch {
		case name == "":
		case severity != 0 && name != "note" && name != "suggestion" && name != "none":
			tagged = true
			if f.Severity == 0 {
				f.Severity = severity
			}
		case vocabulary().categories[name]:
			tagged = true
			if f.Category == "" {
				f.Category = name
			}
		case !vague(name):
			only = false
		}
	}
	return only && tagged && !strings.Contains(line, "`")
}

// segments cuts a line at the punctuation that sets a tag apart. Code is left
// out, and so is what looks like it: high_water, check(error), levels[low].
func segments(line string) []string {
	var parts []string
	start, inCode := 0, false
	isWord := func(i int) bool {
		return 0 <= i && i < len(line) &&
			('a' <= line[i]|0x20 && line[i]|0x20 <= 'z' || '0' <= line[i] && line[i] <= '9')
	}
	for i, r := range line {
		cut := false
		switch r {
		case '`', ']', ')', '*', '|', ':', '—', '–', '·':
			cut = true
		case '[', '(':
			cut = !isWord(i - 1)
		case '_':
			cut = !isWord(i-1) || !isWord(i+1)
		case '-':
			cut = !isWord(i-1) && !isWord(i+1)
		}
		if cut && !inCode {
			parts = append(parts, line[start:i])
		}
		if cut {
			start, inCode = i+len(string(r)), inCode != (r == '`')
		}
	}
	return append(parts, line[start:])
}

// trimBadges removes the severity tags in brackets that open a message.
func trimBadges(message string) string {
	for strings.HasPrefix(message, "[") {
		tag, rest, _ := strings.Cut(message[1:], "]")
		rest = strings.TrimSpace(rest)
		if rest == "" || field.Severity(tag) == 0 && tag != "security" {
			break
		}
		message = rest
	}
	return message
}

// allIn reports whether each word is in one of the sets.
func allIn(words []string, sets ...map[string]bool) bool {
	for _, word := range words {
		found := false
		for _, set := range sets {
			found = found || set[word]
		}
		if !found {
			return false
		}
	}
	return true
}

func hasWord(text string, set map[string]bool) bool {
	for _, word := range field.Words(text) {
		if set[word] {
			return true
		}
	}
	return false
}
