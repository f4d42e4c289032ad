package snapshot

import (
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// Edited returns the files of now that differ from what they were in any of the
// earlier snapshots: the prompts, each with its first changed line, then the
// watched files.
func Edited(earlier []*Snapshot, now *Snapshot) []fixture.Place {
	var places []fixture.Place
	seen := map[string]bool{"": true}
	add := func(file string, changed bool, line int) {
		if changed && !seen[file] {
			seen[file] = true
			places = append(places, fixture.Place{File: file, Lines: fixture.Lines{Start: line, End: line}})
		}
	}
	for _, s := range earlier {
		mixed := s.Method != now.Method
		add(now.Settings.Prompt, !sameText(s.Prompt, now.Prompt, mixed), firstChange(s.Prompt, now.Prompt))
		add(now.Settings.UserPrompt, !sameText(s.UserPrompt, now.UserPrompt, mixed),
			firstChange(s.UserPrompt, now.UserPrompt))
	}
	for _, file := range slices.Sorted(maps.Keys(now.Files)) {
		for _, s := range earlier {
			add(file, fileChanged(s, now, file), 0)
		}
	}
	return places
}

// firstChange returns the line of now at which it parts from old, or its last.
func firstChange(old, now string) int {
	same := 0
	for same < len(old) && same < len(now)-1 && old[same] == now[same] {
		same++
	}
	return 1 + strings.Count(now[:same], "\n")
}
