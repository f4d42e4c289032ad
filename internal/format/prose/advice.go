package prose

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/review"
)

// withAdvice adds the items of a closing list such as "Recommendations" to the
// findings. An item that shares telling words with a finding is its remedy, and
// joins its message, so that it is not counted twice and no keyword is lost. Any
// other item is a finding.
func withAdvice(findings, advice []review.Finding) []review.Finding {
	if len(advice) == 0 {
		return findings
	}
	owners := map[string]int{}
	for i, f := range slices.Backward(findings) {
		for _, stem := range stems(f.Message) {
			owners[stem] = i
		}
	}
	isNovel, remedies := Novelty(findings), map[int][]string{}
	for _, item := range advice {
		best, votes := -1, map[int]int{}
		for _, stem := range stems(item.Message) {
			if i, ok := owners[stem]; ok {
				if votes[i]++; votes[i] > votes[best] {
					best = i
				}
			}
		}
		if best < 0 || item.File != "" && item.File != findings[best].File || isNovel(item.Message) {
			findings = append(findings, item)
		} else {
			remedies[best] = append(remedies[best], item.Message)
		}
	}
	for i, texts := range remedies {
		findings[i].Message += "\n" + strings.Join(texts, "\n")
	}
	return findings
}

// stems returns the first letters of the words that say what a remark is about.
func stems(message string) []string {
	v := vocabulary()
	var all []string
	for _, word := range field.Words(message) {
		if len(word) > 4 && !v.neutral[word] && !v.groups[word] && !v.faults[word] && !v.sequels[word] && !v.fillers[word] {
			if rest, ok := strings.CutSuffix(word, "ies"); ok {
				word = rest + "y"
			}
			all = append(all, field.Head(word, 5))
		}
	}
	return all
}
