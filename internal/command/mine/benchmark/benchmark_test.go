package benchmark

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
)

func TestChangeComesFromTheClone(t *testing.T) {
	h := gittest.New(t,
		gittest.Step{Message: "Start", Files: gittest.Files{"a.py": "1\n", "b.py": "1\n"}},
		gittest.Step{Message: "Change a (#5)", Files: gittest.Files{"a.py": "2\n"}},
		gittest.Step{Message: "Change b", Files: gittest.Files{"b.py": "2\n"}})
	// A branch that left at the start, and changes only a.py.
	branch := h.Git("commit-tree", "-p", h.Hashes[0], "-m", "Branch", h.Hashes[1]+"^{tree}")
	h.Git("update-ref", "refs/pull/6/head", branch)
	h.Git("remote", "add", "origin", "https://example.com/o/shop.git")
	clone, err := NewClone(t.Context(), h.Repo)
	if err != nil {
		t.Fatal(err)
	}
	const site = "https://example.com/o/"
	for name, c := range map[string]struct {
		Case
		want []string
	}{
		"three dots": {Case{PullURL: site + "shop/pull/9", Source: h.Hashes[2], Target: branch}, []string{"a.py"}},
		"commit": {Case{URL: site + "copy/pull/5", OriginalURL: site + "shop/commit/" + h.Hashes[2]},
			[]string{"b.py"}},
		"squashed":        {Case{URL: site + "shop/pull/5"}, []string{"a.py"}},
		"fetched":         {Case{URL: site + "shop/pull/6"}, []string{"a.py"}},
		"another project": {Case{URL: site + "copy/pull/5"}, nil},
		"unknown commit": {Case{PullURL: site + "shop/pull/9", Source: h.Hashes[2],
			Target: "0123456789012345678901234567890123456789"}, nil},
	} {
		d, err := c.Draft(t.Context(), []*Clone{clone})
		if err != nil || (d == nil) != (c.want == nil) {
			t.Fatalf("%s: got %v, %v", name, d, err)
		}
		if d != nil && (!slices.Equal(diff.Paths(d.Diff), c.want) || d.Base[c.want[0]].Text != "1\n") {
			t.Errorf("%s: got %v and\n%s", name, d.Base, d.Diff)
		}
	}
}

func TestPublishedSamples(t *testing.T) {
	dir := filepath.Join("..", "..", "..", "..", "..", "shared", "data", "import")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the benchmarks' label files are not in ../shared/data/import")
	}
	for folder, want := range map[string]string{"aacr": "1505 640", "martian": "84 0"} {
		cases, err := Read([]string{filepath.Join(dir, folder)})
		if err != nil {
			t.Fatal(err)
		}
		required, forbidden := 0, 0
		for _, c := range cases {
			d, err := c.Draft(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			required, forbidden = required+len(d.MustFlag), forbidden+len(d.MustNotFlag)
		}
		if got := fmt.Sprint(required, forbidden); got != want {
			t.Errorf("%s: got %s entries, want %s", folder, got, want)
		}
	}
}
