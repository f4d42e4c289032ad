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
	// Twin asks for the same change without the defect too.
	Twin bool
	// Description replaces the one from the commit message.
	Description string
}

// A Result is a fixture with its provenance.
type Result struct {
	*draft.Draft
	Fix *git.Commit
	// IntroducedBy is nil if no commit was found or none was looked for.
	IntroducedBy *git.Commit
	// Reversed says that the change is the reversed fix.
	Reversed bool
	// Repair is the fix's change of code, as a patch.
	Repair string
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
	r := &Result{Draft: &draft.Draft{}, Fix: fix.Commit, IntroducedBy: found.Commit, Repair: forward(fix).patch()}
	r.Draft.Fix = asWritten(fix).patch()
	r.Origin = []string{"Made by reviewtest add from git history.", FixLabel + fix.Hash + " " + fix.Subject()}
	var shown change
	if c := found.Commit; c != nil {
		how := "found by blame"
		if found.Named {
			how = "named by the fix"
		}
		r.Origin = append(r.Origin, fmt.Sprintf("Introduced by: %s %s (%s)", c.Hash, c.Subject(), how))
		shown, err = introducing(ctx, repo, fix, found)
		if err != nil {
			return nil, err
		}
	}
	r.Reversed = len(shown.places) == 0
	if r.Reversed {
		shown = reversed(fix)
		if len(shown.places) == 0 {
			return nil, fmt.Errorf("%s only adds files, so there is no line to label; save the faulty change as a "+
				"patch, and use add --diff", fix.Short())
		}
		r.Origin = append(r.Origin, "The change is the fix, reversed, without its tests, documents and comments.")
		if found.Commit != nil {
			r.Check("No line of commit %s could be tied to the defect, so the fixture shows the reversed fix.",
				found.Commit.Short())
		}
	} else if !message.Hints(found.Commit.Subject()) && len(found.Commit.Parents) < 2 {
		r.Title = found.Commit.Subject()
	}
	r.Checks = append(r.Checks, found.Doubts...)
	if source.RoleOf(fix.Files[0].Path()) != source.Code {
		r.Check("The fix changes only tests or generated files. Is this a defect that a reviewer should catch?")
	}
	if shown.trimmed {
		r.Origin = append(r.Origin, "The change is trimmed to the code around the defect.")
	}
	r.Title = cmp.Or(r.Title, neutralTitle(shown.places[0].File))
	shown.fill(r.Draft)
	r.label(fix, shown.places, opts.Description)
	if opts.Twin {
		r.addTwin(ctx, repo, fix, shown)
	}
	return r, ctx.Err()
}

// neutralTitle names the file, unless even that would be a hint.
func neutralTitle(file string) string {
	if title := "Update " + path.Base(file); !message.Hints(title) {
		return title
	}
	return "Update the code"
}

func (r *Result) label(fix *repair.Fix, places []fixture.Place, description string) {
	e := fixture.Entry{Place: places[0], AlsoAt: places[1:]}
	draft.Describe(&e, cmp.Or(description, message.Describe(fix.Story)))
	if e.Tags == nil {
		e.Tags = []string{cmp.Or(message.Kind(fix.Story), kindOfRepair(r.Repair), "correctness")}
	}
	r.MustFlag = []fixture.Entry{e}
	r.Name = draft.Slug(e.Description)
	r.Check("Is the defect at %s, and could a reviewer see it from this change?", e.Place)
	if description == "" && message.Vague(e.Description) {
		r.Name = strings.Trim(r.Name+"-"+fix.Hash[:7], "-")
		r.CheckDescription("The fix's message says little. Write a description of the defect, or no finding will " +
			"match it.")
	} else if description == "" {
		r.CheckDescription("The description comes from the fix's message. Does it tell of the defect, as a reviewer " +
			"would, and not of the repair?")
	}
	r.Name = cmp.Or(r.Name, "fix-"+fix.Hash[:7])
	if word := giveAway().FindString(r.Diff); word != "" {
		r.Check("The diff says %q, which may give the defect away.", word)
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
	c.label(found.Marks)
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
		if f.NewPath != "" {
			after = f.CodeOnly(f.Path())
		}
		c.files = append(c.files, newFile(f.File, f.Old.Text(), after))
	}
	return c
}

// asWritten returns the fix's change to its files of code, with the comments,
// which often say what was wrong.
func asWritten(fix *repair.Fix) change {
	var c change
	for _, f := range fix.Files {
		c.files = append(c.files, newFile(f.File, f.Old.Text(), f.New.Text()))
	}
	return c
}

// reversed returns the change that undoes the fix's change of code.
func reversed(fix *repair.Fix) change {
	c := forward(fix).inverse()
	var marks []origin.Mark
	for i, f := range fix.Files {
		for _, clue := range fix.Clues(f) {
			marks = append(marks, origin.Mark{Path: f.OldPath, Line: clue.Line + 1, Weight: clue.Weight, Fixed: i})
		}
		// Amid comments, no line of code may be near enough for a hunk to show it.
		for _, h := range c.files[i].Hunks {
			shown := slices.IndexFunc(h.Lines, func(l diff.Line) bool { return l.Op != ' ' })
			marks = append(marks, origin.Mark{Path: f.OldPath, Line: h.NewStart + shown, Weight: 1e-6, Fixed: i})
		}
	}
	c.label(slices.DeleteFunc(marks, func(m origin.Mark) bool { return m.Path == "" }))
	c.trim(fix)
	return c
}
