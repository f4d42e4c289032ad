package markup

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

var (
	github = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	tag    = regexp.MustCompile(`<[^>]*>`)
	live   = regexp.MustCompile(`(?i)@\w|#\d|gh-\d|://|www\.|:[a-z]+:`)

	hostile = rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{
			"a", "1", " ", "\n", "\\", "`", "```", "*", "_", "~~", "|", "#", "# ", "-", "+", "=", ".", ")", "!", ":",
			"$", ">", "é",
			"[x](y)", "[ ]", "<b>", "</code>", "<!--", "&amp;", "@", "@team", "#12", "GH-3", "https://a.example",
			"www.a.example", "a@b.example", ":tada:",
		})).Draw(t, "parts"), "") + "z"
	})
)

// render returns the tags of a document, and what a reader sees of it.
func render(t *rapid.T, source string) (tags, text string) {
	var out bytes.Buffer
	if err := github.Convert([]byte(source), &out); err != nil {
		t.Fatal(err)
	}
	return strings.Join(tag.FindAllString(out.String(), -1), ""),
		strings.TrimSpace(html.UnescapeString(tag.ReplaceAllString(out.String(), "")))
}

func TestTextAndCodeAreInert(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s := hostile.Draw(t, "s")
		for _, place := range []string{"%", "- %", "## %", "| |\n|-|\n| % |"} {
			for name, escape := range map[string]func(string) string{"Text": Text, "Code": Code} {
				source := strings.Replace(place, "%", escape(s), 1)
				wantTags, _ := render(t, strings.Replace(place, "%", escape("a"), 1))
				tags, text := render(t, source)
				if tags != wantTags || strings.ReplaceAll(text, joiner, "") != plain.Line(s) ||
					name == "Text" && live.MatchString(text) {
					t.Fatalf("%s gave %q, which shows as %q in %s", name, source, text, tags)
				}
			}
		}
	})
}

func TestBlockCannotBeLeft(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s := hostile.Draw(t, "s")
		if tags, text := render(t, Block("", s)); tags != "<pre><code></code></pre>" ||
			text != strings.TrimSpace(plain.Text(s)) {
			t.Fatalf("shows as %q in %s", text, tags)
		}
	})
}

func TestOrdinaryTextIsUnchanged(t *testing.T) {
	const s = "sql_injection: recall fell from 100% (50/50) to 60% (18/30) in app/db.py:12."
	if got := Text(s); got != s {
		t.Errorf("got %q", got)
	}
}

func TestTextReadsAsItWasWritten(t *testing.T) {
	for in, want := range map[string]string{
		"x**2 + z**2 in src/**/a": `x\*\*2 + z\*\*2 in src/\*\*/a`,
		"is\u200bAdmin\u200f":     "is‹U+200B›Admin‹U+200F›",
		`a.py:3 "הקובץ לא נסגר."`: "a.py:3 \"\u2067הקובץ לא נסגר.\u2069\"",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}
