package source

import (
	"slices"
	"strings"
)

// CodeOnly returns the new version with the old version's comments: it takes
// over the changes of code and no others. name is the file's path.
func (c *Comparison) CodeOnly(name string) string {
	var out strings.Builder
	at := 0
	copyTo := func(end int) {
		for ; at < end; at++ {
			writeLine(&out, c.Old.Lines[at].Text)
		}
	}
	for _, e := range c.Exact {
		copyTo(e.Old.From)
		if e.Old.Len() > 0 {
			c.writeCode(&out, e)
			at = e.Old.To
			continue
		}
		// An insertion goes after the old comments and blanks that precede it.
		gap := e.New.From
		for gap > 0 && !c.New.IsCode(gap-1) {
			gap--
		}
		blank := ""
		for _, l := range c.New.Lines[gap:e.New.From] {
			if at < len(c.Old.Lines) && !c.Old.IsCode(at) && c.Old.Lines[at].Text == l.Text {
				copyTo(at + 1)
				blank = ""
			} else if strings.TrimSpace(l.Text) == "" && !l.open {
				blank += l.Text
			}
		}
		for at > 0 && at < len(c.Old.Lines) && c.Old.Lines[at-1].open {
			copyTo(at + 1)
		}
		writeLine(&out, blank)
		c.writeCode(&out, e)
		if at < len(c.Old.Lines) && strings.TrimSpace(c.Old.Lines[at].Text) != "" {
			for k := e.New.To; k < len(c.New.Lines) && strings.TrimSpace(c.New.Lines[k].Text) == ""; k++ {
				writeLine(&out, c.New.Lines[k].Text)
			}
		}
	}
	copyTo(len(c.Old.Lines))
	sameText := func(a, b Token) bool { return a.Text == b.Text }
	if slices.EqualFunc(Read(name, out.String()).Tokens, c.New.Tokens, sameText) {
		return out.String()
	}
	// A comment shared a line with changed code and ran on. Keep no comment.
	out.Reset()
	c.writeCode(&out, Edit{New: Span{0, len(c.New.Lines)}})
	return out.String()
}

// writeCode writes an edit's new lines, without comments that the old ones lack.
func (c *Comparison) writeCode(out *strings.Builder, e Edit) {
	known := map[string]bool{}
	for _, l := range c.Old.Lines[e.Old.From:e.Old.To] {
		known[l.comment()] = !l.open
	}
	inComment := false
	for _, l := range c.New.Lines[e.New.From:e.New.To] {
		switch {
		case !l.open && !inComment && (l.comment() == "" || known[l.comment()]):
			writeLine(out, l.Text)
		case l.Code != "":
			writeLine(out, l.Code+l.ending())
		}
		inComment = l.open
	}
}

func (l Line) comment() string { return strings.TrimSpace(strings.TrimPrefix(l.Text, l.Code)) }

func (l Line) ending() string { return l.Text[len(strings.TrimRight(l.Text, "\r\n")):] }

// writeLine appends text, first ending a line that was a file's unended last.
func writeLine(out *strings.Builder, text string) {
	if text != "" && out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
		out.WriteByte('\n')
	}
	out.WriteString(text)
}

// A Port is a change carried over to an earlier version of its file.
type Port struct {
	Text string
	// Places lists where in the earlier version the edits were made.
	Places []Span
	// Skipped counts the edits for whose code the earlier version has no place.
	Skipped int
	// Exact says that the earlier version had every replaced line as it was.
	Exact bool
}

