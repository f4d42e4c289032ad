package variant

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// This file knows where a comment can stand in a language.

// commentIn returns text as a comment, or "" if the language has none.
func commentIn(language lang.Language, text string) string {
	start, end := language.CommentMarks()
	if start == "" {
		return ""
	}
	return strings.TrimSpace(start + " " + text + " " + end)
}

// allowsComment reports whether a comment can stand between the lines that the
// scanner has read and the line next.
func allowsComment(language lang.Language, above *lang.Scanner, next string) bool {
	next = strings.TrimSpace(next)
	switch {
	case above.Inside() != lang.Code || above.Continued():
		return false
	case hasPrefix(next, "#!", "<?", "<!DOCTYPE", "<!doctype", "# syntax=", "# escape=", "# -*-", "\uFEFF"):
		return false // these have to come first
	case language.HasTags():
		return strings.HasPrefix(next, "<")
	}
	// Among the tags of JSX, a comment would be text.
	start, _ := language.CommentMarks()
	return start != "//" || !strings.HasPrefix(next, "<")
}

// inExpression reports whether a statement is under way, where a comment is
// valid but unusual.
func inExpression(above *lang.Scanner) bool { return above.Bracket() == '(' || above.Bracket() == '[' }
