// Package rank finds the commits of a history that most likely fix a defect
// which a reviewer could have caught.
package rank

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A Candidate is a likely fix.
type Candidate struct {
	Hash    string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	// Reasons are the words that say why it ranks where it does.
	Reasons []string `json:"reasons"`
	// Lines counts its changed lines of code.
	Lines int `json:"lines"`
	score float64
}

// A Scan is a search for fixes.
type Scan struct {
	// Revisions are git's names for the history to read. Default: HEAD.
	Revisions []string
	// Want is how many candidates to return at most.
	Want int
	// Skip holds the hashes of commits to leave out.
	Skip map[string]bool
	// Progress is told now and then how many commits have been read.
	Progress func(read int)
}

// Run returns the best candidates, best first, and how many commits it read. It
// reads every message, but the changes only of commits that could still rank.
func (s Scan) Run(ctx context.Context, repo *git.Repo) (best []Candidate, read int, err error) {
	revisions := s.Revisions
	if len(revisions) == 0 {
		// HEAD names no commit in an empty repository, and in some bare ones.
		revisions = []string{"--end-of-options", "HEAD"}
		if !exists(ctx, repo, "HEAD") {
			revisions = []string{"--branches"}
		}
	} else {
		revisions = append([]string{"--end-of-options"}, revisions...)
	}
	var all []Candidate
	seen := map[string]bool{}
	err = repo.Walk(ctx, append(revisions, "--"), func(c *git.Commit) {
		read++
		if read%1000 == 0 && s.Progress != nil {
			s.Progress(read)
		}
		if len(c.Parents) != 1 {
			return
		}
		score, reasons := scoreMessage(c.Subject(), c.Message)
		// A fix that was picked onto another branch counts once.
		picked := len(c.Message) > 40 && seen[c.Author+c.Message]
		if score > 0 && !picked {
			seen[c.Author+c.Message] = true
			if !s.Skip[c.Hash] {
				all = append(all, Candidate{Hash: c.Hash, Date: c.Time.Format("2006-01-02"), Subject: c.Subject(),
					Reasons: reasons, score: score})
			}
		}
	})
	if err != nil {
		return nil, read, err
	}
	// The sort is stable, so that of equals the newer comes first.
	byScore := func(a, b Candidate) int { return cmp.Compare(b.score, a.score) }
	slices.SortStableFunc(all, byScore)
	const batchSize, enough = 200, 3000
	done := 0
	for batch := range slices.Chunk(all, batchSize) {
		if len(best) >= s.Want && (best[s.Want-1].score >= batch[0].score*bestFocus || done >= enough) {
			break
		}
		hashes := make([]string, len(batch))
		for i, c := range batch {
			hashes[i] = c.Hash
		}
		stats, err := repo.Stats(ctx, hashes)
		if err != nil {
			return nil, read, fmt.Errorf("reading the candidates: %w", err)
		}
		for _, c := range batch {
			if c.weigh(stats[c.Hash]) {
				best = append(best, c)
			}
		}
		slices.SortStableFunc(best, byScore)
		done += len(batch)
	}
	return best[:min(len(best), s.Want)], read, nil
}

func exists(ctx context.Context, repo *git.Repo, rev string) bool {
	_, err := repo.Commit(ctx, rev)
	return err == nil
}

// bestFocus is the most that weigh multiplies a score by.
const bestFocus = 1.2

// weigh scales the score by how small and focused the change is, and reports
// whether it could make a fixture at all.
func (c *Candidate) weigh(stats []git.Stat) bool {
	files, tested, program := 0, false, false
	for _, s := range stats {
		switch source.RoleOf(s.Path) {
		case source.Code:
			files, c.Lines, program = files+1, c.Lines+s.Added+s.Removed, program || source.IsProgram(s.Path)
		case source.Test:
			tested = true
		}
	}
	const small, huge = 20, 1000
	if c.Lines == 0 || c.Lines > huge {
		return false
	}
	c.score *= math.Sqrt(small/float64(max(c.Lines, small))) / (1 + 0.15*float64(files-1))
	if !program {
		c.score /= 2
	}
	if c.Lines <= small {
		c.Reasons = append(c.Reasons, "small")
	}
	if tested {
		c.score *= bestFocus
		c.Reasons = append(c.Reasons, "tested")
	}
	return true
}
