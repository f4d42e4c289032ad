package draft

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// twinSuffix ends the name of a fixture's twin.
const twinSuffix = "-twin"

// CheckName says why the draft cannot have its name in a suite, if it cannot.
func (d *Draft) CheckName(suite string) error {
	hidden := func(part string) bool { return strings.HasPrefix(part, ".") || strings.HasPrefix(part, "__") }
	if !fs.ValidPath(d.Name) || strings.ContainsAny(d.Name, `\:*?"<>|`) ||
		slices.ContainsFunc(strings.Split(d.Name, "/"), hidden) {
		return fmt.Errorf("%q cannot name a fixture; write a plain path below %s/, such as auth/expired-token", d.Name,
			fixture.Folder)
	}
	if d.Taken(suite) {
		return fmt.Errorf("%s, or its twin, already exists and is left as it is; choose another --name, "+
			"or have a model redo its labels with reviewtest add --draft %s", d.Path(suite), d.Name)
	}
	return nil
}

// Path returns the folder that the fixture has in a suite.
func (d *Draft) Path(suite string) string {
	return filepath.Join(suite, fixture.Folder, filepath.FromSlash(d.Name))
}

// Folders returns the paths of the fixture and, if it has one, of its twin.
func (d *Draft) Folders(suite string) []string {
	if d.Twin == nil {
		return []string{d.Path(suite)}
	}
	return []string{d.Path(suite), d.Twin.Path(suite)}
}

// Taken reports whether the suite already uses the name of the draft or its twin.
func (d *Draft) Taken(suite string) bool {
	_, own := os.Lstat(d.Path(suite))
	_, twin := os.Lstat(d.Path(suite) + twinSuffix)
	return own == nil || d.Twin != nil && twin == nil
}

// Rename numbers the draft if the suite already uses its name.
func (d *Draft) Rename(suite string) {
	wanted := d.Name
	for n := 2; d.Taken(suite); n++ {
		d.Name = fmt.Sprintf("%s-%d", wanted, n)
	}
	if d.Name != wanted {
		d.Check("The suite already has a fixture %s. If this is the same defect, keep only one.", wanted)
	}
}

// Write puts the fixture and its twin into a suite, and adds a check for any
// secret that they seem to hold. It writes both or neither, only what the loader
// accepts, and over nothing.
func (d *Draft) Write(suite string) (err error) {
	if err := d.CheckName(suite); err != nil {
		return err
	}
	drafts := []*Draft{d}
	if d.Twin != nil {
		d.Twin.Name, d.Twin.TwinOf, d.Twin.Draft = d.Name+twinSuffix, d.Name, d.Draft
		drafts = append(drafts, d.Twin)
	}
	made, err := makeFolders(filepath.Dir(d.Path(suite)))
	defer func() {
		for i := 0; err != nil && i < len(made); i++ {
			os.Remove(made[i])
		}
	}()
	if err != nil {
		return fmt.Errorf("cannot write the fixture: %w", err)
	}
	// The loader passes over a hidden folder, should a crash leave this one.
	stage, err := os.MkdirTemp(filepath.Join(suite, fixture.Folder), ".new-")
	if err != nil {
		return fmt.Errorf("cannot write the fixture: %w", err)
	}
	defer os.RemoveAll(stage)
	for _, each := range drafts {
		each.checkSecrets()
		if err := each.writeTo(each.Path(stage)); err != nil {
			return fmt.Errorf("cannot write the fixture: %w", err)
		}
	}
	if _, err := fixture.Load(stage, fixture.Options{NoDiff: d.Diff == ""}); err != nil {
		return errors.New("the fixture would not load, and was not written:\n" +
			strings.ReplaceAll(err.Error(), stage+string(filepath.Separator), ""))
	}
	for i, each := range drafts {
		if err := os.Rename(each.Path(stage), each.Path(suite)); err != nil {
			if i > 0 {
				os.RemoveAll(d.Path(suite))
			}
			return fmt.Errorf("cannot write the fixture: %w", err)
		}
	}
	return nil
}

// makeFolders makes dir, and returns the folders that were missing, deepest first.
func makeFolders(dir string) (missing []string, err error) {
	for d := dir; d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Lstat(d); err == nil {
			break
		}
		missing = append(missing, d)
	}
	return missing, os.MkdirAll(dir, 0o777)
}

func (d *Draft) writeTo(dir string) error {
	write := func(name string, data []byte, mode fs.FileMode) error {
		full := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(full), 0o777); err != nil {
			return err
		}
		return os.WriteFile(full, data, mode)
	}
	err := write(fixture.LabelsFile, d.labelsFile(), 0o666)
	if d.Diff != "" {
		err = errors.Join(err, write(fixture.PatchFile, []byte(d.Diff), 0o666))
	}
	if d.Fix != "" {
		err = errors.Join(err, write(fixture.FixFile, []byte(d.Fix), 0o666))
	}
	for name, file := range d.Base {
		isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
		if !filepath.IsLocal(filepath.FromSlash(name)) || slices.ContainsFunc(strings.Split(name, "/"), isGit) {
			return fmt.Errorf("the change names the file %q, which has no place in %s/", name, fixture.BaseFolder)
		}
		mode := fs.FileMode(0o666)
		if file.Executable {
			mode = 0o777
		}
		err = errors.Join(err, write(path.Join(fixture.BaseFolder, name), []byte(file.Text), mode))
	}
	return err
}
