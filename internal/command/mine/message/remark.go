package message

import (
	"slices"
	"strings"
)

var (
	blocks = pattern("(?s)```.*?(?:```|$)|<!--.*?-->|!\\[[^\\]]*\\]\\([^)]*\\)|\\*\\*|(?m:^>[^\n]*)|</?(?:b|i|p|br|" +
		"em|strong|code|sub|sup)>")
	// badges is a bot's first line, such as "_Potential issue_ | _Major_".
	badges = pattern(`^\s*_[^_\n]{1,40}_(?: *\| *_[^_\n]{1,40}_)* *\r?\n`)
	link   = pattern(`\[([^\]]*)\]\(https?://[^)]*\)`)
)

// Remark returns what a review comment says, without its code blocks, quotations,
// images and folded parts.
func Remark(comment string) string {
	text := badges().ReplaceAllString(unfolded(blocks().ReplaceAllString(comment, "")), "")
	return FirstSentences(link().ReplaceAllString(text, "$1"), 600)
}

// unfolded leaves out the details elements, which may nest.
func unfolded(text string) string {
	for {
		before, after, closed := strings.Cut(text, "</details>")
		start := strings.LastIndex(before, "<details")
		if !closed || start < 0 {
			return text
		}
		text = before[:start] + after
	}
}

var (
	aside = pattern(`(?i)^[\W_]*(?:nit(?:s|pick[a-z]*)?(?:[\W_]|$)|(?:optional|minor|fyi|non-?blocking)(?: ` +
		`*[:,)\]*_]| [-–—] | (?:nit|point|thing|comment|suggestion))|\w+ \((?:non-?blocking|optional|minor))`)
	// compliment is one sentence that opens with a cheer.
	compliment = pattern(`(?i)^\W*(?:praise\**:|(?:nice|great|neat|cool|lgtm|thanks|love (?:it|this))[,!] ` +
		`[^.?!]*[.!]*\W*$)`)
	objection = []string{"but", "though", "although", "however", "not", "please", "should", "could", "needs"}
	cheers    = []string{"lgtm", "nice", "thanks", "great", "good", "neat", "cool", "done", "+1"}
)

// IsAside reports whether a review comment marks itself as one that need not be met.
func IsAside(comment string) bool { return aside().MatchString(comment) }

// FindsNoFault reports whether a review comment finds no fault.
func FindsNoFault(comment string) bool {
	words := Words(comment)
	has := func(some []string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(some, w) })
	}
	return len(words) == 0 || !has(objection) && (len(words) < 5 && has(cheers) || compliment().MatchString(comment))
}
