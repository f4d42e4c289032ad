package format

import (
	"cmp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// This file reads alibaba/open-code-review.

func isOpenCodeReview(v *tree.Value) bool {
	comment := v.Get("comments").First()
	return v.Has("comments") && !v.Has("findings") && (comment.Has("existing_code") || v.Has("status") &&
		(v.Has("manifest", "llm") || v.Get("summary").Kind() == tree.Object || comment.Has("content") ||
			comment == nil))
}

func readOpenCodeReview(v *tree.Value) (r Review, err error) {
	status, failed := v.Str("status"), v.At("manifest", "coverage", "failed").First()
	if err := reportedError(v, false); err != nil {
		return r, err
	}
	// A file that was not reviewed may be the one with the defect.
	if failed != nil || failedStatus(v) != "" {
		reason := cmp.Or(v.Str("message"), failed.Str("reason", "error", "path"), "not every file was reviewed")
		return r, failure("its status is " + status + ": " + reason)
	}
	r.Model = strings.Clone(v.Get("llm").Str("model"))
	outputTokens := v.At("summary", "output_tokens")
	r.Usage = call.Usage{Input: v.At("summary", "input_tokens").Int(), Output: outputTokens.Int()}
	isComplete := status == "success" || strings.HasPrefix(status, "complete")
	if !isComplete || !v.Has("comments") || v.Get("comments") != nil {
		r.Findings, err = readItems(v.Get("comments"), "comments", nativeFinding)
	}
	if err == nil && len(r.Findings) == 0 {
		err = reportedError(v, true)
	}
	return r, cmp.Or(err, checkOutputTokens(r, outputTokens))
}
