package format

import (
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/format/prose"
)

func readMarkdown(text string) (Review, error) {
	r := Review{Prose: true, Lacks: []string{category, severity}}
	// A hosted bot's comment may have been saved as it stands.
	if post, ok := comment.Known(text); ok && len(post.Findings) > 0 {
		for i, f := range post.Findings {
			r.add(f, post.OtherPlaces[i])
		}
		r.anchors = post.Anchors
		r.lackUnsaid()
		return r, nil
	}
	result := prose.Read(text)
	if result.Verdict == prose.Reviewed && prose.IsCutOff(text) {
		return r, invalidf("the answer is cut off inside a block of code")
	}
	for i, f := range result.Findings {
		r.add(f, result.OtherPlaces[i])
	}
	if result.Unsure {
		r.markUnsure(text)
	}
	r.lackUnsaid()
	return r, proseError(result.Verdict, text)
}

// proseError returns the error for prose that is no review.
func proseError(verdict prose.Outcome, text string) error {
	var problem string
	switch verdict {
	case prose.Reviewed, prose.Approved:
		return nil
	case prose.Outage:
		return failure(text)
	case prose.Refused:
		problem = "the reviewer refused"
	case prose.Errored:
		problem = "the answer is an error message, not a review"
	case prose.Unrelated, prose.Unclear:
		problem = "the answer has neither a finding nor an approval"
	}
	return invalidf("%s: %q", problem, excerpt(text, 120))
}
