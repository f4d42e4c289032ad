package kinds

import (
	"regexp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// reportsError matches the calls that answer with an error, and then return.
var reportsError = regexp.MustCompile(`^(?:http\.(?:Error|NotFound)|\w+\.(?:AbortWith\w+|sendError)|reject)$`)

// missingReturn lets a function go on after it has answered with an error.
func missingReturn(c *Change, s *syntax.Stmt) *Defect {
	if !isGuard(s) || len(s.After) == 0 || s.Last().Keyword != "return" || mayNarrow(s) {
		return nil
	}
	if !slices.ContainsFunc(s.After, mattersAfterError) {
		return nil
	}
	exit := s.Last()
	answer, edits := exit.Head.Slice(1, exit.Head.Len()), []edit(nil)
	switch {
	case answer.Len() > 0 && c.file.Is(lang.JavaScript):
		edits = cutUpTo(exit.Head, answer)
	case answer.Len() == 0 && len(exit.Before) > 0:
		answer, edits = exit.Before[len(exit.Before)-1].Head, c.remove(exit)
	}
	calls := answer.Calls()
	if len(calls) == 0 || calls[0].Span.From != answer.From {
		return nil
	}
	if !reportsError.MatchString(calls[0].Callee.Text()) && !errorStatus.MatchString(answer.String()) {
		return nil
	}
	return defect(answer, edits,
		"Missing return after %s()%s. When %s, the error is reported but execution continues, "+
			"and the code for the successful case runs too.", calls[0].Callee, inFunc(s), s.Head).
		provedBy(s.Span.Through(s.After[0].Span.Slice(0, 1)))
}

// mattersAfterError reports whether a statement still has an effect once the error is
// sent. A rejected promise ignores resolve, and an aborted request has no next handler
// to run or to pass a value to.
func mattersAfterError(s *syntax.Stmt) bool {
	return !s.Head.Has("resolve") && s.Head.Match("@context . Next ( )", "@context . Set ( *args )") == nil
}

var errorStatus = regexp.MustCompile(`^\w+\.(?:status|sendStatus|JSON|String|WriteHeader)\((?:[45]\d\d|` +
	`http\.Status(?:BadRequest|Unauthorized|Forbidden|NotFound|InternalServerError))\b`)
