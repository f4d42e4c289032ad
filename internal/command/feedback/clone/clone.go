// Package clone finds pull requests in a git clone: how each was merged, and what its
// later commits did to the lines of a comment.
package clone

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/git"
)

// FetchCommand brings the branches and the pull requests into a clone.
const FetchCommand = "git fetch origin '+refs/heads/*:refs/remotes/origin/*' '+refs/pull/*/head:refs/pull/*/head'"

// maxHistory is how many commits of the default branch are searched for merges.
const maxHistory = 50_000

// A Clone is safe for concurrent use.
type Clone struct {
	Repo *git.Repo
	// Tip is the newest commit of the default branch.
	Tip *git.Commit
	// Heads holds the commit of each refs/pull/N/head.
	Heads map[int]string

	// These index the default branch: by hash, by a merge's second parent, by the pull
	// request that a subject names, and by the copyKey of a commit.
	byHash, byMerged, byCopy map[string]*git.Commit
	byNumber                 map[int]*git.Commit
}

var (
	pullRef     = regexp.MustCompile(`(?m)^(\w+) refs/(?:remotes/[^/]+/)?(?:pull|pr)/(\d+)(?:/head)?$`)
	pullSubject = regexp.MustCompile(`^Merge pull request #(\d+) |\(#(\d+)\)$`)
)

// Open reads a repository's refs and its default branch.
func Open(ctx context.Context, repo *git.Repo) (*Clone, error) {
	c := &Clone{Repo: repo, Heads: map[int]string{}}
	refs, err := repo.Output(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/pull", "refs/remotes")
	if err != nil {
		return nil, err
	}
	for _, ref := range pullRef.FindAllStringSubmatch(refs, -1) {
		number, _ := strconv.Atoi(ref[2]) // it is all digits
		c.Heads[number] = cmp.Or(c.Heads[number], ref[1])
	}
	tip, err := c.findTip(ctx)
	if err != nil {
		return nil, err
	}
	return c, c.readFrom(ctx, tip)
}

// Advance makes the default branch reach a commit, and reports whether the clone has it.
// No other call may run beside it.
func (c *Clone) Advance(ctx context.Context, sha string) (bool, error) {
	if c.byHash[sha] != nil {
		return true, nil
	}
	tip, err := c.commit(ctx, sha)
	if tip == nil {
		return false, err
	}
	return true, c.readFrom(ctx, tip)
}

func (c *Clone) readFrom(ctx context.Context, tip *git.Commit) error {
	c.Tip, c.byNumber = tip, map[int]*git.Commit{}
	c.byHash, c.byMerged, c.byCopy = map[string]*git.Commit{}, map[string]*git.Commit{}, map[string]*git.Commit{}
	return c.Repo.Walk(ctx, []string{"--max-count=" + strconv.Itoa(maxHistory), tip.Hash, "--"}, c.index)
}

// findTip prefers the remote's default branch to whatever is checked out, and takes a
// pull request's branch only if there is no other.
func (c *Clone) findTip(ctx context.Context) (*git.Commit, error) {
	heads := slices.Collect(maps.Values(c.Heads))
	var checkedOut *git.Commit
	for name := range strings.FieldsSeq("upstream/HEAD origin/HEAD HEAD main master origin/main origin/master") {
		tip, err := c.Repo.Commit(ctx, name)
		switch {
		case errors.Is(err, git.ErrUnknown):
		case err == nil && name == "HEAD" && slices.Contains(heads, tip.Hash):
			checkedOut = tip
		default:
			return tip, err
		}
	}
	if checkedOut == nil {
		return nil, errors.New(c.Repo.Dir + " has no commit; name a clone of the bot's repository with --repo")
	}
	return checkedOut, nil
}

// index takes commits newest first, so that the oldest of equals stays.
func (c *Clone) index(commit *git.Commit) {
	c.byHash[commit.Hash], c.byCopy[copyKey(commit)] = commit, commit
	if len(commit.Parents) > 1 {
		c.byMerged[commit.Parents[1]] = commit
	}
	if named := pullSubject.FindStringSubmatch(commit.Subject()); named != nil {
		number, _ := strconv.Atoi(named[1] + named[2]) // only one is set
		c.byNumber[number] = commit
	}
}

// Since returns, in no order, the commits of the default branch from a time on.
func (c *Clone) Since(start time.Time) []*git.Commit {
	return slices.DeleteFunc(slices.Collect(maps.Values(c.byHash)), func(k *git.Commit) bool {
		return k.Time.Before(start)
	})
}

// copyKey is what a rebase keeps of a commit.
func copyKey(c *git.Commit) string { return c.Author + "\x00" + c.Message }
