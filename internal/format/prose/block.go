package prose

import (
	"strings"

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
	aside bool // a row of a table whose head does not speak of findings, or a ticked task
}

type blockReader struct {
	blocks  []block
	open    []string // the lines of the last block, while it can grow
	indent  int      // of the open item's marker
	blank   bool     // the last line was blank
	columns []string // the header of the open table
	aside   bool     // that header does not speak of findings
}

func readBlocks(text string) []block {
	var r blockReader
	for line := range strings.Lines(text) {
		r.line(strings.TrimRight(line, " \t\r\n"))
	}
	r.flush()
	return r.blocks
}

func (r *blockReader) flush() {
	if len(r.open) > 0 {
		r.blocks[len(r.blocks)-1].text = strings.Join(r.open, "\n")
		r.open = r.open[:0]
	}
}

func (r *blockReader) add(kind blockKind, level int, text string) {
	r.flush()
	r.blocks = append(r.blocks, block{kind: kind, level: level, text: text})
}

func (r *blockReader) start(kind blockKind, text string, indent int) {
	r.add(kind, 0, "")
	r.open, r.indent = append(r.open, text), indent
}

func (r *blockReader) line(line string) {
	text := strings.TrimLeft(line, " \t>")
	indent := len(line) - len(text) + 3*strings.Count(line[:len(line)-len(text)], "\t")
	afterBlank := r.blank
	if r.blank = text == ""; r.blank {
		return
	}
	if text[0] == '|' {
		r.row(text)
		return
	}
	r.columns = nil
	inItem := len(r.open) > 0 && r.blocks[len(r.blocks)-1].kind == item
	level, name := heading(text)
	content, isItem := cutMarker(text)
	place, _ := field.Leading(trimBadges(text))
	label, _ := cutLabel(text)
	switch {
	case level > 0:
		r.add(title, level, name)
	case strings.HasPrefix(text, "===") && isRule(text) && !afterBlank && !inItem && len(r.open) == 1 && len(r.open[0]) <= len(text):
		last := &r.blocks[len(r.blocks)-1]
		last.kind, last.level = title, 2
		r.flush()
	case isRule(text):
		r.add(rule, 0, "")
	case inItem && indent > r.indent+1:
		r.open = append(r.open, text)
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
	case afterBlank || len(r.open) == 0 || label != "" && !inItem:
		r.start(paragraph, text, indent)
	default:
		r.open = append(r.open, text)
	}
}

// opensWithSeverity accepts a line such as "WARNING: the cursor stays open".
func opensWithSeverity(line string) bool {
	tag, rest, _ := strings.Cut(field.Head(line, 40), ":")
	return len(rest) > 8 && len(tag) > 2 && tag == strings.ToUpper(tag) && tag != "NOTE" && tag != "SUGGESTION" && field.Severity(tag) != 0
}

// isLogLine accepts a line that has none of a review's words: "INFO: loading".
func isLogLine(line string) bool {
	t := judge(line)
	return !t.complains && !t.hints && !t.points
}

func isPlaced(line string) bool {
	return field.Find(field.Head(line, maxSummary)).Start > 0
}

// row turns a table's row into an item with a labelled line for each cell.
func (r *blockReader) row(text string) {
	cells := strings.Split(strings.Trim(strings.ReplaceAll(text, `\|`, "¦"), "|"), "|")
	switch {
	case r.columns == nil:
		r.flush()
		r.columns, r.aside = cells, !hasWord(text, vocabulary().columns)
	case strings.Trim(text, "|-: ") != "":
		var lines []string
		for i, cell := range cells[:min(len(cells), len(r.columns))] {
			cell = strings.TrimSpace(strings.ReplaceAll(cell, "¦", "|"))
			name := strings.Join(field.Words(field.Head(r.columns[i], 40)), " ")
			if vocabulary().labels[name] > partLabel {
				lines = append(lines, name+": "+cell)
			} else if name != "" && cell != "" {
				lines = append([]string{cell}, lines...)
			}
		}
		if len(lines) > 0 {
			r.blocks = append(r.blocks, block{kind: item, text: strings.Join(lines, "\n"), row: true, aside: r.aside})
		}
	}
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
	if digits := len(line) - len(rest); 0 < digits && digits < 7 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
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
	return len(strings.Fields(parts[2])) <= 5 && !strings.HasSuffix(line, ".") && classify(parts[1]).role == findingTitle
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
