package snapshot

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A command line does not always show which of its files are written. Such a file would make
// a new reviewer of every run, so this file learns them from what runs do.

// written counts, for a name in a reviewer's settings, the runs in a row during which it was
// written. One such run may be the user's own edit.
type written map[string]int

const runsOfAnOutput = 2

func writtenFile(dir string) string { return filepath.Join(string(store.Of(dir)), "outputs.json") }

func readWritten(dir string) written {
	var w written
	data, _ := os.ReadFile(writtenFile(dir))
	if json.Unmarshal(data, &w) != nil || w == nil {
		return written{} // so every named file counts, which is safe
	}
	return w
}

func (w written) outputs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w)), func(name string) bool { return w[name] < runsOfAnOutput })
}

// stamps returns a hash of the times and sizes of the files for each of r's input names. It is
// "" for a name that has no file.
func stamps(dir string, r *config.Reviewer, env environ.Env) map[string]string {
	all := map[string]string{}
	for _, name := range inputNames(r) {
		all[name] = ""
		for _, file := range inputs(dir, locate(name, env)) {
			if info, err := os.Stat(file); err == nil {
				all[name] = digest([]any{all[name], info.ModTime(), info.Size()})
			}
		}
	}
	return all
}

// Recheck is called after a run that made calls, with the arguments that s was taken with. It
// names what changed during the run, if anything did: the answers may then be of two reviewers.
// It also remembers which named files the reviewer writes, for later snapshots to leave out.
func (s *Snapshot) Recheck(dir string, r *config.Reviewer, env environ.Env, secrets *redact.Redactor) string {
	now, err := Take(dir, r, env, secrets)
	if err != nil {
		return err.Error()
	}
	before := readWritten(dir)
	w := maps.Clone(before)
	for name, stamp := range s.stamps {
		switch stamp {
		case now.stamps[name]:
			delete(w, name)
		case "": // the run has made it
			w[name] = runsOfAnOutput
		default:
			w[name] = min(w[name]+1, runsOfAnOutput)
		}
	}
	if !maps.Equal(before, w) {
		data, _ := json.Marshal(w)                   // strings and numbers
		_ = textfile.Replace(writtenFile(dir), data) // without it, the next run is only not cached
		now, err = Take(dir, r, env, secrets)
		if err != nil {
			return err.Error()
		}
	}
	return now.CannotResume(s, s.Local)
}
