package patterns

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/match/category"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/review"
)

func request(path, before, after string) reviewer.Request {
	patch := diff.Format(diff.File{OldPath: path, NewPath: path, Hunks: diff.Between(before, after, 3)})
	return reviewer.Request{Change: review.Change{Diff: patch}}
}

// ask returns the findings as "LINE CATEGORY".
func ask(t *testing.T, r reviewer.Reviewer, req reviewer.Request) []string {
	t.Helper()
	answer, err := r.Ask(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	read, err := format.Read(answer.Text, answer.Format)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, f := range read.Findings {
		found = append(found, fmt.Sprint(f.LineStart, " ", f.Category))
	}
	return found
}

func examples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/examples.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestExamples(t *testing.T) {
	for _, file := range examples(t) {
		lines := strings.Split(string(file.Data), "\n")
		var want []string
		for i, line := range lines {
			if code, kind, ok := strings.Cut(line, " <- "); ok {
				lines[i] = code
				want = append(want, fmt.Sprint(i+1, " ", kind))
			}
		}
		for _, newline := range []string{"\n", "\r\n"} {
			if got := ask(t, New(), request(file.Name, "", strings.Join(lines, newline))); !slices.Equal(got, want) {
				t.Errorf("%s with %q:\n got %q\nwant %q", file.Name, newline, got, want)
			}
		}
	}
}

func TestReportsOnlyWhatTheChangeAdds(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                []string
	}{
		{"unchanged", "eval(x)\n", "eval(x)\ny = 1\n", nil},
		{"removed", "eval(x)\ny = 1\n", "y = 1\n", nil},
		{"in an old loop", "for u in users:\n    f(u)\n", "for u in users:\n    f(u)\n    db.query(u)\n",
			[]string{"3 n-plus-one"}},
		{"await dropped", "u = await load(k)\n", "u = load(k)\n", []string{"1 missing-await"}},
		{"made synchronous", "async def load(): ...\nawait load()\n", "def load(): ...\nload()\n", nil},
		{"old use of a new value", "u = users[k]\nf(u.name)\n", "u = users.get(k)\nf(u.name)\n",
			[]string{"2 null-handling"}},
	} {
		if got := ask(t, New(), request("a.py", c.before, c.after)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestReadsTheHunkHeader(t *testing.T) {
	patch := "--- a/a.py\n+++ b/a.py\n@@ -9,1 +9,2 @@ async def poll():\n     step()\n+    time.sleep(1)\n"
	if got := ask(t, New(), reviewer.Request{Change: review.Change{Diff: patch}}); !slices.Equal(got,
		[]string{"10 blocking-call"}) {
		t.Errorf("got %q", got)
	}
}

func TestWithout(t *testing.T) {
	req := request("a.py", "", "eval(x)\nbreakpoint()\n")
	fewer, err := FromRules(Without("security"))
	if err != nil {
		t.Fatal(err)
	}
	if got := ask(t, fewer, req); !slices.Equal(got, []string{"2 maintainability"}) {
		t.Errorf("without security: %q", got)
	}
	if got := ask(t, New(), req); len(got) != 2 {
		t.Errorf("with all rules, afterwards: %q", got)
	}
}

func TestFromRules(t *testing.T) {
	r, err := FromRules([]byte("- {id: a, category: style, message: m, find: {match: 'print\\('}}"))
	if err != nil {
		t.Fatal(err)
	}
	if got := ask(t, r, request("a.py", "", "eval(x)\nprint(x)\n")); !slices.Equal(got, []string{"2 style"}) {
		t.Errorf("got %q", got)
	}
	for rules, want := range map[string]string{
		"- {id: a, message: m}":                     "incomplete",
		"- null":                                    "incomplete",
		"- {id: a, message: m, find: {with: x}}":    "without match",
		"- {id: a, message: m, find: {match: '('}}": "missing closing",
		"- {id: a, message: m, find: {match: x}, languages: [cobol]}":   "cobol",
		"- {id: a, message: m, find: {match: x}, assigned: {match: y}}": "(?P<name>",
		"- {id: a, message: m, find: {match: x}, colour: red}":          "colour",
	} {
		if _, err := FromRules([]byte(rules)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("FromRules(%q) = %v, want %q", rules, err, want)
		}
	}
}

func TestRulesUseKnownCategories(t *testing.T) {
	for _, r := range builtinRules() {
		if r.Group == "" || r.Severity == 0 || category.Kind(r.Category) == "" {
			t.Errorf("%s has group %q, severity %q and category %q", r.ID, r.Group, r.Severity, r.Category)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New().Ask(ctx, request("a.py", "", "x\n")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The literal test is only a short cut: it may never rule out a match.
func TestPossibleAdmitsEveryMatch(t *testing.T) {
	atom := rapid.SampledFrom([]string{"a", "bC", "(?i:aB)", "(a|bc)", "(c|)", "(ab)?", "b*", "(ca)+", "[ab]", "c{0,2}",
		"|"})
	property.Check(t, func(t *rapid.T) {
		var e expr
		if err := e.UnmarshalText([]byte(strings.Join(rapid.SliceOfN(atom, 1, 4).Draw(t, "expr"), ""))); err != nil {
			t.Fatal(err)
		}
		text := rapid.StringMatching("[abcABC]{0,8}").Draw(t, "text")
		if e.MatchString(text) && !e.possible(strings.ToLower(text)) {
			t.Fatalf("%s matches %q, but needs %q", e, text, e.needs)
		}
	})
}

func BenchmarkExamples(b *testing.B) {
	var requests []reviewer.Request
	for _, file := range examples(b) {
		requests = append(requests, request(file.Name, "", string(file.Data)))
	}
	r := New()
	for i := 0; b.Loop(); i++ {
		if _, err := r.Ask(b.Context(), requests[i%len(requests)]); err != nil {
			b.Fatal(err)
		}
	}
}
