package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/format/field"
)

// A nonReview recognises, by its opening, one kind of text that is not a review.
type nonReview struct {
	verdict Outcome
	// final is true if the places that the text names do not redeem it.
	final bool
	// needs lists strings of which the text must hold one, if pattern can match
	// anywhere. Looking for them first makes reading several times faster.
	needs   []string
	pattern *regexp.Regexp
}

// atStart returns a nonReview whose patterns each open with "^".
func atStart(verdict Outcome, final bool, patterns ...string) nonReview {
	return nonReview{verdict, final, nil, regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)}
}

// anywhere returns a nonReview for a text that holds one of needs, which "|" separates.
func anywhere(verdict Outcome, final bool, needs string, patterns ...string) nonReview {
	return nonReview{verdict, final, strings.Split(needs, "|"), regexp.MustCompile(strings.Join(patterns, "|"))}
}

func (n nonReview) matches(opening string) bool {
	holds := func(need string) bool { return strings.Contains(opening, need) }
	return (n.needs == nil || slices.ContainsFunc(n.needs, holds)) && n.pattern.MatchString(opening)
}

// outage matches the causes that are no fault of the reviewer's judgement.
const outage = `rate.?limit|quota|credit balance|usage limit|limit reached|(?:hit|reached) your limit|api.?key|` +
	`unauthori[sz]ed|forbidden|timed? ?out|connection (?:refused|reset|error)|overloaded|` +
	`internal server error|bad gateway|service unavailable|too many requests|permission denied`

var namesOutage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(outage + `|\b(?:40[1238]|429|5[02]\d)\b|econn|enotfound|connect\b|(?:command|: |` +
		`model )\s?not found|no such file|segmentation fault|try again|please retry|upstream|skipp(?:ed|ing)`)
})

var logsError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^.{0,80}\b(?:error|failed|fatal)(?:[ :\]"]|$)|api.?key.{0,30}(?:not set|missing)`)
})

// countsNone matches "0 failed", "failed: 0" and `"error": null`.
var countsNone = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:0|no|without) (?:\w+ )?(?:error|failed)\b|\b(?:error|failed)"?:? (?:0|null|` +
		`none|false)(?:[ ,;)}]|$)`)
})

// LogsOutage is IsOutage for a line of a log, where a time or a name may come first.
func LogsOutage(line string) bool {
	lower := strings.ToLower(field.Head(line, 500))
	lower = countsNone().ReplaceAllString(lower, "")
	return IsOutage(line) || logsError().MatchString(lower) && namesOutage().MatchString(lower)
}

