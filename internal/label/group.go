package label

import (
	"cmp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/meaning"
	"github.com/reviewtest/reviewtest/review"
)

const (
	// reach is how many neighbours on each side a remark is compared with, which
	// keeps the cost linear.
	reach = 32
	// Two messages are alike if, each taken as the description of the other, the
	// matcher's confidence is at least alikeEach, and alikeMean on average. One key
	// files a whole group, so these lean towards asking twice.
	alikeEach, alikeMean = 0.5, 0.75
)

// group puts near-duplicates together. The first of a group is the one that was
// said most often, and each of the others is near it and like it.
func (sh *sheet) group(remarks []*remark) (groups [][]*remark) {
	slices.SortFunc(remarks, func(a, b *remark) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.LineStart-b.LineStart, cmp.Compare(a.Message, b.Message), cmp.Compare(a.id, b.id))
	})
	order := make([]int, len(remarks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(remarks[b].spots) - len(remarks[a].spots) })

	taken, sets := make([]bool, len(remarks)), make([]*meaning.Set, len(remarks))
	means := func(description, message int) float64 {
		if sets[description] == nil {
			sets[description] = meaning.Prepare([]meaning.Expectation{{Description: remarks[description].Message}})
		}
		return sets[description].Compare([]string{remarks[message].Message})[0][0].Confidence
	}
	for _, lead := range order {
		if taken[lead] {
			continue
		}
		taken[lead] = true
		group := []*remark{remarks[lead]}
		for i := max(0, lead-reach); i < min(lead+reach+1, len(remarks)); i++ {
			if taken[i] || !sh.near(remarks[lead].Finding, remarks[i].Finding) {
				continue
			}
			if there := means(lead, i); there >= alikeEach && means(i, lead) >= max(alikeEach, 2*alikeMean-there) {
				taken[i], sets[i], group = true, nil, append(group, remarks[i])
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
