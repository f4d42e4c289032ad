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
	".ruff_cache", ".DS_Store", "Thumbs.db", ".reviewtest-action", ".reviewtest-bin",
}

func isGenerated(name string) bool { return slices.Contains(generated, name) }

// isOwnFolder reports whether a name from the suite's folder is one that reviewtest keeps.
func isOwnFolder(name string) bool { return name == "baseline" || name == fixture.Folder }

// Files returns the project's files that r depends on today, beside its prompts, as sorted
// slash-separated paths from dir. It passes over a pattern that matches nothing.
func Files(dir string, r *config.Reviewer) []string {
	return (&Snapshot{Settings: *r, Method: method}).FilesToday(dir)
}

// FilesToday is Files for the settings of a stored snapshot, less the files that it could
// not have recorded. So one that is not in s.Files did not exist then.
func (s *Snapshot) FilesToday(dir string) []string {
	dir, _ = filepath.Abs(dir) // without a current folder, nothing is found
	files := scripts(dir, &s.Settings)
	for _, pattern := range s.Settings.Watch {
		matched, _ := expand(dir, pattern)
		files = append(files, matched...)
	}
	if s.Method >= method {
		files = append(files, found(dir, &s.Settings, append(readWritten(dir).outputs(), s.Outputs...))...)
	}
	return relative(dir, files)
}

// Watched returns the files under r's watch and the scripts that it runs, in the form of Files.
// A pattern that matches nothing is an error, since it would guard nothing.
func Watched(dir string, r *config.Reviewer) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	files, err := matches(dir, r.Watch)
	if err != nil {
		return nil, err
	}
	return relative(dir, append(files, scripts(dir, r)...)), nil
}

func matches(dir string, patterns []string) (files []string, err error) {
	for _, pattern := range patterns {
		matched, err := expand(dir, pattern)
		if err != nil {
			return nil, fmt.Errorf("watch: %q cannot be read: %w", pattern, err)
		}
		if len(matched) == 0 {
			return nil, fmt.Errorf("watch: %q matches no file; paths are relative to %s", pattern, config.FileName)
		}
		files = append(files, matched...)
	}
	return files, nil
}

// relative turns files, in place, into sorted slash-separated paths from dir.
func relative(dir string, files []string) []string {
	for i, file := range files {
		if rel, err := filepath.Rel(dir, file); err == nil {
			files[i] = filepath.ToSlash(rel)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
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
		return isOwnFolder(steps[0]) && unasked(steps[0]) ||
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

// recordFiles fills in Files, Found and Outputs. Original is empty unless s is of a variant.
func (s *Snapshot) recordFiles(dir string, r *config.Reviewer, original *Snapshot) error {
	watched, err := matches(dir, r.Watch)
	if err != nil {
		return err
	}
	// A variant finds for itself what the original found.
	watched = slices.DeleteFunc(relative(dir, watched), func(file string) bool {
		if !slices.Contains(original.unwatched, file) {
			return false
		}
		id, _ := blobID(config.Path(dir, file)) // which fails again below
		return id == original.Files[file]
	})
	s.Outputs = slices.DeleteFunc(readWritten(s.suite).outputs(), func(name string) bool {
		return !slices.Contains(inputNames(r), name)
	})
	s.Found, s.Files = found(dir, r, s.Outputs), map[string]string{}
	for _, file := range slices.Concat(relative(dir, scripts(dir, r)), s.Found) {
		if !slices.Contains(watched, file) {
			s.unwatched = append(s.unwatched, file)
		}
	}
	for _, file := range slices.Concat(watched, s.unwatched) {
		s.Files[file], err = blobID(config.Path(dir, file))
		if err != nil {
			return err
		}
	}
	return nil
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
