package githubbot

import (
	"context"
	"strconv"
	"strings"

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
	if err != nil {
		return nil, err
	}
	var entries []fakehub.Entry
	for record := range strings.SplitSeq(out, "\x00") {
		facts, path, _ := strings.Cut(record, "\t")
		if f := strings.Fields(facts); len(f) == 4 {
			size, _ := strconv.Atoi(f[3]) // a folder has "-"
			entries = append(entries, fakehub.Entry{Path: path, Mode: f[0], Type: f[1], SHA: f[2], Size: size})
		}
	}
	return entries, nil
}

func (g gitFiles) Blob(ctx context.Context, sha string) ([]byte, error) {
	out, err := g.workspace.Git(ctx, "cat-file", "blob", sha)
	return []byte(out), err
}
