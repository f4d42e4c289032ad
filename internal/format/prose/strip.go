package prose

import (
	"fmt"
	"html"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// Fence reports whether line opens or closes a code fence, in a quotation or
// not. It returns the run of backticks or tildes and what follows it.
func Fence(line string) (marker, info string, ok bool) {
	line = strings.TrimLeft(line, " \t>")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", "", false
	}
	info = strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(info)], strings.TrimSpace(info), !strings.Contains(info, "`")
}

// Unfence returns text without its fenced code, which would cause false keyword
// matches. A blank line stays where each block was.
func Unfence(text string) string {
	if !strings.Contains(text, "```") && !strings.Contains(text, "~~~") {
		return text
	}
	var b strings.Builder
	open := ""
	for line := range strings.Lines(text) {
		marker, info, ok := Fence(line)
		switch {
		case open == "" && ok:
			open = marker
			b.WriteByte('\n')
		case open == "":
			b.WriteString(line)
		case ok && strings.HasPrefix(marker, open) && (info == "" || strings.HasPrefix(info, "<")):
			open = ""
			b.WriteString(info + "\n")
		}
	}
	return b.String()
}

// Strip reduces Markdown with HTML in it to the Markdown that says something.
// Fenced code, hidden comments, small print and images go; a severity badge
// becomes "[high]", and a link becomes its text and the lines it points to.
// A <details> block stays, under its summary as a heading, if keep accepts the
// summary.
func Strip(text string, keep func(summary string) bool) string {
	s := stripper{rest: Unfence(strings.ReplaceAll(text, "\u00a0", " ")), keep: keep}
	for s.rest != "" {
		i := strings.IndexAny(s.rest, "`<[]&")
		if i < 0 {
			s.emit(len(s.rest))
			break
		}
		s.emit(i)
		switch s.rest[0] {
		case '`':
			s.emit(codeSpan(s.rest))
		case '<':
			s.tag()
		case '[':
			if s.hidden == 0 {
				s.brackets = append(s.brackets, len(s.out))
			}
			s.emit(1)
		case ']':
			s.link()
		case '&':
			s.entity()
		}
	}
	return strings.TrimSpace(string(s.out))
}

type stripper struct {
	rest     string
	out      []byte
	keep     func(summary string) bool
	brackets []int // the offsets in out of each "[" that is open
	hidden   int   // how many <details> are open inside one that is dropped
	unclosed bool  // no "-->" follows
}

// The bounds on looking ahead, which keep the cost linear.
const (
	maxTag     = 4000
	maxSpan    = 1000
	maxSummary = 300
)

func (s *stripper) emit(n int) {
	s.write(s.rest[:n])
	s.rest = s.rest[n:]
}

func (s *stripper) write(text string) {
	if s.hidden == 0 {
		s.out = append(s.out, text...)
	}
}

// codeSpan returns the length of the code span that opens text, or of its
// backticks if they are not closed on that line.
func codeSpan(text string) int {
	n := len(text) - len(strings.TrimLeft(text, "`"))
	line, _, _ := strings.Cut(field.Head(text[n:], maxSpan), "\n")
	if i := strings.Index(line, text[:n]); i >= 0 {
		return n + i + n
	}
	return n
}

func (s *stripper) entity() {
	n := strings.IndexByte(field.Head(s.rest, 10), ';') + 1
	if n == 0 || strings.ContainsAny(s.rest[1:n], " &=<`") {
		s.emit(1)
		return
	}
	s.write(strings.ReplaceAll(html.UnescapeString(s.rest[:n]), "\u00a0", " "))
	s.rest = s.rest[n:]
}

func (s *stripper) link() {
	open := len(s.out)
	if n := len(s.brackets); n > 0 && s.hidden == 0 {
		open, s.brackets = s.brackets[n-1], s.brackets[:n-1]
	}
	if !strings.HasPrefix(s.rest, "](") || open >= len(s.out) || len(s.out)-open > maxSpan {
		s.emit(1)
		return
	}
	address, _, closed := strings.Cut(field.Head(s.rest[2:], maxTag), ")")
	isImage := open > 0 && s.out[open-1] == '!'
	if !closed || !isImage && !strings.ContainsAny(address, "/#") {
		s.emit(1)
		return
	}
	s.rest = s.rest[len(address)+3:]
	label := string(s.out[open+1:])
	if isImage {
		s.out = s.out[:open-1]
		s.badge(label)
		return
	}
	s.out = s.out[:open]
	s.write(label)
	p := field.Link(address)
	if said := field.Find(label); !strings.Contains(address, "//") && said.Start == 0 {
		p = field.SplitPlace(address) // a link to a file on disk
	}
	if p.Start > 0 && p.File != "" && field.Find(label) != p {
		s.write(fmt.Sprintf(" (%s:%d-%d)", p.File, p.Start, max(p.Start, p.End)))
	}
}

func (s *stripper) badge(alt string) {
	if severity := field.Severity(alt); severity != 0 {
		if strings.HasPrefix(alt, "security") {
			s.write("[security] ")
		}
		s.write("[" + severity.String() + "]")
	}
}

// Plain turns stripped Markdown into a message: no bold, heading or quotation
// marks, no rules, and no blank lines.
func Plain(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(strings.TrimLeft(line, "> \t"))
		if level, title := heading(line); level > 0 {
			line = title
		}
		if line == "" || isRule(line) {
			continue
		}
		if b.Len() > 0 {
			b.WriteByte('\n')
		}
		for i, part := range strings.Split(line, "`") {
			if i > 0 {
				b.WriteByte('`')
			}
			if i%2 == 0 {
				part = strings.ReplaceAll(part, "**", "")
			}
			b.WriteString(part)
		}
	}
	return strings.TrimSpace(b.String())
}
