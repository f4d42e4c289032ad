package origin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/diff"
	"github.com/reviewtest/reviewtest/internal/git"
	"github.com/reviewtest/reviewtest/internal/mine/source"
)

// A Fix is a commit that repairs a defect, less all of it that is not code.
type Fix struct {
	*git.Commit
	// Story is the commit's message and, for a merge, those of its branch.
	Story string
	Files []FixedFile
}

// A FixedFile is one file of a fix. It has no hunks.
type FixedFile struct {
	diff.File
	*source.Comparison
}

// maxFixedFiles bounds the work on a sweeping commit.
const maxFixedFiles = 50

// ReadFix reads the commit that rev names. A merge is compared with its first
// parent. Tests and vendored code count only in a commit that corrects nothing
// else.
func ReadFix(ctx context.Context, repo *git.Repo, rev string) (*Fix, error) {
	c, err := repo.Commit(ctx, rev)
	switch {
	case errors.Is(err, git.ErrUnknown) && repo.Shallow():
		return nil, fmt.Errorf("%w; it is a shallow clone, so try git fetch --unshallow", err)
	case errors.Is(err, git.ErrUnknown):
		return nil, fmt.Errorf("%w; give the hash, branch or tag of a fix, and its repository with --repo", err)
	case err != nil:
		return nil, err
	case c.Cut:
		return nil, fmt.Errorf("%s: this shallow clone lacks the commit before it; run git fetch --unshallow", c.Short())
	case c.Parent() == "":
		return nil, fmt.Errorf("%s is a root commit, so there was no code for it to fix; name a later commit", c.Short())
	}
	fix := &Fix{Commit: c, Story: c.Message}
	if len(c.Parents) > 1 {
		branch, err := repo.List(ctx, "--no-merges", "--max-count=5", c.Hash, "^"+c.Parent(), "--")
		if err != nil {
			return nil, err
		}
		for _, b := range slices.Backward(branch) {
			if b.Message != strings.TrimSpace(strings.TrimPrefix(c.Message, c.Subject())) {
				fix.Story += "\n\n" + b.Message
			}
		}
	}
	changes, err := repo.Changes(ctx, c.Parent(), c.Hash)
	if err != nil {
		return nil, err
	}
	for _, role := range []source.Role{source.Code, source.Test, source.Generated} {
		if err := fix.read(ctx, repo, changes, role); err != nil || len(fix.Files) > 0 {
			return fix, err
		}
	}
	return nil, fmt.Errorf("%s fixes no code: it changes only tests, documents, comments, or generated or binary files; name the commit that holds the fix", c.Short())
}

func (fix *Fix) read(ctx context.Context, repo *git.Repo, changes []diff.File, role source.Role) error {
	for _, f := range changes {
		if source.RoleOf(f.Path()) != role || len(fix.Files) == maxFixedFiles {
			continue
		}
		before, after, ok, err := Texts(ctx, repo, fix.Commit, f)
		if err != nil {
			return err
		}
		c := source.Compare(source.Read(f.Path(), before), source.Read(f.Path(), after))
		if ok && len(c.Exact) > 0 && (role == source.Code || corrects(c) && source.IsProgram(f.Path())) {
			fix.Files = append(fix.Files, FixedFile{f, c})
		}
	}
	return nil
}

// Texts returns a file before and after a commit. It is not ok, and they are
// empty, unless both are text of a size that people write.
func Texts(ctx context.Context, repo *git.Repo, c *git.Commit, f diff.File) (before, after string, ok bool, err error) {
	if slices.ContainsFunc([]uint32{f.OldMode, f.NewMode}, func(m uint32) bool { return m == diff.ModeSymlink || m == diff.ModeSubmodule }) {
		return "", "", false, nil
	}
	if before, err = repo.File(ctx, c.Parent(), f.OldPath, source.MaxSize); err == nil {
		after, err = repo.File(ctx, c.Hash, f.NewPath, source.MaxSize)
	}
	if errors.Is(err, git.ErrTooLarge) || source.IsBinary(before) || source.IsBinary(after) {
		return "", "", false, nil
	}
	return before, after, err == nil, err
}

// onlyLayout reports whether the fix changes nothing but spacing or quotes,
// which must then be what was wrong.
func (fix *Fix) onlyLayout() bool {
	return !slices.ContainsFunc(fix.Files, func(f FixedFile) bool { return len(f.Edits) > 0 })
}

// onlyAdds reports whether the fix leaves every line of code as it was.
func (fix *Fix) onlyAdds() bool {
	return !fix.onlyLayout() && !slices.ContainsFunc(fix.Files, func(f FixedFile) bool { return corrects(f.Comparison) })
}

func corrects(c *source.Comparison) bool {
	return slices.ContainsFunc(c.Edits, func(e source.Edit) bool { return e.Old.Len() > 0 })
}

// Names returns the identifiers on the lines that the fix changes.
func (fix *Fix) Names() map[string]bool {
	names := map[string]bool{}
	for _, f := range fix.Files {
		for _, e := range f.Exact {
			addNames(names, f.Old, e.Old)
			addNames(names, f.New, e.New)
		}
	}
	return names
}

func addNames(names map[string]bool, f *source.File, lines source.Span) {
	for i := lines.From; i < lines.To; i++ {
		for _, w := range f.Words(i) {
			if source.IsName(w) {
				names[w] = true
			}
		}
	}
}
