package hosted

import (
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// checkStatus is that of the check that is furthest from success. Its phase is unknown for
// one that failed, which may mean findings or a crash. doubted says that the bot has posted
// what may be a notice.
func (a activity) checkStatus(doubted bool) status {
	var all status
	for i, c := range a.checks {
		s := c.status(doubted)
		if s.phase == working {
			return s
		}
		if i == 0 || s.cutOff || all.unsure || all.phase == finished && !s.unsure {
			all = s
		}
	}
	return all
}

// status does not take success for a review. Bots let a check succeed when they review
// nothing, so that it does not block a merge.
func (c check) status(doubted bool) status {
	if c.conclusion == "" {
		return status{phase: working, said: fmt.Sprintf("its check %q was still running", c.name)}
	}
	titleSign, title := comment.SignOf(c.title)
	if c.onlyNamesItself() {
		titleSign = comment.Silent
	}
	reportSign, report := comment.SignOf(c.report)
	shows := func(sign comment.Sign) bool { return titleSign == sign || reportSign == sign }

	said := fmt.Sprintf("its check %q ended as %s. %s %s", c.name, c.conclusion, title, report)
	s := status{said: plain.Clip(said, 300)}
	switch {
	case c.conclusion == "cancelled" || c.conclusion == "timed_out" || c.conclusion == "stale":
		s.phase, s.cutOff = declined, true
	case c.conclusion == "skipped" || c.conclusion == "error" || shows(comment.Declined):
		s.phase = declined
	case c.conclusion != "success":
	case shows(comment.Reviewed), !doubted && !shows(comment.Unclear) && !shows(comment.Working):
		s.phase, s.formal = finished, true
	default:
		s.unsure = true
	}
	return s
}

// onlyNamesItself accepts a title such as "Bugbot Review" on the check "Cursor Bugbot".
func (c check) onlyNamesItself() bool {
	name := strings.TrimSuffix(strings.ToLower(c.title), " review")
	return strings.Contains(strings.ToLower(c.name), name)
}

func (c check) hasFindings() bool {
	return len(c.annotations) > 0 || c.conclusion != "success" && comment.General(c.report).PointsAtCode()
}
