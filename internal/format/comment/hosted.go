package comment

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// These bots post a summary, which is not a finding, and put into it those
// findings that they could not or would not attach to a line.

func copilot(body string) (Post, bool) {
	if strings.HasPrefix(body, "Copilot ") && containsAny(body, "encountered an error", "wasn't able to review", "unable to review") {
		return Post{Failure: body}, true
	}
	marks := []string{"Comments suppressed due to low confidence", "Suppressed comments (", "Previously missed"}
	// Other bots use this heading too, and go on to their findings.
	lower := strings.ToLower(body)
	_, overview, isOverview := strings.Cut(lower, "## pull request overview")
	isOverview = isOverview && (strings.Contains(lower, "copilot") || !strings.Contains(strings.ReplaceAll(overview, "## reviewed changes", ""), "## "))
	if !isOverview && !containsAny(body, "<!-- ccr-overview", "Copilot reviewed ") && !containsAny(body, marks[:2]...) {
		return Post{}, false
	}
	inSection := false
	findings := entries(body, func(line string) (field.Place, string, bool) {
		inSection = inSection || containsAny(line, marks...)
		p := field.SplitPlace(strings.Trim(line, "*`"))
		return p, "", inSection && p.Start > 0 && strings.ContainsAny(line[:1], "*`")
	})
	for i := range findings {
		findings[i].Message = strings.TrimPrefix(strings.TrimPrefix(findings[i].Message, "* "), "- ")
	}
	return Post{Findings: findings, Done: true}, true
}

func greptile(body string) (Post, bool) {
	_, unanchored, found := strings.Cut(body, "<!-- greptile_failed_comments -->")
	if !found && !containsAny(body, "Greptile Summary", "Greptile Overview", "app.greptile.com") {
		return Post{}, false
	}
	findings := entries(unanchored, func(line string) (field.Place, string, bool) {
		number, rest, _ := strings.Cut(line, ". `")
		file, lines, _ := strings.Cut(rest, "`, ")
		start, end := field.Lines(lines)
		return field.Place{File: file, Start: start, End: end}, "", start > 0 && strings.Trim(number, "0123456789") == ""
	})
	return Post{Findings: findings, Done: true}, true
}

func gemini(body string) (Post, bool) {
	if !containsAny(body, "gstatic.com/codereviewagent", "-priority.svg)", "I'm Gemini Code Assist") {
		return Post{}, false
	}
	findings := entries(body, func(line string) (field.Place, string, bool) {
		name, isHeading := strings.CutPrefix(line, "### ")
		file, lines, _ := strings.Cut(name, " (")
		start, end := field.Lines(lines)
		return field.Place{File: file, Start: start, End: end}, "", isHeading && start > 0
	})
	return Post{Findings: findings, Done: true}, true
}

func bugbot(body string) (Post, bool) {
	if !containsAny(body, "<!-- BUGBOT_", "<!-- DESCRIPTION START -->", "Bugbot has reviewed", "Bugbot reviewed") {
		return Post{}, false
	}
	p := Post{Done: true}
	if f, ok := Inline(body); ok && strings.Contains(body, "<!-- DESCRIPTION START -->") {
		if locations, _ := between(body, "LOCATIONS START", "LOCATIONS END"); locations != "" {
			first, _, _ := strings.Cut(strings.TrimSpace(locations), "\n")
			field.SplitPlace(strings.TrimSpace(first)).Fill(&f)
		}
		p.Findings = []review.Finding{f}
	}
	return p, true
}

func codexCloud(body string) (Post, bool) {
	if strings.HasPrefix(body, "You have reached your Codex usage limits") {
		return Post{Failure: "Codex has reached its usage limit"}, true
	}
	if !containsAny(body, "💡 Codex Review", "Codex Review: Didn't find") {
		return Post{}, false
	}
	findings := entries(body, func(line string) (field.Place, string, bool) {
		p := field.Link(line)
		return p, "", strings.HasPrefix(line, "http") && p.File != ""
	})
	return Post{Findings: findings, Done: true}, true
}
