package kinds

import (
	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// wrongOperator mixes up && and || between two tests of one value.
func wrongOperator(c *Change, s *syntax.Stmt) *Defect {
	parts := s.Head.Split("&&", "||")
	if s.Keyword != "if" && s.Keyword != "elif" && s.Keyword != "while" || len(parts) != 2 || declares(s.Head) ||
		len(typeTests(s.Head)) > 0 || len(s.Head.Split("?", "if")) > 1 {
		return nil
	}
	operator := parts[1].Slice(-1, 0)
	and := operator.Has("&&")
	other := map[string]string{"&&": "||", "||": "&&", "and": "or", "or": "and"}[operator.Text()]
	wrong := func(consequence string, args ...any) *Defect {
		args = append([]any{parts[0], other, parts[1], inFunc(s), other, operator}, args...)
		return defect(s.Head, replace(operator, other),
			"The condition %s %s %s%s has the wrong operator, %s instead of %s. "+consequence, args...)
	}
	// In place of ||, && only switches a check off. That needs bad input to do harm.
	if !and && (mayNeverFire(s) || s.Last() != nil && s.Last().Keyword == "throw" && !usesParam(s.Func, s.Head)) {
		return nil
	}
	name, ifNull := nullTest(parts[0])
	if use := dereference(parts[1], name); use.Len() > 0 && and != ifNull {
		null, failure := c.unguarded(parts[0], use)
		return wrong("When %s has a value, the condition is always %t and %s is never checked. "+
			"When it is %s, %s is evaluated and %s.", name, and, parts[1], null, use, failure)
	}
	m := s.Head.Match("*x <|<= @low || *x >|>= *high", "*x >|>= @low && *x <|<= *high")
	if m != nil && m["low"].At(0).Kind != syntax.Name {
		return wrong("It is always %t, so the range of %s is not checked.", and, m["x"])
	}
	// TypeScript refuses the result of this, and so does go vet, which go test runs.
	m = s.Head.Match("*x == @a || *x == @b", "*x != @a && *x != @b")
	if m == nil || c.file.Is(lang.Go, lang.TypeScript) {
		return nil
	}
	if isLiteral(m["a"]) && isLiteral(m["b"]) && !m["a"].Equal(m["b"]) {
		return wrong("%s cannot equal both values at once, so the condition is always %t.", m["x"], and)
	}
	return nil
}

func isLiteral(span syntax.Span) bool {
	return span.At(0).Kind == syntax.String || span.At(0).Kind == syntax.Number
}
