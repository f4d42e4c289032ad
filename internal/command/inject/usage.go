package inject

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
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

var originLines = regexp.MustCompile(`(?m)^Commit: ([0-9a-f]+).*\nInjected: (\S+) (\S+) in (.*)`)

// readUsage reads the comments of the suite's fixtures. A commit with a mined defect
// counts as used, since its twin would not be clean.
func readUsage(suite string) *usage {
	u := &usage{map[string]bool{}, map[string]bool{}, map[string]int{}, map[string]int{}}
	origins := draft.ReadOrigins(suite)
	for _, origin := range origins {
		if m := originLines.FindStringSubmatch(strings.Join(origin, "\n")); m != nil {
			u.add(m[1], m[2], m[3], m[4])
		}
	}
	for commit := range origins.Faulty() {
		u.commits[commit] = true
	}
	return u
}
