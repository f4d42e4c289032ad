package prose

import (
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

type blockKind int

const (
	paragraph blockKind = iota
	item                // a list item with all that is nested in it, or a table's row
	title               // a heading, or a line that serves as one
	rule
)

// boldLevel is the level of a line that serves as a heading: below all real ones.
const boldLevel = 7

// A block is a top-level piece of stripped Markdown. Blocks are found line by
// line rather than by a CommonMark parser, because reviewers also write plain
// text, in which each line that opens with a place is a finding of its own.
type block struct {
	kind  blockKind
	level int // of a title
	text  string
	row   bool
	aside bool // a row of a table that does not list findings, or a ticked task
	// repeated is true if it is a title or has a label that other blocks have too,
	// as the parts of findings do in any language.
	repeated bool
	// mayBeSeveral is true if its nested items could be one finding or several.
	mayBeSeveral bool
}

type blockReader struct {
	blocks  []block
	open    []string   // the lines of the last block, while it can grow
	indents []int      // of each of those lines
	blank   bool       // the last line was blank
	table   [][]string // the cells of the open table
}

func readBlocks(text string) []block {
	var r blockReader
	for line := range strings.Lines(text) {
		r.line(strings.TrimRight(line, " \t\r\n"))
	}
	r.flush()
	r.endTable()
	blocks := withSeriesTitles(r.blocks)
	markRepeated(blocks)
	return blocks
}

func markRepeated(blocks []block) {
	names, counts := make([]string, len(blocks)), map[string]int{}
	for i, b := range blocks {
		if b.kind == title {
			names[i] = strings.Trim(b.text, "*:： ")
		} else if lead := readLead(b.text); lead.colon {
			names[i] = lead.text
		}
		counts[names[i]]++
	}
	for i, name := range names {
		blocks[i].repeated = name != "" && counts[name] > 1 && !isNumbered(name)
	}
}

func (r *blockReader) endTable() {
	r.blocks = append(r.blocks, tableBlocks(r.table)...)
	r.table = nil
}

func (r *blockReader) flush() {
	if len(r.open) == 0 {
		return
	}
	last := len(r.blocks) - 1
	r.blocks[last].text = strings.Join(r.open, "\n")
	if b := r.blocks[last]; b.kind == item && len(r.open) > 2 {
		r.blocks = append(r.blocks[:last], byLine(b, r.open, r.indents)...)
	}
	r.open, r.indents = r.open[:0], r.indents[:0]
}

func (r *blockReader) extend(text string, indent int) {
	r.open, r.indents = append(r.open, text), append(r.indents, indent)
}

func (r *blockReader) add(kind blockKind, level int, text string) {
	r.flush()
	r.blocks = append(r.blocks, block{kind: kind, level: level, text: text})
}

func (r *blockReader) start(kind blockKind, text string, indent int) {
	r.add(kind, 0, "")
	r.extend(text, indent)
}

func (r *blockReader) line(line string) {
	text := strings.TrimLeft(line, " \t>")
	indent := len(line) - len(text) + 3*strings.Count(line[:len(line)-len(text)], "\t")
	afterBlank := r.blank
	r.blank = text == ""
	if strings.HasPrefix(text, "|") {
		r.flush()
		if strings.Trim(text, "|-: ") != "" {
			r.table = append(r.table, cells(text))
		}
		return
	}
	r.endTable()
	if r.blank {
		return
	}
	inItem := len(r.open) > 0 && r.blocks[len(r.blocks)-1].kind == item
	level, name := heading(text)
	content, isItem := cutMarker(text)
	place, _ := field.Leading(trimBadges(text))
	label, _ := cutLabel(text)
	switch {
	case level > 0:
		r.add(title, level, name)
	case strings.HasPrefix(text, "===") && isRule(text) && !afterBlank && !inItem && len(r.open) == 1 &&
		len(r.open[0]) <= len(text):
		last := &r.blocks[len(r.blocks)-1]
		last.kind, last.level = title, 2
		r.flush()
	case isRule(text):
		r.add(rule, 0, "")
	case inItem && indent > r.indents[0]+1:
		r.extend(text, indent)
	case isItem:
		r.start(item, content, indent)
		r.blocks[len(r.blocks)-1].aside = strings.HasPrefix(strings.ToLower(content), "[x] ")
	case servesAsTitle(text), label == "" && (afterBlank || len(r.open) == 0) && isPlacedTitle(text):
		r.add(title, boldLevel, text)
	case place.Start > 0 && (afterBlank || !inItem), opensWithSeverity(text) && (inItem || !isLogLine(text)):
		r.start(item, text, indent)
	case !afterBlank && label == "" && len(r.open) > 0 && isPlaced(text) && isPlaced(r.open[0]):
		r.blocks[len(r.blocks)-1].kind = item
		r.start(item, text, indent)
	case afterBlank || len(r.open) == 0 || !inItem && (label != "" || isClaim(text) && isClaim(r.open[0])):
		r.start(paragraph, text, indent)
	case seriesName(text) != "" && isPlaceLabel(block{text: r.open[0]}):
		r.start(paragraph, text, indent)
	default:
		r.extend(text, indent)
	}
}

// opensWithSeverity accepts a line such as "WARNING: the cursor stays open".
func opensWithSeverity(line string) bool {
	tag, rest, _ := strings.Cut(field.Head(line, 40), ":")
	return len(rest) > 8 && len(tag) > 2 && tag == strings.ToUpper(tag) && tag != "NOTE" && tag != "SUGGESTION" &&
		field.Severity(tag) != 0
}

// isLogLine accepts a line that has none of a review's words: "INFO: loading".
func isLogLine(line string) bool {
	t := toneOf(line)
	return !t.complains && !t.hints && !t.points
}

func isPlaced(line string) bool {
	return field.Find(field.Head(line, maxSummary)).Start > 0
}

func heading(line string) (level int, name string) {
	name = strings.TrimLeft(line, "#")
	level = len(line) - len(name)
	if level == 0 || level > 6 || !strings.HasPrefix(name, " ") {
		return 0, ""
	}
	return level, strings.TrimSpace(name)
}

func isRule(line string) bool {
	return len(line) >= 2 && strings.Trim(line, "-=_*─━ ") == ""
}

// cutMarker removes a list item's bullet or number.
func cutMarker(line string) (string, bool) {
	for _, bullet := range []string{"- [ ] ", "- ", "* ", "+ ", "• "} {
		if rest, ok := strings.CutPrefix(line, bullet); ok {
			return strings.TrimSpace(rest), true
		}
	}
	rest := strings.TrimLeft(line, "0123456789")
	digits := len(line) - len(rest)
	if 0 < digits && digits < 7 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return strings.TrimSpace(rest[2:]), true
	}
	return line, false
}

