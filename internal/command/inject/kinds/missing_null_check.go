package kinds

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// nullable matches the functions that any reviewer knows to return null when they
// find nothing.
var nullable = map[lang.Language]*regexp.Regexp{
	lang.Go:     regexp.MustCompile(`^(?:ParseIP|Lookup|Front|Back|FindStringSubmatch)$`),
	lang.Python: regexp.MustCompile(`^(?:get|match|search|fullmatch|getenv|first|fetchone|one_or_none)$`),
	lang.Java: regexp.MustCompile(`^(?:get|poll|peek|readLine|getenv|getProperty|getAnnotation|getHeader|` +
		`getParameter|getSuperclass|getCause|getComponentType)$`),
	lang.JavaScript: scriptNullable,
	lang.TypeScript: scriptNullable,
}

var scriptNullable = regexp.MustCompile(`^(?:get|match|exec|find|findOne|querySelector|getElementById|getItem|` +
	`getAttribute|getOwnPropertyDescriptor)$`)

// missingNullCheck removes the test that protects a dereference, where the diff
// shows that the value can be null.
func missingNullCheck(c *Change, s *syntax.Stmt) *Defect {
	if !isPlainIf(s) {
		return nil
	}
	name, use, edits := c.withoutNullTest(s)
	if use.Len() == 0 || isCaught(use) {
		return nil
	}
	proof, reason := c.whyNullable(s, name)
	if proof.Len() == 0 {
		return nil
	}
	if c.file.Is(lang.TypeScript) {
		edits = all(edits, assertNotNull(s, name, edits))
	}
	null, failure := c.null()
	return defect(use, edits, "Missing %s check on %s%s. %s, and then %s %s.",
		strings.Fields(null)[0], name, inFunc(s), fmt.Sprintf(reason, null), use, failure).
		alsoAt(proof).provedBy(s.Span.Through(use))
}

// withoutNullTest returns the name that an if tests for null, the dereference that
// the test protects, and the edits that take the test out.
func (c *Change) withoutNullTest(s *syntax.Stmt) (name, use syntax.Span, edits []edit) {
	for operator, needsNull := range map[string]bool{"&&": false, "||": true} {
		parts := s.Head.Split(operator)
		if len(parts) < 2 || len(s.Head.Split("&&", "||")) != len(parts) {
			continue
		}
		name, ifNull := nullTest(parts[0])
		if ifNull != needsNull {
			return name, use, nil
		}
		return name, dereference(parts[1], name), cutUpTo(parts[0], parts[1])
	}
	name, ifNull := nullTest(s.Head)
	use = guardedUse(s, name, ifNull)
	if ifNull {
		return name, use, c.remove(s)
	}
	// A comment at the top of the body may speak of the condition.
	if commentStart(s.Block) < s.Block.FirstLine() {
		return name, use, nil
	}
	return name, use, c.unwrap(s)
}

// whyNullable returns code that shows a name to be null at times, and a clause
// that says so, with %s for the word null.
func (c *Change) whyNullable(s *syntax.Stmt, name syntax.Span) (proof syntax.Span, reason string) {
	if origin, value := lastAssignment(s, name); origin != nil {
		// A use between the two would have failed already.
		if len(s.Func.Block.After(origin.Span).Before(s.Span).Uses(name)) > 0 {
			return proof, ""
		}
		return c.whyNullValue(origin, value)
	}
	p := s.Func.Param(name.Text())
	if p != nil && !mayNeverFire(s) && p.Span.Has("null", "Optional", "Nullable", "?") &&
		(!c.file.Is(lang.Java) || p.Span.Has("Nullable")) &&
		len(s.Func.Block.Before(s.Span).Uses(name)) == 0 {
		return p.Span, "The parameter is optional and can be %s"
	}
	return proof, ""
}

// whyNullValue is whyNullable for the value that a statement assigns.
func (c *Change) whyNullValue(origin *syntax.Stmt, value syntax.Span) (proof syntax.Span, reason string) {
	if m := value.Match("$map [ *key ]"); m != nil && c.file.Is(lang.Go) && !origin.Head.Has(",") &&
		strings.HasPrefix(c.file.TypeOf(m["map"].Name()), "map[") {
		return origin.Head, "The lookup gives %s for a missing key"
	}
	call, isCall := value.Call()
	if !isCall || c.file.Is(lang.Go) && origin.Head.Before(value).Has(",") {
		return proof, ""
	}
	reason = call.Callee.String() + "() can return %s"
	if fn := c.definition(origin, call); fn != nil {
		if len(fn.Block.Find("return null")) > 0 && c.shows(fn.Block) {
			return origin.Head, reason
		}
		return proof, ""
	}
	// A get with a default gives that, and the get of an HTTP client is no lookup.
	lookup := len(call.Args) == 1 && !call.Args[0].Has("=") && !httpGet.MatchString(value.Text()) ||
		len(call.Args) == 2 && call.Args[1].Match("null") != nil
	name := call.Callee.Name()
	if nullable[c.file.Language].MatchString(name) &&
		(lookup || name != "get" && name != "getenv" && name != "getProperty") {
		return origin.Head, reason
	}
	return proof, ""
}

var httpGet = regexp.MustCompile(`(?i)^await |(?:requests|httpx?|axios|client)\.get`)

// assertNotNull puts TypeScript's ! after the uses of a name from s on, other than
// those that are edited out. It returns nil if one is not a dereference.
func assertNotNull(s *syntax.Stmt, name syntax.Span, edits []edit) []edit {
	var marks []edit
	for _, use := range restOfFunc(s).Uses(name) {
		if slices.ContainsFunc(edits, func(e edit) bool { return e.start <= use.Start() && use.Start() < e.end }) {
			continue
		}
		if use.Next() != "." && use.Next() != "[" {
			return nil
		}
		marks = append(marks, insertAfter(use, "!")...)
	}
	return marks
}
