package clone

import (
	"cmp"
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
)

// A Fate is what became of a comment's lines by the end of its pull request. Its text
// is a sentence for the user.
type Fate string

// The fates.
const (
	Applied  Fate = "The suggestion was applied."
	Changed  Fate = "A later commit changed the lines."
	Restored Fate = "A later commit put the removed lines back."

	Kept        Fate = "No later commit changed the lines."
	BaseChanged Fate = "The lines were changed by the base branch, and not by the pull request."
	FileGone    Fate = "The whole file was dropped, which says nothing of the comment."
	NoLines     Fate = "The comment is on no particular lines."
	NoFault     Fate = "The comment finds no fault, so a change to its lines says nothing."
	NoPull      Fate = "The clone lacks the pull request, so its lines cannot be followed."
	NoCommit    Fate = "The clone lacks the code that was commented on, so its lines cannot be followed."
)

// ActedOn reports whether the pull request itself changed the lines.
func (f Fate) ActedOn() bool { return f == Applied || f == Changed || f == Restored }

const maxFile = 4 << 20

// Follow compares a comment's lines with the end of the pull request. It goes by content
// and not by ancestry, so a rebase, a squash or a change that was undone misleads nothing.
func (b *Branch) Follow(ctx context.Context, c *pulls.Comment) (Fate, error) {
	sha, lines := c.Written()
	end := cmp.Or(b.Head, b.Merge)
	switch {
	case lines.End == 0:
		return NoLines, nil
	case end == nil:
		return NoPull, nil
	case end.Hash == sha:
		return Kept, nil
	}
	start, err := b.clone.commit(ctx, sha)
	if err != nil {
		return "", err
	}
	after, found, err := b.fileAtEnd(ctx, start, end, c.Path)
	switch {
	case err != nil:
		return "", err
	case start == nil && (!found || c.OnOld()):
		return NoCommit, nil
	case !found:
		return FileGone, nil
	case start == nil:
		return followHunk(c, nil, after), nil
	}
	before, _ := b.file(ctx, start.Hash, c.Path)
	if c.OnOld() {
		return followHunk(c, before, after), ctx.Err()
	}
	if lines.End > len(before) {
		return NoCommit, ctx.Err()
	}
	if applied(c.Body, before, lines, after) {
		return Applied, nil
	}
	e := editOf(before, lines, after)
	if e.isEmpty() {
		return Kept, nil
	}
	fromBase, err := b.cameFromBase(ctx, start, c.Path, e)
	if fromBase {
		return BaseChanged, err
	}
	return Changed, err
}

// file returns the lines of a file. One that is missing or too large is not found.
func (b *Branch) file(ctx context.Context, commit, path string) (lines []string, found bool) {
	text, err := b.clone.Repo.File(ctx, commit, path, maxFile)
	return splitLines(text), err == nil
}

// fileAtEnd follows a rename between start, which may be nil, and end.
func (b *Branch) fileAtEnd(ctx context.Context, start, end *git.Commit, path string) ([]string, bool, error) {
	lines, found := b.file(ctx, end.Hash, path)
	if found || start == nil {
		return lines, found, ctx.Err()
	}
	changes, err := b.clone.Repo.Changes(ctx, start.Hash, end.Hash)
	for _, f := range changes {
		if f.OldPath == path && f.NewPath != "" {
			lines, found = b.file(ctx, end.Hash, f.NewPath)
		}
	}
	return lines, found, err
}

// cameFromBase reports whether the base branch made an edit, which a merge or a rebase
// then brought into the pull request.
func (b *Branch) cameFromBase(ctx context.Context, start *git.Commit, path string, e edit) (bool, error) {
	first, err := b.Fork(ctx, start.Hash)
	if first == "" {
		return false, err
	}
	last := b.base
	if b.Head != nil {
		last, err = b.Fork(ctx, b.Head.Hash)
	}
	if last == "" || last == first {
		return false, err
	}
	before, _ := b.file(ctx, first, path)
	after, _ := b.file(ctx, last, path)
	removed, added := differences(before, after)
	if len(e.added) > 0 {
		return containsAll(added, e.added), ctx.Err()
	}
	return containsAll(removed, e.removed), ctx.Err()
}

func containsAll(lines, some []string) bool {
	return !slices.ContainsFunc(some, func(line string) bool { return !slices.Contains(lines, line) })
}
