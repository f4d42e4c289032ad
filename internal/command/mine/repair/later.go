package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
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
			addQualified(gained, f.Change.New, e.New)
		}
	}
	names := slices.Sorted(maps.Keys(gained))
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names[:min(len(names), maxNames)]
}

// addQualified adds the members of types, such as Color.RED, that some lines use. The
// member's name alone is often in use elsewhere.
func addQualified(names map[string]bool, f *source.File, lines source.Span) {
	_, code := f.SplitStrings(lines)
	for i := 2; i < len(code); i++ {
		owner := code[i-2]
		if code[i-1] == "." && owner[0] >= 'A' && owner[0] <= 'Z' && source.IsName(code[i]) {
			names[owner+"."+code[i]] = true
		}
	}
}
