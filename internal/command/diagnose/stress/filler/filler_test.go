package filler

import (
	"go/format"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	answers "github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/patterns"
	"github.com/reviewtest/reviewtest/review"
)

func TestEveryLanguageIsVariedAndDrawsNoFinding(t *testing.T) {
	templates, _ := fs.Glob(data, "templates/*.tmpl")
	for _, name := range templates {
		lang := language(strings.TrimSuffix(path.Base(name), ".tmpl"))
		t.Run(string(lang), func(t *testing.T) {
			t.Parallel()
			var changes []diff.File
			seen, lines := map[string]bool{}, 0
			for _, f := range write(lang) {
				if seen[path.Base(f.Path)] || seen[f.Text] {
					t.Errorf("%s repeats a name or a text", f.Path)
				}
				seen[path.Base(f.Path)], seen[f.Text] = true, true
				if got := languageOf(f.Path); got != lang {
					t.Errorf("%s is taken for %s", f.Path, got)
				}
				if strings.Contains(f.Text, " \n") || strings.Contains(f.Text, "{{") {
					t.Errorf("%s is untidy:\n%s", f.Path, f.Text)
				}
				lines += strings.Count(f.Text, "\n")
				changes = append(changes, diff.File{NewPath: f.Path, Hunks: diff.Between("", f.Text, 0)})
			}
			if lines <= 3000 {
				t.Errorf("there are only %d lines", lines)
			}
			answer, err := patterns.New().Ask(t.Context(),
				reviewer.Request{Change: review.Change{Diff: diff.Format(changes...)}})
			if err != nil || answer.Text != answers.Write(nil) {
				t.Errorf("the patterns say %s, %v", answer.Text, err)
			}
		})
	}
}

func TestGoIsAsGofmtWritesIt(t *testing.T) {
	for _, f := range write("go") {
		if got, err := format.Source([]byte(f.Text)); err != nil || string(got) != f.Text {
			t.Errorf("%s: %v\n%s", f.Path, err, f.Text)
		}
	}
}

func TestLimitsAreInOrder(t *testing.T) {
	for _, topic := range topics() {
		if topic.Folder == "limits" && (topic.Low > topic.Usual || topic.Usual >= topic.High) {
			t.Errorf("%+v", topic)
		}
	}
}

func TestLikeTakesTheFirstKnownLanguage(t *testing.T) {
	var stock Stock
	for want, paths := range map[string][]string{
		".go": {"", "ci.yml", "cmd/main.go", "app.py"},
		".ts": {"web/App.TSX"},
		".md": {"Dockerfile"},
	} {
		if got := path.Ext(stock.Like(paths...)[0].Path); got != want {
			t.Errorf("%q: got %s, want %s", paths, got, want)
		}
	}
}
