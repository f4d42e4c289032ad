package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// A role is what a title does for the text below it.
type role int

const (
	findingTitle role = iota // it names one problem
	groupTitle               // "Issues", "Critical", a file's name: findings follow
	neutralTitle             // "Code review": anything may follow
	asideTitle               // "Summary", "Strengths": no findings follow
	droppedTitle             // "Ruled out": what follows is not reported, whatever it says
	partTitle                // "Suggested fix": the finding goes on
)

// A scope is a title that is in force.
type scope struct {
	level int
	role  role
	// shared holds the fields that the title gives to the findings below it.
	shared review.Finding
	// problems is true if the title announces problems, and recap if it sums
	// them up.
	problems, recap bool
	// complete is true if the title announces all the findings, not those of one kind.
	complete bool
	// advises is true if the title announces what to do, as "Recommendations" does.
	advises bool
	// listing is true if the title stands over code, as "Revised code" does.
	listing bool
	// unknown is true if the title, or the sentence before a list, is in unknown words.
	unknown bool
	// distant is true if a title without a role stands between this one and the remark.
	distant bool
}

// classify reads a title by its words. One in unknown words is a findingTitle.
func classify(name string) scope {
	v := vocabulary()
	name = field.Head(name, maxSummary)
	if label, value := cutLabel(name); v.labels[label] == placeLabel && value != "" {
		name = value
	}
	name, _ = cutMarker(strings.Trim(name, "*"))
	if p, rest := field.Leading(name); p.File != "" && len(field.Words(rest)) == 0 {
		if p.Start > 0 {
			return scope{}
		}
		return scope{role: groupTitle, shared: review.Finding{File: p.File}}
	}
	words := slices.DeleteFunc(field.Words(name), func(word string) bool { return word[0] <= '9' })
	phrase := strings.Join(words, " ")
	switch {
	case len(words) == 1 && v.groups[phrase] && isNumbered(name):
		return scope{} // "Issue 2" names one problem
	case v.labels[phrase] != 0:
		return scope{role: partTitle}
	case len(words) == 2 && v.versions[words[0]] && hasAny(words[1:], "code", "version", "implementation", "diff"):
		return scope{role: partTitle, listing: true}
	case isDropped(name):
		return scope{role: droppedTitle}
	case hasWord(phrase, v.asides) && allIn(words, v.asides, v.neutral):
		return scope{role: asideTitle}
	case allIn(words, v.neutral), strings.HasPrefix(phrase, "code review"), strings.HasPrefix(phrase, "review of"):
		return scope{role: neutralTitle}
	case allIn(words, v.groups, v.neutral, v.categories, set{"summary": true, "table": true}):
		return groupScope(words)
	}
	return scope{}
}

// groupScope reads a title such as "Critical security issues".
func groupScope(words []string) scope {
	v, phrase := vocabulary(), strings.Join(words, " ")
	s := scope{role: groupTitle, problems: hasWord(phrase, v.problems), recap: hasAny(words, "summary")}
	s.advises = !s.problems && hasAny(words, "recommendations", "recommended", "action")
	s.complete = s.problems && allIn(words, v.neutral, set{"findings": true, "issues": true})
	for _, word := range words {
		if word != "suggestion" && word != "note" && word != "error" && !strings.Contains(phrase, "non blocking") {
			s.shared.Severity = max(s.shared.Severity, field.Severity(word))
		}
		if v.categories[word] && !strings.Contains(phrase, "review") && allIn(words, v.vague, set{word: true}) {
			s.shared.Category = word
		}
	}
	return s
}

// isDropped accepts a title over what the reviewer looked at and does not report.
// A remark in brackets or after a dash may follow it.
func isDropped(name string) bool {
	v := vocabulary()
	first := segments(strings.TrimLeftFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }))[0]
	words := field.Words(first)
	phrase := " " + strings.Join(words, " ") + " "
	for _, mark := range v.dropped {
		if before, after, found := strings.Cut(phrase, " "+mark+" "); found {
			rest := slices.DeleteFunc(strings.Fields(before+" "+after), func(word string) bool { return word == "but" })
			return allIn(rest, v.neutral, v.problems, v.asides, v.faults, v.vague)
		}
	}
	return false
}

