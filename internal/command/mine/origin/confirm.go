package origin

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// maxChecked is how many suspects are checked, the likeliest first.
const maxChecked = 5

// firstConfirmed returns the first suspect whose change brought the defect in, or nil.
// It looks past one that only handled the lines, but not past one that is suspected
// for another reason: that one may have made older code wrong.
func (s *search) firstConfirmed(ctx context.Context, suspects []*suspect) (*suspect, error) {
	var checked []*suspect
	for _, k := range suspects {
		if k.commit.Cut || len(k.marks) == 0 || slices.Contains(checked, k) || len(checked) == maxChecked {
			continue
		}
		checked = append(checked, k)
		confirmed, err := s.confirm(ctx, k)
		if err != nil {
			return nil, err
		}
		if confirmed {
			return k, nil
		}
		if !k.traced {
			break
		}
	}
	return nil, nil
}

// confirm reports whether the suspect made most of the fix's corrections
// necessary. Blame cannot tell that from having moved or reshaped the code.
func (s *search) confirm(ctx context.Context, k *suspect) (bool, error) {
	if k.neededFile {
		return true, nil
	}
	caused, all := 0, 0
	for n, f := range s.fix.Files {
		histories, err := s.histories(ctx, k, n)
		if err != nil {
			return false, err
		}
		for _, e := range s.fix.Corrections(f) {
			all++
			if slices.ContainsFunc(histories, func(h fileHistory) bool { return h.caused(e) }) {
				caused++
			}
		}
	}
	if 2*caused <= all {
		return false, nil
	}
	// Code cannot have been wrong for ignoring a field or a case that came later.
	later, err := s.fix.UsesLaterName(ctx, s.repo, k.commit.Hash)
	return !later, err
}

// histories returns the history of each of the suspect's files whose code went on
// to be in the fix's file n.
func (s *search) histories(ctx context.Context, k *suspect, n int) ([]fileHistory, error) {
	var histories []fileHistory
	seen := map[string]bool{}
	for _, m := range k.marks {
		if m.Fixed != n || seen[m.Path] {
			continue
		}
		seen[m.Path] = true
		version := git.Blame{Commit: k.commit.Hash, Path: m.Path, Parent: k.commit.Parent()}
		if i := slices.IndexFunc(k.patch, func(f diff.File) bool { return f.NewPath == m.Path }); i >= 0 {
			version.ParentPath = k.patch[i].OldPath
		} else if version.Parent != "" {
			continue // the patch was too large to read
		}
		made, err := s.compare(ctx, version)
		if err != nil {
			return nil, err
		}
		if made != nil {
			fix := s.fix.Files[n].Change
			histories = append(histories, fileHistory{made, source.Compare(made.New, fix.Old), fix, k.removedRuns()})
		}
	}
	return histories, nil
}

// removedRuns returns the tokens of each run of three lines that the commit removed.
func (k *suspect) removedRuns() [][]string {
	const length = 3
	var runs [][]string
	for _, h := range k.hunks(source.Code) {
		removed := slices.DeleteFunc(h.before, func(l codeLine) bool { return l.Op != '-' })
		for i := range removed {
			var run []string
			for _, l := range removed[i:min(i+length, len(removed))] {
				run = append(run, l.words...)
			}
			runs = append(runs, run)
		}
	}
	return runs
}
