// Package carve makes a fixture of a fix in git history: it picks the change to
// show, cuts it to size, labels the defect and keeps the answer out of sight.
package carve

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/origin"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// Options say what to make. The zero value is the usual way.
type Options struct {
	// Reversed asks for the reversed fix, and no search for the defect's origin.
	Reversed bool
	// Introducing asks for the likeliest commit even if its change is not seen to
	// bring the defect in.
	Introducing bool
	// Twin asks for the same change without the defect too.
	Twin bool
	// Description replaces the one from the commit message.
	Description string
}

// A Result is a fixture with its provenance.
type Result struct {
	Draft *draft.Draft
	Fix   *git.Commit
	// IntroducedBy is nil if no commit was found or none was looked for.
	IntroducedBy *git.Commit
	// Reversed says that the change is the reversed fix.
	Reversed bool
}

// FixLabel starts the comment of expected.yaml that holds the fix's hash.
const FixLabel = "Fix: "

// FromFix makes a fixture of the defect that the commit rev repairs.
func FromFix(ctx context.Context, repo *git.Repo, rev string, opts Options) (*Result, error) {
	fix, err := repair.Read(ctx, repo, rev)
	if err != nil {
		return nil, err
	}
	found := &origin.Origin{}
	if !opts.Reversed {
		found, err = origin.Find(ctx, repo, fix)
		if err != nil {
			return nil, err
		}
	}
	d := &draft.Draft{}
	d.Fix, err = wholeFix(ctx, repo, fix)
	if err != nil {
		return nil, err
	}
	d.Origin = []string{"Made by reviewtest add from git history.",
		FixLabel + fix.Commit.Hash + " " + fix.Commit.Subject()}
	r := &Result{Draft: d, Fix: fix.Commit, IntroducedBy: found.Commit}
	shown, err := r.pick(ctx, repo, fix, found, opts.Introducing)
	if err != nil {
		return nil, err
	}
	d.Checks = append(d.Checks, found.Doubts...)
	if doubt := fix.Doubt(); doubt != "" {
		d.Doubt("%s", doubt)
	}
	if shown.trimmed {
		d.Origin = append(d.Origin, "The change is trimmed to the code around the defect.")
	}
	d.Title = cmp.Or(d.Title, neutralTitle(shown.places[0].File))
	shown.fill(d)
	label(d, fix, shown.places, opts.Description)
	if opts.Twin {
		if err := r.addTwin(ctx, repo, fix, shown); err != nil {
			return nil, err
		}
	}
	return r, ctx.Err()
}

// pick returns the change to show, and notes which it is. That is the introducing
// commit if it is confirmed. Otherwise it is the reversed fix, which cannot fail to
// bring the defect in.
func (r *Result) pick(
	ctx context.Context, repo *git.Repo, fix *repair.Fix, found *origin.Origin, force bool,
) (shown change, err error) {
	d, commit := r.Draft, found.Commit
	if commit != nil {
		d.Origin = append(d.Origin, provenance(found))
	}
	if commit != nil && (found.Confirmed || found.Named || force) {
		shown, err = introducing(ctx, repo, fix, found)
		if err != nil {
			return change{}, err
		}
	}
	if len(shown.places) > 0 {
		if !found.Confirmed {
			d.Doubt("Commit %s is not seen to bring in what the fix corrects, so the labelled lines are a guess. "+
				"Is the defect in this change?", commit.Short())
		}
		if !message.Hints(commit.Subject()) && len(commit.Parents) < 2 {
			d.Title = commit.Subject()
		}
		return shown, nil
	}
	r.Reversed = true
	shown = reversed(fix)
	if len(shown.places) == 0 {
		return change{}, fmt.Errorf("%s only adds files, so there is no line to label; save the faulty change as a "+
			"patch, and use add --diff", fix.Commit.Short())
	}
	d.Origin = append(d.Origin, "The change is the fix, reversed, without its tests, documents and comments.")
	return shown, nil
}

// provenance returns the comment that names the introducing commit.
func provenance(found *origin.Origin) string {
	heading, how := draft.IntroducedLabel, "found by blame"
	if found.Named {
		how = "named by the fix"
	} else if !found.Confirmed {
		heading, how = draft.SuspectedLabel, "it may only have moved or reshaped the code"
	}
	return fmt.Sprintf("%s%s %s (%s)", heading, found.Commit.Hash, found.Commit.Subject(), how)
}

