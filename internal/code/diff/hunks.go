package diff

import (
	"strconv"
	"strings"
)

// A span is one side of a hunk's header. Its parts are -1 where not given.
type span struct{ start, count int }

type hunkHeader struct {
	old, new span
	section  string
	// columns is the width of each line's marker: above 1 in a merge's diff.
	columns int
}

func parseHunkHeader(line string) hunkHeader {
	rest := strings.TrimLeft(line, "@")
	h := hunkHeader{old: span{-1, -1}, new: span{-1, -1}, columns: max(len(line)-len(rest)-1, 1)}
	ranges, section, closed := strings.Cut(rest, "@@")
	if closed {
		h.section = strings.TrimPrefix(strings.TrimLeft(section, "@"), " ")
	}
	for field := range strings.FieldsSeq(ranges) {
		switch {
		case field[0] == '-' && h.old.start < 0:
			h.old = parseSpan(field[1:])
		case field[0] == '+' && h.new.start < 0:
			h.new = parseSpan(field[1:])
		}
	}
	if !closed && h.old.start < 0 && h.new.start < 0 {
		h.section = strings.TrimSpace(ranges)
	}
	return h
}

func parseSpan(s string) span {
	start, count, hasCount := strings.Cut(s, ",")
	if !hasCount {
		count = "1"
	}
	return span{natural(start), natural(count)}
}

// natural returns -1 for anything but a number small enough to add to safely.
func natural(s string) int {
	n, err := strconv.ParseUint(s, 10, 30)
	if err != nil {
		return -1
	}
	return int(n)
}

// readHunks reads a file's hunks, and reports whether it has any.
func (p *parser) readHunks(f *File, git, crlf bool) (found bool) {
	// Hunks without numbers are placed one after the other.
	nextOld, shift := 1, 0
	for {
		at := p.at
		for at < p.n && p.line(at) == "" {
			at++
		}
		var h hunkHeader
		switch line := p.line(at); {
		case strings.HasPrefix(line, "@@"):
			h = parseHunkHeader(line)
			at++
		case !found && !f.Binary && at == p.at && line != "" && isMarker(line[0]) && !p.isBoundary(at):
			h = parseHunkHeader("@@")
		default:
			return found
		}
		found = true
		p.at = p.hunkEnd(at, h, git)
		if !p.hunks {
			continue
		}
		hunk := Hunk{
			OldStart: h.old.start,
			NewStart: h.new.start,
			Section:  h.section,
			Lines:    p.body(at, p.at, h.columns, crlf),
		}
		if len(hunk.Lines) == 0 {
			continue
		}
		before, after := hunk.Counts()
		hunk.OldStart = startOf(hunk.OldStart, nextOld, before)
		firstOld := firstOf(hunk.OldStart, before)
		hunk.NewStart = startOf(hunk.NewStart, max(firstOld+shift, 1), after)
		hunk.number()
		f.Hunks = append(f.Hunks, hunk)
		nextOld, shift = firstOld+before, shift+after-before
	}
}

// startOf returns the header's start for a side of count lines: the given one
// if any, else the one that puts the side at line first.
func startOf(given, first, count int) int {
	switch {
	case given >= 0 && count > 0:
		return max(given, 1)
	case given >= 0:
		return given
	case count == 0:
		return first - 1
	}
	return first
}

// firstOf returns the line at which a side of count lines begins.
func firstOf(start, count int) int {
	if count == 0 {
		return start + 1
	}
	return max(start, 1)
}

func isMarker(c byte) bool { return c == ' ' || c == '+' || c == '-' }

// hunkEnd returns the line after the hunk whose body starts at line from. The
// header's counts decide where they fit what follows them. Otherwise the hunk
// runs to its last marked line.
func (p *parser) hunkEnd(from int, h hunkHeader, git bool) int {
	before, after := h.old.count, h.new.count
	counted := before >= 0 && after >= 0 && h.columns == 1
	end, strayed := from, false
	for i := from; ; i++ {
		line := p.line(i)
		if counted && before == 0 && after == 0 && !strings.HasPrefix(line, `\`) {
			if !p.bodyGoesOn(i) {
				return i
			}
			counted = false
		}
		if i >= p.n || p.isBoundary(i) && (!counted || !p.isLookalike(i, before, after, git)) {
			return end
		}
		switch {
		case line == "":
			before, after = before-1, after-1
		case line[0] == '+':
			after, end, strayed = after-1, i+1, false
		case line[0] == '-':
			before, end, strayed = before-1, i+1, false
		default:
			// An unmarked line is context that lost its space only if the counts
			// or a later change say so.
			if line[0] != '\\' {
				before, after = before-1, after-1
				strayed = strayed || line[0] != ' '
			}
			if !strayed {
				end = i + 1
			}
		}
	}
}

// bodyGoesOn reports whether more of a hunk stands at line i, where its counts
// say that it ends.
func (p *parser) bodyGoesOn(i int) bool {
	if line := p.line(i); line == "-- " || line == "--" || line == "---" {
		return false
	}
	for i < p.n && p.line(i) == "" {
		i++
	}
	return i < p.n && isMarker(p.line(i)[0]) && !p.isBoundary(i)
}

// isBoundary reports whether line i looks like the start of something other
// than a hunk's body.
func (p *parser) isBoundary(i int) bool {
	line := p.line(i)
	switch {
	case line == "", line[0] == ' ', line[0] == '+':
		return false
	case line == "-- ", line == "--":
		next := p.line(i + 1) // a mail's signature
		return next != "" && !isMarker(next[0]) && next[0] != '\\' && !startsPart(next)
	case line[0] == '-':
		return p.isNamePair(i) && strings.HasPrefix(p.line(i+2), "@@")
	}
	return startsPart(line)
}

func startsPart(line string) bool {
	for _, prefix := range [...]string{"@@", "diff -", "Index: ", "Only in ", "Property changes on: ", "```", "=== "} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return isBinaryNote(line) || isMailStart(line) || startsWithHash(line, "commit ")
}

// isLookalike reports whether the boundary at line i is really the last change
// of a hunk that has before and after lines to go: "-- a" replaced by "++ b".
func (p *parser) isLookalike(i, before, after int, git bool) bool {
	if before != 1 || after != 1 || !p.isNamePair(i) {
		return false
	}
	a, created := nameOf(p.line(i)[4:])
	b, deleted := nameOf(p.line(i + 1)[4:])
	return git || !created && !deleted && commonTail(a, b) == ""
}

// body returns the lines of a hunk. A merge's diff is read against its first
// parent.
func (p *parser) body(from, to, columns int, crlf bool) []Line {
	lines := make([]Line, 0, to-from)
	for i := from; i < to; i++ {
		text := p.exact(i)
		if crlf {
			text = strings.TrimSuffix(text, "\r")
		}
		switch {
		case strings.HasPrefix(text, `\`):
			if len(lines) > 0 {
				lines[len(lines)-1].NoNewline = true
			}
		case len(text) < columns || !isMarker(text[0]):
			lines = append(lines, Line{Op: ' ', Text: text})
		case text[0] == '-' || !strings.Contains(text[:columns], "-"):
			lines = append(lines, Line{Op: text[0], Text: text[columns:]})
		}
	}
	return lines
}
