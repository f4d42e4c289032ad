package snapshot

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store"
)

// generated names the folders and files that change without the reviewer changing.
// They are watched only where a pattern names them, as are the suite's fixtures
// and baselines.
var generated = []string{
	".git", store.Folder, "__pycache__", "node_modules", ".venv", "venv", ".tox", ".pytest_cache", ".mypy_cache",
	".ruff_cache",
	".DS_Store", "Thumbs.db",
}

func isGenerated(name string) bool { return slices.Contains(generated, name) }

// Watched returns the files that r depends on, beside its prompts, as sorted
// slash-separated paths from dir: those under watch, and the script that it runs.
// A pattern that matches nothing is an error, since it would guard nothing.
func Watched(dir string, r *config.Reviewer) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	files := scripts(dir, r)
	for _, pattern := range r.Watch {
		found, err := expand(dir, pattern)
		if err != nil {
			return nil, fmt.Errorf("watch: %q cannot be read: %w", pattern, err)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("watch: %q matches no file; paths are relative to %s", pattern, config.FileName)
		}
		files = append(files, found...)
	}
	for i, file := range files {
		if rel, err := filepath.Rel(dir, file); err == nil {
			files[i] = filepath.ToSlash(rel)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func expand(dir, pattern string) ([]string, error) {
	matches := []string{config.Path(dir, pattern)}
	if _, err := os.Stat(matches[0]); err != nil {
		base, glob := doublestar.SplitPattern(filepath.ToSlash(pattern))
		base = config.Path(dir, base)
		names, err := doublestar.Glob(os.DirFS(base), glob, doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
		matches = nil
		for _, name := range names {
			matches = append(matches, filepath.Join(base, name))
		}
	}
	skipped := func(path string) bool {
		rel, _ := filepath.Rel(dir, path)
		steps := strings.Split(filepath.ToSlash(rel), "/")
		unasked := func(name string) bool { return !strings.Contains(pattern, name) }
		return (steps[0] == "baseline" || steps[0] == fixture.Folder) && unasked(steps[0]) ||
			slices.ContainsFunc(steps, func(step string) bool { return isGenerated(step) && unasked(step) })
	}
	var files []string
	for _, match := range matches {
		if info, err := os.Stat(match); err == nil && info.IsDir() {
			match += string(filepath.Separator) // so that a link to a folder is followed
		}
		err := filepath.WalkDir(match, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && skipped(path) {
				return fs.SkipDir
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !skipped(path) {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func blobs(dir string, r *config.Reviewer) (map[string]string, error) {
	files, err := Watched(dir, r)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	ids := make(map[string]string, len(files))
	for _, file := range files {
		ids[file], err = blobID(config.Path(dir, file))
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// blobID returns what git hash-object does. Unlike a commit's hash, it still
// finds the content after a squash or a rebase.
func blobID(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", err
	}
	return hashBlob(f, info.Size())
}

// BlobID returns the id that Snapshot.Files has for some content.
func BlobID(content string) string {
	id, _ := hashBlob(strings.NewReader(content), int64(len(content))) // a string always reads
	return id
}

func hashBlob(content io.Reader, size int64) (string, error) {
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", size)
	_, err := io.Copy(h, content)
	return hex.EncodeToString(h.Sum(nil)), err
}
