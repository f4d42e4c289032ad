package suite

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// FindLog opens the log at path, or with no path the newest one, of the named
// reviewer if that is not "".
func (s *Suite) FindLog(path, reviewer string) (*runlog.Log, error) {
	if path != "" {
		return s.OpenLog(path)
	}
	if reviewer != "" {
		if _, _, err := s.Config.Pick(reviewer); err != nil {
			return nil, err
		}
	}
	dir := store.Of(s.Dir).Runs()
	l, err := runlog.Last(dir, func(h *runlog.Header) bool { return reviewer == "" || h.Reviewer == reviewer })
	if l == nil && err == nil {
		err = fmt.Errorf("%s: no run is stored here; make one with: %s", dir, s.Command("run", reviewer))
	}
	return l, err
}

// OpenLog opens a log that the user named.
func (s *Suite) OpenLog(path string) (*runlog.Log, error) { return runlog.Open(s.LogPath(path)) }

// LogPath finds a path that the user gave for a log. A relative one is tried from the
// current folder, then from the suite's, then among its runs.
func (s *Suite) LogPath(path string) string {
	for _, dir := range []string{"", s.Dir, store.Of(s.Dir).Runs()} {
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
			return filepath.Join(dir, path)
		}
	}
	return path
}
