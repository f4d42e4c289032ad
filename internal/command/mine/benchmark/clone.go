package benchmark

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// A Clone is a local repository that may hold the changes of some cases.
type Clone struct {
	repo *git.Repo
	// names are what its remotes and its folder are called, in lower case.
	names []string
	// hosted says that a remote tells which project it is.
	hosted bool
}

// NewClone finds out which project a repository holds.
func NewClone(ctx context.Context, repo *git.Repo) (*Clone, error) {
	remotes, err := repo.Remotes(ctx)
	c := &Clone{repo: repo, hosted: slices.ContainsFunc(remotes,
		func(r string) bool { return strings.Contains(r, "://") || strings.Contains(r, "@") })}
	for _, address := range append(remotes, filepath.ToSlash(repo.Dir)) {
		c.names = append(c.names, strings.ToLower(strings.TrimSuffix(path.Base(address), ".git")))
	}
	return c, err
}

// fill gives a draft the case's diff and base, if the clone has the change.
func (c *Clone) fill(ctx context.Context, d *draft.Draft, k *Case) error {
	from, to, err := c.find(ctx, k)
	if err != nil || from == "" {
		return err
	}
	d.Diff, err = c.repo.Patch(ctx, from, to, fixture.MaxDiff)
	if errors.Is(err, git.ErrTooLarge) {
		return nil
	} else if err != nil {
		return err
	}
	if !k.isAACR() {
		d.Origin = append(d.Origin, "Change: git diff "+from+" "+to)
	}
	d.FillBase(func(name string) (string, error) { return c.repo.File(ctx, from, name, fixture.MaxDiff) })
	return ctx.Err()
}

// find returns the commits at either end of a case's change. from is "" if the
// clone lacks them.
func (c *Clone) find(ctx context.Context, k *Case) (from, to string, err error) {
	if k.isAACR() {
		return c.branch(ctx, k.Source, k.Target)
	}
	for _, address := range []string{k.URL, k.OriginalURL} {
		p, ok := pageOf(address)
		// A number means something only in its own project, and a copy's number
		// nothing in the original.
		ours := slices.Contains(c.names, strings.ToLower(p.repo)) ||
			!c.hosted && (k.OriginalURL == "" || address == k.OriginalURL)
		switch {
		case ok && p.commit != "":
			from, to, err = c.branch(ctx, p.commit+"^", p.commit)
		case ok && ours:
			from, to, err = c.pull(ctx, p.number)
		}
		if err != nil || from != "" {
			break
		}
	}
	return from, to, err
}

// branch returns the ends of git diff base...head.
func (c *Clone) branch(ctx context.Context, base, head string) (from, to string, err error) {
	var hashes [2]string
	for i, rev := range [...]string{base, head} {
		commit, err := c.repo.Commit(ctx, rev)
		if errors.Is(err, git.ErrUnknown) {
			return "", "", nil
		} else if err != nil {
			return "", "", err
		}
		hashes[i] = commit.Hash
	}
	from, err = c.repo.MergeBase(ctx, hashes[0], hashes[1])
	if from == hashes[1] {
		return "", "", err
	}
	return from, hashes[1], err
}

// pull finds a pull request by the commit that merged or squashed it, or else by
// its fetched head.
func (c *Clone) pull(ctx context.Context, number int) (from, to string, err error) {
	merged, squashed := fmt.Sprintf("Merge pull request #%d ", number), fmt.Sprintf("(#%d)", number)
	commits, err := c.repo.List(ctx, "--all", "--fixed-strings", "--grep="+merged, "--grep="+squashed, "--")
	if err != nil {
		return "", "", err
	}
	for _, m := range slices.Backward(commits) { // the oldest: later ones are backports
		if len(m.Parents) == 2 && strings.HasPrefix(m.Subject(), merged) {
			return c.branch(ctx, m.Parents[0], m.Parents[1])
		}
		if strings.HasSuffix(m.Subject(), squashed) {
			return m.Parent(), m.Hash, nil
		}
	}
	for _, ref := range []string{"refs/pull/%d/head", "refs/remotes/origin/pull/%d/head", "refs/remotes/origin/pr/%d"} {
		from, to, err = c.branch(ctx, "HEAD", fmt.Sprintf(ref, number))
		if err != nil || from != "" {
			break
		}
	}
	return from, to, err
}
