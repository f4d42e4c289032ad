// Package filler writes harmless source files, among which a defect can be
// buried. They hold constants and small pure functions, with no input, output
// or shared state, so that a reviewer has nothing fair to say of them.
package filler

import (
	"embed"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// A File is one harmless file. Its Path has a folder, and its Text ends in a
// newline.
type File struct{ Path, Text string }

//go:embed topics.txt templates
var data embed.FS

// A language names a file in templates, which defines "name", the file's name,
// and one template for each of the shapes.
type language string

// prose stands in for settings, data and the languages that have no template.
const prose language = "markdown"

var templateOf = map[lang.Language]language{
	lang.Python: "python", lang.TypeScript: "typescript", lang.Go: "go", lang.Java: "java", lang.Kotlin: "kotlin",
	lang.JavaScript: "javascript", lang.Vue: "javascript", lang.Svelte: "javascript", lang.CSharp: "csharp",
	lang.Ruby: "ruby", lang.ERB: "ruby", lang.Rust: "rust", lang.PHP: "php", lang.C: "c", lang.CPP: "c",
	lang.SQL: "sql",
}

// languageOf returns that of the first of the paths whose language has a template.
func languageOf(paths ...string) language {
	for _, p := range paths {
		if name, ok := templateOf[lang.Of(p)]; ok {
			return name
		}
	}
	return prose
}

// A Stock hands out the files of each language, which it writes when first
// asked. The zero value is ready, and safe for concurrent use.
type Stock struct {
	mu    sync.Mutex
	files map[language][]File
}

// Like returns files in the language of the first of paths that has a known one,
// or else pages of documentation: over 3000 lines, with no name twice. They are
// always the same, and must not be changed.
func (s *Stock) Like(paths ...string) []File {
	chosen := languageOf(paths...)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files = map[language][]File{}
	}
	if s.files[chosen] == nil {
		s.files[chosen] = write(chosen)
	}
	return s.files[chosen]
}

// write panics on a malformed template, which the tests rule out.
func write(chosen language) []File {
	set := template.Must(template.ParseFS(data, "templates/"+string(chosen)+".tmpl"))
	fill := func(name string, t topic) string {
		var b strings.Builder
		if err := set.ExecuteTemplate(&b, name, t); err != nil {
			panic("filler: " + err.Error())
		}
		// A checkout may have changed the templates' line endings.
		return strings.TrimSpace(strings.ReplaceAll(b.String(), "\r", ""))
	}
	var files []File
	// The topics come round again under other names, for the tersest languages.
	for _, qualifier := range []term{"", "guest_", "sample_", "draft_"} {
		for _, t := range topics() {
			t.term = qualifier + t.term
			files = append(files, File{Path: t.Folder + "/" + fill("name", t), Text: fill(t.Folder, t) + "\n"})
		}
	}
	return files
}

// A topic is what one file is about.
type topic struct {
	term
	// Folder is the file's, and names its shape: choices, limits or tallies.
	Folder string
	// Items are the values of a choice, or the counts of a tally.
	Items []term
	// Unit, Low, Usual and High describe a limit.
	Unit             string
	Low, Usual, High int
}

func topics() []topic {
	text, _ := data.ReadFile("topics.txt") // it is embedded
	var all []topic
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		t := topic{Folder: fields[0], term: term(fields[1])}
		if t.Folder == "limits" {
			t.Unit = fields[2]
			for i, n := range []*int{&t.Low, &t.Usual, &t.High} {
				*n, _ = strconv.Atoi(fields[3+i]) // the tests check the order of the three
			}
		} else {
			for _, item := range fields[2:] {
				t.Items = append(t.Items, term(item))
			}
		}
		all = append(all, t)
	}
	return all
}

// A term is lower-case words joined by underscores. Its methods spell it for the
// templates.
type term string

func (t term) Snake() string { return string(t) }
func (t term) Upper() string { return strings.ToUpper(string(t)) }
func (t term) Words() string { return strings.ReplaceAll(string(t), "_", " ") }
func (t term) Label() string { return capital(t.Words()) }
func (t term) Camel() string { return string(t[:1]) + t.Pascal()[1:] }

func (t term) Pascal() string {
	var b strings.Builder
	for word := range strings.SplitSeq(string(t), "_") {
		b.WriteString(capital(word))
	}
	return b.String()
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
