package kinds

import (
	"regexp"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

var exceptionName = regexp.MustCompile(`^[A-Z]\w*(?:Error|Exception)$|^(?:Error|Exception)$`)

// missingThrow makes an exception in a guard, and does not throw it.
func missingThrow(c *Change, s *syntax.Stmt) *Defect {
	if !isGuard(s) || mayNarrow(s) {
		return nil
	}
	exit := s.Last().Head
	m := exit.Match("throw new $type ( *args )", "throw $type ( *args )")
	if m == nil || !exceptionName.MatchString(m["type"].Name()) || exit.Has("from") {
		return nil
	}
	if mayNeverFire(s) || isCaught(exit) || failsAnyway(s) {
		return nil
	}
	// Java refuses to catch a checked exception that is never thrown.
	for outer := s.Parent; outer != nil && c.file.Is(lang.Java); outer = outer.Parent {
		if outer.Keyword == "try" {
			return nil
		}
	}
	verb := "thrown"
	if c.file.Is(lang.Python) {
		verb = "raised"
	}
	return defect(exit, cutUpTo(exit, exit.Slice(1, 2)), "The %s is created but never %s%s, because %s is missing. "+
		"The check %s has no effect, and execution continues.", m["type"], verb, inFunc(s), exit.Slice(0, 1), s.Head).
		provedBy(s.Head)
}
