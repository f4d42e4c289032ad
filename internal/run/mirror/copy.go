package mirror

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
)

// What is past these limits is linked, so a huge repository costs no more than a
// large one.
const (
	maxEntries  = 20_000
	maxBytes    = 256 << 20
	maxFileSize = 16 << 20
	// maxNeighbours bounds the links in a folder above the project, such as /tmp.
	maxNeighbours = 2000
)

// entries lists what the copy should have of a folder. Bytecode is left out,
// since Python might prefer it to a changed source.
func (m *Mirror) entries(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir) // the reviewer could not list it either
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		path := filepath.Join(dir, e.Name())
		return e.Name() == store.Folder || e.Name() == "__pycache__" || m.pinned[path] ||
			e.Name() == filepath.Base(m.root)
	})
}

// copyTrees replaces links by copies, outwards from the suite and the pinned files.
func (m *Mirror) copyTrees() error {
	queue := []string{m.suite}
	for _, path := range slices.Sorted(maps.Keys(m.pinned)) {
		queue = append(queue, filepath.Dir(path))
	}
	queue = append(queue, m.trees...)
	done, entries, bytes := map[string]bool{}, 0, int64(0)
	for ; len(queue) > 0 && entries < maxEntries; queue = queue[1:] {
		dir := queue[0]
		if done[dir] || !m.inTree(dir) {
			continue
		}
		done[dir] = true
		if err := m.own(dir); err != nil {
			return err
		}
		for _, entry := range m.entries(dir) {
			path := filepath.Join(dir, entry.Name())
			info, err := entry.Info()
			entries++
			switch {
			case err != nil || entry.Name() == ".git" || entries > maxEntries:
			case info.IsDir() && !m.isBulk(path):
				queue = append(queue, path)
			case info.Mode()&fs.ModeSymlink != 0:
				m.relink(path)
			case info.Mode().IsRegular() && info.Size() <= maxFileSize && bytes < maxBytes:
				bytes += info.Size()
				if os.RemoveAll(m.at(path)) != nil || copyFile(path, m.at(path)) != nil {
					m.link(path, path)
				}
			}
		}
	}
	return nil
}

// isBulk reports whether a folder is large and not the reviewer's own work.
func (m *Mirror) isBulk(dir string) bool {
	if filepath.Base(dir) == "node_modules" || dir == m.real(fixture.Folder) || dir == m.real(baseline.Folder) {
		return true
	}
	return slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(dir, mark))
		return err == nil
	})
}

// link puts a link at a path's place, unless the copy has a folder there. Where
// links are not allowed, as on some Windows machines, the copy does without.
func (m *Mirror) link(path, target string) {
	if info, err := os.Lstat(m.at(path)); err == nil && !info.IsDir() {
		_ = os.Remove(m.at(path))
	}
	_ = os.Symlink(target, m.at(path))
}

// relink makes a user's link into the project lead into the copy.
func (m *Mirror) relink(path string) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return
	}
	for _, tree := range m.trees {
		if resolved, err := filepath.EvalSymlinks(tree); err == nil && within(target, resolved) {
			m.link(path, m.at(tree+target[len(resolved):]))
		}
	}
}

// borrowRepository gives the copy a repository of its own that reads the user's
// objects, so that a program that asks git for the project's top stays in the copy.
// Few programs need it, so what fails is left out.
func (m *Mirror) borrowRepository(gitDir string) {
	to := m.at(gitDir)
	_ = os.MkdirAll(filepath.Join(to, "objects", "info"), 0o700)
	_ = os.CopyFS(filepath.Join(to, "refs"), os.DirFS(filepath.Join(gitDir, "refs")))
	_ = os.MkdirAll(filepath.Join(to, "refs"), 0o700)
	if copyFile(filepath.Join(gitDir, "HEAD"), filepath.Join(to, "HEAD")) != nil { // a linked work tree
		_ = os.WriteFile(filepath.Join(to, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600)
		return
	}
	for _, name := range []string{"packed-refs", "shallow", "index"} {
		_ = copyFile(filepath.Join(gitDir, name), filepath.Join(to, name))
	}
	_ = os.WriteFile(filepath.Join(to, "objects", "info", "alternates"), []byte(filepath.Join(gitDir, "objects")+"\n"),
		0o600)
}

func copyFile(from, to string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if err := create(to, info.Mode().Perm()|0o600, f); err != nil {
		return err
	}
	// Build tools go by these times.
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// create fails if anything is at path, so it cannot follow a link.
func create(path string, mode fs.FileMode, content io.Reader) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}
