package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Prune's limits, whatever the files' age.
const (
	maxFiles = 500
	maxBytes = 1 << 30
)

// Prune removes from dir and the folders below it the files that hold nothing
// newer than maxAge, then the oldest of the rest until they are within the
// limits. What it cannot remove, it leaves.
func Prune(dir string, maxAge time.Duration, now time.Time) {
	var files []string
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	// Names begin with the time at which the file was made.
	slices.SortFunc(files, func(a, b string) int { return strings.Compare(filepath.Base(b), filepath.Base(a)) })
	var total int64
	for i, path := range files {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		total += info.Size()
		if now.Sub(info.ModTime()) > maxAge || i > 0 && (i >= maxFiles || total > maxBytes) {
			_ = os.Remove(path)
			_ = os.Remove(filepath.Dir(path)) // if that was its last file
		}
	}
}
