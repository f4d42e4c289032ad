package syntax

import (
	"slices"
	"strings"
	"sync"
)

// A Match holds the parts that a pattern named, by their names without the
// sign. The whole is under "".
type Match map[string]Span

// Match returns the parts of the first pattern that fits the whole span, or nil.
//
// A pattern is a list of these, with spaces between them:
//
//	$x        a name, with any members: a, or a.b.c
//	*x        one or more tokens, with balanced brackets
//	'x        a string literal
//	@x        any one token
//	a|b       a token whose Norm is one of these
//	@x:a|b    the same, named
//
// A name that occurs twice must stand for the same tokens both times.
func (s Span) Match(patterns ...string) Match {
	for _, pattern := range patterns {
		m := matcher{span: s, whole: true}
		if m.match(compile(pattern), 0) {
			return m.result(0)
		}
	}
	return nil
}

// Find returns the matches of the patterns in any part of the span. No match
// starts at a member, unless its pattern starts with the dot.
func (s Span) Find(patterns ...string) []Match {
	var found []Match
	m := matcher{span: s}
	for _, pattern := range patterns {
		elements := compile(pattern)
		for i := range s.Len() {
			if !isDot(s.At(i-1).Norm) && m.match(elements, i) {
				found = append(found, m.result(i))
				m.parts = nil
			}
		}
	}
	return found
}

// An element is one word of a pattern.
type element struct {
	// sign is one of $*'@.
	sign byte
	name string
	// norms restricts the sign @, unless it is empty.
	norms []string
}

// compiled holds the elements of each pattern that has been used.
var compiled sync.Map

func compile(pattern string) []element {
	if elements, ok := compiled.Load(pattern); ok {
		return elements.([]element)
	}
	var elements []element
	for word := range strings.FieldsSeq(pattern) {
		e, choices := element{sign: '@'}, word
		if len(word) > 1 && strings.Contains("$*'@", word[:1]) {
			e.sign = word[0]
			e.name, choices, _ = strings.Cut(word[1:], ":")
		}
		if choices == "||" {
			e.norms = []string{choices}
		} else if choices != "" {
			e.norms = strings.Split(choices, "|")
		}
		elements = append(elements, e)
	}
	compiled.Store(pattern, elements)
	return elements
}

type matcher struct {
	span Span
	// whole says that a match has to reach the end of span.
	whole bool
	parts []part
	end   int
}

type part struct {
	name string
	span Span
}

// match reports whether the elements fit from the token at i. If they do not,
// it leaves parts as they were.
func (m *matcher) match(elements []element, i int) bool {
	if len(elements) == 0 {
		m.end = i
		return !m.whole || i == m.span.Len()
	}
	if i >= m.span.Len() {
		return false
	}
	e, token := elements[0], m.span.At(i)
	switch e.sign {
	case '$':
		end := i + 1
		for end+1 < m.span.Len() && m.span.At(end).Norm == "." && m.span.At(end+1).Kind == Name {
			end += 2
		}
		for ; token.Kind == Name && end > i; end -= 2 {
			if m.bind(elements, i, end) {
				return true
			}
		}
		return false
	case '*':
		for end := i; end < m.span.Len() && !m.span.At(end).closes(); {
			end = m.span.skip(end)
			if end <= m.span.Len() && m.bind(elements, i, end) {
				return true
			}
		}
		return false
	case '\'':
		return token.Kind == String && m.bind(elements, i, i+1)
	}
	return (e.norms == nil || slices.Contains(e.norms, token.Norm)) && m.bind(elements, i, i+1)
}

// bind gives the first element the tokens from i up to end, and matches the rest.
func (m *matcher) bind(elements []element, i, end int) bool {
	name, span, kept := elements[0].name, m.span.Slice(i, end), len(m.parts)
	if earlier := slices.IndexFunc(m.parts, func(p part) bool { return p.name == name }); earlier >= 0 {
		return m.parts[earlier].span.Equal(span) && m.match(elements[1:], end)
	}
	if name != "" {
		m.parts = append(m.parts, part{name, span})
	}
	if m.match(elements[1:], end) {
		return true
	}
	m.parts = m.parts[:kept]
	return false
}

func (m *matcher) result(start int) Match {
	match := Match{"": m.span.Slice(start, m.end)}
	for _, p := range m.parts {
		match[p.name] = p.span
	}
	return match
}
