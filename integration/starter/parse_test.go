//go:build integration

package starter_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/starter"
)

func TestEveryFileParses(t *testing.T) {
	t.Parallel()
	// Each parser takes any number of paths. A Dockerfile has no ending.
	parsers := map[string][]string{
		".py":   {python(t), "-m", "py_compile"},
		".sql":  {python(t), script(t, "parse_sql.py")},
		".ts":   {"node", script(t, "parse_typescript.js")},
		"":      {"node", script(t, "parse_dockerfile.js")},
		".go":   {"gofmt", "-e"},
		".java": {"java", script(t, "Parse.java")},
		".yml":  {rig.Tool(t, "lint/bin/actionlint"), "-shellcheck=", "-ignore", "is potentially untrusted"},
	}
	dir := t.TempDir()
	for _, f := range starter.All() {
		checkOut(t, f, filepath.Join(dir, f.Name))
	}
	for ending, files := range filesBelow(t, dir) {
		t.Run(filepath.Base(files[0]), func(t *testing.T) {
			parser := parsers[ending]
			if parser == nil {
				t.Fatalf("no parser for %s", files[0])
			}
			succeed(t, command(t, dir, parser[0], slices.Concat(parser[1:], files)...))

			broken := filepath.Join(t.TempDir(), filepath.Base(files[0]))
			must(t, os.WriteFile(broken, []byte("class ) {\n"), 0o644))
			if command(t, dir, parser[0], slices.Concat(parser[1:], []string{broken})...).Run() == nil {
				t.Error("the parser accepts anything")
			}
		})
	}
}
