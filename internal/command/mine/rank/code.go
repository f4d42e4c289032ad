package rank

import (
	"context"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
)

// What a score is multiplied by if the fix would make a draft, or no fixture.
const doubtful, unreadable = 0.25, 0.1

// byCode returns the best of the candidates once their changes are read. It leaves
// out those to skip, and any that repeats a better one's change, as a backport does.
func (s Scan) byCode(ctx context.Context, repo *git.Repo, candidates []Candidate) ([]Candidate, error) {
	var best []Candidate
	seen := map[string]bool{}
	for _, c := range candidates {
		if len(best) >= s.Want && best[s.Want-1].score >= c.score {
			break
		}
		fix, err := repair.Read(ctx, repo, c.Hash)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		change := c.Hash
		if err != nil {
			c.score *= unreadable // whoever chooses it is told why
		} else {
			change = changedLines(fix)
			if fix.Doubt() != "" || fix.Description() == "" {
				c.score *= doubtful
				c.Reasons = append(c.Reasons, "doubtful")
			}
		}
		if !seen[change] && !s.Skip[c.Hash] {
			best = append(best, c)
			sortByScore(best)
		}
		seen[change] = true
	}
	return best[:min(len(best), s.Want)], nil
}

// changedLines returns a text that is the same for two fixes of the same lines.
func changedLines(fix *repair.Fix) string {
	var b strings.Builder
	for _, f := range fix.Files {
		b.WriteString(f.Header.Path() + "\n")
		for _, e := range f.Change.Exact {
			// The line before tells apart two places that got the same repair.
			for i := max(e.Old.From-1, 0); i < e.Old.To; i++ {
				b.WriteString("-" + f.Change.Old.Key(i) + "\n")
			}
			for i := e.New.From; i < e.New.To; i++ {
				b.WriteString("+" + f.Change.New.Key(i) + "\n")
			}
		}
	}
	return b.String()
}
