package source

import (
	"slices"
	"strings"
)

// Enclosing returns the old lines of the function that an edit is in. An
// insertion that stands by itself, such as a new function, is inside none.
func (c *Comparison) Enclosing(e Edit) (function Span, inside bool) {
	if e.Old.Len() > 0 {
		return c.Old.Function(e.Old.From), true
	}
	if e.Old.From == 0 || c.New.Function(e.New.From).From >= e.New.From {
		return Span{}, false
	}
	return c.Old.Function(e.Old.From - 1), true
}

// Adds reports whether an edit does no more to its old lines than make room: one
// more name in an import, or a comma or a brace at the end.
func (c *Comparison) Adds(e Edit) bool {
	for i := e.Old.From; i < e.Old.To; i++ {
		span := c.Old.Lines[i].Tokens
		if span.Len() == 0 {
			continue
		}
		if slices.Contains(c.Forth[span.From:span.To], -1) {
			return false
		}
		old, now := c.Old.Words(i), c.New.Words(c.New.Tokens[c.Forth[span.From]].Line)
		if n := len(now) - 1; n == len(old) && (now[n] == "{" || IsLayout(now[n]) && e.New.Len() > e.Old.Len()) {
			now = now[:n]
		}
		if !c.Old.IsImport(i) && !slices.Equal(old, now) {
			return false
		}
	}
	return true
}

// Tidies reports whether an edit only renames what its file declares.
func (c *Comparison) Tidies(e Edit) bool {
	if e.Old.Len() != e.New.Len() {
		return false
	}
	for k := range e.New.Len() {
		span := c.New.Lines[e.New.From+k].Tokens
		if span.Len() != c.Old.Lines[e.Old.From+k].Tokens.Len() {
			return false
		}
		for t := span.From; t < span.To; t++ {
			if c.Back[t] < 0 && (c.Source(t) < 0 || !c.DeclaresRenamed(c.New.Tokens[t].Text)) {
				return false
			}
		}
	}
	return true
}

// DeclaresRenamed reports whether the commit renamed the declaration of a name
// along with its uses.
func (c *Comparison) DeclaresRenamed(name string) bool {
	for t := range c.Renamed {
		if c.New.Tokens[t].Text != name {
			continue
		}
		if words := c.New.Words(c.New.Tokens[t].Line); Declared(words) != "" || Defined(words) == name ||
			words[0] == "for" {
			return true
		}
	}
	return false
}

// IsStamp reports whether an edit only raises the numbers of a version, as a
// release does.
func (c *Comparison) IsStamp(e Edit) bool {
	if e.Old.Len() != e.New.Len() {
		return false
	}
	const digits = "0123456789"
	for k := range e.Old.Len() {
		before, after := c.Old.Words(e.Old.From+k), c.New.Words(e.New.From+k)
		text := strings.ToLower(strings.Join(before, " "))
		_, value, named := strings.Cut(text, "version")
		sameButNumbers := slices.EqualFunc(before, after, func(a, b string) bool {
			return strings.Trim(a, digits) == strings.Trim(b, digits)
		})
		isTest := slices.ContainsFunc(before, func(w string) bool {
			return w == "if" || w == "==" || w == ">=" || w == "<="
		})
		if len(before) > 0 && (!named || isTest || !sameButNumbers || slices.Equal(before, after) ||
			strings.Count(value, ".") < 2 && !strings.Contains(text, "versioncode")) {
			return false
		}
	}
	return true
}
