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
