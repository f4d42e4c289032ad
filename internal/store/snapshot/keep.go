package snapshot

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// Limits on the kept files: each, those of one snapshot, and all.
const (
	maxKeptFile     = 256 << 10
	maxKeptSnapshot = 8 << 20
	maxKept         = 32 << 20
)

func keptDir(dir string) string { return filepath.Join(string(store.Of(dir)), "watched") }

// Keep stores the small text files of a snapshot beside the suite's logs, so that
// blame has them even if git never does. It keeps none that may hold a secret.
// What it cannot store, it leaves.
func Keep(dir string, s *Snapshot, secrets *redact.Redactor) {
	total := 0
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		file := config.Path(dir, name)
		if info, err := os.Stat(file); err != nil || info.Size() > maxKeptFile || total > maxKeptSnapshot ||
			NamedLikeSecret(name) {
			continue
		}
		data, _ := os.ReadFile(file) // it would not have its id
		text := string(data)
		if BlobID(text) != s.Files[name] || !IsText(text) || secrets.Text(text) != text || redact.HoldsSecret(text) {
			continue
		}
		total += len(data)
		if err := os.MkdirAll(keptDir(dir), 0o700); err == nil {
			_ = textfile.Replace(filepath.Join(keptDir(dir), s.Files[name]), data)
		}
	}
	pruneKept(keptDir(dir))
}

// pruneKept removes the oldest files beyond the limit, and any with a secret that an earlier
// release let through.
func pruneKept(dir string) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range files {
		total += info.Size()
		text, _ := os.ReadFile(filepath.Join(dir, info.Name())) // nor can anyone else read it
		if total > maxKept || redact.HoldsSecret(string(text)) {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}

// Kept returns the content that Keep stored under a blob id.
func Kept(dir, id string) (string, bool) {
	data, err := os.ReadFile(filepath.Join(keptDir(dir), filepath.Base(id)))
	return string(data), err == nil && BlobID(string(data)) == id
}

// IsText reports whether content is UTF-8 text.
func IsText(content string) bool {
	return utf8.ValidString(content) && !strings.Contains(content, "\x00")
}