// isPlacedTitle accepts a line in bold but for its place and a few words, as in
// "**Missing await** in `api.py:31`".
func isPlacedTitle(line string) bool {
	parts := strings.Split(field.Head(line, maxSummary), "**")
	if len(parts) != 3 || len(line) > maxSummary || len(field.Words(parts[0])) > 0 || field.Find(parts[2]).File == "" {
		return false
	}
	isSentence := len(strings.Fields(parts[2])) > 5 || strings.HasSuffix(line, ".")
	return !isSentence && classify(parts[1]).role == findingTitle
}

// servesAsTitle accepts a line that is all bold, or a few words and a colon.
func servesAsTitle(line string) bool {
	if len(line) > maxSummary {
		return false
	}
	if label, value := cutLabel(line); label != "" && value != "" {
		return false
	}
	if before, bold, ok := strings.Cut(strings.TrimSuffix(line, ":"), "**"); ok && len(field.Words(before)) == 0 {
		return strings.HasSuffix(bold, "**") && strings.Count(bold, "**") == 1
	}
	return strings.HasSuffix(line, ":") && strings.Count(line, " ") < 3 && classify(line).role != findingTitle
}

// A lead is the text in bold that opens a paragraph or an item.
type lead struct {
	text  string
	colon bool // it is a name for what follows, as in "**Impact:** …"
}

func readLead(text string) lead {
	line, _, _ := strings.Cut(field.Head(text, maxSummary), "\n")
	before, rest, _ := strings.Cut(trimBadges(line), "**")
	bold, after, closed := strings.Cut(rest, "**")
	if !closed || strings.ContainsFunc(before, unicode.IsLetter) {
		return lead{}
	}
	name := strings.TrimRight(bold, ":： ")
	return lead{text: name, colon: name != bold || strings.HasPrefix(after, ":") || strings.HasPrefix(after, "：")}
}

// isClaim accepts text that opens with a statement in bold, as in "**The file is
// never closed.** It stays open until…". That is how models set off a finding.
func isClaim(text string) bool {
	lead := readLead(text)
	if lead.colon || !strings.Contains(lead.text, " ") && !strings.HasSuffix(lead.text, "。") {
		return false
	}
	label, _ := cutLabel(text)
	t := toneOf(lead.text)
	isPraise := !t.complains &&
		(t.approves || toneOf(firstWord(lead.text)).praises || t.praises && len(tokens(lead.text)) < 5)
	return label == "" && !isPraise && classify(lead.text).role != asideTitle
}
