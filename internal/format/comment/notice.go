package comment

import (
	"regexp"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/prose"
)

// notice matches the opening with which a service says that it will not review.
// Each pattern has the service, the account or the pull request as its subject,
// since a finding may speak of limits too.
var notice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\[!\w+\]\s*)?(?:sorry,? (?:@\S+ )?)?(?:` + strings.Join([]string{
		`(?:you|(?:this|your) (?:account|organi[sz]ation|team)) (?:have|has) (?:reached|used|hit|` +
			`exceeded) .{0,50}(?:limit|budget|quota|credits)`,
		`your (?:free )?trial has (?:ended|expired)`,
		`(?:this|your) (?:pr|pull request|merge request) is (?:too (?:large|big) for \w+ to review|` +
			`larger than the review limit)`,
		`too many files changed for review`,
		`\w{3,} (?:couldn't|could not) run(?: -|:|\n|$)`,
		`\w{3,} (?:is unable|was unable|wasn't able) to (?:review|generate a review)`,
		`to use \w+ here, create `,
		`claude code is working`,
	}, "|") + `)`)
})

// isNotice accepts a service's word that it made no review.
func isNotice(text string) bool {
	return len(text) < maxNotice && notice().MatchString(strings.ToLower(strings.ReplaceAll(text, "’", "'"))) &&
		field.Find(text).Start == 0
}

const allowance = `(?:limit|quota|credit|budget|trial)s?`

// noReview matches the usual words for a review that was not made. Unlike notice, it may match a
// remark about the code, so it is only for a text that points at none.
var noReview = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		allowance + ` (?:\w+ ){0,2}(?:reached|exceeded|hit|used up|exhausted|ended|expired)\b`,
		`\b(?:reached|exceeded|hit|used up|out of) [^.\n]{0,40}` + allowance + `\b`,
		`rate.?limited`,
		`^(?:error|skipped)\b`,
		`reviews? (?:was |is |are )?(?:skipped|paused|disabled|failed)`,
		`skipp(?:ed|ing) (?:this|the|review)`,
		`(?:failed to|unable to|could not|couldn't) (?:run|review)`,
		`no (?:reviewable )?files (?:to|were) review`,
	}, "|"))
})

// refuses accepts a short text that says that there is no review. Of one that also approves,
// only the first sentence counts.
func refuses(text string, approves bool) bool {
	if len(text) >= maxNotice || prose.Describes(text) {
		return false
	}
	if approves {
		text, _, _ = strings.Cut(strings.ReplaceAll(text, "\n", ". "), ". ")
	}
	return noReview().MatchString(condition().ReplaceAllString(text, ""))
}

// condition matches a clause that does not say that something has happened.
var condition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:if|when|once|until) [^,.\n]*`)
})

// noticeWithin returns the line of a short summary that is a notice, or "". A summary may speak
// of limits in the code, so the line has to be about the service or to address its customer.
func noticeWithin(body string) string {
	text := prose.Plain(visible(body))
	if len(text) >= maxNotice {
		return ""
	}
	for line := range strings.SplitSeq(text, "\n") {
		words := field.Words(field.Head(line, 20))
		addresses := len(words) > 0 && (words[0] == "you" || words[0] == "your")
		if isNotice(line) || addresses && refuses(line, false) {
			return line
		}
	}
	return ""
}

var namesAllowance = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:rate|usage).?limit|quota|credit|\btrial\b`)
})

// IsOutOfAllowance reports whether further pull requests would get the same refusal.
func IsOutOfAllowance(refusal string) bool { return namesAllowance().MatchString(refusal) }
