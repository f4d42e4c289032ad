package source

import (
	"cmp"
	"slices"
	"strings"
)

// PortTo makes the comparison's edits in an earlier version of the file, with that
// version's indentation and names. It is not ok unless that version has every
// replaced line as it was, and the result has the names that it needs.
func (c *Comparison) PortTo(earlier *File) (text string, ok bool) {
	since := Compare(earlier, c.Old)
	style := styleOf(since)
	var out strings.Builder
	at := 0
	for _, e := range c.Exact {
		place, ok := since.place(e.Old, style)
		if !ok || place.From < at {
			return "", false
		}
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
		at = max(at, place.To)
	}
	for _, l := range earlier.Lines[at:] {
		writeLine(&out, l.Text)
	}
	return out.String(), c.hasNames(earlier, readAs(earlier.language, out.String()), style)
}

// hasNames reports whether a port left no name undeclared. The edits may use a name
// of their file only if the earlier version had it too, and a name that they took out
// of their file altogether must be gone from the port.
func (c *Comparison) hasNames(earlier, ported *File, s style) bool {
	all := func(f *File) map[string]bool {
		names := map[string]bool{}
		f.AddCodeNames(names, f.All())
		return names
	}
	before, after, then, now := all(c.Old), all(c.New), all(earlier), all(ported)
	for name := range before {
		name, stays := cmp.Or(s.names[name], name), after[name]
		if now[name] && (!then[name] || !stays) {
			return false
		}
	}
	return true
}

// place returns the old lines that some new ones come from. It is not ok if they
// differ by more than their style. An empty span is placed by the code before it.
func (c *Comparison) place(lines Span, s style) (place Span, ok bool) {
	if lines.Len() == 0 {
		if lines.From == 0 {
			return Span{}, true
		}
		before := c.OldLines(lines.From - 1)
		return Span{before.To, before.To}, before.Len() > 0
	}
	for i := lines.From; i < lines.To; i++ {
		if from := c.OldLines(i); from.Len() > 0 {
			if !ok {
				place.From = from.From
			}
			place.To, ok = from.To, true
		}
	}
	same := func(old, now string) bool { return old == now || old == s.names[now] }
	return place, ok && slices.EqualFunc(c.Old.texts(c.Old.tokensOf(place)), c.New.texts(c.New.tokensOf(lines)), same)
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
