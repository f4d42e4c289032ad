package blame

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/diagnose"
	"github.com/reviewtest/reviewtest/internal/diagnose/edits"
	"github.com/reviewtest/reviewtest/internal/environ"
	"github.com/reviewtest/reviewtest/internal/suite"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The cases follow each other in one suite, so each meets the others' cached answers.
func TestAModel(t *testing.T) {
	var worse atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, answer := string(must(io.ReadAll(r.Body))), `{"findings": [{"message": "SQL injection"}]}`
		if worse.Load() || slices.ContainsFunc([]string{"concise", "small", "temperature"}, func(s string) bool { return strings.Contains(request, s) }) {
			answer = `{"findings": []}`
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}, "finish_reason": "stop"}]}`, answer)
	}))
	defer server.Close()

	dir := t.TempDir()
	write := func(name, text string) {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	open := func(settings, prompt string) *suite.Suite {
		write("reviewtest.yaml", "reviewer:\n  "+strings.ReplaceAll(settings, "; ", "\n  ")+"\n  base_url: "+server.URL+"\n")
		write("a.md", prompt)
		write("b.md", prompt)
		return must(suite.Open(dir, environ.Env{"TMPDIR=" + t.TempDir()}, suite.Opening{}))
	}
	write("fixtures/f/diff.patch", "--- a/a\n+++ b/a\n@@ -0,0 +1 @@\n+q\n")
	write("fixtures/f/expected.yaml", "must_flag: [{keywords: injection}]")
	const usual, prompt = "model: openai/big; prompt: a.md", "One.\r\nTwo.\r\n"
	must(open(usual, prompt).Record(t.Context(), suite.Options{}))

	for _, c := range []struct {
		settings, prompt string
		// want is the zero Hunk for a change upstream.
		want edits.Hunk
	}{
		{usual, "One.\r\nA.\r\nBe concise.\r\nB.\r\nTwo.\r\n", edits.Hunk{File: "a.md", Line: 3, Text: "+Be concise."}},
		{"model: openai/big; prompt: " + filepath.Join(dir, "b.md"), "One.\nTwo.\nBe concise.", edits.Hunk{File: "b.md", Line: 3, Text: "+Be concise."}},
		{usual + "; max_tokens: 99; temperature: 1", "One.\n", edits.Hunk{File: "reviewtest.yaml", Line: 5, Text: "+temperature: 1"}},
		{"model: openai/small; prompt: a.md", prompt, edits.Hunk{File: "reviewtest.yaml", Line: 2, Text: "-model: openai/big\n+model: openai/small"}},
		{"model: openai/big; prompt: a.md", prompt + "Three.\r\n", edits.Hunk{}},
	} {
		wantVerdict, want := Found, []edits.Hunk{c.want}
		if c.want == (edits.Hunk{}) {
			wantVerdict, want = Upstream, nil
			worse.Store(true)
		}
		ss := must(open(c.settings, c.prompt).Begin(suite.Spending{}))
		plan := must(Prepare(t.Context(), ss, diagnose.Options{}, ""))
		most := plan.Estimate().MostCalls
		r := plan.Run(t.Context()).(*Result)
		plan.Close()
		ss.Close()
		var got []edits.Hunk
		for _, culprit := range r.Culprits {
			got = append(got, culprit.Hunk)
		}
		if r.Verdict != wantVerdict || !slices.Equal(got, want) || r.Calls.Made > min(most, 40) {
			t.Errorf("%s: got %v after %d calls: %s", c.settings, got, r.Calls.Made, r.Headlines)
		}
	}
}
