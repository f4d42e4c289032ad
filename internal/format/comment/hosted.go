package comment

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/review"
)

// These bots post a summary, which is not a finding, and put into it those
// findings that they could not or would not attach to a line.

func copilot(body string) (Post, bool) {
	// Paths have zero-width spaces, at which they may wrap.
	body = strings.ReplaceAll(body, "\u200b", "")
	for line := range strings.Lines(field.Head(body, 200)) {
		after, ok := strings.CutPrefix(line, "Copilot ")
		if ok && containsAny(field.Head(after, 30), "encountered an error", "wasn't able to review",
			"unable to review", "reviewed 0 ") {
			return Post{Failure: strings.TrimSpace(line)}, true
		}
	}
	marks := []string{
		"Comments suppressed due to low confidence", "Suppressed comments (", "Previously missed", "previously missed",
	}
	// Other bots use this heading too, and go on to their findings.
	lower := strings.ToLower(body)
	_, overview, isOverview := strings.Cut(lower, "## pull request overview")
	isOverview = isOverview && (strings.Contains(lower, "copilot") ||
		!strings.Contains(strings.ReplaceAll(overview, "## reviewed changes", ""), "## "))
	if !isOverview && !containsAny(body, "<!-- ccr-overview", "Copilot reviewed ") && !containsAny(body, marks[:2]...) {
		return Post{}, false
	}
	body, _, _ = strings.Cut(body, "- **Files reviewed:**")
	inSection, title := false, ""
	findings := entries(body, func(line string) (field.Place, string, bool) {
		opensSection := containsAny(line, marks...)
		inSection = inSection || opensSection
		// A finding in a block of its own has its badge and title in the summary.
		if summary, ok := between(line, "<summary>", "</summary>"); ok && inSection && !opensSection {
			title = summary
		}
		p := field.SplitPlace(strings.Trim(line, "*`"))
		if !inSection || p.Start == 0 || !strings.ContainsAny(line[:1], "*`") || strings.HasPrefix(line, "* ") {
			return p, "", false
		}
		opening := title
		title = ""
		return p, opening, true
	})
	for i := range findings {
		findings[i].Message = strings.TrimPrefix(strings.TrimPrefix(findings[i].Message, "* "), "- ")
	}
	return Post{Findings: findings, Done: true}, true
}

func greptile(body string) (Post, bool) {
	if strings.Contains(body, "<!-- greptile_outside_diff -->") {
		return Post{Done: true, Findings: entries(body, func(line string) (field.Place, string, bool) {
			item, isItem := strings.CutPrefix(line, "- ")
			item, _, _ = strings.Cut(item, " <a href=")
			_, at, _ := strings.Cut(item, "** `")
			return field.SplitPlace(strings.TrimSuffix(at, "`")), strings.TrimSuffix(item, " `"+at), isItem && at != ""
		})}, true
	}
	_, unanchored, found := strings.Cut(body, "<!-- greptile_failed_comments -->")
	if !found && !containsAny(body, "Greptile Summary", "Greptile Overview", "<!-- greptile_summary -->") {
		return greptileLink(body)
	}
	findings := entries(unanchored, func(line string) (field.Place, string, bool) {
		number, rest, _ := strings.Cut(line, ". `")
		file, lines, closed := strings.Cut(rest, "`")
		start, end := field.Lines(strings.TrimPrefix(lines, ", "))
		isEntry := closed && (start > 0 || lines == "") && strings.Trim(number, "0123456789") == ""
		return field.Place{File: file, Start: start, End: end}, "", isEntry
	})
	return Post{Findings: findings, Done: true}, true
}

// greptileLink reads a post with only a link to Greptile's site, which its notices have too.
func greptileLink(body string) (Post, bool) {
	if !strings.Contains(body, "app.greptile.com") {
		return Post{}, false
	}
	// It gives the count of files in small print, which visible would leave out.
	text := prose.Plain(visible(strings.NewReplacer("<sub>", "", "</sub>", "").Replace(body)))
	done := strings.Contains(text, "Confidence Score") || reportsReview().MatchString(text)
	if !done && len(text) < maxNotice {
		return Post{Failure: text}, true
	}
	return Post{Done: done}, true
}

func gemini(body string) (Post, bool) {
	if strings.Contains(body, "I'm Gemini Code Assist") {
		return Post{}, true // its summary, which comes before the review and also without one
	}
	if !containsAny(body, "gstatic.com/codereviewagent", "-priority.svg)") {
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
	// Its other hidden marks only say whose post it is.
	p := Post{Done: containsAny(body, "<!-- BUGBOT_REVIEW -->", "Bugbot has reviewed", "Bugbot reviewed")}
	if f, ok := Inline(body); ok && strings.Contains(body, "<!-- DESCRIPTION START -->") {
		if places := Locations(body); len(places) > 0 {
			places[0].Fill(&f)
			p.OtherPlaces = map[int][]field.Place{0: field.Others(f, places)}
		}
		p.Findings = []review.Finding{f}
	}
	return p, true
}

func codexCloud(body string) (Post, bool) {
	if strings.Contains(field.Head(body, 50), "Codex usage limits") {
		return Post{Failure: "Codex has reached its usage limit"}, true
	}
	if strings.Contains(body, "<!-- codex-pull-request-review-summary -->") {
		// A table gives the state of each kind of review.
		if containsAny(body, "**Failed**", "**Running**") {
			running := strings.Contains(body, "**Running**")
			return Post{Failure: "Codex's review failed or was still running", Working: running}, true
		}
		return Post{Done: strings.Contains(body, "**Completed**")}, true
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
