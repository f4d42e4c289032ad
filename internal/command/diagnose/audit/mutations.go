package audit

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

const maxPrompt = 1 << 20

// harms are edits that people make in good faith. The first three lose defects, and
// the last adds noise.
var harms = []string{
	"Be more concise.",
	"Report at most one issue.",
	"Only report an issue if you are completely certain of it.",
	"Also comment on naming, style and missing documentation.",
}

var promptTypes = []string{
	".md", ".markdown", ".mdc", ".txt", ".rst", ".prompt", ".prompty",
	".j2", ".jinja", ".jinja2", ".tmpl", ".hbs", ".mustache",
}

// otherDocuments begin the names of text files that are no prompts.
var otherDocuments = []string{"readme", "license", "changelog", "requirements", "constraints", "cmakelists"}

// A prompt is a file of instructions.
type prompt struct {
	name  string
	lines []string
}

// prompts returns a model's, the system prompt first, or else a program's, the
// likeliest to be its main one first.
func prompts(dir string, rv *run.Reviewer) ([]prompt, error) {
	var names []string
	r := rv.Settings
	switch {
	case mirror.IsProgram(r):
		names = slices.Sorted(maps.Keys(rv.Snapshot.Files))
		names = slices.DeleteFunc(names, func(name string) bool { return !namedLikePrompt(name) })
	case r.Kind() != config.KindModel:
		return nil, fmt.Errorf("a %s reviewer has no prompt that audit could change; "+
			"use a model, or a command, python, github_bot or hosted reviewer with its prompt under watch", r.Kind())
	}
	for _, file := range []string{r.Prompt, r.UserPrompt} {
		if name := mirror.FileName(dir, file); file != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var found []prompt
	for _, name := range names {
		text, err := textfile.Read(config.Path(dir, name), maxPrompt)
		if err != nil && !mirror.IsProgram(r) {
			return nil, err
		}
		if err == nil && (snapshot.IsText(text) || !mirror.IsProgram(r)) {
			found = append(found, prompt{name, slices.Collect(strings.Lines(text))})
		}
	}
	switch {
	case found == nil && mirror.IsProgram(r):
		return nil, fmt.Errorf("the reviewer watches no prompt; "+
			"put its prompt in a .md or .txt file, and name that under watch in %s", config.FileName)
	case found == nil:
		return nil, fmt.Errorf("the reviewer has no prompt; name its file under prompt in %s", config.FileName)
	case mirror.IsProgram(r):
		slices.SortStableFunc(found, func(a, b prompt) int { return b.weight() - a.weight() })
	}
	return found, nil
}

func (p prompt) weight() int {
	weight := len(strings.Join(p.lines, ""))
	for _, word := range []string{"prompt", "system"} {
		if strings.Contains(strings.ToLower(p.name), word) {
			weight += maxPrompt
		}
	}
	return weight
}

func namedLikePrompt(name string) bool {
	name = strings.ToLower(name)
	base, ext := path.Base(name), path.Ext(name)
	other := func(prefix string) bool { return strings.HasPrefix(base, prefix) }
	if snapshot.NamedLikeSecret(name) || slices.ContainsFunc(otherDocuments, other) {
		return false
	}
	return slices.Contains(promptTypes, ext) || ext == "" && strings.Contains(name, "prompt")
}

// mutations returns the harmful edits to the first prompt, and then the removals.
func mutations(prompts []prompt, hide func(string) string) (all []Mutation) {
	main := prompts[0]
	text, eol := strings.Join(main.lines, ""), "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += eol
	}
	for _, harm := range harms {
		content := text + eol + harm + eol
		all = append(all, Mutation{Kind: Add, File: main.name, Line: len(main.lines) + 2, Text: harm, content: content})
	}
	for _, p := range prompts {
		for _, s := range sections(p.lines) {
			first, content := plain.Clip(hide(p.lines[s.start]), 200), without(p.lines, s)
			all = append(all, Mutation{Kind: Remove, File: p.name, Line: s.start + 1, Text: first, content: content})
		}
	}
	return all
}
