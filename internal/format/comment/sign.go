package comment

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/review"
)

// A Sign is what one of a bot's texts shows about its review. Vendors word their notices
// in endless ways, so only evidence of a review makes Reviewed. A notice in new words is
// Unclear.
type Sign int

// The signs.
const (
	// Silent is an empty text, or a known bot's post about something else.
	Silent Sign = iota
	Unclear
	// Plausible shows a review only as the text of a submitted review or a successful check.
	Plausible
	Working
	Reviewed
	// Declined is the bot's word that it skipped the review or failed.
	Declined
)

// maxNotice is a length in bytes that no notice reaches.
const maxNotice = 1000

// SignOf reads a post, or a text of a check. said is what it says, without markup.
func SignOf(body string) (sign Sign, said string) {
	p, text := General(body), prose.Plain(visible(body))
	switch {
	case p.Failure != "" && p.Working:
		return Working, p.Failure
	case IsProgress(body):
		return Working, text
	case p.Failure != "":
		return Declined, p.Failure
	case p.Known && p.Done, p.PointsAtCode():
		return Reviewed, text
	}
	approves := p.Done && len(p.Findings) == 0
	// Gemini Code Assist gives a clean review this title, and no mark of its own.
	untitled, titled := strings.CutPrefix(text, "Code Review\n")
	namesHarm := slices.ContainsFunc(p.Findings, func(f review.Finding) bool { return prose.Novelty(nil)(f.Message) })
	switch {
	case refuses(untitled, approves):
		return Declined, text
	case p.Known, text == "":
		return Silent, text
	case approves, p.Done && namesHarm, reportsReview().MatchString(text):
		return Reviewed, text
	case titled, len(text) >= maxNotice, saysOnlyDone(text):
		return Plausible, text
	}
	return Unclear, text
}

// SignOfReview is SignOf for a submitted review in one of GitHub's states. It never
// returns Plausible.
func SignOfReview(body, state string) (sign Sign, said string) {
	sign, said = SignOf(body)
	hasVerdict := state == "APPROVED" || state == "CHANGES_REQUESTED"
	if sign == Plausible || hasVerdict && (sign == Silent || sign == Unclear) {
		return Reviewed, said
	}
	return sign, said
}

// PointsAtCode reports whether a finding of the post names its file.
func (p Post) PointsAtCode() bool {
	return len(p.Anchors) > 0 || slices.ContainsFunc(p.Findings, func(f review.Finding) bool { return f.File != "" })
}

// reportsReview matches a sentence that opens by saying that the review was made.
var reportsReview = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^|[.:!] )\W*(?:` + strings.Join([]string{
		`(?:(?:the|code|ai) )?(?:review|analysis) (?:is )?(?:complete|completed|finished|done)\b`,
		`(?:\w+ )?(?:completed|finished) (?:the |its )?review\b`,
		`(?:i (?:have )?|\w+ has )?reviewed (?:the|this|your|all|[1-9])`,
		`[1-9]\d* files? reviewed`,
	}, "|") + `)`)
})

func saysOnlyDone(text string) bool {
	words := field.Words(text)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.Contains([]string{"review", "done", "ok", "success", "passed", "completed", "finished"}, word)
	})
}
