// Command origincheck measures how often add names the right commit, on a project whose
// fixes have "Fixes: HASH" trailers. The trailer is the truth, and is hidden from the search.
//
//	go run ./tools/origincheck [-every N] [-max N] REPOSITORY
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/origin"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
)

var trailer = regexp.MustCompile(`(?m)^Fixes: ([0-9a-f]{7,40}).*$`)

// The outcomes for one fix.
const (
	confirmedRight = "confirmed, right"
	confirmedWrong = "confirmed, wrong"
	guessedRight   = "not confirmed, right"
	guessedWrong   = "not confirmed, wrong"
	noCommit       = "no commit"
)

func main() {
	every := flag.Int("every", 1, "take every nth fix, from the newest")
	limit := flag.Int("max", 1000, "stop after this many fixes")
	flag.Parse()
	if flag.NArg() != 1 || *every < 1 {
		fmt.Fprintln(os.Stderr, "usage: origincheck [-every N] [-max N] REPOSITORY")
		os.Exit(2)
	}
	counts, err := measure(context.Background(), flag.Arg(0), *every, *limit)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	for _, outcome := range []string{confirmedRight, confirmedWrong, guessedRight, guessedWrong, noCommit} {
		fmt.Printf("%-22s%d\n", outcome, counts[outcome])
	}
}

func measure(ctx context.Context, dir string, every, limit int) (map[string]int, error) {
	repo, err := git.Open(ctx, dir, os.Environ())
	if err != nil {
		return nil, err
	}
	commits, err := repo.List(ctx, "--no-merges", "--extended-regexp", "--grep=^Fixes: [0-9a-f]{7,}", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for i, taken := 0, 0; i < len(commits) && taken < limit; i += every {
		outcome, err := check(ctx, repo, commits[i])
		if err != nil {
			return nil, err
		}
		if outcome != "" {
			counts[outcome]++
			taken++
		}
	}
	return counts, nil
}

// check returns the outcome for one fix, or "" if it changes no code or its trailers
// name no commit of this history.
func check(ctx context.Context, repo *git.Repo, c *git.Commit) (string, error) {
	var truth []string
	for _, m := range trailer.FindAllStringSubmatch(c.Message, -1) {
		cause, err := repo.Commit(ctx, m[1])
		if err == nil {
			truth = append(truth, cause.Hash)
		} else if !errors.Is(err, git.ErrUnknown) {
			return "", err
		}
	}
	fix, err := repair.Read(ctx, repo, c.Hash)
	if err != nil || len(truth) == 0 {
		return "", ctx.Err()
	}
	fix.Story = trailer.ReplaceAllString(fix.Story, "")
	found, err := origin.Find(ctx, repo, fix)
	if err != nil || found.Commit == nil {
		return noCommit, err
	}
	switch right := slices.Contains(truth, found.Commit.Hash); {
	case found.Confirmed && right:
		return confirmedRight, nil
	case found.Confirmed:
		return confirmedWrong, nil
	case right:
		return guessedRight, nil
	}
	return guessedWrong, nil
}
