// Package edits splits the difference between an earlier reviewer and today's into
// edits that can be reverted one by one.
package edits

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// Current is a suite's reviewer as it is today.
type Current struct {
	Suite    *suite.Suite
	Name     string
	Settings *config.Reviewer
	Snapshot *snapshot.Snapshot
}

// Old is an earlier reviewer, as far as it is known.
type Old struct {
	// Name says which, as in "the baseline".
	Name     string
	Settings config.Reviewer
	// hasEnv says that Settings holds env and headers.
	hasEnv             bool
	prompt, userPrompt string
	// files holds at least the watched files that differ from today's.
	files map[string]mirror.File
	// untried says, for each change that cannot be reverted, why and what to do.
	untried []string
}

// An edit is a changed setting, a whole file, or a line or two of one.
type edit struct {
	// hunk numbers the runs of changed lines. Any other edit has one to itself.
	hunk int
	file string
	line int
	// lines show a changed setting, and text describes an edit that has no lines to show.
	lines []string
	text  string
	// revert is set for a setting.
	revert func(*mirror.Variant)
}

// A Set holds the edits, which are known by their numbers from 0.
type Set struct {
	// Untried has a sentence for each change that is not among the edits.
	Untried []string

	edits   []edit
	files   []*file
	today   *config.Reviewer
	secrets *redact.Redactor
}

// Split compares today's reviewer with an old one.
func Split(cur Current, old *Old) (*Set, error) {
	s := &Set{Untried: slices.Clone(old.untried), today: cur.Settings, secrets: cur.Suite.Secrets}
	s.addSettings(cur, old)
	today := cur.Settings

	// A prompt is compared with what was in its place, even under another name.
	prompts := map[string]bool{}
	places := []struct{ was, is, text string }{
		{old.Settings.Prompt, today.Prompt, old.prompt},
		{old.Settings.UserPrompt, today.UserPrompt, old.userPrompt},
	}
	for _, p := range places {
		name := mirror.FileName(cur.Suite.Dir, p.is)
		if p.was != "" && p.is != "" && !prompts[name] {
			text, err := textfile.Read(config.Path(cur.Suite.Dir, p.is), maxFile)
			if err != nil {
				return nil, err
			}
			s.addLines(&file{name: name, old: mirror.File{Text: p.text}, now: mirror.File{Text: text}, prompt: true})
		}
		prompts[name], prompts[mirror.FileName(cur.Suite.Dir, p.was)] = true, true
	}

	programs := mirror.IsProgram(today) || mirror.IsProgram(&old.Settings)
	var changed []*file
	for _, name := range slices.Sorted(maps.Keys(old.files)) {
		data, err := os.ReadFile(config.Path(cur.Suite.Dir, name))
		if err != nil && !os.IsNotExist(err) {
			return nil, err
		}
		f := &file{name: name, old: old.files[name], now: mirror.File{Text: string(data), Absent: err != nil}}
		switch {
		case f.old == f.now || prompts[name] && !programs:
		case programs:
			changed = append(changed, f)
		default:
			const untried = "%s changed, but a %s reviewer cannot be shown another version of it; " +
				"restore it by hand, and run again"
			s.Untried = append(s.Untried, fmt.Sprintf(untried, name, today.Kind()))
		}
	}
	for _, f := range joinRenames(changed) {
		if f.from == "" {
			s.addFile(f)
		} else {
			s.addRenamed(f)
		}
	}
	return s, nil
}

// add gives an edit a hunk of its own.
func (s *Set) add(e edit) int {
	e.hunk = len(s.edits)
	s.edits = append(s.edits, e)
	return e.hunk
}

// Hunks returns a number for each edit, which those of one hunk share.
func (s *Set) Hunks() []int {
	hunks := make([]int, len(s.edits))
	for i, e := range s.edits {
		hunks[i] = e.hunk
	}
	return hunks
}

// Watched returns the changed files that a program would have to read, by their
// old names.
func (s *Set) Watched() (names []string) {
	for _, f := range s.files {
		if !f.prompt {
			names = append(names, cmp.Or(f.from, f.name))
		}
	}
	return names
}

// Revert returns today's reviewer without some edits.
func (s *Set) Revert(edits []int) *mirror.Variant {
	v := &mirror.Variant{Settings: *s.today, Files: map[string]mirror.File{}}
	reverted := s.mark(edits)
	for _, f := range s.files {
		if slices.Contains(reverted[f.first:f.end], true) {
			f.place(v.Files, reverted)
		}
	}
	for _, e := range edits {
		if revert := s.edits[e].revert; revert != nil {
			revert(v)
		}
	}
	return v
}

func (s *Set) mark(edits []int) []bool {
	marked := make([]bool, len(s.edits))
	for _, e := range edits {
		marked[e] = true
	}
	return marked
}

// A Hunk shows some edits at one place. Its JSON names are public.
type Hunk struct {
	File string `json:"file"`
	// Line is in today's file, and 0 for a whole file or a deleted one.
	Line int `json:"line"`
	// Text holds the changed lines, each after its + or -, and no secret.
	Text string `json:"text"`
	// Described says that Text describes the change in brackets, in place of its lines.
	Described bool `json:"-"`
}

// Show returns a Hunk for each hunk that the sorted edits are in.
func (s *Set) Show(edits []int) (hunks []Hunk) {
	marked, lines := s.mark(edits), map[int][]string{}
	for _, f := range s.files {
		for _, r := range f.rows {
			if r.op != ' ' && marked[r.edit] {
				hunk := s.edits[r.edit].hunk
				lines[hunk] = append(lines[hunk], string(r.op)+strings.TrimRight(r.text, "\r\n"))
			}
		}
	}
	for i, number := range edits {
		e := s.edits[number]
		if i > 0 && s.edits[edits[i-1]].hunk == e.hunk {
			hunks[len(hunks)-1].Line = min(hunks[len(hunks)-1].Line, e.line)
			continue
		}
		shown := append(slices.Clip(e.lines), lines[e.hunk]...)
		text := s.secrets.Text(e.text + strings.Join(shown, "\n"))
		hunks = append(hunks, Hunk{File: e.file, Line: e.line, Text: text, Described: e.text != ""})
	}
	return hunks
}

// All returns every edit.
func (s *Set) All() []int {
	all := make([]int, len(s.edits))
	for i := range all {
		all[i] = i
	}
	return all
}
