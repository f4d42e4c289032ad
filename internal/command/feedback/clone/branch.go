package clone

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
)

// A Branch is the commits of one pull request.
type Branch struct {
	// Head is the last commit. It is nil if the clone lacks it.
	Head *git.Commit
	// Merge is the commit that brought the change to its base branch, or nil.
	Merge *git.Commit

	clone *Clone
	// base is a commit of the base branch that has none of the pull request's own.
	base string
}

// Find looks a pull request up. What the clone lacks of it stays nil.
func (c *Clone) Find(ctx context.Context, p *pulls.Pull) (*Branch, error) {
	b := &Branch{clone: c, base: c.Tip.Hash}
	var err error
	b.Head, err = c.commit(ctx, cmp.Or(p.Head.SHA, c.Heads[p.Number]))
	if err != nil {
		return nil, err
	}
	b.Merge, err = c.mergeOf(ctx, p, b.Head)
	if err != nil {
		return nil, err
	}
	base, err := c.commit(ctx, p.Base.SHA)
	// After a fast-forward, the commit before the merge may be the pull request's own.
	forwarded := b.Merge != nil && b.Head != nil && b.Merge.Hash == b.Head.Hash && !holdsAll(b.Merge)
	switch {
	case b.Merge != nil && b.Merge.Parent() != "" && !forwarded:
		b.base = b.Merge.Parent()
	case base != nil:
		b.base = base.Hash
	}
	return b, err
}

// holdsAll reports whether a commit is a whole pull request, as one that names it in its
// subject is.
func holdsAll(merge *git.Commit) bool { return pullSubject.MatchString(merge.Subject()) }

func (c *Clone) mergeOf(ctx context.Context, p *pulls.Pull, head *git.Commit) (*git.Commit, error) {
	if p.Merge != "" {
		return c.commit(ctx, p.Merge)
	}
	if head == nil {
		return c.byNumber[p.Number], nil
	}
	merge := cmp.Or(c.byMerged[head.Hash], c.byNumber[p.Number], c.byHash[head.Hash])
	copied := c.byCopy[copyKey(head)]
	if merge != nil || copied == nil || copied.Time.Before(head.Time) {
		return merge, nil
	}
	// Messages such as "Fix tests" recur, so a rebased copy must change as much of the same files.
	changed, err := c.Repo.Stats(ctx, []string{head.Hash, copied.Hash})
	if len(changed[head.Hash]) > 0 && slices.Equal(changed[head.Hash], changed[copied.Hash]) {
		return copied, nil
	}
	return nil, err
}

var hash = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// commit returns the commit with a hash, or nil if the clone lacks it.
func (c *Clone) commit(ctx context.Context, sha string) (*git.Commit, error) {
	if known := c.byHash[sha]; known != nil || !hash.MatchString(sha) {
		return known, nil
	}
	found, err := c.Repo.List(ctx, "--ignore-missing", "--max-count=1", sha, "--")
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// Fork returns the commit of the base branch that a commit of the pull request is compared
// with. It is "" if the clone lacks either, or if a fast-forward has left no trace of it.
func (b *Branch) Fork(ctx context.Context, sha string) (string, error) {
	commit, err := b.clone.commit(ctx, sha)
	if commit == nil {
		return "", err
	}
	fork, err := b.clone.Repo.MergeBase(ctx, b.base, commit.Hash)
	if fork == commit.Hash {
		return "", err
	}
	return fork, err
}

// Landed returns the hashes under which the pull request's work is on the default branch,
// and the files that it changed.
func (b *Branch) Landed(ctx context.Context) (commits, files []string, err error) {
	if b.Merge == nil {
		return nil, nil, nil
	}
	commits = []string{b.Merge.Hash}
	from, to, err := b.Final(ctx)
	if from == "" {
		return commits, nil, err
	}
	own, err := b.clone.Repo.List(ctx, to, "^"+b.base, "--")
	if err != nil {
		return nil, nil, err
	}
	// After a rebase, the merge commit and those before it are copies of the branch's own.
	copied := b.Merge
	for _, commit := range own {
		commits = append(commits, commit.Hash)
		if copied != nil && copyKey(copied) == copyKey(commit) {
			commits = append(commits, copied.Hash)
			copied = b.clone.byHash[copied.Parent()]
		}
	}
	changes, err := b.clone.Repo.Changes(ctx, from, to)
	for _, f := range changes {
		files = append(files, f.Path())
	}
	return commits, files, err
}

// Final returns the two commits between which the finished change lies. from is "" if
// that is not known.
func (b *Branch) Final(ctx context.Context) (from, to string, err error) {
	if b.Head != nil {
		from, err = b.Fork(ctx, b.Head.Hash)
		return from, b.Head.Hash, err
	}
	if b.Merge != nil && holdsAll(b.Merge) {
		return b.Merge.Parent(), b.Merge.Hash, nil
	}
	return "", "", nil
}
