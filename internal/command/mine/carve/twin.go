package carve

import (
	"context"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// addTwin adds the shown change with the fix worked into it. Where that would
// leave no change, or the defect, the twin is the fix itself.
func (r *Result) addTwin(ctx context.Context, repo *git.Repo, fix *repair.Fix, shown change) {
	twin := &draft.Draft{Origin: []string{"Made by reviewtest add: the twin's change without its defect."}}
	twin.Title = r.Title
	var clean change
	var exact, ok bool
	if !r.Reversed {
		clean, exact, ok = repaired(ctx, repo, r.IntroducedBy, fix, shown)
	}
	switch {
	case !ok:
		if !r.Reversed {
			shown = reversed(fix)
		}
		clean = shown.inverse()
		twin.Title = neutralTitle(clean.files[0].Path())
		twin.Check("The twin shows the fix itself, as no other change without the defect could be made. Is its new " +
			"code sound?")
	case !exact:
		twin.Check("The code changed between the defect and its fix. Is the twin's code sound, and free of the defect?")
	}
	clean.fill(twin)
	defect := r.MustFlag[0]
	forbidden := fixture.Entry{Description: defect.Description, Tags: defect.Tags}
	var files []string
	for _, f := range clean.changed() {
		labelled := slices.ContainsFunc(shown.places, func(p fixture.Place) bool { return p.File == f.NewPath })
		if f.NewPath != "" && (labelled || !ok) {
			files = append(files, f.NewPath)
		}
	}
	if len(files) == 1 || len(files) > 0 && defect.Description == "" {
		forbidden.File = files[0]
	}
	twin.MustNotFlag = []fixture.Entry{forbidden}
	r.Twin = twin
}

// repaired makes the fix in the new versions of the change that the commit made.
// It is exact if every edit found its lines as they were.
func repaired(
	ctx context.Context, repo *git.Repo, commit *git.Commit, fix *repair.Fix, shown change,
) (c change, exact, ok bool) {
	c, exact = change{files: slices.Clone(shown.files)}, true
	defect, room := shown.places[0], maxRun
	for n, fixed := range forward(fix).files {
		targets := c.holding(shown.became, n, fixed.OldPath)
		if len(targets) == 0 {
			// A file that the change lacks comes in only if its part of the fix is small.
			if fixed.size() > room {
				exact = false
				continue
			}
			room -= fixed.size()
		}
		if fixed.OldPath == "" && c.find(fixed.NewPath) < 0 {
			c.files = append(c.files, fixed)
			continue
		}
		if len(targets) == 0 {
			text, err := repo.File(ctx, commit.Hash, fixed.OldPath, source.MaxSize)
			if err != nil || text == "" { // the file came later
				exact = false
				continue
			}
			same := diff.File{OldPath: fixed.OldPath, NewPath: fixed.OldPath, OldMode: fixed.OldMode,
				NewMode: fixed.OldMode}
			targets, c.files = []int{len(c.files)}, append(c.files, file{same, text, text})
		}
		edits := source.Compare(fix.Files[n].Old, source.Read(fixed.Path(), fixed.after))
		for _, i := range targets {
			f := c.files[i]
			earlier := source.Read(f.Path(), f.after)
			port := edits.PortTo(earlier)
			c.files[i], exact = newFile(f.File, f.before, port.Text), exact && port.Exact && port.Skipped == 0
			if f.NewPath == defect.File {
				w := window(earlier, source.Span{From: defect.Lines.Start - 1, To: defect.Lines.End})
				ok = ok || port.Skipped == 0 || slices.ContainsFunc(port.Places, func(s source.Span) bool {
					return s.To >= w.From && s.From <= w.To
				})
			}
		}
	}
	// A revert leaves nothing of the change but its comments.
	i := c.find(defect.File)
	left := source.Compare(source.Read(defect.File, c.files[i].before), source.Read(defect.File, c.files[i].after))
	return c, exact, ok && len(left.Exact) > 0 && c.files[i].after != shown.files[i].after && c.files[i].after != ""
}

// holding returns the indexes of the files whose code went on to be in the
// fix's file n, which has the given path.
func (c change) holding(became map[string]int, n int, path string) []int {
	var found []int
	for i, f := range c.files {
		if k, known := became[f.NewPath]; f.NewPath != "" && (known && k == n || f.NewPath == path) {
			found = append(found, i)
		}
	}
	return found
}
