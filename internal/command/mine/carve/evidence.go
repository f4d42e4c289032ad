package carve

import (
	"context"
	"errors"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// The sizes in bytes of the largest commit whose other files are read, and of the
// most that is kept of those.
const maxCommit, maxOthers = 4 << 20, 100_000

// wholeFix returns the text of fix.patch: the fix's code with its comments, and then
// its other text files. Tests and changelogs often say best what was wrong.
func wholeFix(ctx context.Context, repo *git.Repo, fix *repair.Fix) (string, error) {
	var code change
	for _, f := range fix.Files {
		code.files = append(code.files, newFile(f.Header, f.Change.Old.Text(), f.Change.New.Text()))
	}
	patch, err := repo.Patch(ctx, fix.Commit.Parent(), fix.Commit.Hash, maxCommit)
	if err != nil && !errors.Is(err, git.ErrTooLarge) {
		return "", err
	}
	others := ""
	for _, f := range diff.Parse(patch) {
		isCode := slices.ContainsFunc(code.files, func(c file) bool { return c.Path() == f.Path() })
		if isCode || len(f.Hunks) == 0 || source.RoleOf(f.Path()) == source.Generated {
			continue
		}
		if text := diff.Format(f); len(others)+len(text) <= maxOthers {
			others += text
		}
	}
	return code.patch() + others, nil
}
