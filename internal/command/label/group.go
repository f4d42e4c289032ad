package label

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/review"
)

// reach is how many neighbours on each side a remark is compared with, which keeps
// the cost linear.
const reach = 64

// A likeness is how alike two messages have to be. One key files a whole group, so
// these lean towards asking twice.
type likeness struct {
	// words is the least share of their words that they have in common, and meaning
	// the least confidence of the matcher, with each as the description of the other.
	words, meaning float64
}

// Being on the same lines is evidence too, so wording has less to show there.
var (
	onLines  = likeness{words: 0.3, meaning: 0.6}
	anywhere = likeness{words: 0.5, meaning: 0.85}
)

// group puts near-duplicates together. The first of a group is the one that was
// said most often, and each of the others is near it and like it.
func (sh *sheet) group(remarks []*remark) (groups [][]*remark) {
	slices.SortFunc(remarks, func(a, b *remark) int {
		return cmp.Or(cmp.Compare(a.finding.File, b.finding.File), a.finding.LineStart-b.finding.LineStart,
			cmp.Compare(a.finding.Message, b.finding.Message), cmp.Compare(a.id, b.id))
	})
	order := make([]int, len(remarks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return len(remarks[b].occurrences) - len(remarks[a].occurrences)
	})

	words := make([][]string, len(remarks))
	for i, r := range remarks {
		words[i] = wordsOf(r.finding.Message)
	}
	taken, sets := make([]bool, len(remarks)), make([]*meaning.Set, len(remarks))
	means := func(description, message int) float64 {
		if sets[description] == nil {
			text := remarks[description].finding.Message
			sets[description] = meaning.Prepare([]meaning.Expectation{{Description: text}})
		}
		return sets[description].Compare([]string{remarks[message].finding.Message})[0][0].Confidence
	}
	for _, lead := range order {
		if taken[lead] {
			continue
		}
		taken[lead] = true
		group, least := []*remark{remarks[lead]}, anywhere
		if remarks[lead].finding.LineStart > 0 {
			least = onLines
		}
		for i := max(0, lead-reach); i < min(lead+reach+1, len(remarks)); i++ {
			if taken[i] || !sh.near(remarks[lead].finding, remarks[i].finding) ||
				overlap(words[lead], words[i]) < least.words {
				continue
			}
			if means(lead, i) >= least.meaning && means(i, lead) >= least.meaning {
				taken[i], sets[i] = true, nil
				group = append(group, remarks[i])
			}
		}
		sets[lead], groups = nil, append(groups, group)
	}
	return groups
}

// near reports whether two findings point at one place.
func (sh *sheet) near(a, b review.Finding) bool {
	x, y := match.LinesOf(a), match.LinesOf(b)
	return a.File == b.File && (x.Start == 0) == (y.Start == 0) && max(x.Start-y.End, y.Start-x.End) <= sh.tolerance
}

// wordsOf returns the distinct words of a message, sorted. Short ones are left out
// and long ones cut, which does for stop words and stems.
func wordsOf(message string) (words []string) {
	const shortest, longest = 4, 5
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(message), apart) {
		if len(word) >= shortest {
			words = append(words, word[:min(len(word), longest)])
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// overlap returns Dice's coefficient of two sorted sets, which is 1 for empty ones.
func overlap(a, b []string) float64 {
	total, shared := len(a)+len(b), 0
	if total == 0 {
		return 1
	}
	for len(a) > 0 && len(b) > 0 {
		switch order := strings.Compare(a[0], b[0]); {
		case order < 0:
			a = a[1:]
		case order > 0:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return 2 * float64(shared) / float64(total)
}
