package format

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/format/tree"
	"github.com/reviewtest/reviewtest/review"
)

// reportedError returns a Failure if v is a tool's report of an error. Signs
// that could also be a verdict on the change, such as "status": "failed", count
// only if there are no findings.
func reportedError(v *tree.Value, empty bool) error {
	e := v.Get("error")
	if e.Kind() == tree.Object && len(e.Members()) > 0 || e.Is(true) ||
		e.Kind() == tree.String && e.Text() != "" && !e.Is(false) {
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
	// A finding has a status and a message of its own.
	if isFinding(v) && !slices.Contains([]string{"error", "failed"}, strings.ToLower(v.Str("status", "type"))) {
		return nil
	}
	account := v.Str("message", "msg", "detail", "reason", "warning", "title", "summary")
	if status := failedStatus(v); status != "" {
		return failure(account, "its status is "+status)
	}
	if v.Str("type") == "error" || v.Get("success", "ok", "completed").Is(false) || v.Get("is_error").Is(true) ||
		v.Get("skipped").Is(true) || v.Has("message") && v.Has("documentation_url") {
		return failure(account, "it did not succeed, and gives no reason")
	}
	for _, m := range v.Members() {
		if text := failureIn(m); text != "" {
			return failure(text)
		}
	}
	return nil
}

// failedStatus returns the status of v if it says that the review was not made or not
// finished, or else "".
func failedStatus(v *tree.Value) string {
	if status := v.Get("status", "status_code", "http_status", "code"); isFailedStatus(status) {
		return status.Text()
	}
	return ""
}

// isFailedStatus accepts a word for a failure, or an HTTP status from 400.
func isFailedStatus(status *tree.Value) bool {
	n, words := status.Int(), field.Words(field.Head(status.Text(), 40))
	return 400 <= n && n < 600 || len(words) > 0 && words[0] != "no" && slices.ContainsFunc(words, namesFailure)
}

func namesFailure(word string) bool {
	stems := []string{
		"error", "fail", "timeout", "timed", "skip", "limit", "quota", "throttl", "cancel", "abort", "unavailable",
		"pending", "queued", "running", "progress", "partial", "incomplete", "truncated",
	}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}

// failureIn returns the text of a field that tells why there is no review, or "".
func failureIn(m *tree.Value) string {
	key := strings.TrimSuffix(strings.ToLower(m.Key()), "s")
	isWarning := key == "warning"
	if !isWarning && !slices.Contains([]string{"message", "msg", "detail", "reason", "summary", "note"}, key) {
		return ""
	}
	texts := m.Strings()
	for _, text := range texts[:min(len(texts), 16)] {
		isMessage := key == "message" || key == "detail"
		if prose.IsFailureText(text) || isMessage && prose.IsOutage(text) || isWarning && prose.LogsOutage(text) {
			return text
		}
	}
	return ""
}

// loggedFailure returns a Failure if r is clean, and the text around its JSON shows
// that the program only fell back on an empty list.
func loggedFailure(r Review, text string) error {
	if len(r.Findings) > 0 {
		return nil
	}
	if line := prose.LoggedOutage(text); line != "" {
		return failure(line)
	}
	return nil
}

// outageAsFinding returns a Failure if the only finding has no place, and is the
// error that the reviewer's own call ended with.
func outageAsFinding(findings []review.Finding) error {
	if len(findings) != 1 || findings[0].File != "" || findings[0].LineStart > 0 {
		return nil
	}
	if text := findings[0].Message; len(text) < 300 && prose.IsOutage(text) {
		return failure(text)
	}
	return nil
}

// checkOutputTokens returns a Failure if a tool counts the model's output tokens,
// and there were none. Some gateways count nothing, so a finding with a file is
// proof enough that a model answered.
func checkOutputTokens(r Review, count *tree.Value) error {
	hasFile := func(f review.Finding) bool { return f.File != "" }
	if count.Kind() != tree.Number || count.Float() != 0 || slices.ContainsFunc(r.Findings, hasFile) {
		return nil
	}
	return failure("it counts 0 output tokens, so no model wrote a review")
}

// errorText returns the words of an error that is a string or an object.
func errorText(e *tree.Value) string {
	if e.Kind() == tree.String {
		return e.Text()
	}
	return e.Str("message", "detail", "reason", "type", "code")
}
