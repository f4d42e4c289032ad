// Package rank finds the commits of a history that most likely fix a defect
// which a reviewer could have caught.
package rank

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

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
	// Since leaves out the commits before it. It may be zero.
	Since time.Time
	// Paths are globs or folders. If there are any, a fix must change code in one.
	Paths []string
	// Want is how many candidates to return at most.
	Want int
	// Skip holds the hashes of commits to leave out.
	Skip map[string]bool
	// Progress is told now and then how many commits have been read.
	Progress func(read int)
}

// Run returns the best candidates, best first, and how many commits it read. Each
// stage costs more for a commit than the one before, and sees fewer commits.
func (s Scan) Run(ctx context.Context, repo *git.Repo) (best []Candidate, read int, err error) {
	all, read, err := s.byMessage(ctx, repo)
	if err != nil {
		return nil, read, err
	}
	const spare = 4 // for those that their code ranks down
	best, err = s.bySize(ctx, repo, all, spare*min(s.Want, len(all))+len(s.Skip))
	if err != nil {
		return nil, read, fmt.Errorf("reading the candidates: %w", err)
	}
	best, err = s.byCode(ctx, repo, best)
	return best, read, err
}

// sortByScore is stable, so that of equals the newer comes first.
func sortByScore(candidates []Candidate) {
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.score, a.score) })
}

// byMessage ranks every commit whose message sounds like a fix.
func (s Scan) byMessage(ctx context.Context, repo *git.Repo) (all []Candidate, read int, err error) {
	seen, reverted := map[string]bool{}, map[string]bool{}
	err = repo.Walk(ctx, s.arguments(ctx, repo), func(c *git.Commit) {
		if c.Time.Before(s.Since) {
			return
		}
		read++
		if read%1000 == 0 && s.Progress != nil {
			s.Progress(read)
		}
		if _, rest, ok := strings.Cut(c.Message, "This reverts commit "); ok && !reverted[c.Hash] {
			reverted[rest[:min(len(rest), len(c.Hash))]] = true
		}
		// What was taken back was no fix.
		if len(c.Parents) != 1 || reverted[c.Hash] {
			return
		}
		score, reasons := scoreMessage(c.Subject(), c.Message)
		// A fix that was picked onto another branch counts once.
		picked := len(c.Message) > 40 && seen[c.Author+c.Message]
		if score > 0 && !picked {
			seen[c.Author+c.Message] = true
			all = append(all, Candidate{Hash: c.Hash, Date: c.Time.Format(time.DateOnly), Subject: c.Subject(),
				Reasons: reasons, score: score})
		}
	})
	sortByScore(all)
	return all, read, err
}

// arguments returns what git rev-list needs to list the history.
func (s Scan) arguments(ctx context.Context, repo *git.Repo) []string {
	switch {
	case len(s.Revisions) > 0:
		return slices.Concat([]string{"--end-of-options"}, s.Revisions, []string{"--"})
	case exists(ctx, repo, "HEAD"):
		return []string{"HEAD", "--"}
	}
	// HEAD names no commit in an empty repository, and in some bare ones.
	return []string{"--branches", "--"}
}

// bySize returns the best of the candidates once their size counts too. It reads the
// sizes only of those that could still rank.
func (s Scan) bySize(ctx context.Context, repo *git.Repo, all []Candidate, want int) (best []Candidate, err error) {
	const batchSize, enough = 200, 3000
	done := 0
	for batch := range slices.Chunk(all, batchSize) {
		if len(best) >= want && (best[want-1].score >= batch[0].score*bestFocus || done >= enough) {
			break
		}
		hashes := make([]string, len(batch))
		for i, c := range batch {
			hashes[i] = c.Hash
		}
		stats, err := repo.Stats(ctx, hashes)
		if err != nil {
			return nil, err
		}
		for _, c := range batch {
			if s.inPaths(stats[c.Hash]) && c.weigh(stats[c.Hash]) {
				best = append(best, c)
			}
		}
		sortByScore(best)
		done += len(batch)
	}
	return best[:min(len(best), want)], nil
}

// inPaths reports whether a commit changes code in one of the scan's paths.
func (s Scan) inPaths(stats []git.Stat) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(stats, func(stat git.Stat) bool {
		return source.RoleOf(stat.Path) == source.Code &&
			slices.ContainsFunc(s.Paths, func(glob string) bool { return matches(glob, stat.Path) })
	})
}

// matches reports whether a glob names a file or a folder above it. One without a
// slash may also name the file in any folder.
func matches(glob, file string) bool {
	glob = path.Clean(filepath.ToSlash(glob))
	return glob == "." || doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file) ||
		!strings.Contains(glob, "/") && doublestar.MatchUnvalidated(glob, path.Base(file))
}

func exists(ctx context.Context, repo *git.Repo, rev string) bool {
	_, err := repo.Commit(ctx, rev)
	return err == nil
}

// bestFocus is the most that weigh multiplies a score by. It is for a fix with a test,
// which shows that the code behaved wrongly.
const bestFocus = 1.6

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