// PortTo makes the comparison's edits in an earlier version of the file, with
// that version's indentation and names.
func (c *Comparison) PortTo(earlier *File) Port {
	since := Compare(earlier, c.Old)
	style := styleOf(since)
	port := Port{Exact: true}
	var out strings.Builder
	at := 0
	for _, e := range c.Exact {
		place, exact, ok := since.place(e.Old)
		if !ok || place.From < at {
			port.Skipped++
			continue
		}
		port.Exact = port.Exact && exact
		for ; at < place.From; at++ {
			writeLine(&out, earlier.Lines[at].Text)
		}
		lines := e.New
		if e.Old.Len() == 0 {
			// The insertion brings the blanks before it, and passes comments.
			for lines.From > 0 && !c.New.IsCode(lines.From-1) {
				lines.From--
			}
			for ; at < len(earlier.Lines) && !earlier.IsCode(at) && lines.From < e.New.From &&
				strings.TrimSpace(earlier.Lines[at].Text) == strings.TrimSpace(c.New.Lines[lines.From].Text); at++ {
				writeLine(&out, earlier.Lines[at].Text)
				lines.From++
			}
		}
		for i := lines.From; i < lines.To; i++ {
			if i >= e.New.From || strings.TrimSpace(c.New.Lines[i].Text) == "" {
				writeLine(&out, style.apply(c.New, i))
			}
		}
		port.Places = append(port.Places, place)
		at = max(at, place.To)
	}
	for _, l := range earlier.Lines[at:] {
		writeLine(&out, l.Text)
	}
	port.Text = out.String()
	return port
}

// place returns the old lines that some new ones come from. An empty span is
// placed by the code before it, or else by the code after it.
func (c *Comparison) place(lines Span) (place Span, exact, ok bool) {
	if lines.Len() == 0 {
		if lines.From == 0 {
			return Span{}, true, true
		}
		if before := c.OldLines(lines.From - 1); before.Len() > 0 {
			return Span{before.To, before.To}, true, true
		}
		for i := lines.From; i < len(c.New.Lines); i++ {
			if after := c.OldLines(i); c.New.IsCode(i) {
				return Span{after.From, after.From}, false, after.Len() > 0
			}
		}
		return Span{}, false, false
	}
	for i := lines.From; i < lines.To; i++ {
		if from := c.OldLines(i); from.Len() > 0 {
			if !ok {
				place.From = from.From
			}
			place.To, ok = from.To, true
		}
	}
	return place, slices.Equal(c.Old.texts(c.Old.tokensOf(place)), c.New.texts(c.New.tokensOf(lines))), ok
}

// A style takes a line back to an earlier version's ways.
type style struct {
	indents, names map[string]string
	ending         string
}

func styleOf(since *Comparison) style {
	s := style{indents: map[string]string{}, names: map[string]string{}, ending: "\n"}
	if len(since.Old.Lines) > 0 && strings.HasSuffix(since.Old.Lines[0].Text, "\r\n") {
		s.ending = "\r\n"
	}
	votes := map[[2]string]int{}
	for i, l := range since.New.Lines {
		if !since.New.IsCode(i) {
			continue
		}
		if t := since.Source(l.Tokens.From); t >= 0 && since.Old.Lines[since.Old.Tokens[t].Line].Tokens.From == t {
			now, then := since.New.Indent(i), since.Old.Indent(since.Old.Tokens[t].Line)
			votes[[2]string{now, then}]++
			if votes[[2]string{now, then}] >= votes[[2]string{now, s.indents[now]}] {
				s.indents[now] = then
			}
		}
	}
	for t := range since.New.Tokens {
		if old, ok := since.Renamed[t]; ok {
			s.names[since.New.Tokens[t].Text] = since.Old.Tokens[old].Text
		}
	}
	return s
}

func (s style) apply(f *File, i int) string {
	line, indent := f.Lines[i], f.Indent(i)
	text := strings.TrimRight(line.Text[len(indent):], "\r\n")
	var out strings.Builder
	// A depth that no old line has is made of shallower ones.
	for indent != "" && text != "" {
		n := len(indent)
		for n > 1 && s.indents[indent[:n]] == "" {
			n--
		}
		if then, ok := s.indents[indent[:n]]; ok {
			out.WriteString(then)
		} else {
			out.WriteString(indent[:n])
		}
		indent = indent[n:]
	}
	for text != "" {
		n := 1
		for isWordByte(text[0]) && n < len(text) && isWordByte(text[n]) {
			n++
		}
		if old, ok := s.names[text[:n]]; ok {
			out.WriteString(old)
		} else {
			out.WriteString(text[:n])
		}
		text = text[n:]
	}
	if line.ending() != "" {
		out.WriteString(s.ending)
	}
	return out.String()
}
