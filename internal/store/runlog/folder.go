package runlog

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/reviewtest/reviewtest/internal/store"
)

const (
	extension     = ".jsonl"
	lockExtension = ".lock"
)

// Prune's limits. The newest few logs are kept whatever their size.
const (
	maxLogs    = 100
	maxBytes   = 1 << 30
	alwaysKept = 5
)

// IsLog reports whether path is named like a log.
func IsLog(path string) bool { return strings.HasSuffix(path, extension) }

// paths returns the logs in dir, newest first.
func paths(dir string) []string {
	entries, _ := os.ReadDir(dir) // no folder, no logs
	var found []string
	for _, entry := range slices.Backward(entries) {
		if IsLog(entry.Name()) {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

// Stored yields the logs in dir, newest first. It passes over files that are no
// log, such as that of a run killed as it began, but not those of a later
// release: an older run must not be taken for the last.
func Stored(dir string) iter.Seq2[*Log, error] {
	return func(yield func(*Log, error) bool) {
		for _, path := range paths(dir) {
			l, err := Open(path)
			if _, newer := errors.AsType[*store.NewerError](err); (err == nil || newer) && !yield(l, err) {
				return
			}
		}
	}
}

// Last returns the newest log in dir whose header suits, or nil.
func Last(dir string, suits func(*Header) bool) (*Log, error) {
	for l, err := range Stored(dir) {
		if err != nil || suits(&l.Header) {
			return l, err
		}
	}
	return nil, nil
}

// Prune removes the oldest logs in dir until the rest are within the limits. It
// spares those that are being written. What it cannot remove, it leaves.
func Prune(dir string) {
	var total int64
	for i, path := range paths(dir) {
		if info, err := os.Stat(path); err == nil {
			total += info.Size()
		}
		if i < alwaysKept || i < maxLogs && total <= maxBytes {
			continue
		}
		lock := flock.New(path + lockExtension)
		if free, err := lock.TryLock(); free || err != nil {
			_ = os.Remove(path)
			_ = lock.Close()
			_ = os.Remove(lock.Path())
		}
	}
}
