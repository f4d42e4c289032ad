package format

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// reportedError returns a Failure if v is a tool's report of an error. Signs
// that could also be a verdict on the change, such as "status": "failed", count
// only if there are no findings.
func reportedError(v *tree.Value, empty bool) error {
	e := v.Get("error")
	if e.Kind() == tree.Object && len(e.Members()) > 0 || e.Is(true) || e.Kind() == tree.String && e.Text() != "" && !e.Is(false) {
		return failure(errorText(e), v.Str("message"), "no reason given")
	}
	if !empty {
		return nil
	}
	if e := v.Get("errors").First(); e != nil {
		return failure(errorText(e), "no reason given")
	}
	if text := v.Str("error_message"); text != "" {
		return failure(text)
	}
	if text := v.Str("message", "detail"); !isFinding(v) && prose.IsDown(text) {
		return failure(text)
	}
	status := strings.ToLower(v.Str("status"))
	if slices.Contains([]string{"error", "failed", "failure", "timeout"}, status) || v.Str("type") == "error" ||
		v.Get("success", "ok").Is(false) || v.Get("is_error").Is(true) || v.Has("message") && v.Has("documentation_url") {
		return failure(v.Str("message", "detail", "reason"), "it did not succeed, and gives no reason")
	}
	return nil
}

// errorText returns the words of an error that is a string or an object.
func errorText(e *tree.Value) string {
	if e.Kind() == tree.String {
		return e.Text()
	}
	return e.Str("message", "detail", "reason", "type", "code")
}
