package kinds

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// missingBreak lets a case fall through into one that overwrites what it set.
// TypeScript is left out, since many projects make that a compile error.
func missingBreak(c *Change, s *syntax.Stmt) *Defect {
	if !c.file.Is(lang.Java, lang.JavaScript) || s.Head.Match("break") == nil || len(s.Before) < 2 || len(s.After) < 2 {
		return nil
	}
	own, label, next := s.Before[len(s.Before)-1], s.After[0], s.After[1]
	set, overwrite := own.Head.Match("$x = *value"), next.Head.Match("$x = *value")
	if label.Keyword != "case" && label.Keyword != "default" || set == nil || overwrite == nil ||
		!set["x"].Equal(overwrite["x"]) || set["value"].Equal(overwrite["value"]) {
		return nil
	}
	isSet := func(m syntax.Match) bool { return m["name"].Text() == set["x"].Name() }
	// Java lets a final variable, or one that an inner function uses, be set only once.
	if c.file.Is(lang.Java) && (s.Func.Block.Has("final", "->") ||
		len(s.Func.Block.Find("new *type ( ) {")) > 0 ||
		slices.ContainsFunc(c.file.All().Find("final @type @name"), isSet)) {
		return nil
	}
	return defect(own.Head, c.remove(s),
		"Missing break after %s%s. The switch falls through to %s which overwrites %s.",
		own.Head, inFunc(s), label.Head, set["x"]).alsoAt(next.Head)
}
