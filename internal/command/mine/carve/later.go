package carve

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// maxLaterFixes bounds the fixes that are read for one twin.
const maxLaterFixes = 150

// laterFix returns a commit after since, other than the fix, that repairs lines which
// a change adds. It returns nil if there is none. Such a change is not clean.
func laterFix(ctx context.Context, repo *git.Repo, c change, since *git.Commit, fix *repair.Fix) (*git.Commit, error) {
	added := c.addedLines()
	if len(added) == 0 {
		return nil, nil
	}
	tips := []string{fix.Commit.Hash}
	if head, err := repo.Commit(ctx, "HEAD"); err == nil { // a bare repository may have none
		tips = append(tips, head.Hash)
	}
	paths, err := c.laterPaths(ctx, repo, tips)
	if err != nil {
		return nil, err
	}
	for _, f := range fix.Files {
		paths = append(paths, f.Header.Path())
	}
	commits, err := repo.List(ctx,
		slices.Concat([]string{"--no-merges", "--reverse", "^" + since.Hash}, tips, []string{"--"}, paths)...)
	if err != nil {
		return nil, err
	}
	// A merge that is the fix has the commits of its branch for parts.
	parts, err := repo.List(ctx, fix.Commit.Hash, "^"+fix.Commit.Parent(), "--")
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, func(k *git.Commit) bool {
		return !rank.IsFix(k) || slices.ContainsFunc(parts, func(p *git.Commit) bool { return p.Hash == k.Hash })
	})
	for _, k := range commits[:min(len(commits), maxLaterFixes)] {
		patch, err := repo.Output(ctx, slices.Concat([]string{"diff-tree", "-r", "-M", "--patch", "--no-commit-id",
			"--no-ext-diff", "--no-textconv", k.Hash, "--"}, paths)...)
		if err != nil {
			return nil, err
		}
		if touches(diff.Parse(patch), added) {
			return k, nil
		}
	}
	return nil, nil
}

// laterPaths returns the change's paths, and those with the same file names in some
// later commits, since a file keeps its name when its folder is moved.
func (c change) laterPaths(ctx context.Context, repo *git.Repo, commits []string) ([]string, error) {
	paths, names := map[string]bool{}, map[string]bool{}
	for _, f := range c.changed() {
		paths[f.Path()] = true
	}
	for _, commit := range commits {
		tree, err := repo.Tree(ctx, commit)
		if err != nil {
			return nil, err
		}
		for _, f := range c.changed() {
			names[path.Base(f.Path())] = tree[f.Path()] == ""
		}
		const maxPaths = 100
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			if names[path.Base(name)] && len(paths) < maxPaths {
				paths[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths)), nil
}

// addedLines returns the tokens of the added lines that can be known again: they are
// long enough, and their file had none like them.
func (c change) addedLines() map[string]bool {
	const minTokens = 4
	added := map[string]bool{}
	for _, f := range c.changed() {
		before, after := source.Read(f.Path(), f.before), source.Read(f.Path(), f.after)
		had := map[string]bool{}
		for i := range before.Lines {
			had[before.Key(i)] = true
		}
		for i := range after.Lines {
			if key := after.Key(i); !had[key] && len(after.Words(i)) >= minTokens && !after.IsImport(i) {
				added[key] = true
			}
		}
	}
	return added
}

// touches reports whether a patch changes one of the lines, or inserts code next to one.
func touches(patch []diff.File, lines map[string]bool) bool {
	for _, f := range patch {
		for _, h := range f.Hunks {
			var before, after string
			for _, l := range h.Lines {
				if l.Op != '+' {
					before += l.Text + "\n"
				}
				if l.Op != '-' {
					after += l.Text + "\n"
				}
			}
			c := source.Compare(source.Read(f.Path(), before), source.Read(f.Path(), after))
			for _, e := range c.Edits {
				site := e.Old
				if site.Len() == 0 {
					site = source.Span{From: max(site.From-1, 0), To: min(site.To+1, len(c.Old.Lines))}
				}
				for i := site.From; i < site.To; i++ {
					if lines[c.Old.Key(i)] {
						return true
					}
				}
			}
		}
	}
	return false
}
