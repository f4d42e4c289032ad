package feedback

import (
	"cmp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// categoryOf takes the bot's own label, unless that is as broad as "Potential issue" or
// missing. Then it guesses from the words.
func categoryOf(f review.Finding) string {
	label := category.Kind(f.Category)
	if label != "" && label != "correctness" {
		return label
	}
	return cmp.Or(message.Kind(f.Message), upkeepIn(f.Message), label, strings.ToLower(plain.Clip(f.Category, 30)),
		"other")
}

// upkeepIn returns the kind of remark that is no defect, such as documentation, which the
// start of a text names, or "". Short words such as "test" and "format" mostly mean
// something else in a sentence, and do not count alone. Nor do the names of formatting, such
// as "whitespace", which are as often about a program's input.
func upkeepIn(text string) string {
	const shortest = 9
	words := message.Words(message.FirstSentences(text, 200))
	for i := range words {
		for n := min(2, len(words)-i); n > 0; n-- {
			phrase := strings.Join(words[i:i+n], " ")
			kind := category.Kind(phrase)
			isUpkeep := kind == "testing" || category.New(nil).Relate(kind, "maintainability") == category.Within
			if isUpkeep && kind != "formatting" && len(phrase) >= shortest {
				return kind
			}
		}
	}
	return ""
}
