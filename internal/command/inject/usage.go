package inject

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// usage records the defects that a suite has, so that a run adds only new ones.
type usage struct {
	commits, ids map[string]bool
	kinds, files map[string]int
}

func (u *usage) add(commit, kind, id, path string) {
	u.commits[commit], u.ids[id] = true, true
	u.kinds[kind]++
	u.files[path]++
}

// origin returns the comments of expected.yaml that readUsage reads back.
func origin(k *candidate) []string {
	return []string{
		"Commit: " + k.commit.Hash + " " + k.commit.Subject(),
		fmt.Sprintf("Injected: %s %s in %s", k.kind, k.id, k.file.NewPath),
	}
}

var originLines = regexp.MustCompile(`(?m)^# Commit: ([0-9a-f]+).*\n# Injected: (\S+) (\S+) in ([^\r\n]*)`)

// readUsage reads the comments of the suite's fixtures. What cannot be read is for
// lint to report.
func readUsage(suite string) *usage {
	u := &usage{map[string]bool{}, map[string]bool{}, map[string]int{}, map[string]int{}}
	root := filepath.Join(suite, fixture.Folder) + "/" // with the slash, a link is followed
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != fixture.LabelsFile || !entry.Type().IsRegular() {
			return nil
		}
		text, _ := os.ReadFile(path)
		if m := originLines.FindStringSubmatch(string(text)); m != nil {
			u.add(m[1], m[2], m[3], m[4])
		}
		return nil
	})
	return u
}
