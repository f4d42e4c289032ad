package githubbot

import (
	"context"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
)

// gitFiles serves a workspace's commits. It reads git's objects, so neither the
// bot's edits of the checkout nor a link out of it can reach a reply.
type gitFiles struct {
	workspace *workspace.Workspace
}

func (g gitFiles) Tree(ctx context.Context, commit string) ([]fakehub.Entry, error) {
	out, err := g.workspace.Git(ctx, "ls-tree", "-r", "-t", "-l", "-z", commit)
	return fakehub.ParseTree(out), err
}

func (g gitFiles) Blob(ctx context.Context, sha string) ([]byte, error) {
	out, err := g.workspace.Git(ctx, "cat-file", "blob", sha)
	return []byte(out), err
}
