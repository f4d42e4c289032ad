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
		(v.Has("manifest", "llm") || v.Get("summary").Kind() == tree.Object || comment.Has("content") || comment == nil))
}

func readOpenCodeReview(v *tree.Value) (r Review, err error) {
	status, failed := v.Str("status"), v.At("manifest", "coverage", "failed").First()
	if err := reportedError(v, false); err != nil {
		return r, err
	}
	// A file that was not reviewed may be the one with the defect.
	if failed != nil || status == "failed" || status == "error" || status == "partial" || status == "skipped" || status == "completed_with_errors" {
		return r, failure("its status is " + status + ": " + cmp.Or(v.Str("message"), failed.Str("reason", "error", "path"), "not every file was reviewed"))
	}
	r.Model = strings.Clone(v.Get("llm").Str("model"))
	r.Usage = call.Usage{Input: v.At("summary", "input_tokens").Int(), Output: v.At("summary", "output_tokens").Int()}
	if v.Has("comments") && v.Get("comments") == nil && (status == "success" || strings.HasPrefix(status, "complete")) {
		return r, nil
	}
	r.Findings, err = readItems(v.Get("comments"), "comments", nativeFinding)
	return r, err
}
