package comment

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// codeRabbitTags reads a line such as "_⚠️ Potential issue_ | _🟠 Major_".
func codeRabbitTags(line string) (f review.Finding, ok bool) {
	if len(line) > 200 {
		return f, false
	}
	for tag := range strings.SplitSeq(line, "|") {
		tag = strings.TrimSpace(tag)
		// Each tag is in italics and opens with an emoji.
		if len(tag) < 3 || tag[0] != '_' || tag[len(tag)-1] != '_' || tag[1] < 0x80 {
			return f, false
		}
		_, name, _ := strings.Cut(tag[1:len(tag)-1], " ")
		switch severity := field.Severity(name); {
		case severity != 0:
			f.Severity = severity
		case strings.HasPrefix(name, "Nitpick"):
			f.Severity = review.Info
		case strings.HasPrefix(name, "Security"):
			f.Category = "security"
		case strings.HasPrefix(name, "Performance"):
			f.Category = "performance"
		}
	}
	return f, true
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
		return Post{Failure: "CodeRabbit's review was still in progress"}, true
	case !containsAny(body, "Actionable comments posted:", "Outside diff range comments (", "Nitpick comments (", "by coderabbit.ai",
		"comment by CodeRabbit", "reply by CodeRabbit", "Summary by CodeRabbit"):
		return Post{}, false
	}
	var section, file string
	findings := entries(body, func(line string) (field.Place, string, bool) {
		// A summary names a section or, within one, a file.
		if summary, ok := between(line, "<summary>", "</summary>"); ok {
			name, _, _ := strings.Cut(summary, " (")
			if words := field.Words(name); slices.Contains(words, "comments") && strings.Contains(name, " ") {
				section = strings.Join(words, " ")
			} else if strings.HasSuffix(summary, ")") {
				file = name
			}
			return field.Place{}, "", false
		}
		lines, rest, ok := strings.Cut(strings.TrimPrefix(line, "Line range hint "), "`:")
		start, end := field.Lines(lines)
		// "Additional comments" are praise and notes that CodeRabbit chose not to post.
		if !ok || !strings.HasPrefix(lines, "`") || start == 0 || section == "" || strings.Contains(section, "additional") {
			return field.Place{}, "", false
		}
		if rest = strings.TrimSpace(rest); strings.Contains(section, "nitpick") && !strings.HasPrefix(rest, "_") {
			rest = "[nitpick] " + rest
		}
		return field.Place{File: file, Start: start, End: end}, rest, true
	})
	return Post{Findings: findings, Done: true}, true
}
