package edits

import (
	"context"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
)

// blobs finds the versions of a suite's watched files.
type blobs struct {
	ctx  context.Context
	dir  string
	repo func() (*git.Repo, error)
}

func newBlobs(ctx context.Context, s *suite.Suite) blobs {
	return blobs{ctx, s.Dir, sync.OnceValues(func() (*git.Repo, error) { return git.Open(ctx, s.Dir, s.Env) })}
}

// text returns the version of a file that has the given blob id: from the file itself,
// from .reviewtest or from git. No id stands for no file.
func (b blobs) text(name, id string) (text string, found bool) {
	if id == "" {
		return "", true
	}
	if data, err := os.ReadFile(config.Path(b.dir, name)); err == nil && snapshot.BlobID(string(data)) == id {
		return string(data), true
	}
	if text, ok := snapshot.Kept(b.dir, id); ok {
		return text, true
	}
	repo, err := b.repo()
	if err != nil {
		return "", false
	}
	return blob(b.ctx, repo, id)
}

// blob returns the content of an object, if git has it and it is not too large.
func blob(ctx context.Context, repo *git.Repo, id string) (string, bool) {
	size, err := repo.Output(ctx, "cat-file", "-s", "--end-of-options", id)
	if n, _ := strconv.Atoi(strings.TrimSpace(size)); err != nil || n > maxFile {
		return "", false
	}
	text, err := repo.Output(ctx, "cat-file", "blob", id)
	return text, err == nil
}