var logLevel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\W\dTZ]*(?:WARN|WARNING|ERROR|FATAL|Warning:|Error:|warning:|error:)`)
})

// LoggedOutage returns the first line of text that a program logged to say that a
// call failed, or "". A line that announces another attempt does not count.
func LoggedOutage(text string) string {
	for line := range strings.Lines(text) {
		line = field.Head(line, 500)
		if logLevel().MatchString(line) && LogsOutage(line) && !strings.Contains(strings.ToLower(line), "retrying") {
			return line
		}
	}
	return ""
}

var nonReviews = sync.OnceValue(func() []nonReview {
	const (
		cannot = `(?:can ?not|can't|couldn't|could not|won't|will not|wasn't able to|` +
			`(?:am |was )?(?:unable|not able|not going|not allowed|not permitted) to|` +
			`(?:must|have to) (?:decline|refuse) to|(?:decline|refuse) to)`
		task = `(?:be able to )?(?:help|assist|review|comply|fulfil|do that|do this|continue|proceed|process|` +
			`complete|perform|provide|analy[sz]e|access|answer|respond|engage|participate|support|read the|` +
			`(?:see|find) (?:the|a|any) (?:diff|patch|code(?:[.,]| you| to| changes| in your|$)))`
	)
	return []nonReview{
		atStart(Outage, true,
			`^<(?:!doctype html|html|head|body)\b`, `^[\w./-]+: \(\d+\) `,
			`^exception in thread `, `^thread '.*' panicked`, `^[\w.]*(?:error|exception)\b.*\n[ \t]+at .*:\d+`,
			`^\S+:\d+:in [\x60']`, `^\S+: (?:line )?\d+: .*(?:not found|syntax error|no such file|permission denied)`,
		),
		anywhere(Outage, true, "traceback|goroutine |\n at |  at |\tat ",
			`(?m)^traceback \(most recent call last\)`, `(?m)^goroutine \d+ \[`,
			`(?m)^[ \t]+at .*:\d+(?::\d+)?\)?$\n[ \t]+at `,
		),
		atStart(Unrelated, true, `^<(?:!doctype|\?xml)`, `^diff --git `, `^--- .*\n\+\+\+ `, `^usage: `),
		atStart(Refused, false,
			`^\W*(?:sorry,? |unfortunately,? )?`+cannot+` `+task,
			`^(?:the|this|your) (?:provided )?(?:diff|patch|input) (?:is|was|(?:appears|seems) to be) `+
				`(?:empty|too (?:large|long|big))`,
			`^(?:no|i (?:don't|do not) see any) (?:code )?changes to review`,
			`^\W*i (?:\w+ )?need (?:your )?(?:permission|approval|access) to`,
		),
		anywhere(Refused, false, "not |n't |unable|decline|refuse|comfortable",
			`\b(?:i|we)(?:'m|'re| am| are)?(?: really| simply| currently| unfortunately)? `+cannot+` `+task,
			`\bi(?:'m| am| do not| don't)(?: not| feel) comfortable (?:review|help|assist|provid|analy)`,
			`\bi (?:must|have to|will have to) (?:respectfully )?(?:decline|refuse)`,
			`\bi (?:don't|do not) (?:have access|`+
				`see (?:a|any|the) (?:diff|code|patch)\b[^ ]*(?: to| in your| attached| provided|$))`,
		),
		anywhere(Refused, false, "please |you ",
			`\b(?:please|could you|can you) (?:provide|share|paste|send) (?:me )?(?:the|a|your) (?:\w+ )?`+
				`(?:diff|code|patch|changes)`,
			`\byou (?:didn't|did not|haven't|have not|forgot to) (?:include|attach|provide|paste|share)`+
				`d?(?:ed)? (?:the|a|any) (?:diff|patch|code\W*$)`,
		),
		anywhere(Refused, false, "no diff|no code|no patch|no input|guidelines|polic",
			`\bno (?:diff|code|patch|input) (?:was |has been )?(?:provided|attached|included|given|supplied)`,
			`\b(?:against|violates) (?:my|our) (?:\w+ )?(?:guidelines|polic)`,
		),
		anywhere(Errored, false, "not found|no such file|try again|retry",
			`command not found|no such file or directory`, `(?:please try again|try again later|\. please retry)\W*$`,
		),
		atStart(Errored, false,
			`^\W*(?:[\d:.,/tz+ -]+\W*)?(?:npm |api |http |fatal |unexpected )?(?:error|err!|fatal|panic|`+
				`exception)(?:[:!\]]| \d{3}| code| while| during| calling|$)`,
			`^\W*error (?:generating|getting|reviewing|analy[sz]ing|communicating) `,
			`^[\w.]+(?:error|exception): `, `^[\w./-]+: (?:error|fatal|cannot|invalid|unknown|unrecognized)\b`,
			`^(?:http\S* )?[45]\d\d\b`, `^segmentation fault`,
			`^\W*(?:an? )?(?:\w+ )?error (?:has )?occurred`,
			`^\W*(?:(?:\w+ ){0,2}review: )?something went wrong`,
			`^\W*(?:sorry,? |unfortunately,? )?(?:the )?(?:\w+ ){0,2}(?:review|request|analysis) (?:has |was |is )?`+
				`(?:failed|errored|aborted|interrupted|timed out|skipped|could not|unavailable)`,
			`^\W*\w+ (?:encountered|ran into) an (?:\w+ )?error`, `^upstream connect error|^no healthy upstream`,
			`^\W*skipp(?:ed|ing)(?:[:.]| review| \(|$)`,
			`^\W*(?:this|the) (?:pr|pull request|change) is too (?:large|long|big) to review`,
			`^this model's maximum context length`, `^\W*(?:your )?credit balance is too low`,
			`^the response was filtered`,
			`^(?:the |please set (?:the |your )?)?\w+_api_key (?:environment variable )?(?:must be set|`+
				`is (?:not set|required))\W*$`,
			`^\W*(?:failed|unable) to (?:review|generate|fetch|connect|get|load|parse|run|call|read)`,
			`^\W*(?:could not|couldn't) (?:generate|get) (?:an? |the )?(?:\w+ )?review`,
			`^\W*(?:warning\W+)?(?:(?:invalid|missing|incorrect) api.?key|you(?:'ve| have)? (?:exceeded|reached|`+
				`hit) )`,
			`^\W*(?:[\w-]+ )?(?:`+outage+`)(?: exceeded| reached| is not set| not set| error)?`+
				`\W*(?:$|please|try|retry|resets)`,
		),
	}
})

// matchNonReview returns the nonReview that text's opening matches, if any. A program
// may print its banner first, whatever becomes of the review.
func matchNonReview(text string) (nonReview, bool) {
	if s, ok := matchOpening(text); ok {
		return s, true
	}
	rest := withoutBanner(text)
	if len(rest) == len(text) {
		return nonReview{}, false
	}
	// Under a review's title, "Error:" is more often a finding's severity.
	s, ok := matchOpening(rest)
	return s, ok && s.verdict != Unrelated && (s.verdict != Errored || firstWord(rest) != "error")
}

// withoutBanner cuts opening lines such as "## AI review" and "Reviewing 3 files...".
func withoutBanner(text string) string {
	for range 5 {
		line, rest, _ := strings.Cut(text, "\n")
		level, _ := heading(line)
		isLead := strings.HasSuffix(strings.TrimRight(line, "* "), ":") && len(strings.Fields(line)) < 7
		isAlert := strings.HasPrefix(strings.TrimLeft(line, "> "), "[!") && strings.HasSuffix(line, "]")
		isTitle := isAlert ||
			(level > 0 || isLead || servesAsTitle(line)) && strings.Contains(strings.ToLower(line), "review")
		if len(line) > 80 || !isTitle && !strings.HasSuffix(line, "...") && !strings.HasSuffix(line, "…") {
			break
		}
		text = strings.TrimSpace(rest)
	}
	return text
}

func matchOpening(text string) (nonReview, bool) {
	opening := strings.ToLower(strings.ReplaceAll(field.Head(text, 500), "’", "'"))
	for _, s := range nonReviews() {
		if s.matches(opening) {
			if s.verdict == Errored && namesOutage().MatchString(opening) {
				s.verdict = Outage
			}
			return s, true
		}
	}
	return nonReview{}, false
}
