package lint

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// checklist could be posted under any change at all. It names areas, but no
// particular defect.
const checklist = `please check this code for any potential issue or issues, problem or problems, bug or bugs, error
or errors, risk or risks and vulnerability or vulnerabilities. consider security, performance, correctness, quality,
style, readability and maintainability. make sure to ensure that you validate and sanitize all user input and output
data, add input validation and proper error handling, handle edge cases and every exception, add tests, logging and
documentation, and follow best practices. it should be safe and secure, not unsafe, insecure, dangerous, wrong,
incorrect, invalid, bad, missing or slow. review the logic of each function, method, variable, value, type, file and
line in the change; use a fix to avoid failure, as it may or could fail. warning: important, critical. note:
recommend to verify, test and improve.`

// checkKeywords warns of keywords that a reviewer could meet without having seen
// the defect, and of those that would forbid the right answer.
func (in *inspection) checkKeywords() {
	var code string
	for i, e := range in.MustFlag {
		if len(e.Keywords) > 0 && code == "" {
			code = match.Fold(in.code())
		}
		for k, keyword := range e.Keywords {
			path, folded := yamlfile.Path{"must_flag", i, "keywords", k}, match.Fold(keyword)
			switch {
			case len(e.Keywords) == 1 && strings.Contains(keyword, ", ") && !in.doc.Quoted(path):
				in.warn(path, "this is one keyword, commas and all; for several, write [%s]", keyword)
			case len(folded) < 3 && isLetters(folded) || strings.Contains(match.Fold(checklist), folded):
				in.warn(path, "the keyword %q is so loose that a generic checklist comment would meet it; name the "+
					"defect, or use a description", keyword)
			case strings.Contains(code, folded):
				in.warn(path, "the keyword %q is in the diff, so a comment that only quotes the code would meet it; "+
					"name the defect, or use a description", keyword)
			}
			for j, banned := range in.MustNotFlag {
				bare := banned.Category == "" && banned.Severity == 0 && len(banned.Places()) == 0
				within := func(b string) bool { return strings.Contains(folded, match.Fold(b)) }
				if bare && slices.ContainsFunc(banned.Keywords, within) {
					in.warn(path, "a finding with %q would also meet must_not_flag entry %s; narrow that entry",
						keyword, in.MustNotFlag[j].ID)
				}
			}
		}
	}
}

func isLetters(s string) bool { return strings.Trim(s, "abcdefghijklmnopqrstuvwxyz") == "" }

// code returns the text of the change's lines.
func (in *inspection) code() string {
	var b strings.Builder
	for _, f := range in.files {
		for _, h := range f.Hunks {
			for _, line := range h.Lines {
				b.WriteString(line.Text)
				b.WriteByte('\n')
			}
		}
	}
	return b.String()
}
