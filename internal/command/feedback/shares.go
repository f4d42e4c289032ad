package feedback

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/gate/stats"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
)

// A Group holds the outcomes of some comments.
type Group struct {
	Name      string `json:"name"`
	Comments  int    `json:"comments"`
	Accepted  Share  `json:"accepted"`
	Dismissed Share  `json:"dismissed"`
	Unknown   Share  `json:"unknown"`
}

// A Share is a part of a group, with its 95% interval.
type Share struct {
	Count int     `json:"count"`
	Share float64 `json:"share"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func groupOf(name string, comments []*Comment) Group {
	return Group{
		Name: name, Comments: len(comments),
		Accepted:  shareOf(comments, Accepted),
		Dismissed: shareOf(comments, Dismissed),
		Unknown:   shareOf(comments, Unknown),
	}
}

// groupBy returns the groups in the order of their names.
func groupBy(comments []*Comment, nameOf func(*Comment) string) []Group {
	members := map[string][]*Comment{}
	for _, c := range comments {
		members[nameOf(c)] = append(members[nameOf(c)], c)
	}
	groups := []Group{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, groupOf(name, members[name]))
	}
	return groups
}

// shareOf allows for the comments of one pull request tending to end alike. The interval
// is Wilson's, for the number of independent comments that would vary as much as the pull
// requests do. That number lies between those of the pull requests and of the comments.
func shareOf(comments []*Comment, outcome Outcome) Share {
	var total stats.Tally
	byPull := map[int]stats.Tally{}
	for _, c := range comments {
		one := stats.Tally{Trials: 1}
		if c.Outcome == outcome {
			one.Hits = 1
		}
		total, byPull[c.Pull] = total.Plus(one), byPull[c.Pull].Plus(one)
	}
	share, n, clusters := total.Share(), float64(total.Trials), float64(len(byPull))
	squares := 0.0
	for _, number := range slices.Sorted(maps.Keys(byPull)) {
		off := float64(byPull[number].Hits) - share*float64(byPull[number].Trials)
		squares += off * off
	}
	size := clusters
	if clusters > 1 && 0 < share && share < 1 {
		variance := squares / (n * n) * clusters / (clusters - 1)
		size = min(max(share*(1-share)/variance, clusters), n)
	}
	low, high := stats.Wilson(share, size)
	return Share{Count: total.Hits, Share: share, Low: low, High: high}
}

// A Kind is a set of comments that say much the same.
type Kind struct {
	// Example is the message of a dismissed one.
	Example string `json:"example"`
	// Dismissed holds the ids of those that were, and Comments counts them all.
	Dismissed []int64 `json:"dismissed"`
	Comments  int     `json:"comments"`
}

// mostDismissed finds the remarks that were dismissed again and again. Each dismissed
// comment is compared by meaning with all comments, and the one that stands for the most
// dismissed ones makes the next kind.
func mostDismissed(comments []*Comment) []Kind {
	const maxKinds, maxExamples = 5, 100
	var examples []*Comment
	for _, c := range slices.Backward(comments) {
		if c.Outcome == Dismissed && len(examples) < maxExamples {
			examples = append(examples, c)
		}
	}
	kinds := []Kind{}
	if len(examples) < 2 {
		return kinds
	}
	alike := alikeTo(examples, comments)
	taken := map[*Comment]bool{}
	for range maxKinds {
		best, members := Kind{}, []*Comment(nil)
		for i, example := range examples {
			alike[i] = slices.DeleteFunc(alike[i], func(c *Comment) bool { return taken[c] })
			k := kindOf(example, alike[i])
			if !taken[example] && cmp.Or(len(k.Dismissed)-len(best.Dismissed), best.Comments-k.Comments) > 0 {
				best, members = k, alike[i]
			}
		}
		if len(best.Dismissed) < 2 {
			break
		}
		kinds = append(kinds, best)
		for _, c := range members {
			taken[c] = true
		}
	}
	return kinds
}

// alikeTo returns, for each example, the comments that say the same.
func alikeTo(examples, comments []*Comment) [][]*Comment {
	messages := make([]*meaning.Message, len(comments))
	for i, c := range comments {
		messages[i] = meaning.Read(c.Message)
	}
	alike := make([][]*Comment, len(examples))
	for i, example := range examples {
		// Each is prepared alone, since the expectations of one set compete.
		set := meaning.Prepare([]meaning.Expectation{{Description: example.description()}})
		for k, verdict := range set.CompareRead(len(messages), func(k int) *meaning.Message { return messages[k] })[0] {
			if verdict.Match || comments[k].Message == example.Message {
				alike[i] = append(alike[i], comments[k])
			}
		}
	}
	return alike
}

func kindOf(example *Comment, members []*Comment) Kind {
	k := Kind{Example: example.description(), Comments: len(members)}
	for _, c := range members {
		if c.Outcome == Dismissed {
			k.Dismissed = append(k.Dismissed, c.ID)
		}
	}
	return k
}
