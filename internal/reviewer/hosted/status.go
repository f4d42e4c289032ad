package hosted

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// A status says how far the bot has come.
type status struct {
	phase phase
	// formal says that a review or a check tells so, and not a mere comment.
	formal bool
	// cutOff says that a check was stopped, so that even what was posted is no whole review.
	cutOff bool
	// said is the bot's word on why there is no review, or its latest.
	said string
}

type phase int

const (
	// unknown is that of silence, and of a post such as a greeting.
	unknown phase = iota
	working
	finished
	// declined is a review that was skipped, was rate limited or failed.
	declined
)

func (s status) isFinal() bool { return s.phase == finished || s.phase == declined }

// quietTime returns how long the status has to hold. A bot may say that it skips a pull
// request and then obey the trigger, so a refusal always has to hold for long.
func (s status) quietTime(p pace) time.Duration {
	if s.phase == finished && s.formal {
		return p.short
	}
	return p.long
}

// allowanceUsedUp matches a refusal that further pull requests would get too.
var allowanceUsedUp = regexp.MustCompile(`(?i)rate.?limit|usage limit|quota|credits|trial has`)

func (s status) refusal(bot, page string) error {
	if allowanceUsedUp.MatchString(s.said) {
		return call.Errorf(call.Fatal, "%s: %s made no review: %s; run again when its limit allows", page, bot, s.said)
	}
	return call.Errorf(call.Failed, "%s: %s made no review: %s", page, bot, s.said)
}

// status weighs all signs. Only a review, or findings, outrank the bot's word that it made none.
func (a activity) status() status {
	checks, reviews, comments := a.checkStatus(), a.reviewStatus(), a.commentStatus()
	switch {
	case checks.phase == working, checks.cutOff:
		return checks
	case comments.phase == working:
		// Some bots never take their note of progress away.
		if checks.phase == finished && reviews.phase == finished {
			return checks
		}
		if reviews.phase == finished {
			return status{phase: finished}
		}
		return comments
	case reviews.phase == finished:
		reviews.formal = reviews.formal || checks.said != ""
		return reviews
	}
	signs := []status{reviews, comments, checks}
	if a.thumbsUp {
		signs = append(signs, status{phase: finished, formal: true})
	}
	// A check that fails without saying why may do so for the findings in a summary.
	if checks.phase == unknown && checks.said != "" && !a.hasSummaryWithFindings() {
		signs[2].phase = declined
	}
	return slices.MaxFunc(signs, compareSigns)
}

// compareSigns ranks a later phase higher, then a formal sign, and then one with words.
func compareSigns(a, b status) int {
	rank := func(s status) int {
		switch {
		case s.formal:
			return 2
		case s.said != "":
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(rank(a), rank(b)))
}

// statusOf says what one text tells of the review.
func statusOf(body string) status {
	p := comment.General(body)
	s := status{said: plain.Clip(cmp.Or(p.Failure, body), 200)}
	switch {
	case p.Working || comment.IsProgress(body):
		s.phase = working
	case p.Failure != "":
		s.phase = declined
	case p.Done || pointsAtCode(p):
		s.phase = finished
	}
	return s
}

func pointsAtCode(p comment.Post) bool {
	return len(p.Anchors) > 0 || slices.ContainsFunc(p.Findings, func(f review.Finding) bool { return f.File != "" })
}

func (a activity) hasSummaryWithFindings() bool {
	return slices.ContainsFunc(a.comments, func(c post) bool { return pointsAtCode(comment.General(c.Body)) })
}

// commentStatus is that of the latest comment that tells anything.
func (a activity) commentStatus() status {
	var latest status
	byUpdate := func(a, b post) int { return cmp.Compare(a.Updated, b.Updated) }
	for _, c := range slices.SortedStableFunc(slices.Values(a.comments), byUpdate) {
		if s := statusOf(c.Body); s.phase != unknown || latest.phase == unknown {
			latest = s
		}
	}
	return latest
}

// reviewStatus takes annotations for a review too.
func (a activity) reviewStatus() status {
	var s status
	for _, r := range a.reviews {
		switch told := statusOf(r.Body); {
		case r.Body == "" && r.State == "COMMENTED":
			// GitHub wraps each single comment in such a review, so more may follow.
		case told.phase == working || told.phase == declined:
			s = told
		default:
			return status{phase: finished, formal: true}
		}
	}
	if len(a.inline) > 0 || slices.ContainsFunc(a.checks, check.hasFindings) {
		return status{phase: finished}
	}
	return s
}

// noReview matches the words with which a check says that it reviewed nothing. Bots let
// such a check succeed, so that it does not block a merge.
var noReview = regexp.MustCompile(`(?i)^(?:error|skipped)\b|review (?:was |is )?(?:skipped|paused|disabled|failed)|` +
	`skipp(?:ed|ing) (?:this|the|review)|rate.?limited|limit (?:reached|exceeded)|` +
	`(?:failed to|unable to|could not|couldn't) (?:run|review)|no (?:reviewable )?files (?:to|were) review`)

// checkStatus is that of the check that is furthest from success. Its phase is unknown for
// one that failed, which may mean findings or a crash.
func (a activity) checkStatus() status {
	var all status
	for _, c := range a.checks {
		text := strings.TrimSpace(c.title + "\n" + c.report)
		s := status{said: plain.Clip(fmt.Sprintf("its check %q ended as %s. %s", c.name, c.conclusion, text), 300)}
		switch {
		case c.conclusion == "":
			return status{phase: working, said: fmt.Sprintf("its check %q was still running", c.name)}
		case c.conclusion == "cancelled" || c.conclusion == "timed_out" || c.conclusion == "stale":
			s.phase, s.cutOff = declined, true
		case c.conclusion == "skipped" || c.conclusion == "error" || c.saysNoReview():
			s.phase = declined
		case c.conclusion == "success":
			s.phase, s.formal = finished, true
		}
		if all.said == "" || all.phase == finished || s.cutOff {
			all = s
		}
	}
	return all
}

// saysNoReview reads only a short report, since a long one is about the change.
func (c check) saysNoReview() bool {
	return noReview.MatchString(c.title) || len(c.report) <= 200 && noReview.MatchString(c.report)
}

func (c check) hasFindings() bool {
	return len(c.annotations) > 0 || c.conclusion != "success" && pointsAtCode(comment.General(c.report))
}
