package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A section is the lines of a prompt from start up to end, counted from 0.
type section struct{ start, end int }

// A kind is what a line is to Markdown.
type kind int

const (
	text kind = iota
	blank
	heading
	item
	// opening and closing lines hold only a tag, such as <rules> or </rules>.
	opening
	closing
	// inner lines start nothing: they are in a fence, or underline a heading.
	inner
	// kept lines are front matter, which is no part of the prompt.
	kept
)

type syntax struct{ heading, underline, item, tag, fence, placeholder *regexp.Regexp }

var markdown = sync.OnceValue(func() syntax {
	return syntax{
		heading:     regexp.MustCompile(`^ {0,3}#{1,6}(\s|$)`),
		underline:   regexp.MustCompile(`^ {0,3}(={3,}|-{3,})\s*$`),
		item:        regexp.MustCompile(`^ ?([-*+]|\d{1,9}[.)])\s`),
		tag:         regexp.MustCompile(`^</?[A-Za-z][\w-]*( +[\w-]+="[^"]*")*>$`),
		fence:       regexp.MustCompile("^\\s*(`{3,}|~{3,})"),
		placeholder: regexp.MustCompile(`(?i)[{$][{ ]*(\w+[._])?(diff|patch)(_\w+)?\b`),
	}
})

func classify(lines []string) []kind {
	md, kinds, fence := markdown(), make([]kind, len(lines)), ""
	front := 0
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	if len(lines) > 2 && isRule(lines[0]) && strings.Contains(lines[1], ":") {
		if end := slices.IndexFunc(lines[1:], isRule); end >= 0 {
			front = end + 2
		}
	}
	for i, line := range lines {
		switch trimmed := strings.TrimSpace(line); {
		case i < front:
			kinds[i] = kept
		case fence != "":
			kinds[i] = inner
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case trimmed == "":
			kinds[i] = blank
		case md.fence.MatchString(line):
			kinds[i], fence = inner, md.fence.FindStringSubmatch(line)[1]
		case md.heading.MatchString(line):
			kinds[i] = heading
		case md.underline.MatchString(line) && i > 0 && kinds[i-1] == text && (i == 1 || kinds[i-2] != text):
			kinds[i-1], kinds[i] = heading, inner
		case md.item.MatchString(line):
			kinds[i] = item
		case md.tag.MatchString(trimmed) && trimmed[1] == '/':
			kinds[i] = closing
		case md.tag.MatchString(trimmed):
			kinds[i] = opening
		}
	}
	return kinds
}

func (k kind) isTag() bool { return k == opening || k == closing }

// sections cuts a prompt at its headings. If that gives fewer than two parts, it
// cuts it at its tags, then into paragraphs and list items, and at last into lines.
func sections(lines []string) (found []section) {
	kinds := classify(lines)
	byHeading := func(i int) bool { return kinds[i] == heading }
	byTag := func(i int) bool {
		before := i - 1
		for kinds[before] == blank {
			before--
		}
		return kinds[i] == opening || kinds[before] == closing && kinds[i] != blank
	}
	byBlock := func(i int) bool {
		if kinds[i] != text {
			return kinds[i] == heading || kinds[i] == item
		}
		above, indented := kinds[i-1], lines[i][0] <= ' '
		return above == blank && !indented || above == heading || above.isTag()
	}
	byLine := func(i int) bool { return kinds[i] != blank && kinds[i] != inner }
	// A title with nothing under it is no instruction, and the diff has to stay.
	instructs := func(i int) bool {
		hasWords := strings.Trim(lines[i], "`~=- \t\r\n") != ""
		return hasWords && kinds[i] != blank && kinds[i] != heading && !kinds[i].isTag() && !holdsDiff(lines[i])
	}
	for _, starts := range []func(int) bool{byHeading, byTag, byBlock, byLine} {
		found = nil
		start, worth := slices.IndexFunc(kinds, func(k kind) bool { return k != kept && k != blank }), false
		for i := start; start >= 0 && i < len(lines); i++ {
			worth = worth || instructs(i)
			if i+1 < len(lines) && !starts(i+1) {
				continue
			}
			if worth {
				found = append(found, section{start, i + 1})
			}
			start, worth = i+1, false
		}
		if len(found) > 1 {
			break
		}
	}
	return found
}

func holdsDiff(line string) bool { return markdown().placeholder.MatchString(line) }

// without returns a prompt less a section, but for the lines that bring in the diff,
// and for tags, whose other half may be elsewhere.
func without(lines []string, s section) string {
	var b strings.Builder
	for i, k := range classify(lines) {
		if i < s.start || i >= s.end || k.isTag() || holdsDiff(lines[i]) {
			b.WriteString(lines[i])
		}
	}
	return b.String()
}
