package githubbot

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// gitFiles serves a workspace's commits. It reads git's objects, so neither the
// bot's edits of the checkout nor a link out of it can reach a reply.
type gitFiles struct {
	program, dir string
	env          environ.Env
}

func (g gitFiles) Tree(ctx context.Context, commit string) ([]fakehub.Entry, error) {
	out, err := g.run(ctx, "ls-tree", "-r", "-t", "-l", "-z", commit)
	if err != nil {
		return nil, err
	}
	var entries []fakehub.Entry
	for record := range strings.SplitSeq(string(out), "\x00") {
		facts, path, _ := strings.Cut(record, "\t")
		if f := strings.Fields(facts); len(f) == 4 {
			size, _ := strconv.Atoi(f[3]) // a folder has "-"
			entries = append(entries, fakehub.Entry{Path: path, Mode: f[0], Type: f[1], SHA: f[2], Size: size})
		}
	}
	return entries, nil
}

func (g gitFiles) Blob(ctx context.Context, sha string) ([]byte, error) {
	return g.run(ctx, "cat-file", "blob", sha)
}

func (g gitFiles) run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, g.program, args...)
	cmd.Dir = g.dir
	cmd.Env = g.env.With(map[string]string{"GIT_DIR": ".git", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull})
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}
