package lang

import (
	"slices"
	"strings"
)

// A Class is what a byte of source text belongs to.
type Class uint8

// The classes. Quotes and comment marks have the class of what they enclose.
const (
	// Code includes the expressions within a template literal or an f-string.
	Code Class = iota
	// Comment includes directives that are written as comments, such as //go:build.
	Comment
	// Docstring is a Python string in triple quotes that stands alone.
	Docstring
	// String includes characters, regular expressions and here-documents.
	String
)

// Classify returns the class of each byte of a whole file.
func (l Language) Classify(text string) []Class { return l.Scanner().Text(text) }

// A Scanner classifies text line by line, and remembers what is open in between.
type Scanner struct {
	syntax *syntax
	// open holds the comments, strings and holes that are open, the innermost last.
	open []frame
	// heredocs holds the words that end the here-documents that have been started.
	heredocs []string
	brackets []byte
	// lastCode is the text up to the last byte that was no comment or space, from
	// the start of that byte's line.
	lastCode  string
	continued bool
}

// A frame is an open comment or string or, if its class is Code, a hole in a string.
type frame struct {
	form  form
	class Class
	// depth counts the inner levels of a comment or string, or the brackets in a hole.
	depth int
}

// Scanner returns a scanner for the start of a file.
func (l Language) Scanner() *Scanner { return &Scanner{syntax: l.syntax()} }

// Clone returns a scanner that goes on from the same place, independently.
func (s *Scanner) Clone() *Scanner {
	c := *s
	c.open, c.heredocs, c.brackets = slices.Clone(s.open), slices.Clone(s.heredocs), slices.Clone(s.brackets)
	return &c
}

// Inside returns the class of the comment or string that the next line starts in,
// or Code if there is none. A hole counts as a part of its string.
func (s *Scanner) Inside() Class {
	switch {
	case len(s.heredocs) > 0:
		return String
	case len(s.open) == 0:
		return Code
	case s.top().class == Code:
		return String
	}
	return s.top().class
}

// Continued reports whether the last line ended in a backslash outside a comment.
func (s *Scanner) Continued() bool { return s.continued }

// Bracket returns the innermost of the brackets (, [ and { that is open, or 0.
func (s *Scanner) Bracket() byte {
	if len(s.brackets) == 0 {
		return 0
	}
	return s.brackets[len(s.brackets)-1]
}

// Text reads any number of lines, and returns the class of each byte.
func (s *Scanner) Text(text string) []Class {
	classes := make([]Class, 0, len(text))
	for line := range strings.Lines(text) {
		classes = append(classes, s.Line(line)...)
	}
	return classes
}

// Line reads the next line, with or without its ending, and returns the class of
// each byte. The ending is Code unless a comment or string goes on after it.
func (s *Scanner) Line(line string) []Class {
	classes := make([]Class, len(line))
	line = strings.TrimRight(line, "\r\n")
	if len(s.heredocs) > 0 {
		s.heredocLine(line)
		fill(classes[:len(line)], String)
	} else {
		s.scan(line, classes)
	}
	if inHole := len(s.open) > 0 && s.top().class == Code; !inHole {
		fill(classes[len(line):], s.Inside())
	}
	return classes
}

func fill(classes []Class, class Class) {
	for i := range classes {
		classes[i] = class
	}
}

func (s *Scanner) heredocLine(line string) {
	if strings.TrimRight(strings.TrimSpace(line), ";,)") == s.heredocs[0] {
		s.heredocs = s.heredocs[1:]
	}
}

