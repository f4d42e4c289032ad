package kinds

import "github.com/reviewtest/reviewtest/internal/command/inject/syntax"

// missingErrorCheck discards the error of a Go call, and uses its value anyway.
func missingErrorCheck(c *Change, s *syntax.Stmt) *Defect {
	m := s.Head.Match("$x , @err:err :=|= *value")
	if m == nil || m["x"].Text() == "_" || len(s.After) < 2 {
		return nil
	}
	check := s.After[0]
	call, isCall := m["value"].Call()
	if !isCall || !isErrorCheck(check) || !isPlainIf(check) {
		return nil
	}
	// Later code may not read the err that this call set, or rely on its declaration.
	rest := s.Func.Block.After(check.Span)
	if later := rest.Uses(m["err"]); len(later) > 0 && later[0].Next() != ":=" {
		return nil
	}
	uses := check.Rest().Uses(m["x"])
	if len(uses) == 0 {
		return nil
	}
	return defect(s.Head, all(replace(m["err"], "_"), c.remove(check)),
		"The error from %s() is ignored%s. If the call fails, the error is not returned, "+
			"and the code goes on with a nil or zero %s.", call.Callee, inFunc(s), m["x"]).alsoAt(uses[0])
}
