package yamlfile

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
)

var simpleFiles = []string{
	"must_flag:\n  - category: security\n    file: app/db.py\n    keywords: [sql injection, parameteriz]\nmax_total_comments: 3\n",
	"# A note.\r\n\r\ntitle: \"Say \\\"hi\\\"\\n\" # why\r\nmust_flag:\r\n- lines: 12-14\r\n  also_at:\r\n  - file: ./a b/é.py\r\ntags: []",
	"a:\n  b: 'x # y'\n  c:\n    - one, two [3]\n    -   né: [null, \"404\", 'x' ,]\n        d: C#  # e\ne: http://x/y\n",
}

// outline spells out all that decoding and editing use of a tree.
func outline(n *yaml.Node) string {
	text := fmt.Sprintf("(%d:%d kind %d style %d null %t %q", n.Line, n.Column, n.Kind, n.Style, absent(n), n.Value)
	for _, c := range n.Content {
		text += " " + outline(c)
	}
	return text + ")"
}

func checkAgreement(t interface{ Fatalf(string, ...any) }, text string) {
	simple := parseSimple(text, new(arena))
	if simple == nil {
		return
	}
	var d Doc
	if d.parseAny(text); d.Root == nil || len(d.Problems) > 0 {
		t.Fatalf("%q was accepted, but the library says: %v", text, d.Problems)
	}
	if got, want := outline(simple), outline(d.Root); got != want {
		t.Fatalf("%q:\n got %s\nwant %s", text, got, want)
	}
}

func TestUsualFilesAreSimple(t *testing.T) {
	for _, text := range simpleFiles {
		if parseSimple(text, new(arena)) == nil {
			t.Errorf("%q was left to the library", text)
		}
	}
}

func TestSimpleAgreesWithTheLibraryAfterTypos(t *testing.T) {
	typos := append(strings.Split("\n\r\t -:#,[]{}'\"\\?&*!|>%@`~.é\u00a0\u0085\u2028", ""), "", ": ", "- ", " #", "\n  ", "\n    ", "\n---", "null")
	property.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(simpleFiles).Draw(t, "file")
		for range 3 {
			at := rapid.IntRange(0, len(text)).Draw(t, "at")
			end := min(at+rapid.IntRange(0, 2).Draw(t, "cut"), len(text))
			text = text[:at] + rapid.SampledFrom(typos).Draw(t, "typo") + text[end:]
			checkAgreement(t, text)
		}
	})
}

func FuzzSimpleAgreesWithTheLibrary(f *testing.F) {
	for _, text := range simpleFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAgreement(t, text) })
}
