package kinds

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

var (
	sqlText = regexp.MustCompile(`(?is)^\s*(?:select\s.*\sfrom|insert\s+into|update\s.*\sset|delete\s+from)\s`)
	// placeholder matches the ways to mark a bound parameter.
	placeholder = regexp.MustCompile(`\?|\$\d+|%s`)
	// notText matches the types whose values cannot hold SQL.
	notText = regexp.MustCompile(`(?i)^(?:u?int\w*|long|short|float\w*|double|number|bool\w*|[\w.]*(?:uuid|time|` +
		`date))$`)
)

// sqlInjection writes the last bound parameter of a query into its text.
func sqlInjection(c *Change, s *syntax.Stmt) *Defect {
	for _, call := range s.Head.Calls() {
		i := slices.IndexFunc(call.Args, func(arg syntax.Span) bool { return queryOf(s, arg).Len() > 0 })
		if i < 0 {
			continue
		}
		query := queryOf(s, call.Args[i])
		marks := placeholder.FindAllStringIndex(query.Text(), -1)
		value, unbind := c.lastBound(s, call, i, len(marks))
		if unbind == nil || !c.isOutsideText(s, value) {
			continue
		}
		if origin, _ := lastAssignment(s, value); origin != nil && origin.Span.From > query.From {
			continue
		}
		last := marks[len(marks)-1]
		mark := query.Text()[last[0]:last[1]]
		if mark[0] == '$' && mark != "$"+strconv.Itoa(len(marks)) {
			continue
		}
		built := c.buildQuery(query.Text()[:last[0]], query.Text()[last[1]:], value.Text())
		if built == "" {
			continue
		}
		return defect(query, all(replace(query, built), unbind),
			"SQL injection%s: %s is put into the text of the query "+
				"and not passed as a bound parameter, so whoever controls it can run arbitrary SQL.", inFunc(s), value).
			alsoAt(call.Span)
	}
	return nil
}

// queryOf returns the literal of SQL that an argument is, or that was assigned to it
// for this use alone. Otherwise the span is empty.
func queryOf(s *syntax.Stmt, arg syntax.Span) syntax.Span {
	if arg.Match("$name") != nil && len(s.Func.Block.Uses(arg)) == 2 {
		_, arg = lastAssignment(s, arg)
	}
	if arg.Match("'text") == nil || !sqlText.MatchString(strings.TrimLeft(arg.Text(), "\"'`")) {
		return syntax.Span{}
	}
	return arg
}

// lastBound returns the last of the n values that are bound to the query in
// argument i, and the edits that unbind it. Those are nil if it cannot be told.
func (c *Change) lastBound(s *syntax.Stmt, call syntax.Call, i, n int) (value syntax.Span, unbind []edit) {
	values := call.Args[i+1:]
	switch {
	case n == 0:
		return value, nil
	case call.Callee.Name() == "prepareStatement":
		statement, _ := assignment(s)
		uses := s.After
		if s.Keyword == "try" {
			statement, uses = s.Head.Match("*type $name = *value")["name"], s.Body
		}
		for _, later := range uses {
			m := later.Head.Match("$statement . setString ( @n , $value )")
			if m != nil && m["statement"].Equal(statement) && m["n"].Text() == strconv.Itoa(n) {
				return m["value"], c.remove(later)
			}
		}
		return value, nil
	case c.file.Is(lang.Go) && len(values) == n, c.file.Is(lang.Java) && len(values) >= n:
		return values[len(values)-1], cutAfter(call.Args[len(call.Args)-2], values[len(values)-1])
	case len(values) == 0 || c.file.Is(lang.Go, lang.Java):
		return value, nil
	}
	list := values[0].Match("(|[ *values )|]")["values"].Split(",")
	switch {
	case len(list) != n:
		return value, nil
	case n == 1:
		return list[0], cutAfter(call.Args[i], values[0])
	case n == 2 && values[0].At(0).Norm == "(":
		return list[1], replace(values[0], "("+list[0].Text()+",)")
	}
	return list[n-1], cutAfter(list[n-2], list[n-1])
}

// isOutsideText reports whether a value comes from the function's caller or from
// a request, and can be text. In Go and Java it has to be declared as a string.
func (c *Change) isOutsideText(s *syntax.Stmt, value syntax.Span) bool {
	if value.Match("$name") == nil {
		return false
	}
	typ := c.file.TypeOf(value.Name())
	p := s.Func.Param(value.At(0).Text)
	if p != nil && value.Len() == 1 {
		typ = p.Type
	}
	_, source := lastAssignment(s, value)
	if source.Has("request", "req", "FormValue", "PathValue", "getParameter", "URL") {
		isText := !c.file.Is(lang.Go) || source.Has("Get", "FormValue", "PathValue")
		return isText && !source.Has("int", "Atoi", "ParseInt", "parseInt", "Number")
	}
	if p == nil || p.Name == "self" || notText.MatchString(typ) {
		return false
	}
	return !c.file.Is(lang.Go, lang.Java) || strings.EqualFold(typ, "string")
}

// buildQuery joins the two halves of a string literal around a quoted value. It
// returns "" if the literal cannot hold one.
func (c *Change) buildQuery(before, after, value string) string {
	quote := before[:1]
	inside := before[1:] + after[:len(after)-1]
	switch {
	case c.file.Is(lang.Python) && (strings.ContainsAny(inside, "{}") || strings.Contains(inside, "%%")),
		c.file.Is(lang.Python) && quote == "'" && !strings.HasPrefix(before, "'''") && strings.Contains(inside, `"`),
		c.file.Is(lang.Java) && strings.HasPrefix(before, `"""`),
		c.file.Is(lang.JavaScript, lang.TypeScript) &&
			(strings.Contains(inside, "`") || !strings.HasSuffix(after, quote)):
		return ""
	case c.file.Is(lang.Python) && quote == "'" && !strings.HasPrefix(before, "'''"):
		return `f"` + before[1:] + "'{" + value + "}'" + after[:len(after)-1] + `"`
	case c.file.Is(lang.Python) && after == "'''":
		return ""
	case c.file.Is(lang.Python):
		return "f" + before + "'{" + value + "}'" + after
	case c.file.Is(lang.Go):
		return before + "'" + quote + "+" + value + "+" + quote + "'" + after
	case c.file.Is(lang.Java):
		return before + `'" + ` + value + ` + "'` + after
	}
	return "`" + before[1:] + "'${" + value + "}'" + after[:len(after)-1] + "`"
}
