package kinds

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// This file answers the questions about code that several kinds ask.

// leaves reports whether a statement ends its block by a jump.
func leaves(s *syntax.Stmt) bool {
	return s != nil && (slices.Contains([]string{"return", "throw", "continue", "break"}, s.Keyword) || panics(s))
}

func panics(s *syntax.Stmt) bool { return s.Head.Match("panic ( *value )") != nil }

// isPlainIf reports whether a statement is an if that has no else, is no else,
// and declares nothing.
func isPlainIf(s *syntax.Stmt) bool {
	return s.Keyword == "if" && len(s.Clauses) == 0 && len(s.Body) > 0 && s.Head.From <= s.Span.From+2 &&
		(s.Parent == nil || s.Parent.Keyword != "else" || s.Parent.Block != s.Span || s.Span.File.Is(lang.Python)) &&
		!declares(s.Head)
}

// declares reports whether a condition assigns a variable.
func declares(condition syntax.Span) bool {
	return condition.Has("=", ":=") ||
		condition.File.Is(lang.Java) && condition.Has("instanceof") && condition.Match("$x instanceof $type") == nil
}

// isGuard reports whether a statement is a plain if whose body ends by a jump.
func isGuard(s *syntax.Stmt) bool { return isPlainIf(s) && leaves(s.Last()) }

// mayNarrow reports whether TypeScript may learn a type from the condition of s
// that the code after the condition needs in order to compile.
func mayNarrow(s *syntax.Stmt) bool {
	return slices.ContainsFunc(typeTests(s.Head), func(test syntax.Span) bool {
		// A variable on its own may hold a condition, and narrow what that is about.
		return test.Len() == 1 || isUsedLater(s, test)
	})
}

// typeTests returns the parts of a condition from which TypeScript may learn a
// type. The other languages learn none that matters here.
func typeTests(condition syntax.Span) []syntax.Span {
	if !condition.File.Is(lang.TypeScript) {
		return nil
	}
	var tests []syntax.Span
	for _, part := range condition.Split("&&", "||") {
		if part.At(0).Norm == "!" {
			part.From++
		}
		orders := len(part.Split("<", ">", "<=", ">=")) == 2
		asks := part.Match("$a . length|size", "$a . length|size ==|!= @b",
			"*a . has|includes|test|startsWith|endsWith ( *args )") != nil
		if !orders && !asks || part.Has("?.", "?") {
			tests = append(tests, part)
		}
	}
	return tests
}

// isUsedLater reports whether the function goes on to use any variable of a
// part of the condition of s.
func isUsedLater(s *syntax.Stmt, part syntax.Span) bool {
	return slices.ContainsFunc(part.Find("$name"), func(m syntax.Match) bool {
		root := m["name"].Slice(0, 1)
		if root.Text() == "this" && m["name"].Len() > 1 {
			root = m["name"].Slice(0, 3)
		}
		return m["name"].Next() != "(" && len(s.Func.Block.After(s.Head).Uses(root)) > 0
	})
}

// nullTest returns the name that a condition compares with null, and whether the
// condition holds if the name is null. The span is empty for any other condition.
func nullTest(condition syntax.Span) (name syntax.Span, ifNull bool) {
	if m := condition.Match("$x @op:==|!= null"); m != nil {
		return m["x"], m["op"].Has("==")
	}
	if condition.File.Is(lang.Go, lang.Java) {
		return syntax.Span{}, false
	}
	if m := condition.Match("! $x"); m != nil {
		return m["x"], true
	}
	return condition.Match("$x")["x"], false
}

// dereference returns the first use of a name in some code, with the token after
// it, provided that this use fails on null. Otherwise the span is empty.
func dereference(code, name syntax.Span) syntax.Span {
	uses := code.Uses(name)
	if len(uses) == 0 {
		return syntax.Span{}
	}
	use := uses[0]
	member := use.Slice(0, use.Len()+2)
	switch {
	case use.Next() == "." && member.Name() == "(":
		// Go's type switch accepts nil.
	case use.Next() == "." && use.File.Is(lang.Go):
		// A method may accept a nil receiver, unless it belongs to an interface.
		if member.Next() != "(" || use.Name() == "err" {
			return member
		}
	case use.Next() == ".":
		return member
	case use.Prev() == "*" && use.File.Is(lang.Go) && use.At(-2).Kind != syntax.Name:
		return use.Slice(-1, use.Len())
	case use.Next() == "[" && !use.File.Is(lang.Go), use.Next() == "(":
		return throughBracket(use)
	}
	return syntax.Span{}
}

// throughBracket extends a span over the brackets that follow it.
func throughBracket(span syntax.Span) syntax.Span {
	for end := span.Len() + 2; span.From+end <= len(span.File.Tokens); end++ {
		if span.Slice(span.Len(), end).Match("*brackets") != nil {
			return span.Slice(0, end)
		}
	}
	return span
}

// assignment reads a statement that gives a value to one name, or in Go to
// several, and returns the first. The spans are empty for any other statement.
func assignment(s *syntax.Stmt) (name, value syntax.Span) {
	if s.Block.Len() > 0 || s.Keyword == "return" {
		return name, value
	}
	m := s.Head.Match("$x =|:= *value", "$x , *others := *value", "$x , @err:err|_ = *value",
		"const|let|var $x = *value", "const|let $x : *type = *value")
	if m == nil && s.Head.File.Is(lang.Java) {
		m = s.Head.Match("*type $x = *value")
	}
	return m["x"], m["value"]
}

