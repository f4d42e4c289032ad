package kinds

import (
	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// stringIdentity compares a Java string with a literal by ==.
func stringIdentity(c *Change, s *syntax.Stmt) *Defect {
	if !c.file.Is(lang.Java) || s.Keyword != "if" && s.Keyword != "return" {
		return nil
	}
	condition := s.Head
	if s.Keyword == "return" {
		condition.From++
	}
	for _, part := range condition.Split("&&", "||") {
		operator, test := " == ", part
		if part.At(0).Norm == "!" {
			operator, test = " != ", part.Slice(1, part.Len())
		}
		m := test.Match("$x . equals ( 'text )", "'text . equals ( $x )")
		if m == nil || c.file.TypeOf(m["x"].Name()) != "String" {
			continue
		}
		return defect(part, replace(part, m["x"].Text()+operator+m["text"].Text()),
			"The string %s is compared with %s by%sand not with equals()%s. That compares references, "+
				"so an equal string that is another object does not match.", m["x"], m["text"], operator, inFunc(s))
	}
	return nil
}
