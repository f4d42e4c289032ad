package comment

import (
	"regexp"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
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
	return len(text) < 1000 && notice().MatchString(strings.ToLower(strings.ReplaceAll(text, "’", "'"))) &&
		field.Find(text).Start == 0
}
