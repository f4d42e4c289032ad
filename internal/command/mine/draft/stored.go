package draft

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/fixture/edit"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// Stored returns a fixture of a suite, with its twin among all, as a draft whose
// labels can be changed and saved with Update. It has no Base.
func Stored(f *fixture.Fixture, all []*fixture.Fixture) *Draft {
	d := &Draft{Name: f.Name, Diff: f.Diff, Fix: f.Fix, Labels: f.Labels, stored: f}
	d.MustFlag, d.MustNotFlag = slices.Clone(f.MustFlag), slices.Clone(f.MustNotFlag)
	d.Origin, d.Checks = ReadComments(filepath.Join(f.Dir, fixture.LabelsFile))
	d.doubts = slices.DeleteFunc(slices.Clone(d.Checks), func(c string) bool { return strings.HasPrefix(c, warning) })
	if i := slices.IndexFunc(all, func(o *fixture.Fixture) bool { return o != f && o.TwinOf == f.Name }); i >= 0 {
		d.Twin = Stored(all[i], nil)
	}
	return d
}

// ReadComments returns the Origin and the Checks in the comments of an expected.yaml.
// One that cannot be read has none.
func ReadComments(path string) (origin, checks []string) {
	text, _ := textfile.Read(path, yamlfile.MaxSize)
	rest, checks := cutChecks(strings.ReplaceAll(text, "\r\n", "\n"))
	for line := range strings.Lines(rest) {
		if comment, ok := strings.CutPrefix(line, "# "); ok {
			origin = append(origin, strings.TrimSpace(comment))
		}
	}
	return origin, checks
}

// cutChecks takes the list of checks out of some comments.
func cutChecks(text string) (rest string, checks []string) {
	before, after, _ := strings.Cut(text, checksHeading)
	for strings.HasPrefix(after, "# - ") {
		var line string
		line, after, _ = strings.Cut(after, "\n")
		checks = append(checks, strings.TrimPrefix(line, "# - "))
	}
	return before + after, checks
}

// Update saves the labels and checks of a draft from Stored, and of its twin: both or
// neither. The rest of each file stays as it is. undo puts the old files back.
func (d *Draft) Update() (undo func() error, err error) {
	drafts := []*Draft{d}
	if d.Twin != nil {
		d.Twin.Draft = d.Draft
		drafts = append(drafts, d.Twin)
	}
	originals := map[string][]byte{}
	undo = func() (err error) {
		for path, data := range originals {
			err = errors.Join(err, textfile.Replace(path, data))
		}
		return err
	}
	for _, each := range drafts {
		path := filepath.Join(each.stored.Dir, fixture.LabelsFile)
		before, err := each.updateFile(path)
		if err != nil {
			return nil, errors.Join(err, undo())
		}
		originals[path] = before
	}
	return undo, nil
}

func (d *Draft) updateFile(path string) (before []byte, err error) {
	before, err = os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	want := *d.stored
	want.Labels = d.Labels
	old, _ := ReadComments(path)
	after, err := edit.Revise(before, &want, func(head string) string {
		head, _ = cutChecks(head)
		news := slices.DeleteFunc(slices.Clone(d.Origin), func(line string) bool {
			return slices.Contains(old, line) || slices.Contains(old, plain.Line(line))
		})
		return head + comments(news, d.Checks)
	})
	if err != nil {
		return nil, err
	}
	return before, textfile.Replace(path, after)
}
