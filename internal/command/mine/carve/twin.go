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

// addTwin adds a change like the one shown, without the defect. That is the shown
// change with the fix worked in or, if that is not clean, the fix itself. If neither
// is, it adds a check that says why there is no twin.
func (r *Result) addTwin(ctx context.Context, repo *git.Repo, fix *repair.Fix, shown change) error {
	if !r.Reversed {
		clean, ok, err := repaired(ctx, repo, r.IntroducedBy, fix, shown)
		if err != nil {
			return err
		}
		if ok {
			later, err := laterFix(ctx, repo, clean, r.IntroducedBy, fix)
			if err != nil {
				return err
			}
			if later == nil {
				r.setTwin(clean, shown, r.Draft.Title, "the twin's change without its defect.")
				return nil
			}
		}
	}
	back := reversed(fix)
	if back.trimmed || len(back.places) == 0 {
		r.Draft.Check("There is no twin: the fix is too large, or too far from this change, to make a clean one.")
		return nil
	}
	clean := forward(fix)
	clean.places = back.places
	later, err := laterFix(ctx, repo, clean, fix.Commit, fix)
	if err != nil {
		return err
	}
	if later != nil {
		r.Draft.Check("There is no twin: it would hold code that %s (%s) had to fix.", later.Short(), later.Subject())
		return nil
	}
	r.setTwin(clean, back, neutralTitle(back.places[0].File), "the fix of the twin's defect.")
	return nil
}

// setTwin makes the twin of a clean change, which has the repair of a faulty one.
func (r *Result) setTwin(clean, faulty change, title, what string) {
	twin := &draft.Draft{Origin: []string{"Made by reviewtest add: " + what}}
	twin.Title = title
	clean.fill(twin)
	defect := r.Draft.MustFlag[0]
	forbidden := fixture.Entry{Description: defect.Description, Tags: defect.Tags}
	var files []string
	for _, f := range clean.changed() {
		labelled := slices.ContainsFunc(clean.places, func(p fixture.Place) bool { return p.File == f.Path() })
		if f.NewPath != "" && labelled {
			files = append(files, f.NewPath)
		}
	}
	if len(files) == 1 {
		forbidden.File = files[0]
	}
	if defect.Description == "" { // only its place keeps the entry from forbidding every remark
		forbidden.Place = repairedPlace(clean, faulty)
	}
	twin.MustNotFlag = []fixture.Entry{forbidden}
	r.Draft.Twin = twin
}

// repairedPlace returns the lines of a clean change that stand where a faulty one has its
// defect. It has no file if the repair removes that file.
func repairedPlace(clean, faulty change) fixture.Place {
	at := faulty.places[0]
	i := slices.IndexFunc(clean.files, func(f file) bool { return f.NewPath == at.File || f.OldPath == at.File })
	f := clean.files[i]
	// Lines that the repair adds or removes further up move the place.
	lines := at.Lines
	for _, h := range diff.Between(faulty.files[faulty.find(at.File)].after, f.after, 0) {
		removed, added := h.Counts()
		if h.OldStart+max(removed, 1) <= at.Lines.Start {
			lines.Start += added - removed
		}
		if h.OldStart <= at.Lines.End {
			lines.End += added - removed
		}
	}
	lines.Start = max(lines.Start, 1)
	lines.End = max(lines.Start, lines.End)
	return fixture.Place{File: f.NewPath, Lines: lines}
}

// repaired makes the fix in the new versions of the change that the commit made. It
// is not ok unless the whole fix applies there, and leaves some of the change.
func repaired(
	ctx context.Context, repo *git.Repo, commit *git.Commit, fix *repair.Fix, shown change,
) (c change, ok bool, err error) {
	c = change{files: slices.Clone(shown.files), places: shown.places}
	for n, fixed := range forward(fix).files {
		if fixed.OldPath == "" && c.find(fixed.NewPath) < 0 {
			c.files = append(c.files, fixed)
			continue
		}
		targets := c.holding(shown.became, n, fixed.OldPath)
		if len(targets) == 0 {
			text, err := repo.File(ctx, commit.Hash, fixed.OldPath, source.MaxSize)
			if err != nil || text == "" || fixed.size() > maxRun { // the file came later, or would swamp the change
				return c, false, nil
			}
			same := diff.File{OldPath: fixed.OldPath, NewPath: fixed.OldPath, OldMode: fixed.OldMode,
				NewMode: fixed.OldMode}
			targets, c.files = []int{len(c.files)}, append(c.files, file{same, text, text})
		}
		edits := source.Compare(fix.Files[n].Change.Old, source.Read(fixed.Path(), fixed.after))
		for _, i := range targets {
			f := c.files[i]
			text, applies := edits.PortTo(source.Read(f.Path(), f.after))
			if !applies {
				return c, false, nil
			}
			c.files[i] = newFile(f.File, f.before, text)
		}
	}
	// A revert leaves nothing of the change but its comments.
	path := shown.places[0].File
	now := c.files[c.find(path)]
	left := source.Compare(source.Read(path, now.before), source.Read(path, now.after))
	if len(left.Exact) == 0 || c.patch() == shown.patch() || now.after == "" {
		return c, false, nil
	}
	usesLater, err := fix.UsesLaterName(ctx, repo, commit.Hash)
	return c, !usesLater, err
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
