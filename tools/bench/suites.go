//go:build linux

package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

//go:embed plain_suite.py
var plainSuite string

const (
	prompt = "You review code. Report each defect as JSON."
	labels = "must_flag:\n  - category: security\n    file: app/db.py\n    keywords: [sql injection, parameteriz]\n" +
		"must_not_flag:\n  - keywords: [naming, docstring]\nmax_total_comments: 3\n"
)

func messages(diff string) []map[string]string {
	return []map[string]string{
		{"role": "system", "content": prompt}, {"role": "user", "content": "Review this diff:\n\n" + diff},
	}
}

// diffOf returns a patch of about size bytes that is like no other.
func diffOf(i, size int) string {
	var lines strings.Builder
	n := 0
	for ; lines.Len() < size-100; n++ {
		fmt.Fprintf(&lines, "+    total_%d = add(total_%d, row[%d].amount)\n", n+1, n, i)
	}
	return fmt.Sprintf("diff --git a/app/db.py b/app/db.py\n--- a/app/db.py\n+++ b/app/db.py\n@@ -0,0 +1,%d @@\n%s", n,
		&lines)
}

func write(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// suite returns a folder that holds n fixtures with 2 KB diffs, as each of the tools
// reads them.
func (b *bench) suite(n int) (string, error) {
	dir := filepath.Join(b.dir, fmt.Sprint(n))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	chat, _ := json.Marshal(messages("{{diff}}"))
	err := write(dir, map[string]string{
		"prompt.md": prompt,
		"reviewtest.yaml": fmt.Sprintf("reviewer: {model: openai/mock, prompt: prompt.md, base_url: %q}\n"+
			"concurrency: %d\n", b.mock.url, concurrency),
		"plain_suite.py": plainSuite,
		"prompt.json":    string(chat),
		// These string checks are promptfoo's cheapest, and do less than the labels.
		"promptfooconfig.yaml": fmt.Sprintf(`prompts: [file://prompt.json]
providers: [{id: "openai:chat:mock", config: {apiBaseUrl: %q, apiKey: dummy}}]
defaultTest:
  assert:
    - {type: icontains-any, value: [sql injection, parameteriz]}
    - {type: not-icontains-any, value: [naming, docstring]}
tests: file://tests.jsonl
`, b.mock.url),
	})
	if err != nil {
		return "", err
	}
	tests, err := os.Create(filepath.Join(dir, "tests.jsonl"))
	if err != nil {
		return "", err
	}
	defer tests.Close()
	return dir, parallel.Each(n, 1, func(i int) error {
		diff := diffOf(i, 2048)
		if err := json.NewEncoder(tests).Encode(map[string]any{"vars": map[string]string{"diff": diff}}); err != nil {
			return err
		}
		return write(filepath.Join(dir, "fixtures", fmt.Sprintf("f%06d", i)),
			map[string]string{"diff.patch": diff, "expected.yaml": labels})
	})
}

// oneFixture returns a new suite of one fixture, whose answer is recorded.
func (b *bench) oneFixture(diff, labels, answer string) (string, error) {
	dir, err := os.MkdirTemp(b.dir, "one-")
	if err != nil {
		return "", err
	}
	return dir, write(dir, map[string]string{
		"reviewtest.yaml": "reviewer: {recorded: answers}\n", "answers/f.json": answer,
		"fixtures/f/diff.patch": diff, "fixtures/f/expected.yaml": labels,
	})
}

// manyFindings returns labels and an answer in which every entry is caught. Text is the
// entries' evidence, with %d for a number.
func manyFindings(entries, findings int, text string) (labels, answer string) {
	var l, a strings.Builder
	l.WriteString("must_flag:\n")
	for i := range entries {
		fmt.Fprintf(&l, "  - {file: app/db.py, line: %d, "+text+"}\n", 10*i+1, i)
	}
	for j := range findings {
		fmt.Fprintf(&a,
			`,{"file": "app/db.py", "line": %d, "message": "The file handle_%d is never closed, so it leaks."}`, j+1,
			j/10)
	}
	return l.String(), "[" + a.String()[1:] + "]"
}
