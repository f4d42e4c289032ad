package format

import (
	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// This file reads anthropics/claude-code-security-review.

func isSecurityReview(v *tree.Value) bool {
	return v.Has("findings") &&
		(v.Has("analysis_summary", "filtering_summary") || v.Get("findings").First().Has("exploit_scenario"))
}

func readSecurityReview(v *tree.Value) (r Review, err error) {
	if err := reportedError(v, false); err != nil {
		return r, err
	}
	if v.At("analysis_summary", "review_completed").Is(false) {
		return r, failure("review_completed is false")
	}
	r.Findings, err = readItems(v.Get("findings"), "findings", func(item *tree.Value) review.Finding {
		f := nativeFinding(item)
		f.Message = field.Join("\n", f.Message, item.Str("exploit_scenario"), item.Str("recommendation"))
		return f
	})
	return r, err
}
