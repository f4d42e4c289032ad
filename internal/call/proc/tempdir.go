package proc

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// TempDir makes a private folder for a program to work in, under a name that
// says nothing. The path is absolute and free of links.
//
// The caller calls remove, which also takes what the program made read-only.
// On Unix the folder goes even if reviewtest is killed first.
func TempDir(env environ.Env) (dir string, remove func() error, err error) {
	parent := env.Get("TMPDIR")
	if parent == "" {
		parent = os.TempDir()
	}
	parent, err = filepath.Abs(parent)
	if err != nil {
		return "", nil, err
	}
	parent, err = filepath.EvalSymlinks(parent)
	if err != nil {
		return "", nil, err
	}
	dir, err = os.MkdirTemp(parent, "work-")
	if err != nil {
		return "", nil, err
	}
	release := guardFolder(dir)
	return dir, func() error {
		defer release()
		return removeAll(dir)
	}, nil
}

func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
