package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
)

// maxNames bounds the searches of a whole tree for one commit.
const maxNames = 12

// UsesLaterName reports whether the fix brings in a name that the project had by
// then, but lacked at an earlier commit.
func (fix *Fix) UsesLaterName(ctx context.Context, repo *git.Repo, commit string) (bool, error) {
	if commit == fix.Commit.Parent() {
		return false, nil
	}
	for _, name := range fix.gainedNames() {
		hadThen, err := repo.Mentions(ctx, commit, name)
		if err != nil {
			return false, err
		}
		if hadThen {
			continue
		}
		hadLater, err := repo.Mentions(ctx, fix.Commit.Parent(), name)
		if err != nil || hadLater {
			return hadLater, err
		}
	}
	return false, nil
}

// gainedNames returns the longest of the names that the corrections put in.
func (fix *Fix) gainedNames() []string {
	gained := map[string]bool{}
	for _, f := range fix.Files {
		for _, e := range fix.Corrections(f) {
			names := map[string]bool{}
			f.Change.New.AddCodeNames(names, e.New)
			f.Change.Old.DeleteNames(names, e.Old)
			maps.Copy(gained, names)
		}
	}
	names := slices.Sorted(maps.Keys(gained))
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names[:min(len(names), maxNames)]
}
