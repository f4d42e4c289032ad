package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/cli"
)

const projectRoot = "../.."

var (
	fencedCode   = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	inlineCode   = regexp.MustCompile("`[^`]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingLine  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	listedInHelp = regexp.MustCompile(`(?m)^  ([a-z]+)  `)
)

// TestDocsLinks checks that every relative link and anchor of the manual resolves, and
// that no page is left without a link to it.
func TestDocsLinks(t *testing.T) {
	pages := append(pagesBelow(t, "docs"), filepath.Join(projectRoot, "README.md"))
	linked := map[string]bool{filepath.Join(projectRoot, "README.md"): true}
	for _, page := range pages {
		text := inlineCode.ReplaceAllString(proseOf(t, page), "")
		for _, m := range markdownLink.FindAllStringSubmatch(text, -1) {
			if strings.Contains(m[1], "://") {
				continue
			}
			path, anchor, _ := strings.Cut(m[1], "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
				linked[target] = true
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: the link %s leads to no file", page, m[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s: the link %s leads to no heading", page, m[1])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] {
			t.Errorf("%s: no page links to it", page)
		}
	}
}

func TestDocsNameEveryCommand(t *testing.T) {
	var help bytes.Buffer
	code := cli.Main(t.Context(), []string{"--help"}, nil, nil, &help, &help)
	commands := listedInHelp.FindAllStringSubmatch(help.String(), -1)
	if code != 0 || len(commands) == 0 {
		t.Fatalf("--help exits with %d, and lists %d commands:\n%s", code, len(commands), &help)
	}
	page := proseOf(t, filepath.Join(projectRoot, "docs/reference/commands.md"))
	for _, m := range commands {
		if !strings.Contains(page, "`"+m[1]+"`") {
			t.Errorf("docs/reference/commands.md does not name the command %s", m[1])
		}
	}
}

func TestDocsNameEveryKey(t *testing.T) {
	for schema, page := range map[string]string{
		"schemas/reviewtest.schema.json": "docs/reference/configuration.md",
		"schemas/expected.schema.json":   "docs/reference/fixtures.md",
	} {
		code := strings.Join(inlineCode.FindAllString(proseOf(t, filepath.Join(projectRoot, page)), -1), "")
		for _, key := range keysOf(t, filepath.Join(projectRoot, schema)) {
			if !regexp.MustCompile("[`.]" + key + "[`.:]").MatchString(code) {
				t.Errorf("%s does not name the key %s", page, key)
			}
		}
	}
}

// pagesBelow lists the Markdown files in a folder of the project, at any depth.
func pagesBelow(t *testing.T, dir string) (pages []string) {
	t.Helper()
	err := filepath.WalkDir(filepath.Join(projectRoot, dir), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// proseOf returns a page without its blocks of code.
func proseOf(t *testing.T, page string) string {
	t.Helper()
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(strings.ReplaceAll(string(data), "\r\n", "\n"), "")
}

// anchorsOf returns the anchors that GitHub gives to a page's headings.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	t.Helper()
	for _, m := range headingLine.FindAllStringSubmatch(proseOf(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(m[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// keysOf returns the keys of a schema's root and of its definitions.
func keysOf(t *testing.T, path string) (keys []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	type object struct{ Properties map[string]any }
	var schema struct {
		Properties  map[string]any
		Definitions map[string]object
	}
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	for key := range schema.Properties {
		keys = append(keys, key)
	}
	for _, definition := range schema.Definitions {
		for key := range definition.Properties {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		t.Fatalf("%s has no keys", path)
	}
	return keys
}
