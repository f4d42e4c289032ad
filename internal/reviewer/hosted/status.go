package hosted

import (
	"cmp"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A status says how far the bot has come.
type status struct {
	phase phase
	// formal says that a review or a check tells so, and not a mere comment.
	formal bool
	// cutOff says that a check was stopped, so that even what was posted is no whole review.
	cutOff bool
	// unsure says that the bot's words show neither a review nor a refusal.
	unsure bool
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

func (s status) refusal(bot, page string) error {
	what := "made no review"
	if s.unsure {
		what = "gave no sign that it made a review"
	}
	if comment.IsOutOfAllowance(s.said) && !s.unsure {
		return call.Errorf(call.Fatal, "%s: %s %s: %s; run again when its limit allows", page, bot, what, s.said)
	}
	return call.Errorf(call.Failed, "%s: %s %s: %s", page, bot, what, s.said)
}

// status weighs all signs. Only a review, or findings, outrank the bot's word that it made none.
func (a activity) status() status {
	reviews, comments := a.reviewStatus(), a.commentStatus()
	checks := a.checkStatus(reviews.unsure || comments.unsure)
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
		reviews.formal = reviews.formal || len(a.checks) > 0
		return reviews
	}
	signs := []status{reviews, comments, checks}
	if a.thumbsUp {
		signs = append(signs, status{phase: finished, formal: true})
	}
	// A check that fails without saying why may do so for the findings in a summary.
	if checks.phase == unknown && len(a.checks) > 0 && !checks.unsure && !a.hasSummaryWithFindings() {
		signs[2].phase = declined
	}
	s := slices.MaxFunc(signs, compareSigns)
	if s.phase == unknown && checks.unsure {
		s.phase, s.unsure = declined, true // the check has ended, so no more will come
	}
	return s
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

func statusOf(sign comment.Sign, said string) status {
	s := status{said: plain.Clip(said, 200), unsure: sign == comment.Unclear}
	switch sign {
	case comment.Working:
		s.phase = working
	case comment.Declined:
		s.phase = declined
	case comment.Reviewed:
		s.phase = finished
	}
	return s
}

func (a activity) hasSummaryWithFindings() bool {
	return slices.ContainsFunc(a.comments, func(c post) bool { return comment.General(c.Body).PointsAtCode() })
}

// then returns the later of two statuses, unless it tells less.
func (s status) then(later status) status {
	if later.phase == unknown && (s.phase != unknown || s.unsure && !later.unsure) {
		return s
	}
	return later
}

// commentStatus is that of the latest comment that tells anything.
func (a activity) commentStatus() status {
	var s status
	byUpdate := func(a, b post) int { return cmp.Compare(a.Updated, b.Updated) }
	for _, c := range slices.SortedStableFunc(slices.Values(a.comments), byUpdate) {
		s = s.then(statusOf(comment.SignOf(c.Body)))
	}
	return s
}

// reviewStatus takes annotations for a review too.
func (a activity) reviewStatus() status {
	var s status
	for _, r := range a.reviews {
		told := statusOf(comment.SignOfReview(r.Body, r.State))
		// GitHub wraps each single comment in a review with no body, so more may follow such a one.
		if told.phase == finished || told.phase == unknown && r.Body != "" && len(a.inline) > 0 {
			return status{phase: finished, formal: true}
		}
		s = s.then(told)
	}
	if len(a.inline) > 0 || slices.ContainsFunc(a.checks, check.hasFindings) {
		return status{phase: finished}
	}
	return s
}
