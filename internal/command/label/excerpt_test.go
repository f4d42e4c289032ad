package label

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

func TestShowCode(t *testing.T) {
	files := diff.Parse("--- a/a.go\n+++ b/a.go\n@@ -1,2 +1,2 @@\n one\n-two\n+\tTWO\n" +
		"--- a/gone.go\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n")
	base := fstest.MapFS{"a.go": {Data: []byte("one\ntwo\n3\n4\n5\n6\n7\n")}, "b.go": {Data: []byte("other\n")}}
	for _, c := range []struct {
		file string
		line int
		want string
	}{
		{"a.go", 2, "1 one|- two|> 2 + TWO"},
		{"a.go", 0, "1 one|- two|2 + TWO"},
		{"a.go", 7, "4 4|5 5|6 6|> 7 7"},
		{"a.go", 99, "code: the change does not show that line; this is the nearest|1 one|- two|2 + TWO"},
		{"b.go", 1, "> 1 other"},
		{"gone.go", 0, "- old"},
		{"../secret", 1, "code: the change has no lines in that file"},
		{"", 0, ""},
	} {
		var text strings.Builder
		out := console.New(&text, nil)
		showCode(out, &fixture.Fixture{Base: base}, files,
			fixture.Place{File: c.file, Lines: fixture.Lines{Start: c.line, End: c.line}})
		if err := out.Flush(); err != nil {
			t.Fatal(err)
		}
		var lines []string
		for line := range strings.Lines(text.String()) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%s:%d: got %q, want %q", c.file, c.line, got, c.want)
		}
	}
}
