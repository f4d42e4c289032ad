package kinds

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// swallowedError handles a failure by acting as if there had been none.
func swallowedError(c *Change, s *syntax.Stmt) *Defect {
	if c.file.Is(lang.Go) {
		return returnedNil(s)
	}
	exit := s.Last()
	if s.Keyword != "catch" || exit == nil || exit.Keyword != "throw" || s.Parent == nil || len(s.Parent.Body) == 0 {
		return nil
	}
	try := s.Parent
	// The compiler may need the throw to know that a value is returned or assigned.
	returnsNothing := s.Func.Result == "void" || s.Func.Result == "Promise<void>"
	if c.isTyped() && (!returnsNothing || try.Parent != nil || len(try.After) > 0) {
		return nil
	}
	edits := c.remove(exit)
	if len(s.Body) == 1 && c.file.Is(lang.Python) {
		edits = replace(exit.Span, "pass")
	} else if len(s.Body) == 1 {
		edits = c.removeLines(exit.Span)
	}
	// What is left may not look like a way of handling the failure.
	left := s.Block.Before(exit.Span)
	caught, name := s.Head, s.Head.Slice(s.Head.Len()-1, s.Head.Len())
	if left.Has("return", "throw", "=") || commentStart(exit.Span) < exit.Span.FirstLine() || len(left.Uses(name)) > 0 {
		return nil
	}
	if m := s.Head.Match("*type as $name"); m != nil {
		caught = m["type"]
		edits = all(edits, cutAfter(caught, s.Head))
	} else if c.file.Is(lang.JavaScript, lang.TypeScript) && s.Head.Len() > 0 {
		edits = all(edits, cutAfter(s.Span.Slice(0, 1), s.Head.Slice(0, s.Head.Len()+1)))
	}
	// Python code often passes over a narrow exception on purpose.
	if c.file.Is(lang.Python) && caught.Len() > 0 && !caught.Has("Exception", "BaseException") &&
		!usesResultAfter(try) {
		return nil
	}
	what, last := "the try block", try
	for last.Last() != nil {
		last = last.Last()
	}
	calls := slices.DeleteFunc(last.Span.Calls(), func(call syntax.Call) bool { return call.Callee.Text() == "super" })
	if len(calls) > 0 && calls[0].Callee.Prev() != "@" {
		what += " around " + calls[0].Callee.String() + "()"
	}
	consequence := "the error is ignored and the code continues as if there had been no failure"
	if result, _ := assignment(try.Last()); usesResultAfter(try) {
		consequence = "the code continues with " + result.Text() + " unbound, and fails where it uses that"
	}
	return defect(s.Span, edits, "An exception from %s is caught and swallowed%s. It is not thrown again, so %s.",
		what, inFunc(s), consequence).provedBy(try.Span)
}

// usesResultAfter reports whether the code right after a try reads a variable that
// only its body sets.
func usesResultAfter(try *syntax.Stmt) bool {
	name, _ := assignment(try.Last())
	return name.Len() == 1 && len(try.After) > 0 && len(try.After[0].Head.Uses(name)) > 0 &&
		len(try.Func.Span.Before(try.Span).Uses(name)) == 0
}

// returnedNil returns nil from Go's if err != nil.
func returnedNil(s *syntax.Stmt) *Defect {
	if !isErrorCheck(s) || len(s.Body) > 1 || !strings.HasSuffix(strings.TrimSuffix(s.Func.Result, ")"), "error") {
		return nil
	}
	exit := s.Last().Head
	results := exit.Slice(1, exit.Len()).Split(",")
	last := results[len(results)-1]
	if last.Match("err", "fmt . Errorf ( *args )") == nil || commentStart(exit) < exit.FirstLine() {
		return nil
	}
	source := s.Span.Before(s.Head)
	if source.Len() == 1 && len(s.Before) > 0 {
		source = s.Before[len(s.Before)-1].Head
	}
	if source.Name() == ";" {
		source.To--
	}
	call, isCall := source.Call()
	if !isCall {
		return nil
	}
	return defect(s.Head.Through(exit), replace(last, "nil"),
		"The error from %s() is swallowed%s. When err is not nil, "+
			"the function returns nil in place of err, so the caller takes the failure for a success.", call.Callee,
		inFunc(s))
}
