package kinds

import (
	"regexp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

var (
	permission = regexp.MustCompile(`(?i)admin|superuser|staff|perm(?:ission|itted|s?\b|s?_)|authori[sz]|owner|` +
		`(?:has|require)s?_?(?:role|access)|\bcan_?(?:edit|delete|write|read|view|access|manage|update)|` +
		`current_?user|(?:request|req)\.user|login_required|\bSecured\b|RolesAllowed`)
	refusal = regexp.MustCompile(`(?i)\b40[13]\b|forbidden|unauthori[sz]ed|denied|permission|not.?allowed|` +
		`SecurityException`)
	// demand matches a call or a decorator that refuses by itself.
	demand = regexp.MustCompile(`(?i)^(?:(?:require|check|ensure|assert|verify)_?(?:is_?)?(?:admin|perm|role|` +
		`owner|access)\w*|(?:Pre)?authorize|\w+_required|Secured|RolesAllowed)$`)
	// dangerous matches the name of a function that plainly needs a permission.
	dangerous = regexp.MustCompile(`(?i)^(?:handle_?)?(?:delete|destroy|purge|ban|grant|revoke|promote|refund|admin)`)
)

// missingPermissionCheck removes the only check of who may do something. The diff
// has to show the same check in another function, unless this one's name says that
// it needs one.
func missingPermissionCheck(c *Change, s *syntax.Stmt) *Defect {
	check, edits := c.withoutPermissionCheck(s)
	if edits == nil || !permission.MatchString(check.Text()) {
		return nil
	}
	for _, other := range s.After {
		if again, _ := c.withoutPermissionCheck(other); again.Len() > 0 && permission.MatchString(again.Text()) {
			return nil
		}
	}
	var proof syntax.Span
	for _, use := range c.file.All().Uses(check) {
		if use != check && !s.Func.Span.Holds(use) && c.shows(use) {
			proof = use
		}
	}
	if proof.Len() == 0 && !dangerous.MatchString(s.Func.Name) {
		return nil
	}
	at := s.Func.Span.Before(s.Func.Block)
	if len(s.After) > 0 {
		at = at.Through(s.After[0].Span.Slice(0, 1))
	}
	return defect(at, edits, "Missing authorization check%s. Nothing checks %s, so the function runs "+
		"for a user without that permission.", inFunc(s), check).provedBy(proof, s.Func.Span)
}

// withoutPermissionCheck returns what a statement, or a decorator of the function
// that it starts, checks before it refuses, and the edits that take it out.
func (c *Change) withoutPermissionCheck(s *syntax.Stmt) (check syntax.Span, edits []edit) {
	if s.Parent != nil {
		return check, nil
	}
	if isPlainIf(s) && len(s.After) > 0 && refusal.MatchString(s.Block.Text()) &&
		(leaves(s.Last()) || s.Block.Has("abort")) && !testsForNull(s) {
		check = s.Head
		if check.At(0).Norm == "!" && !check.Has("&&", "||") {
			check.From++
		}
		return check, c.remove(s)
	}
	callee := s.Head.Match("$f ( *args )", "$f ( )", "await $f ( *args )")["f"]
	if demand.MatchString(callee.Name()) {
		return callee, c.remove(s)
	}
	if len(s.Before) > 0 {
		return check, nil
	}
	// Decorators stand one to a line, right above the signature.
	for end := s.Func.Span; ; {
		line := end.Slice(-1, 0)
		for line.From > 0 && line.Slice(-1, 0).LastLine() == line.FirstLine() {
			line.From--
		}
		m := line.Match("@at $f", "@at $f ( *args )")
		if m == nil || m["at"].Text() != "@" {
			return check, nil
		}
		if demand.MatchString(m["f"].Name()) {
			return m["f"], c.removeLines(line)
		}
		end = line
	}
}

// testsForNull reports whether a condition also keeps null, or a value of the wrong
// type, from the code after it.
func testsForNull(s *syntax.Stmt) bool {
	return s.Head.Has("null", "?.", "typeof", "instanceof") ||
		slices.ContainsFunc(s.Head.Split("&&", "||"), func(part syntax.Span) bool {
			return len(s.Rest().Uses(part.Match("! $name")["name"])) > 0
		})
}
