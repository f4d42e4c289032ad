// Package mirror keeps a temporary copy of a suite and its surroundings, in which
// a reviewer's files can be changed while the user's stay as they are.
//
// A path of the user's has the same path below the copy's root, so relative paths
// hold however far up they reach. The project's files are copied. Installed
// dependencies, large files and all outside the project are linked, and the mirror
// itself never writes through a link.
package mirror

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A File is a file's content in a variant.
type File struct {
	Text   string
	Absent bool
}

// A Mirror is for one goroutine. The names in its methods are slash-separated
// paths from the suite's folder.
type Mirror struct {
	// Dir stands for the suite's folder.
	Dir string

	// suite, trees and the keys of pinned are the user's own absolute paths.
	suite string
	// trees are the folders whose files are copied.
	trees []string
	// pinned holds the files that a variant may change.
	pinned map[string]bool

	root    string
	remove  func() error
	changed map[string]File
}

// New copies the named files of the suite in dir. With surroundings, it also
// provides all else that a program might look for. Close it when done.
func New(dir string, names []string, surroundings bool, env environ.Env) (*Mirror, error) {
	suite, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	m := &Mirror{suite: suite, pinned: map[string]bool{}}
	m.root, m.remove, err = proc.TempDir(env)
	if err != nil {
		return nil, err
	}
	m.Dir = m.at(suite)
	for _, name := range names {
		m.pinned[m.real(name)] = true
	}
	if surroundings {
		m.trees = m.findTrees(env.Get("HOME"))
	}
	err = m.own(suite)
	for path := range m.pinned {
		if err == nil {
			err = m.restore(path)
		}
	}
	if err == nil {
		err = m.copyTrees()
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// Close removes the copy.
func (m *Mirror) Close() { _ = m.remove() } // litter is no reason to lose a result

func (m *Mirror) real(name string) string { return filepath.Clean(config.Path(m.suite, name)) }

// at returns the place in the copy of a path of the user's.
func (m *Mirror) at(path string) string {
	volume := filepath.VolumeName(path)
	return filepath.Join(m.root, strings.TrimSuffix(volume, ":"), path[len(volume):])
}

// Set makes the copy differ from the user's files in just these.
func (m *Mirror) Set(files map[string]File) error {
	for name := range m.changed {
		if _, again := files[name]; !again {
			if err := m.restore(m.real(name)); err != nil {
				return err
			}
		}
	}
	m.changed = maps.Clone(files)
	for name, f := range files {
		path := m.real(name)
		m.pinned[path] = true
		if err := m.clear(path); err != nil {
			return err
		}
		if f.Absent {
			continue
		}
		mode := fs.FileMode(0o600)
		if info, err := os.Stat(path); err == nil && info.Mode()&0o111 != 0 ||
			err != nil && strings.HasPrefix(f.Text, "#!") {
			mode = 0o700
		}
		if err := create(m.at(path), mode, strings.NewReader(f.Text)); err != nil {
			return err
		}
	}
	return nil
}

// restore makes a file of the copy what the user's is.
func (m *Mirror) restore(path string) error {
	if err := m.clear(path); err != nil {
		return err
	}
	if err := copyFile(path, m.at(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// clear leaves nothing at a file's place, in a folder of the copy's own.
func (m *Mirror) clear(path string) error {
	if err := m.own(filepath.Dir(path)); err != nil {
		return err
	}
	return os.RemoveAll(m.at(path))
}

// own makes a folder, and those above it, real folders of the copy and not links.
func (m *Mirror) own(dir string) error {
	parent := filepath.Dir(dir)
	if parent == dir {
		return os.MkdirAll(m.at(dir), 0o700)
	}
	if err := m.own(parent); err != nil {
		return err
	}
	if info, err := os.Lstat(m.at(dir)); err == nil && info.IsDir() {
		return nil
	}
	_ = os.Remove(m.at(dir)) // if it stays, Mkdir says so
	if err := os.Mkdir(m.at(dir), 0o700); err != nil || m.trees == nil {
		return err
	}
	entries := m.entries(dir)
	if len(entries) > maxNeighbours && !m.inTree(dir) {
		return nil
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); entry.Name() == ".git" {
			m.borrowRepository(path)
		} else {
			m.link(path, path)
		}
	}
	return nil
}

// findTrees returns the folders that make up the project: the suite's, those of
// the pinned files, and as much around them as belongs with them.
func (m *Mirror) findTrees(home string) []string {
	shared := func(dir string) bool {
		return dir == filepath.Dir(dir) || home != "" && within(home, dir) || sameFile(dir, filepath.Dir(m.root))
	}
	trees := []string{m.suite}
	for dir := m.suite; !shared(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			trees = append(trees, dir)
			break
		}
	}
	for _, path := range slices.Sorted(maps.Keys(m.pinned)) {
		top := ""
		outside := !within(path, m.suite)
		for dir := filepath.Dir(path); outside && !within(m.suite, top) && !shared(dir); dir = filepath.Dir(dir) {
			top = dir
		}
		if top != "" && !slices.Contains(trees, top) {
			trees = append(trees, top)
		}
	}
	return trees
}

func (m *Mirror) inTree(path string) bool {
	return slices.ContainsFunc(m.trees, func(tree string) bool { return within(path, tree) })
}

// within reports whether path is dir, or below it.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
