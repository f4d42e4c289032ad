package kinds

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// invertedCondition negates the condition of an if whose body shows which way
// round it has to be.
func invertedCondition(c *Change, s *syntax.Stmt) *Defect {
	if s.Keyword != "if" || len(s.Body) == 0 || s.Head.Has("&&", "||", "?", "if") || declares(s.Head) || mayNarrow(s) {
		return nil
	}
	edits := negate(s.Head)
	if edits == nil {
		return nil
	}
	wrong := strings.Join(strings.Fields(applyWithin(s.Head, edits)), " ")
	inverted := func(proof syntax.Span, consequence string, args ...any) *Defect {
		args = append([]any{wrong, inFunc(s), s.Head}, args...)
		return defect(s.Head, edits, "The condition %s%s is inverted, and should be %s. "+consequence, args...).
			provedBy(proof)
	}
	name, ifNull := nullTest(s.Head)
	if isErrorCheck(s) {
		return inverted(s.Last().Span, "The function returns early on success, and goes on when %s is a real error.",
			name)
	}
	if use := guardedUse(s, name, ifNull); use.Len() > 0 {
		null, failure := c.unguarded(s.Head, use)
		return inverted(use, "When %s has a value, the code that uses it is skipped. When it is %s, %s is reached "+
			"and %s.", name, null, use, failure)
	}
	if m := s.Head.Match("*key in $map"); m != nil && len(s.Body[0].Head.Uses(m["map"])) > 0 {
		for _, read := range s.Body[0].Head.Find("$map [ *key ]") {
			if read["map"].Equal(m["map"]) && read["key"].Equal(m["key"]) && !isAssigned(read[""]) {
				return inverted(read[""],
					"The code for %s is skipped when the key is there, and runs when it is missing.", read[""])
			}
		}
	}
	if isGuard(s) && len(s.Body) == 1 && explainsFailure(s.Last(), s.Head) {
		return inverted(s.Last().Span, "Valid input is rejected with the error, and invalid input passes the check.")
	}
	return nil
}

// isErrorCheck reports whether a statement is Go's if err != nil that returns err.
func isErrorCheck(s *syntax.Stmt) bool {
	m := s.Head.Match("@err:err != null")
	return m != nil && s.Keyword == "if" && s.Span.File.Is(lang.Go) && len(s.Clauses) == 0 && len(s.Body) > 0 &&
		s.Last().Keyword == "return" && len(s.Last().Span.Uses(m["err"])) > 0
}

// guardedUse returns the dereference that a test for null protects, or an empty
// span.
func guardedUse(s *syntax.Stmt, name syntax.Span, ifNull bool) syntax.Span {
	switch {
	case name.Len() == 0:
		return name
	case !ifNull:
		return dereference(s.Block, name)
	case leaves(s.Last()) && len(s.Clauses) == 0:
		return dereference(s.Rest(), name)
	}
	return syntax.Span{}
}

// explainsFailure reports whether a statement fails with a message that has a
// word of the condition, from which a reader can tell what was meant.
func explainsFailure(s *syntax.Stmt, condition syntax.Span) bool {
	if s.Keyword != "throw" && !panics(s) && len(s.Head.Find("errors . New", "fmt . Errorf")) == 0 {
		return false
	}
	message := ""
	for _, m := range s.Span.Find("'text") {
		message += strings.ToLower(m["text"].Text())
	}
	return slices.ContainsFunc(condition.Find("$name"), func(m syntax.Match) bool {
		name := strings.ToLower(m["name"].Name())
		return len(name) > 3 && name != "self" && strings.Contains(message, name)
	})
}

var opposites = map[string]string{
	"==": "!=", "!=": "==", "===": "!==", "!==": "===", "is": "is not", "is not": "is", "not in": "in",
	"<": ">=", ">": "<=", "<=": ">", ">=": "<",
}

// negate returns the edits that negate a condition with at most one operator, or
// nil.
func negate(condition syntax.Span) []edit {
	python := condition.File.Is(lang.Python)
	if sides := condition.Split("==", "!=", "<", ">", "<=", ">=", "in", "!in"); len(sides) > 1 {
		operator := sides[0].Slice(sides[0].Len(), sides[0].Len()+1)
		opposite := opposites[operator.Text()]
		if operator.Text() == "in" && python {
			opposite = "not in"
		}
		if len(sides) > 2 || opposite == "" || condition.At(0).Norm == "!" {
			return nil
		}
		return replace(operator, opposite)
	}
	switch m := condition.Match("! *operand"); {
	case m != nil && m["operand"].Match("( *inner )") != nil:
		return replace(condition, m["operand"].Match("( *inner )")["inner"].Text())
	case m != nil:
		return cutUpTo(condition, m["operand"])
	case condition.Match("$x", "$f ( )", "$f ( *args )") == nil:
		return nil
	case python:
		return replace(condition, "not "+condition.Text())
	}
	return replace(condition, "!"+condition.Text())
}

// applyWithin returns the text of a span after edits that lie inside it.
func applyWithin(span syntax.Span, edits []edit) string {
	return apply(span.File.Text[:span.End()], sorted(edits))[span.Start():]
}
