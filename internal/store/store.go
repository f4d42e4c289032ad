// Package store lays out .reviewtest, the folder of a suite that git ignores,
// and holds what its files have in common.
package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Folder is the folder's name.
const Folder = ".reviewtest"

// A Dir is the path of the folder, which need not exist.
type Dir string

// Of returns the folder of the suite in dir.
func Of(dir string) Dir { return Dir(filepath.Join(dir, Folder)) }

// Runs returns the folder of run logs.
func (d Dir) Runs() string { return filepath.Join(string(d), "runs") }

// Cache returns the folder of cached answers and verdicts.
func (d Dir) Cache() string { return filepath.Join(string(d), "cache") }

// Scores returns the folder of remembered scores.
func (d Dir) Scores() string { return filepath.Join(string(d), "scores") }

// Lock returns the file that guards the baselines.
func (d Dir) Lock() string { return filepath.Join(string(d), "baseline.lock") }

// LabelsLock returns the file that guards edits of expected.yaml.
func (d Dir) LabelsLock() string { return filepath.Join(string(d), "labels.lock") }

// Page returns a file for an HTML report that was given no name: one in the
// folder or, if that is read-only, a temporary one.
func (d Dir) Page() (string, error) {
	if d.Create() == nil {
		return filepath.Join(string(d), "report.html"), nil
	}
	f, err := os.CreateTemp("", "reviewtest-*.html")
	if err != nil {
		return "", err
	}
	return f.Name(), f.Close()
}

// Create makes the folder, and proves that files can be written there.
func (d Dir) Create() error {
	if err := os.MkdirAll(d.Runs(), 0o777); err != nil {
		return err
	}
	ignore := filepath.Join(string(d), ".gitignore")
	if info, err := os.Stat(ignore); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		if err := os.WriteFile(ignore, []byte("*\n"), 0o666); err != nil {
			return err
		}
	}
	d.refreshSchemas()
	probe, err := os.CreateTemp(d.Runs(), ".probe-*")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// NewID returns a name that no other process picks, and that sorts by time.
func NewID(now time.Time) string {
	return now.UTC().Format("20060102-150405.000000") + "-" + strings.ToLower(rand.Text()[:4])
}

// A NewerError is the error for a file that a later release wrote.
type NewerError struct {
	File         string
	Found, Known int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s: has format version %d, and this reviewtest reads up to %d; upgrade reviewtest", e.File,
		e.Found, e.Known)
}