func (s *Scanner) scan(line string, classes []Class) {
	class := Code
	for i := 0; i < len(line); {
		var n int
		if len(s.open) > 0 && s.top().class != Code {
			class, n = s.stepInside(line[i:])
		} else {
			class, n = s.stepCode(line, i)
		}
		end := min(i+n, len(line))
		fill(classes[i:end], class)
		if class != Comment && line[i] > ' ' {
			s.lastCode = line[:end]
		}
		i = end
	}
	s.continued = class != Comment && strings.HasSuffix(line, `\`)
	if short := slices.IndexFunc(s.open, func(f frame) bool { return !f.form.long }); short >= 0 && !s.continued {
		s.open = s.open[:short]
	}
}

func (s *Scanner) top() *frame { return &s.open[len(s.open)-1] }
func (s *Scanner) pop()        { s.open = s.open[:len(s.open)-1] }

// stepInside reads the start of rest within a comment or string. It returns the
// class and the number of the bytes that it read.
func (s *Scanner) stepInside(rest string) (Class, int) {
	top := s.top()
	f, class := &top.form, top.class
	at := func(mark string) bool { return mark != "" && strings.HasPrefix(rest, mark) }
	switch {
	case f.hole == "{" && at("{{") && f.end != "}", f.doubled && at(f.end+f.end):
		return class, 2
	case at(f.hole):
		s.open = append(s.open, frame{form: form{hole: f.hole, long: true}})
		return class, len(f.hole)
	case rest[0] == '\\' && !f.raw && (f.hole != "{" || !at(`\{`)):
		return class, 2
	case at(f.nest):
		top.depth++
		return class, len(f.nest)
	case !at(f.end):
		return class, 1
	case top.depth > 0:
		top.depth--
	case f.twoParts && f.nest == "":
		f.twoParts = false
	case f.twoParts && strings.HasPrefix(strings.TrimLeft(rest[1:], " "), f.nest):
		f.twoParts = false
		return class, strings.Index(rest, f.nest) + 1
	default:
		s.pop()
	}
	return class, len(f.end)
}

// stepCode is like stepInside for line[i:] outside comments and strings.
func (s *Scanner) stepCode(line string, i int) (Class, int) {
	rest, c := line[i:], line[i]
	if c <= ' ' {
		return Code, 1
	}
	if c == '$' && s.syntax.signVariables && oneOf(byteAt(rest, 1), "#'\"`/") {
		return Code, 2
	}
	if f, ok := s.formAt(line, i); ok {
		class := s.classOf(f, line[:i])
		s.open = append(s.open, frame{form: f, class: class})
		return class, len(f.start)
	}
	switch {
	case c == '\\':
		return Code, 2
	case s.startsLineComment(line, i):
		return Comment, len(rest)
	case c == '/' && s.syntax.regexps && expectsValue(s.lastCode):
		if n := regexpLength(rest); n > 0 {
			return String, n
		}
	case c == '<' && s.syntax.heredocs:
		if word, n := heredocStart(rest); n > 0 {
			s.heredocs = append(s.heredocs, word)
			return String, n
		}
	case len(s.open) > 0:
		return s.stepHole(c), 1
	case oneOf(c, "([{"):
		s.brackets = append(s.brackets, c)
	case oneOf(c, ")]}") && len(s.brackets) > 0:
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
	return Code, 1
}

// stepHole reads a byte of the code within a string.
func (s *Scanner) stepHole(c byte) Class {
	switch hole := s.top(); {
	case oneOf(c, "([{"):
		hole.depth++
	case oneOf(c, ")]}") && hole.depth > 0:
		hole.depth--
	case oneOf(c, ")}"):
		s.pop()
		return String
	case c == ':' && hole.depth == 0 && hole.form.hole == "{":
		// The rest of the hole is a format, as in f"{n:#x}".
		*hole = frame{form: form{end: "}", hole: "{", long: true, raw: true}, class: String}
		return String
	}
	return Code
}

// formAt returns the comment or string that starts at line[i].
func (s *Scanner) formAt(line string, i int) (form, bool) {
	for k := range s.syntax.forms {
		if !strings.HasPrefix(line[i:], s.syntax.forms[k].start) {
			continue
		}
		f, ok := s.syntax.forms[k], true
		if f.match != nil {
			f, ok = f.match(f, line, i)
		}
		if ok && !isStray(f, line, i) {
			return f, true
		}
	}
	return form{}, false
}

// isStray reports whether the quote at line[i] is better read as a plain sign: the
// line does not close it, and it has to, or it is an apostrophe within a word.
func isStray(f form, line string, i int) bool {
	apostrophe := f.start == "'" && isLetter(byteAt(line, i-1)) && isLetter(byteAt(line, i+1))
	if f.long && !apostrophe {
		return false
	}
	return !strings.Contains(line[i+len(f.start):], f.end) && !strings.HasSuffix(line, `\`)
}

// classOf returns the class of a form that starts after some text on its line.
func (s *Scanner) classOf(f form, before string) Class {
	if f.comment {
		return Comment
	}
	if s.syntax.docstrings && f.long && len(s.brackets) == 0 && len(s.open) == 0 && !s.continued {
		if prefix := strings.TrimSpace(before); prefix == "" || prefix == "r" || prefix == "u" {
			return Docstring
		}
	}
	return String
}

func (s *Scanner) startsLineComment(line string, i int) bool {
	rest, before := line[i:], byteAt(line, i-1)
	switch {
	case !slices.ContainsFunc(s.syntax.lineComments, func(mark string) bool { return strings.HasPrefix(rest, mark) }):
		return false
	case s.syntax.spaced:
		return before <= ' '
	case s.syntax == phpSyntax && strings.HasPrefix(rest, "#["):
		return false // an attribute
	case before == ':' && strings.HasPrefix(rest, "//") && isWordByte(byteAt(rest, 2)):
		return !isLetter(byteAt(line, i-2)) // a URL without quotes, as in JSX or SCSS
	}
	return true
}
