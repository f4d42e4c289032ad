package inject

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/inject/kinds"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// folder holds the injected fixtures, below the suite's fixtures folder.
const folder = "injected"

// maxBytes bounds a fixture's diff, whose lines may be long.
const maxBytes = 40_000

// An injection is a candidate that has been made into a fixture and its twin.
type injection struct {
	draft *draft.Draft
	// broken is the content of the candidate's file with the defect.
	broken string
}

// build makes the fixture of a candidate. It returns nil if the defect turns out
// not to fit.
func build(ctx context.Context, repo *git.Repo, k *candidate) (*injection, error) {
	files := k.commit.files
	if k.large {
		files = []file{k.file}
	}
	versions, err := readVersions(ctx, repo, files)
	if err != nil {
		return nil, err
	}
	own := versions[slices.IndexFunc(versions, func(v version) bool { return v.NewPath == k.file.NewPath })]
	wanted, err := kindsNamed([]string{k.kind})
	if err != nil {
		return nil, err
	}
	change := kinds.NewChange(own.NewPath, own.before, own.after)
	defect := change.Find(wanted)[k.index]
	broken := change.Apply(defect)
	if broken == nil {
		return nil, nil
	}
	notes := []string{"Made by reviewtest inject: a real commit with one defect put into it."}
	if k.large || !fits(versions) {
		versions = []version{own}
		notes = append(notes, "The commit is large, so only the file with the defect is shown.")
	}
	if !fits(versions) {
		return nil, nil
	}
	title := titleOf(k.commit.Commit, own.NewPath)

	twin := show(versions, title)
	twin.Origin = []string{draft.RealLabel + k.commit.Hash + ", without the defect."}
	twin.MustNotFlag = []fixture.Entry{entry(defect, own.NewPath, broken.RealLines)}

	for i := range versions {
		if versions[i].NewPath == own.NewPath {
			versions[i].after = broken.Text
		}
	}
	d := show(versions, title)
	d.Name = path.Join(folder, k.kind+"-"+k.commit.Hash[:7])
	d.Origin, d.Twin = append(notes, origin(k)...), twin
	d.MustFlag = []fixture.Entry{entry(defect, own.NewPath, broken.Lines)}
	inPlace := diff.File{OldPath: own.NewPath, NewPath: own.NewPath, OldMode: own.NewMode, NewMode: own.NewMode}
	d.Fix = diff.Format(withHunks(inPlace, broken.Text, own.after))
	return &injection{d, broken.Text}, nil
}

// entry has no category, since reviewers file one defect under many.
func entry(d *kinds.Defect, path string, places []fixture.Lines) fixture.Entry {
	e := fixture.Entry{Place: fixture.Place{File: path, Lines: places[0]}, Description: d.Description,
		Tags: []string{d.Kind}}
	for _, lines := range places[1:] {
		e.AlsoAt = append(e.AlsoAt, fixture.Place{File: path, Lines: lines})
	}
	return e
}

// show returns a fixture of a change, without labels.
func show(versions []version, title string) *draft.Draft {
	d := &draft.Draft{}
	d.Title = title
	for _, v := range versions {
		if v.before != v.after || v.before != "" && v.OldPath != v.NewPath {
			d.Diff += diff.Format(withHunks(v.File, v.before, v.after))
			d.AddBase(v.File, v.before)
		}
	}
	return d
}

// fits reports whether a change is small enough for a reviewer.
func fits(versions []version) bool {
	patch := show(versions, "").Diff
	headers := 2 * len(versions)
	return len(patch) <= maxBytes && strings.Count(patch, "\n+")+strings.Count(patch, "\n-")-headers <= maxLines
}

func withHunks(f diff.File, before, after string) diff.File {
	f.Hunks = diff.Between(before, after, kinds.Context)
	// Without the names, a reviewer could tell an injected fixture from a real change.
	diff.NameSections(f.Hunks, before)
	return f
}

// safeguard matches a title that announces the very sort of code that inject
// takes out or breaks.
var safeguard = regexp.MustCompile(`(?i)\b(?:fix|check|guard|validat|handl|prevent|avoid|ensur|escap|sanitiz|await|` +
	`(?:un)?lock|clos[ei]|leak|rais|throw|error|exception|nil\b|null|none\b|permission|secur|secret|bound)`)

// titleOf returns the commit's subject, unless that tells a reviewer what to
// look for.
func titleOf(c *git.Commit, file string) string {
	for _, title := range []string{c.Subject(), "Update " + path.Base(file)} {
		if title != "" && !message.Hints(title) && !safeguard.MatchString(title) {
			return title
		}
	}
	return "Update the code"
}
