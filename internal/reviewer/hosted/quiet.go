package hosted

import (
	"cmp"
	"regexp"
	"strings"
)

// GitHub's limits, in characters.
const (
	maxTitle = 256
	maxBody  = 65536
)

// reference matches what makes GitHub notify somebody, or leave a link on another page:
// a mention, the number or the address of an issue, and the entities that spell those.
var reference = regexp.MustCompile(
	`(?i)@[a-z\d]|#\d|\bGH-\d|/(?:issues|pulls?|discussions)/\d|&#x|&commat;|&num;`)

// quiet puts a zero-width space into each reference. The text looks the same.
func quiet(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		return match[:len(match)-1] + "\u200b" + match[len(match)-1:]
	})
}

func quietTitle(title string) string {
	return clip(quiet(cmp.Or(strings.Join(strings.Fields(title), " "), "Update files")), maxTitle)
}

func quietBody(body string) string { return clip(quiet(body), maxBody) }

func clip(text string, most int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), most)])
}