// isNumbered accepts a title that opens with its number in a series: "1.",
// "2.3", "F-1:", "[H2]" or "Issue 4".
func isNumbered(name string) bool {
	parts := strings.Fields(strings.TrimLeftFunc(field.Head(name, 40), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}))
	for i, part := range parts[:min(len(parts), 2)] {
		if end := strings.IndexAny(part, "、：（"); end > 0 {
			part = part[:end] + ":"
		}
		id := strings.TrimRight(part, ".:)]*")
		prefix := strings.TrimRight(id, "0123456789.")
		if prefix == id || len(prefix) > 8 || strings.ContainsAny(prefix, ".:/`(+") || field.Severity(id) != 0 {
			continue
		}
		endsThere := id != part || i+1 == len(parts) || strings.Trim(parts[i+1], "-–—·|") == ""
		isFirstOrNamed := i == 0 || (prefix == "" || prefix == "#") && !strings.EqualFold(parts[0], "line")
		if isFirstOrNamed && endsThere || i == 0 && prefix == "" && strings.Contains(id, ".") {
			return true
		}
	}
	return false
}

// contents counts what stands under a title.
type contents struct {
	subtitles int // headings that are not the parts of one finding
	entries   int // blocks that are laid out as findings of their own
	items     int // other list items
	fields    int // labelled blocks
	listFirst bool
	alone     bool // no later title is as high
}

func contentsOf(b block, following []block) contents {
	c := contents{alone: true, listFirst: len(following) > 0 && following[0].kind == item}
	for _, next := range following {
		if next.kind == title && next.level <= b.level {
			c.alone = false
			break
		}
		label, _ := cutLabel(next.text)
		switch {
		case next.kind == title:
			c.addTitle(b, next)
		case label != "" && !next.row || next.repeated:
			c.fields++
		case next.row && !next.aside, isClaim(next.text), next.kind == item && hasOwnPlace(next.text):
			c.entries++
		case next.kind == item && !next.row:
			c.items++
		}
	}
	return c
}

func (c *contents) addTitle(outer, b block) {
	role := classify(b.text).role
	switch {
	case role == partTitle, role == findingTitle && b.repeated:
		c.fields++
	case b.level < boldLevel || outer.level == 1 && !isNumbered(outer.text):
		c.subtitles++
	case role == findingTitle && !readLead(b.text).colon:
		c.entries++
	}
}

// hasOwnPlace accepts an item that names a line or opens with a file, and says
// something about it.
func hasOwnPlace(text string) bool {
	p, rest := field.Leading(text)
	return (field.Find(text).Start > 0 || p.File != "") && (p == field.Place{} || len(rest) > 8)
}

// headsSeveral reports whether a title in unknown words stands over findings
// rather than for one.
func headsSeveral(name string, c contents) bool {
	switch {
	case field.Find(name).Start > 0:
		return false
	case c.subtitles > 0:
		return true
	case isNumbered(name):
		return c.entries > 1 && c.fields == 0
	case c.entries > 1:
		return c.fields == 0 || c.entries > c.fields
	}
	// A short title that says nothing by itself, right above a list, is its topic.
	t := toneOf(name)
	isTopic := len(field.Words(name)) <= 3 && !t.complains && !t.hints && !quotesCode(name)
	return isTopic && c.listFirst && c.fields == 0
}

// sectionScope reads a title in unknown words that stands over several remarks.
// A part of it may still be a severity, as in "HIGH — fix before release".
func sectionScope(name string) scope {
	s := scope{role: neutralTitle, unknown: true}
	name = field.Head(name, maxSummary)
	s.shared.File = field.Find(name).File
	for _, part := range segments(name) {
		if known := classify(part); known.role == groupTitle && known.shared.File == "" {
			s.role, s.unknown = groupTitle, false
			s.problems = s.problems || known.problems
			s.shared = field.Inherit(s.shared, known.shared)
		}
	}
	return s
}
