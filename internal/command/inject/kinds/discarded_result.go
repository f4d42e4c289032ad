package kinds

import (
	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// These return a new value, and leave what they are given as it is.
const (
	pureMethods = "strip|lstrip|rstrip|lower|upper|casefold|replace|removeprefix|removesuffix|encode|decode|" +
		"trim|trimStart|trimEnd|toLowerCase|toUpperCase|replaceAll|substring|substr|slice|concat|filter"
	pureFunctions = "TrimSpace|TrimPrefix|TrimSuffix|Trim|TrimLeft|TrimRight|ToLower|ToUpper|Replace|ReplaceAll"
)

// discardedResult turns s = s.strip() into s.strip().
func discardedResult(c *Change, s *syntax.Stmt) *Defect {
	m := s.Head.Match("$x = *value")
	if m == nil {
		return nil
	}
	name, value := m["x"], m["value"]
	call := value.Match("$x . @f:"+pureMethods+" ( )", "$x . @f:"+pureMethods+" ( *args )")
	if c.file.Is(lang.Go) {
		call = value.Match("strings|bytes . @f:"+pureFunctions+" ( $x )",
			"strings|bytes . @f:"+pureFunctions+" ( $x , *args )")
	}
	later := s.Func.Block.After(s.Span).Uses(name)
	if call == nil || !call["x"].Equal(name) || len(later) == 0 || isAssigned(later[0]) {
		return nil
	}
	// A StringBuilder has methods of these names that do change it.
	if c.file.Is(lang.Java) && c.file.TypeOf(name.Name()) != "String" {
		return nil
	}
	return defect(s.Head, cutUpTo(name, value),
		"The result of %s is discarded%s. %s returns a new value that is not assigned back, "+
			"so the call has no effect and %s is used unchanged.", value, inFunc(s), call["f"], name)
}
