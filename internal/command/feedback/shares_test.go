package feedback

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Here a pull request's comments mostly end alike, which an interval over comments ignores.
func TestIntervalsAllowForPullRequests(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const rounds = 1000
	covered := 0
	for range rounds {
		var comments []*Comment
		for number := range 30 {
			chance := []float64{0.1, 0.9}[random.IntN(2)]
			for range 1 + random.IntN(10) {
				c := &Comment{Pull: number, Outcome: Unknown}
				if random.Float64() < chance {
					c.Outcome = Accepted
				}
				comments = append(comments, c)
			}
		}
		if s := shareOf(comments, Accepted); s.Low <= 0.5 && 0.5 <= s.High {
			covered++
		}
	}
	if share := float64(covered) / rounds; math.Abs(share-0.95) > 0.02 {
		t.Errorf("the 95%% interval holds the true share in %.3f of the rounds", share)
	}
	if s := shareOf(nil, Accepted); s != (Share{High: 1}) {
		t.Errorf("without comments: %+v", s)
	}
}

func TestMostDismissedGroupsRewordings(t *testing.T) {
	var comments []*Comment
	add := func(outcome Outcome, text string) {
		comments = append(comments, &Comment{ID: int64(len(comments) + 1), Outcome: outcome, Message: text})
	}
	add(Dismissed, "Consider adding a docstring to `load_user` that describes its parameters.")
	add(Dismissed, "The loop runs one query per row, which is an N+1 query.")
	add(Dismissed, "`save_order` has no docstring. Add one that describes the parameters.")
	add(Accepted, "Please add a docstring describing the parameters of `parse`.")
	add(Dismissed, "The lock is not released if `write` raises.")
	kinds := mostDismissed(comments)
	if len(kinds) != 1 || !slices.Equal(kinds[0].Dismissed, []int64{1, 3}) {
		t.Errorf("got %+v", kinds)
	}
}
