package kinds

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// An edit puts text in place of the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

func (e edit) touches(other edit) bool { return e.start <= other.end && other.start <= e.end }

// all joins the edits of several steps. It returns nil if any step is nil, which
// is how a step says that it cannot be done.
func all(steps ...[]edit) []edit {
	if slices.ContainsFunc(steps, func(step []edit) bool { return step == nil }) {
		return nil
	}
	return slices.Concat(steps...)
}

func replace(span syntax.Span, text string) []edit { return []edit{{span.Start(), span.End(), text}} }

func insertAfter(span syntax.Span, text string) []edit { return []edit{{span.End(), span.End(), text}} }

// cutUpTo removes what stands between the start of from and the start of kept.
func cutUpTo(from, kept syntax.Span) []edit { return []edit{{from.Start(), kept.Start(), ""}} }

// cutAfter removes what stands between the end of kept and the end of last.
func cutAfter(kept, last syntax.Span) []edit { return []edit{{kept.End(), last.End(), ""}} }

// ownsLines reports whether no other code shares a line with the span.
func ownsLines(span syntax.Span) bool {
	before, after := span.Slice(-1, 0), span.Slice(span.Len(), span.Len()+1)
	return (span.From == 0 || before.LastLine() < span.FirstLine()) &&
		(span.To == len(span.File.Tokens) || after.FirstLine() > span.LastLine())
}

// commentStart returns the first line of the comment right above a span, or else
// the span's own first line.
func commentStart(span syntax.Span) int {
	line, limit := span.FirstLine(), 0
	if span.From > 0 {
		limit = span.Slice(-1, 0).LastLine()
	}
	for line-1 > limit && !isBlank(span.File, line-1) {
		line--
	}
	return line
}

func isBlank(f *syntax.File, line int) bool { return strings.TrimSpace(f.Line(line)) == "" }

// breaksAlignment reports whether an edit within a line stands before code that is
// lined up with spaces, which would then show the edit. gofmt lines Go up again.
func (c *Change) breaksAlignment(edits []edit) bool {
	tokens := c.file.Tokens
	for i := 1; i < len(tokens) && !c.file.Is(lang.Go); i++ {
		end, start := tokens[i-1].End(), tokens[i].Start
		if start-end < 2 || strings.Trim(c.file.Text[end:start], " \t") != "" {
			continue
		}
		if slices.ContainsFunc(edits, func(e edit) bool {
			return e.end <= start && c.file.LineAt(e.start) == c.file.LineAt(start)
		}) {
			return true
		}
	}
	return false
}

// remove takes out a statement that is not alone in its block.
func (c *Change) remove(s *syntax.Stmt) []edit {
	if len(s.Before)+len(s.After) == 0 {
		return nil
	}
	edits := c.removeLines(s.Span)
	if edits == nil {
		return nil
	}
	// No blank line is left at either end of the block, or beside another.
	above, below := commentStart(s.Span)-1, s.Span.LastLine()+1
	blank := 0
	switch f := c.file; {
	case len(s.After) == 0 && isBlank(f, above):
		blank, edits[0].start = above, f.LineStart(above)
	case len(s.After) > 0 && isBlank(f, below) && (len(s.Before) == 0 || isBlank(f, above)):
		blank, edits[0].end = below, f.LineStart(below+1)
	}
	if blank > 0 && !c.adds(blank) {
		return nil
	}
	return edits
}

// removeLines takes out the lines of a span, with the comments on and above
// them, which would tell of what is missing.
func (c *Change) removeLines(span syntax.Span) []edit {
	if !ownsLines(span) {
		return nil
	}
	return []edit{{c.file.LineStart(commentStart(span)), c.file.LineStart(span.LastLine() + 1), ""}}
}

// unwrap puts the body of a compound statement in its place. The lines of first,
// if any, go before it.
func (c *Change) unwrap(s *syntax.Stmt, first ...string) []edit {
	f, body := c.file, s.Block
	if body.Len() == 0 || !ownsLines(s.Span) || !ownsLines(body) || redeclares(s) {
		return nil
	}
	// The spaces inside a string of several lines are a part of its value.
	for i := range body.Len() {
		if strings.Contains(body.At(i).Text, "\n") {
			return nil
		}
	}
	outer, inner := f.Indent(s.Span.FirstLine()), f.Indent(body.FirstLine())
	start := s.Span.FirstLine()
	if len(first) == 0 {
		start = commentStart(s.Span)
	}
	var text strings.Builder
	for _, line := range first {
		text.WriteString(outer + line + lineBreak(f))
	}
	edits := []edit{{f.LineStart(start), f.LineStart(commentStart(body)), text.String()}}
	for line := commentStart(body); line <= body.LastLine(); line++ {
		if strings.HasPrefix(f.Line(line), inner) {
			edits = append(edits, edit{f.LineStart(line), f.LineStart(line) + len(inner), outer})
		}
	}
	if s.Span.LastLine() > body.LastLine() {
		edits = append(edits, edit{f.LineStart(body.LastLine() + 1), f.LineStart(s.Span.LastLine() + 1), ""})
	}
	return edits
}

func lineBreak(f *syntax.File) string {
	if strings.HasSuffix(f.Line(1), "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// apply returns the text after edits that are sorted and do not overlap.
func apply(text string, edits []edit) string {
	var b strings.Builder
	done := 0
	for _, e := range edits {
		b.WriteString(text[done:e.start])
		b.WriteString(e.text)
		done = e.end
	}
	return b.String() + text[done:]
}

// moved returns where the byte at an offset is after the sorted edits. One that
// is replaced goes to the start of its replacement.
func moved(offset int, edits []edit) int {
	shift := 0
	for _, e := range edits {
		if offset < e.end {
			return min(offset, e.start) + shift
		}
		shift += len(e.text) - (e.end - e.start)
	}
	return offset + shift
}
