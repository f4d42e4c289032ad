package format

import (
	"cmp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// prAgentReview returns the review, which --json-output puts one level deeper.
func prAgentReview(v *tree.Value) *tree.Value {
	return cmp.Or(v.At("review", "review"), v.Get("review"), v)
}

func isPRAgent(v *tree.Value) bool {
	r := prAgentReview(v)
	return v.Has("code_suggestions") ||
		!v.Has("findings") && (r.Has("key_issues_to_review") ||
			r.Has("security_concerns") && r.Get("security_concerns").Kind() != tree.List)
}

func readPRAgent(v *tree.Value) (r Review, err error) {
	if err := reportedError(v, false); err != nil || !isPRAgent(v) {
		return r, cmp.Or(err, wrongShape(v, `PR-Agent's "review" or "code_suggestions"`))
	}
	r.lack(category, severity)
	usage := v.Get("usage")
	r.Usage = call.Usage{
		Input:  usage.Get("prompt_tokens", "input_tokens").Int(),
		Output: usage.Get("completion_tokens", "output_tokens").Int(),
	}
	if v.Has("code_suggestions") {
		r.Findings, err = readItems(v.Get("code_suggestions"), "code_suggestions", prAgentSuggestion)
		r.lackUnsaid()
		return r, err
	}
	// The model writes "No", or nothing, for an empty list.
	issues := prAgentReview(v).Get("key_issues_to_review")
	if issues.Kind() == tree.List || issues.Kind() == tree.Object || len(issues.Text()) > len("None.") {
		r.Findings, err = readItems(issues, "key_issues_to_review", func(issue *tree.Value) review.Finding {
			return review.Finding{
				File: issue.Str("relevant_file"), LineStart: issue.Get("start_line").Int(),
				LineEnd: issue.Get("end_line").Int(),
				Message: field.Join("\n", issue.Str("issue_header"), issue.Str("issue_content")),
			}
		})
	}
	concerns := prAgentReview(v).Str("security_concerns")
	if f, ok := comment.PRAgentConcern(field.Head(concerns, MaxProse)); ok {
		r.Findings = append(r.Findings, f)
		r.lack(file, lines)
	}
	return r, err
}

func prAgentSuggestion(v *tree.Value) review.Finding {
	return review.Finding{
		Category:  comment.PRAgentLabel(v.Str("label")),
		File:      v.Str("relevant_file"),
		LineStart: v.Get("relevant_lines_start").Int(),
		LineEnd:   v.Get("relevant_lines_end").Int(),
		Message:   field.Join("\n", v.Str("one_sentence_summary"), v.Str("suggestion_content")),
		// Kodus has the same keys, and a severity in place of the score.
		Severity: cmp.Or(nativeSeverity(v), comment.PRAgentScore(v.Get("suggestion_score", "score").Int())),
	}
}

func isPRAgentText(text string) bool {
	return comment.IsPRAgent(text) || strings.HasPrefix(text, "Failed to generate code suggestions") ||
		strings.HasPrefix(text, "Failed to review PR")
}

func readPRAgentText(text string) (Review, error) {
	if !isPRAgentText(text) {
		return Review{}, invalidf("the answer holds no review or suggestions of PR-Agent: %q", excerpt(text, 120))
	}
	var c conversation
	c.general(text)
	return c.review()
}
