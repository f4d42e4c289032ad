// Package repair reads a commit that fixes a defect, and says which lines of the
// old code it casts suspicion on.
package repair

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A Fix is a commit that repairs a defect, less all of it that is not code.
type Fix struct {
	Commit *git.Commit
	// Story is the commit's message and, for a merge, those of its branch.
	Story string
	Files []File
	// editsTests says that the commit changes a file of tests that was already there.
	editsTests bool
}

// A File is one file of a fix.
type File struct {
	// Header has the file's paths and modes, and no hunks.
	Header diff.File
	Change *source.Comparison
}

// FirstEdits returns as many of the file's edits as are worth following.
func (f File) FirstEdits() []source.Edit {
	return f.Change.Edits[:min(len(f.Change.Edits), MaxClues)]
}

// maxFiles bounds the work on a sweeping commit.
const maxFiles = 50

// Read reads the commit that rev names. A merge is compared with its first
// parent. Tests, generated files and version numbers count only in a commit that
// corrects nothing else.
func Read(ctx context.Context, repo *git.Repo, rev string) (*Fix, error) {
	c, err := repo.Commit(ctx, rev)
	switch {
	case errors.Is(err, git.ErrUnknown) && repo.Shallow():
		return nil, fmt.Errorf("%w; it is a shallow clone, so try git fetch --unshallow", err)
	case errors.Is(err, git.ErrUnknown):
		return nil, fmt.Errorf("%w; give the hash, branch or tag of a fix, and its repository with --repo", err)
	case err != nil:
		return nil, err
	case c.Cut:
		return nil, fmt.Errorf("%s: this shallow clone lacks the commit before it; run git fetch --unshallow",
			c.Short())
	case c.Parent() == "":
		return nil, fmt.Errorf("%s is a root commit, so there was no code for it to fix; name a later commit",
			c.Short())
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
	fix.editsTests = slices.ContainsFunc(changes, func(f diff.File) bool {
		return f.OldPath != "" && source.RoleOf(f.OldPath) == source.Test
	})
	// New files come last, since a sweeping fix is cut short and they hold no clue.
	slices.SortStableFunc(changes, func(a, b diff.File) int { return min(len(b.OldPath), 1) - min(len(a.OldPath), 1) })
	var incidental []File
	for _, role := range []source.Role{source.Code, source.Test, source.Generated} {
		more, err := fix.read(ctx, repo, changes, role)
		if err != nil || len(fix.Files) > 0 {
			return fix, err
		}
		incidental = append(incidental, more...)
	}
	fix.Files = incidental
	if len(incidental) > 0 {
		return fix, nil
	}
	return nil, fmt.Errorf("%s fixes no code: it only adds tests, or changes documents, comments, file modes, "+
		"submodules, or files that are binary or over 4 MB; name the commit that holds the fix", c.Short())
}

// read takes in the changed files of one role, and returns those whose change
// only comes along with a fix.
func (fix *Fix) read(
	ctx context.Context, repo *git.Repo, changes []diff.File, role source.Role,
) (incidental []File, err error) {
	for _, f := range changes {
		if source.RoleOf(f.Path()) != role || len(fix.Files) == maxFiles || len(incidental) == maxFiles {
			continue
		}
		before, after, ok, err := Texts(ctx, repo, fix.Commit, f)
		if err != nil {
			return nil, err
		}
		c := source.Compare(source.Read(f.Path(), before), source.Read(f.Path(), after))
		switch {
		case !ok || len(c.Exact) == 0 || role != source.Code && !amends(c):
		case source.IsGenerated(before),
			!slices.ContainsFunc(c.Exact, func(e source.Edit) bool { return !c.IsStamp(e) }):
			incidental = append(incidental, File{f, c})
		default:
			fix.Files = append(fix.Files, File{f, c})
		}
	}
	return incidental, nil
}

// amends reports whether a change repairs what was there, unlike a new test.
func amends(c *source.Comparison) bool {
	onlyImports := true
	for _, e := range c.Exact {
		if _, inside := c.Enclosing(e); inside {
			return true
		}
		onlyImports = onlyImports && c.New.IsImport(e.New.From)
	}
	return onlyImports
}

// Texts returns a file before and after a commit. It is not ok, and they are
// empty, unless both are text of a size that people write.
func Texts(ctx context.Context, repo *git.Repo, c *git.Commit, f diff.File) (before, after string, ok bool, err error) {
	if slices.ContainsFunc([]uint32{f.OldMode, f.NewMode},
		func(m uint32) bool { return m == diff.ModeSymlink || m == diff.ModeSubmodule }) {
		return "", "", false, nil
	}
	before, err = repo.File(ctx, c.Parent(), f.OldPath, source.MaxSize)
	if err == nil {
		after, err = repo.File(ctx, c.Hash, f.NewPath, source.MaxSize)
	}
	if errors.Is(err, git.ErrTooLarge) || source.IsBinary(before) || source.IsBinary(after) {
		return "", "", false, nil
	}
	return before, after, err == nil, err
}

// OnlyLayout reports whether the fix changes nothing but spacing or quotes,
// which must then be what was wrong.
func (fix *Fix) OnlyLayout() bool {
	return !slices.ContainsFunc(fix.Files, func(f File) bool { return len(f.Change.Edits) > 0 })
}

// OnlyAdds reports whether the fix corrects no line of code.
func (fix *Fix) OnlyAdds() bool {
	return !fix.OnlyLayout() && fix.all(func(c *source.Comparison, e source.Edit) bool {
		return c.Adds(e) || c.IsStamp(e)
	})
}

// OnlyImports reports whether the fix corrects no line but imports.
func (fix *Fix) OnlyImports() bool {
	return fix.all(isImport)
}

func (fix *Fix) all(holds func(*source.Comparison, source.Edit) bool) bool {
	return !slices.ContainsFunc(fix.Files, func(f File) bool {
		return slices.ContainsFunc(f.Change.Edits, func(e source.Edit) bool { return !holds(f.Change, e) })
	})
}

// Names returns the identifiers on the lines that the fix changes.
func (fix *Fix) Names() map[string]bool {
	names := map[string]bool{}
	for _, f := range fix.Files {
		for _, e := range f.Change.Exact {
			f.Change.Old.AddNames(names, e.Old)
			f.Change.New.AddNames(names, e.New)
		}
	}
	return names
}

// Description returns what the fix's message says of the defect, or "" if it says nothing.
func (fix *Fix) Description() string {
	names := map[string]bool{}
	for _, f := range fix.Files {
		names[path.Base(f.Header.Path())] = true
		f.Change.Old.AddNames(names, f.Change.Old.All())
		f.Change.New.AddNames(names, f.Change.New.All())
	}
	return message.Defect(fix.Story, slices.Sorted(maps.Keys(names)))
}

// MayHoldDefect reports whether the defect can be in a file. Settings and lists
// such as .gitignore often come along with a fix of code, and are not its point.
func (fix *Fix) MayHoldDefect(name string) bool {
	return !slices.ContainsFunc(fix.Files, func(f File) bool {
		return f.Header.OldPath != "" && len(f.Change.Edits) > 0 &&
			source.LayerOf(f.Header.Path()) < source.LayerOf(name)
	})
}
