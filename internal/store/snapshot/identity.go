package snapshot

import (
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Is reports whether s is the stored reviewer, as far as both snapshots know. It goes by the
// portable part, so it holds across machines, releases and rotated keys.
func (s *Snapshot) Is(stored *Snapshot) bool {
	return s.ID == stored.ID || len(contentChanges(stored, s)) == 0 &&
		len(settingChanges(essential(stored.Settings), essential(s.Settings), s.Method != stored.Method)) == 0
}

// CannotResume says what keeps a stored run from being resumed by s on this machine, or
// returns "" if nothing does. Local is what the run's log holds of its Local. It asks more
// than Is: all that s knows must be known to be unchanged.
func (s *Snapshot) CannotResume(stored *Snapshot, local Local) string {
	if !s.Is(stored) {
		return plain.Line(plain.List(Changes(stored, s), 3))
	}
	if names := s.newerThan(stored); len(names) > 0 {
		return "an earlier release did not record " + plain.Line(plain.List(names, 3))
	}
	names := slices.DeleteFunc(union(local, s.Local), func(name string) bool { return local[name] == s.Local[name] })
	if len(names) == 0 {
		return ""
	}
	return plain.Line(plain.List(names, 3)) + ": changed"
}

// UnknownTo names what steers s or may do so, and could have changed without the stored
// snapshot showing it. A reviewer that is rebuilt from that snapshot has today's version of it.
func (s *Snapshot) UnknownTo(stored *Snapshot) []string {
	return append(s.newerThan(stored), s.Unrecorded()...)
}

// newerThan names the files and variables of s that a snapshot of the first release lacks.
func (s *Snapshot) newerThan(stored *Snapshot) (names []string) {
	if stored.Method >= method {
		return nil
	}
	for _, file := range s.Found {
		if stored.Files[file] == "" {
			names = append(names, file)
		}
	}
	for _, name := range append(Variables(&s.Settings), s.Settings.URLEnv()) {
		if s.Variables["$"+name] != "" {
			names = append(names, name)
		}
	}
	return names
}

// Unseen says in a sentence what could change the reviewer without changing s, for when its
// answers are replayed or resumed. It returns "" if s holds all but the model behind a name.
func (s *Snapshot) Unseen() string {
	const remedy = "; if you changed any of that, run again with --fresh"
	r := &s.Settings
	switch r.Kind() {
	case config.KindModel, config.KindBuiltin, config.KindRecorded:
		return ""
	case config.KindURL:
		return "reviewtest cannot see the code and the prompts behind the url" + remedy
	case config.KindCommand, config.KindPython, config.KindGitHubBot:
		unseen := "reviewtest cannot see the reviewer's installed packages, variables that env does not name, or files "
		if len(s.Outputs) > 0 {
			return unseen + "that watch does not name, such as " + plain.Line(plain.List(s.Outputs, 3)) +
				", which it takes for output" + remedy
		}
		if len(r.Watch) == 0 && len(s.Files) > 0 {
			return unseen + "other than " + plain.Line(plain.List(slices.Sorted(maps.Keys(s.Files)), 3)) + remedy
		}
		return unseen + "that watch does not name" + remedy
	}
	return "reviewtest cannot see the reviewer's code or prompts" + remedy
}

// Unrecorded returns the variables and files that steer s or may do so, but which no baseline
// holds, since they are named like secrets or give a path or a port of this machine.
func (s *Snapshot) Unrecorded() (names []string) {
	for _, key := range slices.Sorted(maps.Keys(s.Local)) {
		name, isVariable := strings.CutPrefix(key, "$")
		if isVariable && !IsOfMachine(name) || !isVariable && NamedLikeSecret(name) {
			names = append(names, name)
		}
	}
	return names
}
