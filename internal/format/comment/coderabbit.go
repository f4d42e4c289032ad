package comment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// codeRabbitTags reads a line such as "_⚠️ Potential issue_ | _🟠 Major_" or
// "**Major** · **Security & Privacy**".
func codeRabbitTags(line string) (f review.Finding, ok bool) {
	if len(line) > 200 {
		return f, false
	}
	tags := strings.Split(strings.ReplaceAll(line, " · ", "|"), "|")
	bold := false
	for _, tag := range tags {
		tag = strings.TrimSpace(tag)
		switch {
		case len(tag) > 2 && tag[0] == '_' && tag[len(tag)-1] == '_' && tag[1] >= 0x80: // it opens with an emoji
		case len(tags) > 1 && strings.HasPrefix(tag, "**") && strings.HasSuffix(tag, "**") && len(field.Words(tag)) < 4:
			bold = true
		default:
			return f, false
		}
		name := strings.Join(field.Words(tag), " ")
		switch severity := field.Severity(name); {
		case severity != 0:
			f.Severity = severity
		case strings.HasPrefix(name, "nitpick"):
			f.Severity = cmp.Or(f.Severity, review.Info)
		case strings.HasPrefix(name, "security"):
			f.Category = "security"
		case strings.HasPrefix(name, "performance"):
			f.Category = "performance"
		}
	}
	// Other bots put a finding's title in bold beside its severity.
	return f, !bold || f.Severity != 0 && containsAny(line, "Quick win", "Heavy lift", "Low value", "Poor tradeoff",
		"Potential issue", " & ", "Functional Correctness")
}

func codeRabbit(body string) (Post, bool) {
	switch {
	case containsAny(body, "rate limited by coderabbit.ai"):
		return Post{Failure: "CodeRabbit was rate limited"}, true
	case containsAny(body, "failure by coderabbit.ai"):
		return Post{Failure: "CodeRabbit's review failed"}, true
	case containsAny(body, "skip review by coderabbit.ai", "review paused by coderabbit.ai"):
		return Post{Failure: "CodeRabbit skipped the review"}, true
	case containsAny(body, "review in progress by coderabbit.ai"):
		return Post{Failure: "CodeRabbit's review was still in progress", Working: true}, true
	case containsAny(body, "reply by CodeRabbit"):
		// It answers a command, whatever then becomes of the review.
		if strings.Contains(body, "Action failed</summary>") {
			return Post{Failure: "CodeRabbit's review failed"}, true
		}
		return Post{}, true
	case containsAny(body, "status by CodeRabbit"):
		return Post{}, true // the state of another task, such as an autofix
	case !containsAny(body, "Actionable comments posted:", "Outside diff range comments (", "Nitpick comments (",
		"by coderabbit.ai",
		"comment by CodeRabbit", "Summary by CodeRabbit", "<!-- coderabbit-ai-generated"):
		return Post{}, false
	}
	var section, file string
	findings := entries(body, func(line string) (field.Place, string, bool) {
		if name, ok := countedHeading(line); ok {
			if words := field.Words(name); slices.Contains(words, "comments") && strings.Contains(name, " ") {
				section, file = strings.Join(words, " "), ""
			} else {
				file = name
			}
			return field.Place{}, "", false
		}
		p, rest := codeRabbitEntry(line, file)
		// "Additional comments" are praise and notes that CodeRabbit chose not to post.
		if p.Start == 0 || section == "" || strings.Contains(section, "additional") {
			return field.Place{}, "", false
		}
		if _, tagged := codeRabbitTags(visible(rest)); strings.Contains(section, "nitpick") && !tagged && rest != "" {
			rest = "[nitpick] " + rest
		}
		return p, rest, true
	})
	// Its hidden marks only say whose post it is.
	done := containsAny(strings.ToLower(body), "actionable comments", "walkthrough", "summary by coderabbit",
		"review status", "comments (")
	p := Post{Findings: findings, Done: done, OtherPlaces: map[int][]field.Place{}}
	for i, f := range findings {
		p.OtherPlaces[i] = field.Others(f, Locations(f.Message))
	}
	return p, true
}

// countedHeading reads a summary or a bold line that names a section or, within
// one, a file, and counts its entries: "db.py (2)" or "db.py: 2".
func countedHeading(line string) (name string, ok bool) {
	name, ok = between(line, "<summary>", "</summary>")
	if !ok {
		name, ok = line, strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") &&
			strings.Contains(line, " comments")
	}
	if !ok {
		return "", false
	}
	name = strings.TrimSuffix(strings.Trim(visible(name), "* "), ")")
	uncounted := strings.TrimRight(name, "0123456789")
	for _, mark := range []string{" (", ": "} {
		if name, ok := strings.CutSuffix(uncounted, mark); ok {
			return name, true
		}
	}
	return "", false
}

// codeRabbitEntry reads the line that opens a finding: "`12-14`: text" under a
// file, or else "`db.py:12-14`" alone.
func codeRabbitEntry(line, file string) (p field.Place, rest string) {
	line, quoted := strings.CutPrefix(strings.TrimPrefix(line, "Line range hint "), "`")
	at, rest, closed := strings.Cut(line, "`")
	// Under "Comments failed to post", the lines have no backticks.
	lines, text, ok := strings.Cut(line, ": ")
	if !quoted && ok && file != "" && strings.Trim(lines, "0123456789-") == "" {
		at, rest, quoted, closed = lines, ":"+text, true, true
	}
	if !quoted || !closed {
		return p, ""
	}
	if rest == "" && file == "" {
		return field.SplitPlace(at), ""
	}
	if rest, ok := strings.CutPrefix(rest, ":"); ok {
		p.File = file
		p.Start, p.End = field.Lines(at)
		return p, strings.TrimSpace(rest)
	}
	return p, ""
}
