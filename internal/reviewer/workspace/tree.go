package workspace

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// A tree is the files of a commit, by clean slash-separated path. Two trees
// share the files in which they do not differ.
type tree map[string]*file

type file struct {
	mode uint32
	// read returns the content, or a link's target. Files of the base are read
	// one at a time, when they are needed.
	read func() (string, error)
	// partial is set if the content is known only from hunks.
	partial *partialFile
}

func newFile(mode uint32, text string) *file {
	return &file{mode: mode, read: func() (string, error) { return text, nil }}
}

// readBase lists the files of base. It leaves out .git, the litter that is no
// part of a fixture's hash, special files, and links that lead outside.
func readBase(base fs.FS) (tree, error) {
	t := tree{}
	if base == nil {
		return t, nil
	}
	err := fs.WalkDir(base, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if n := entry.Name(); isGitDir(n) || n == "__pycache__" || n == ".DS_Store" {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case info.Mode().IsRegular():
			mode := diff.ModeFile
			if info.Mode()&0o100 != 0 {
				mode = diff.ModeExecutable
			}
			t[name] = &file{mode: mode, read: func() (string, error) {
				data, err := fs.ReadFile(base, name)
				return string(data), err
			}}
		case info.Mode()&fs.ModeSymlink != 0:
			if target, err := fs.ReadLink(base, name); err == nil && staysInside(name, target) {
				t[name] = newFile(diff.ModeSymlink, target)
			}
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("reading base/: %w", err)
	}
	return t, nil
}

// cleanPath returns a path of a patch as a tree has it. The empty path, which
// stands for no file, stays empty.
func cleanPath(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	parts := components(name)
	if isRooted(name) || slices.Contains(parts, "..") || path.Clean(name) == "." || strings.Contains(name, "\x00") {
		return "", fmt.Errorf("the patch names %q, which is outside the repository; "+
			"make its paths relative to the root", name)
	}
	if slices.ContainsFunc(parts, isGitDir) {
		return "", fmt.Errorf("the patch names %q, which is inside .git; take that file out of it", name)
	}
	return path.Clean(name), nil
}

// components splits a path as any system might.
func components(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
}

func isRooted(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || len(name) > 1 && name[1] == ':'
}

// isGitDir reports whether some file system would take name for .git. They fold
// case, and drop invisible characters, final dots and stream names.
func isGitDir(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	name = strings.TrimRight(name, ". ")
	return name == ".git" || name == "git~1"
}

// staysInside reports whether a link at name leads to a place in the work tree,
// given that all other links do. A .. counts only at the start of the target:
// later on, it could step back from wherever another link has led.
func staysInside(name, target string) bool {
	parts := slices.DeleteFunc(components(target), func(part string) bool { return part == "." })
	for depth := strings.Count(name, "/"); depth > 0 && len(parts) > 0 && parts[0] == ".."; depth-- {
		parts = parts[1:]
	}
	return target != "" && !isRooted(target) && !slices.Contains(parts, "..") && !slices.ContainsFunc(parts, isGitDir)
}

func (t tree) linksStayInside() bool {
	for name, f := range t {
		if f.mode != diff.ModeSymlink {
			continue
		}
		if target, err := f.read(); err != nil || !staysInside(name, target) {
			return false
		}
	}
	return true
}

// checkFolders refuses a file below another file or a link.
func (t tree) checkFolders() error {
	for name := range t {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if t[dir] != nil {
				return fmt.Errorf("%q cannot be written, since %q is a file or a link; correct the patch or base/",
					name, dir)
			}
		}
	}
	return nil
}
