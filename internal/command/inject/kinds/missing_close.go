package kinds

import (
	"regexp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// opener matches the names of functions and classes that any reviewer knows to
// return something that has to be closed.
var opener = regexp.MustCompile(`^(?:[Oo]pen(?:File|Sync)?|urlopen|Create(?:Temp)?|TempFile|Query(?:Context)?|` +
	`Prepare(?:Context)?|Dial\w*|socket|getConnection|prepareStatement|createStatement|executeQuery|` +
	`File(?:Reader|Writer|InputStream|OutputStream)|new(?:Buffered)?(?:Reader|Writer|InputStream|OutputStream)|` +
	`getResourceAsStream|openStream|(?:Server)?Socket|ZipFile|RandomAccessFile)$`)

// missingClose leaves a file, a connection or a response body open.
func missingClose(c *Change, s *syntax.Stmt) *Defect {
	leak := func(opening, name, value syntax.Span, edits []edit) *Defect {
		call, _ := value.Call()
		return defect(opening, edits, "%s from %s() is never closed%s. The resource is left open, and leaks.",
			name, call.Callee, inFunc(s)).provedBy(restOfFunc(s))
	}
	if m := s.Head.Match("*value as $x"); s.Keyword == "with" && m != nil && s.Span.At(0).Norm == "with" {
		if !opens(m["value"]) || len(s.Head.Split(",")) > 1 || s.Head.FirstLine() != s.Head.LastLine() {
			return nil
		}
		return leak(s.Head, m["x"], m["value"], c.unwrap(s, m["x"].Text()+" = "+m["value"].Text()))
	}
	if m := s.Head.Match("*type $x = *value"); s.Keyword == "try" && m != nil {
		if !opens(m["value"]) || s.Head.Has(";") || s.Head.FirstLine() != s.Head.LastLine() {
			return nil
		}
		return leak(s.Head, m["x"], m["value"], c.withoutResource(s, m["x"]))
	}
	closed, _ := methodCall(s, "Close|close|release")
	name := closed
	if m := closed.Match("$response . Body"); m != nil {
		name = m["response"]
	}
	if name.Len() != 1 {
		return nil
	}
	opening, value := lastAssignment(s, name)
	if opening == nil || !opens(value) && name == closed || isKept(s, name) {
		return nil
	}
	if _, isCall := value.Call(); !isCall {
		return nil
	}
	return leak(opening.Head, closed, value, c.removeCleanup(s)).alsoAt(s.Span.Slice(0, 1)).
		provedBy(restOfFunc(opening))
}

func opens(value syntax.Span) bool {
	_, isCall := value.Call()
	return isCall && slices.ContainsFunc(value.Calls(), func(call syntax.Call) bool {
		// Python closes what is no longer referred to. Only for a file is relying on that a plain fault.
		if value.File.Is(lang.Python) {
			return call.Callee.Name() == "open"
		}
		return opener.MatchString(call.Callee.Name())
	})
}

// isKept reports whether the function of s closes a name elsewhere too, returns
// it or stores it.
func isKept(s *syntax.Stmt, name syntax.Span) bool {
	for _, use := range s.Func.Block.Uses(name) {
		handedOn := use.Next() != "." && slices.Contains([]string{"return", "=", ":"}, use.Prev())
		closed := use.Slice(0, 5).Has("Close", "close", "release")
		if !s.Span.Holds(use) && (handedOn || closed) {
			return true
		}
	}
	return false
}

// withoutResource makes the resource of Java's try an ordinary variable.
func (c *Change) withoutResource(try *syntax.Stmt, name syntax.Span) []edit {
	declaration := try.Head.Text() + ";"
	if len(try.Clauses) == 0 && len(try.Rest().Uses(name)) == 0 {
		return c.unwrap(try, declaration)
	}
	if len(try.Clauses) == 0 || try.Block.Len() == 0 {
		return nil
	}
	opening := "try {" + lineBreak(c.file) + c.file.Indent(try.Block.FirstLine()) + declaration
	return replace(try.Span.Before(try.Block), opening)
}
