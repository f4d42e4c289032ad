package diff

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func TestApply(t *testing.T) {
	for _, c := range []struct{ name, hunks, old, want string }{
		{"exact", edit, "a\nb\nz\n", "a\nc\nz\n"},
		{"nearest fit", "@@ -4 +4 @@\n-b\n+c\n", "b\nz\nz\nz\nb\n", "b\nz\nz\nz\nc\n"},
		{"past the end", "@@ -900,2 +900,2 @@\n a\n-b\n+c\n", "a\nb\nz\n", "a\nc\nz\n"},
		{"insertion", "@@ -1,0 +2 @@\n+c\n", "a\nb\n", "a\nc\nb\n"},
		{"CRLF file", edit, "a\r\nb\r\n", "a\r\nc\r\n"},
		{"CRLF hunk", "@@ -1 +1 @@\n-b\r\n+c\r\n", "b\n", "c\n"},
		{"trailing blanks", edit, "a  \nb\n", "a  \nc\n"},
		{"after an open line", "@@ -1 +1,2 @@\n a\n+c\n", "a", "a\nc\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, err := Parse(names + c.hunks)[0].Apply(c.old); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
	if _, err := Parse(names + edit)[0].Apply("a\nz\n"); err == nil ||
		!strings.Contains(err.Error(), "x: hunk 1 does not apply") {
		t.Errorf("error = %v", err)
	}
}

func TestBetweenWritesWhatGitWould(t *testing.T) {
	got := Format(File{OldPath: "x", NewPath: "x", Hunks: Between("1\n2\n3\n4\n5\n6\n7\n", "0\n1\n2\n3\n4\n5\n7", 1)})
	want := "diff --git a/x b/x\n" + names +
		"@@ -1 +1,2 @@\n+0\n 1\n@@ -5,3 +6,2 @@\n 5\n-6\n-7\n+7\n\\ No newline at end of file\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBetweenFormatParseApply(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"a\n", "b\n", "c\n", "\n", "-- a\n", "++ b\n", "- \n", "@@\n", "d",
	})),
		func(lines []string) string { return strings.Join(lines, "") })
	property.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		patch := Format(File{
			OldPath: "x",
			NewPath: "x",
			Hunks:   Between(before, after, rapid.IntRange(0, 3).Draw(t, "context")),
		})
		if got, err := Parse(patch)[0].Apply(before); err != nil || got != after {
			t.Fatalf("%s\ngives %q, %v", patch, got, err)
		}
	})
}