// neutralTitle names the file, unless even that would be a hint.
func neutralTitle(file string) string {
	if title := "Update " + path.Base(file); !message.Hints(title) {
		return title
	}
	return "Update the code"
}

// label gives the draft its entry and its name. A message that says nothing is no
// description: the matcher would hold it against findings that fit the place and the fix.
func label(d *draft.Draft, fix *repair.Fix, places []fixture.Place, description string) {
	e := fixture.Entry{Place: places[0], AlsoAt: places[1:]}
	draft.Describe(&e, cmp.Or(description, fix.Description()))
	if e.Tags == nil {
		e.Tags = []string{cmp.Or(message.Kind(fix.Story), kindOfRepair(forward(fix).patch()), "correctness")}
	}
	d.MustFlag = []fixture.Entry{e}
	d.Name = draft.Slug(cmp.Or(e.Description, message.Describe(fix.Story)))
	if description == "" && message.Vague(e.Description) {
		d.Name = strings.Trim(d.Name+"-"+fix.Commit.Hash[:7], "-")
		if e.Description == "" {
			d.Doubt("The fix's message says little or nothing of a defect, so the entry has no description. " +
				"If there is a defect, describe it as a reviewer would.")
		} else {
			d.Advise("The fix's message says little. Describe the defect as a reviewer would.")
		}
	}
	d.Name = cmp.Or(d.Name, "fix-"+fix.Commit.Hash[:7])
	if word := giveAway().FindString(d.Diff); word != "" {
		d.Check("The diff says %q, which may give the defect away.", word)
	}
}

var giveAway = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:FIXME|XXX|BUG|CVE-\d+-\d+|(?i:vulnerab\w+|sql injection|xss|race condition|` +
		`off.by.one))\b`)
})

// introducing returns the code that a commit changed, labelled by its marks.
// Tests and documents stay out: they cost tokens, and may tell of the defect.
func introducing(ctx context.Context, repo *git.Repo, fix *repair.Fix, found *origin.Origin) (change, error) {
	files, err := repo.Changes(ctx, found.Commit.Parent(), found.Commit.Hash)
	if err != nil {
		return change{}, err
	}
	var c change
	for _, f := range files {
		marked := slices.ContainsFunc(found.Marks, func(m origin.Mark) bool { return m.Path == f.NewPath })
		if !marked && source.RoleOf(f.Path()) != source.Code {
			continue
		}
		if !marked && len(files) > maxRead {
			c.trimmed = true
			continue
		}
		before, after, ok, err := repair.Texts(ctx, repo, found.Commit, f)
		if err != nil {
			return change{}, err
		}
		if ok {
			c.files = append(c.files, newFile(f, before, after))
		}
	}
	cameAlong := func(m origin.Mark) bool { return !fix.MayHoldDefect(m.Path) }
	c.label(slices.DeleteFunc(slices.Clone(found.Marks), cameAlong))
	c.trim(fix)
	return c, nil
}

// maxRead is the most files in a commit of which the unmarked ones are read.
const maxRead = 60

// forward returns the fix's change of code.
func forward(fix *repair.Fix) change {
	var c change
	for _, f := range fix.Files {
		after := ""
		if f.Header.NewPath != "" {
			after = f.Change.CodeOnly(f.Header.Path())
		}
		c.files = append(c.files, newFile(f.Header, f.Change.Old.Text(), after))
	}
	return c
}

// reversed returns the change that undoes the fix's change of code.
func reversed(fix *repair.Fix) change {
	c := forward(fix).inverse()
	var marks []origin.Mark
	for i, f := range fix.Files {
		if !fix.MayHoldDefect(f.Header.Path()) {
			continue
		}
		for _, clue := range fix.Clues(f) {
			marks = append(marks, origin.Mark{Path: f.Header.OldPath, Line: clue.Line + 1, Weight: clue.Weight,
				Fixed: i})
		}
		// Amid comments, no line of code may be near enough for a hunk to show it.
		for _, h := range c.files[i].Hunks {
			shown := slices.IndexFunc(h.Lines, func(l diff.Line) bool { return l.Op != ' ' })
			marks = append(marks, origin.Mark{Path: f.Header.OldPath, Line: h.NewStart + shown, Weight: 1e-6, Fixed: i})
		}
	}
	c.label(slices.DeleteFunc(marks, func(m origin.Mark) bool { return m.Path == "" }))
	c.trim(fix)
	return c
}
