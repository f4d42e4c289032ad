package comment

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/review"
)

const reviewdogMark = "<sub>reported by [reviewdog]"

// reviewdogComment reads "🚫 **[tool]** <code> <sub>reported by …</sub><br>message".
func reviewdogComment(body string) (f review.Finding, ok bool) {
	head, rest, ok := strings.Cut(body, reviewdogMark)
	if !ok {
		return f, false
	}
	_, message, _ := strings.Cut(rest, "</sub>")
	f = prose.Describe(visible(message))
	f.File, f.LineStart, f.LineEnd = "", 0, 0
	switch {
	case strings.Contains(head, "🚫"):
		f.Severity = review.High
	case strings.Contains(head, "⚠"):
		f.Severity = review.Medium
	case strings.Contains(head, "📝"):
		f.Severity = review.Info
	}
	if code, found := between(head, "<", ">"); found {
		code, _, _ = strings.Cut(strings.TrimPrefix(code, "["), "](")
		f.Category = field.Join(", ", code, f.Category)
	}
	return f, f.Message != ""
}

// reviewdogOverflow reads the review body that holds the comments beyond the
// thirtieth: each with a link to its lines or, from older releases, as
// "[path|12 col 1|](link) message".
func reviewdogOverflow(body string) (Post, bool) {
	if !strings.HasPrefix(body, "Remaining comments which cannot be posted") {
		return Post{}, false
	}
	var p Post
	for piece := range strings.SplitSeq(body, "<hr>") {
		piece, _, _ = strings.Cut(piece, "\n</details>")
		piece = strings.TrimSpace(piece)
		last := strings.LastIndexByte(piece, '\n') + 1
		place := field.Link(piece[last:])
		if place.File != "" {
			piece = piece[:last]
		}
		if f, ok := reviewdogComment(piece); ok {
			place.Fill(&f)
			p.Findings = append(p.Findings, f)
		}
	}
	if !strings.Contains(body, reviewdogMark) {
		p.Findings = entries(body, func(line string) (field.Place, string, bool) {
			link, _ := between(line, "|](", ")")
			_, message, _ := strings.Cut(line, link+")")
			place := field.Link(link)
			return place, message, place.File != ""
		})
	}
	return p, true
}
