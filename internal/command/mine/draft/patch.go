package draft

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
)

// FromPatch makes a fixture of a patch, byte for byte, with the defect that the
// user describes. With neither a place nor a description it is a clean change.
func FromPatch(patch string, place fixture.Place, description string) (*Draft, error) {
	files := diff.Parse(patch)
	if len(files) == 0 {
		return nil, errors.New("the patch names no file; it needs the --- and +++ lines that git diff and diff " +
			"-u print")
	}
	d := &Draft{Diff: patch, Origin: []string{"Made by reviewtest add from a patch."}}
	d.Name = cmp.Or(Slug(description), Slug(path.Base(cmp.Or(place.File, files[0].Path()))), "change")
	if place == (fixture.Place{}) && description == "" {
		d.Check("No defect is labelled, so this counts as a clean change. To label one, pass --file, --lines and " +
			"--description.")
		return d, nil
	}
	place, err := locate(files, diff.Paths(patch), place)
	if err != nil {
		return nil, err
	}
	d.MustFlag = []fixture.Entry{{Place: place}}
	Describe(&d.MustFlag[0], description)
	return d, nil
}

// locate checks that a place is in the change, and spells its file as the
// change does.
func locate(files []diff.File, paths []string, place fixture.Place) (fixture.Place, error) {
	switch {
	case place.File != "":
	case len(paths) == 1 || len(files) == 1:
		place.File = files[0].Path()
	case place.Lines.Start > 0:
		return place, fmt.Errorf("--lines needs --file, since the patch changes %s", plain.List(paths, 5))
	default:
		return place, nil
	}
	name, ok := (&fixture.Fixture{Files: paths}).Resolve(place.File)
	if !ok {
		return place, fmt.Errorf("--file %q is not one file of the patch; %s", place.File,
			suggest.Remedy(place.File, paths))
	}
	place.File = name
	var shown []string
	for _, f := range slices.DeleteFunc(slices.Clone(files),
		func(f diff.File) bool { return f.Path() != name && f.OldPath != name }) {
		if place.Lines.Start == 0 || Within(f, place.Lines).Start > 0 {
			place.File = f.Path()
			return place, nil
		}
		for _, r := range Shown(f) {
			shown = append(shown, r.String())
		}
	}
	return place, fmt.Errorf("--lines %s is outside the change; count in the new %s, of which the patch shows %s",
		place.Lines, plain.Line(name), cmp.Or(strings.Join(shown, ", "), "no line"))
}

// FillBase gives the fixture the old files that read returns, provided that the
// whole patch applies to them. Otherwise it adds a check.
func (d *Draft) FillBase(read func(path string) (string, error)) {
	now := map[string]string{} // a series may change a file twice
	for _, f := range diff.Parse(d.Diff) {
		if f.Binary || f.OldMode == diff.ModeSubmodule || f.OldMode == diff.ModeSymlink {
			continue
		}
		var err error
		text, seen := now[f.OldPath]
		if !seen && f.OldPath != "" {
			text, err = read(f.OldPath)
			d.AddBase(f, text)
		}
		if err == nil {
			text, err = f.Apply(text)
		}
		if err != nil {
			d.Base = nil
			d.Check("There is no base/, so a reviewer can read only the diff: %v.", err)
			return
		}
		if f.NewPath != "" {
			now[f.NewPath] = text
		}
	}
}