// lastAssignment returns the nearest statement before s, in its block or one
// around it, that assigns a name, and the value that it assigns.
func lastAssignment(s *syntax.Stmt, name syntax.Span) (*syntax.Stmt, syntax.Span) {
	for ; s != nil; s = s.Parent {
		for _, earlier := range slices.Backward(s.Before) {
			if target, value := assignment(earlier); target.Equal(name) {
				return earlier, value
			}
			if slices.ContainsFunc(earlier.Span.Uses(name), isAssigned) {
				return nil, syntax.Span{}
			}
		}
	}
	return nil, syntax.Span{}
}

func isAssigned(use syntax.Span) bool { return use.Next() == "=" || use.Next() == ":=" }

// redeclares reports whether moving a statement's body out of its braces could
// break the code after it, by declaring a name twice or by a jump over it.
func redeclares(s *syntax.Stmt) bool {
	if leaves(s.Last()) && len(s.After) > 0 {
		return true
	}
	if s.Span.File.Is(lang.Python) {
		return false
	}
	return slices.ContainsFunc(s.Body, func(inner *syntax.Stmt) bool {
		name, _ := assignment(inner)
		declared := name.Len() > 0 && (name.From > inner.Span.From || inner.Head.Has(":="))
		return declared && len(s.Func.Span.Uses(name)) > len(s.Span.Uses(name))
	})
}

// methodCall reads a statement that only calls one of some methods without
// arguments, perhaps deferred or awaited, and returns the receiver.
func methodCall(s *syntax.Stmt, methods string) (receiver, method syntax.Span) {
	call := "$x . @method:" + methods + " ( )"
	m := s.Head.Match(call, "defer|await "+call)
	return m["x"], m["method"]
}

// removeCleanup takes out a statement that releases something. If it is all that a
// finally clause does, the try goes with it.
func (c *Change) removeCleanup(s *syntax.Stmt) []edit {
	if s.Parent == nil || s.Parent.Keyword != "finally" || len(s.Parent.Body) > 1 {
		return c.remove(s)
	}
	if try := s.Parent.Parent; try != nil && len(try.Clauses) == 1 && try.Head.Len() == 0 {
		return c.unwrap(try)
	}
	return nil
}

// restOfFunc returns the code from a statement to the end of its function.
func restOfFunc(s *syntax.Stmt) syntax.Span { return s.Span.Through(s.Func.Span) }

// inFunc returns " in NAME()" for a description, or "" in a function literal.
func inFunc(s *syntax.Stmt) string {
	if s.Func.Name == "" {
		return ""
	}
	return " in " + s.Func.Name + "()"
}

// null returns the language's word for no value, and the failure of using it.
func (c *Change) null() (word, failure string) {
	switch c.file.Language {
	case lang.Go:
		return "nil", "panics with a nil pointer dereference"
	case lang.Python:
		return "None", "raises an AttributeError or TypeError"
	case lang.Java:
		return "null", "throws a NullPointerException"
	}
	return "null or undefined", "throws a TypeError"
}

// unguarded is null for a use that a test no longer guards. Before an index, Python's
// test of truth is mostly there for an empty value.
func (c *Change) unguarded(test, use syntax.Span) (word, failure string) {
	if c.file.Is(lang.Python) && !test.Has("null") && use.Has("[") {
		return "empty or None", "raises an exception"
	}
	return c.null()
}

// isTyped reports whether a compiler checks the file's types.
func (c *Change) isTyped() bool { return c.file.Is(lang.Go, lang.Java, lang.TypeScript) }

// sameType reports whether one variable or field can surely stand where the other
// does. In TypeScript only the types of parameters are known.
func (c *Change) sameType(a, b syntax.Span) bool {
	typ := c.file.TypeOf(a.Name())
	if c.file.Is(lang.TypeScript) && (a.Len() > 1 || b.Len() > 1 || strings.Contains(typ, "|")) {
		return false
	}
	return !c.isTyped() || typ != "" && typ == c.file.TypeOf(b.Name())
}

// definition returns the file's only function that a call in s can mean, if the
// diff shows its signature, or nil.
func (c *Change) definition(s *syntax.Stmt, call syntax.Call) *syntax.Func {
	var found []*syntax.Func
	for _, fn := range c.file.Funcs {
		if fn.Name == call.Callee.Name() {
			found = append(found, fn)
		}
	}
	if len(found) != 1 || call.Callee.Prev() == "." || call.Callee.Len() > 3 {
		return nil
	}
	fn, object := found[0], call.Callee.At(0).Text
	signature := fn.Span.Before(fn.Block)
	own := slices.Contains([]string{"self", "this", "cls", s.Func.Receiver}, object)
	if call.Callee.Len() == 1 {
		own = fn.Receiver == "" && fn.Param("self") == nil
	}
	if !own || signature.Holds(call.Span) || !c.shows(signature) {
		return nil
	}
	return fn
}
