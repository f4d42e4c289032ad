package carve

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
)

const (
	head  = "import db\n\n\ndef count(conn):\n    return conn.size()\n"
	buggy = "\n\ndef find(conn, name):\n    query = \"SELECT id FROM users WHERE name = '%s'\" % name\n    return " +
		"conn.execute(query)\n"
	fixed = "\n\ndef find(conn, name):\n    \"\"\"Never format SQL.\"\"\"\n    # Bound, against injection.\n" +
		"    query = \"SELECT id FROM users WHERE name = ?\"  # safe now\n    return conn.execute(query, [name])\n"
	clean = "\n\ndef find(conn, name):\n    query = \"SELECT id FROM users WHERE name = ?\"\n    return " +
		"conn.execute(query, [name])\n"
)

func step(message, users string) gittest.Step {
	return gittest.Step{Message: message, Files: gittest.Files{"users.py": users}}
}

func theFix(users string) gittest.Step {
	return gittest.Step{Message: "db: fix SQL injection in the user search (#7)\n\nThe name reached the query " +
		"unescaped.\n\nSigned-off-by: Test <test@example.com>",
		Files: gittest.Files{"users.py": users, "CHANGELOG.md": "- Injection fixed\n",
			"tests/test_users.py": "def test_injection(): pass\n"}}
}

func carved(t *testing.T, opts Options, steps ...gittest.Step) *Result {
	t.Helper()
	r, err := FromFix(t.Context(), gittest.New(t, steps...).Repo, "HEAD", opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// after applies a draft's patch to its base.
func after(t *testing.T, d *draft.Draft) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, f := range diff.Parse(d.Diff) {
		text, err := f.Apply(d.Base[f.OldPath].Text)
		if err != nil {
			t.Fatal(err)
		}
		files[f.Path()] = text
	}
	return files
}

// labelled returns the text of the lines that the defect's entry names.
func labelled(t *testing.T, d *draft.Draft) string {
	t.Helper()
	e := d.MustFlag[0]
	return strings.Join(strings.Split(after(t, d)[e.File], "\n")[e.Lines.Start-1:e.Lines.End], "\n")
}

func TestIntroducingChangeAndTwin(t *testing.T) {
	r := carved(t, Options{Twin: true}, step("Start", head), step("Add a user search", head+buggy), theFix(head+fixed))
	e := r.Draft.MustFlag[0]
	got := fmt.Sprint(r.Draft.Name, "|", r.Draft.Title, "|", e.Place, "|", e.Description, "|", e.Tags, "|", e.Category)
	if want := "sql-injection-in-user-search|Add a user search|users.py:9-10|SQL injection in the user search. The " +
		"name reached the query unescaped.|[sql-injection]|"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if r.Reversed || r.Draft.Base["users.py"].Text != head || after(t, r.Draft)["users.py"] != head+buggy {
		t.Errorf("the change is\n%s", r.Draft.Diff)
	}
	if !maps.Equal(after(t, r.Draft.Twin),
		map[string]string{"users.py": head + clean}) || r.Draft.Twin.Title != r.Draft.Title ||
		len(r.Draft.Twin.Checks) > 0 {
		t.Errorf("the twin is\n%s%q", r.Draft.Twin.Diff, r.Draft.Twin.Checks)
	}
	if got := fmt.Sprint(diff.Paths(r.Draft.Fix)); got != "[users.py CHANGELOG.md tests/test_users.py]" {
		t.Errorf("the stored fix has %s", got)
	}
	f := r.Draft.Twin.MustNotFlag[0]
	if f.Description != e.Description || f.File != "users.py" || !r.Draft.Twin.Clean() {
		t.Errorf("the twin's labels are %+v", r.Draft.Twin.Labels)
	}
}

func TestTwinTakesTheOldStyle(t *testing.T) {
	later := strings.NewReplacer("    ", "\t", "query", "sql").Replace
	r := carved(t, Options{Twin: true}, step("Start", head), step("Search", head+buggy),
		step("Tidy", later(head+buggy)), theFix(later(head+fixed)))
	if got := after(t, r.Draft.Twin)["users.py"]; got != head+clean {
		t.Errorf("the twin is\n%s", got)
	}
}

func TestReversedFixGivesNothingAway(t *testing.T) {
	r := carved(t, Options{Reversed: true, Twin: true}, step("Start", head+buggy), theFix(head+fixed))
	if len(r.Draft.Base) != 1 || r.Draft.Base["users.py"].Text != head+clean || after(t,
		r.Draft)["users.py"] != head+buggy {
		t.Errorf("base is %v, and the change\n%s", r.Draft.Base, r.Draft.Diff)
	}
	if r.Draft.Title != "Update users.py" || r.IntroducedBy != nil || !strings.Contains(labelled(t, r.Draft),
		"% name") {
		t.Errorf("labels are %+v", r.Draft.Labels)
	}
	if got := after(t, r.Draft.Twin)["users.py"]; got != head+clean {
		t.Errorf("the twin is\n%s", got)
	}
}

func TestReversedGuardIsLabelledWhereItIsMissing(t *testing.T) {
	guarded := strings.Replace(head, "    return", "    if conn is None:\n        return 0\n    return", 1)
	r := carved(t, Options{Reversed: true}, step("Start", head), step("Oops", guarded))
	if got := labelled(t, r.Draft); !strings.Contains(got, "conn.size()") {
		t.Errorf("labelled %q", got)
	}
	if !slices.Equal(r.Draft.MustFlag[0].Tags, []string{"null-handling"}) ||
		!strings.Contains(strings.Join(r.Draft.Checks, " "), "says little") {
		t.Errorf("tags %q, checks %q", r.Draft.MustFlag[0].Tags, r.Draft.Checks)
	}
}

func TestRevert(t *testing.T) {
	r := carved(t, Options{Twin: true}, step("Start", head), step("Add an unsafe search", head+buggy),
		step("Revert \"Add an unsafe search\"\n\nIt lets any name run SQL.", head))
	if r.Reversed || r.Draft.Title != "Update users.py" || r.Draft.MustFlag[0].Description != "It lets any name run "+
		"SQL." ||
		r.Draft.Twin.Diff == "" {
		t.Errorf("got %+v", r.Draft.Labels)
	}
}

func TestTrimKeepsTheDefect(t *testing.T) {
	filler := func(prefix string, n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, "\n\ndef %s%d(x):\n    return x + %[2]d\n", prefix, i)
		}
		return b.String()
	}
	whole := func(middle string) string { return head + filler("a", 300) + middle + filler("b", 300) }
	for name, first := range map[string]gittest.Files{"created": {"README.md": "Hello\n"},
		"modified": {"users.py": head}} {
		t.Run(name, func(t *testing.T) {
			squash := gittest.Step{Message: "Import the service",
				Files: gittest.Files{"users.py": whole(buggy), "big.py": filler("c", 300), "logo.bin": "\x00\x01"}}
			r := carved(t, Options{Twin: true}, gittest.Step{Message: "Start", Files: first}, squash,
				theFix(whole(fixed)))
			if n := strings.Count(r.Draft.Diff, "\n"); n > 30 || !strings.Contains(r.Draft.Diff, "+    query =") {
				t.Errorf("the change has %d lines:\n%.1000s", n, r.Draft.Diff)
			}
			if !maps.Equal(after(t, r.Draft), map[string]string{"users.py": whole(buggy)}) ||
				!strings.Contains(labelled(t, r.Draft), "% name") {
				t.Errorf("the new file is not the commit's, or %s is not the defect", r.Draft.MustFlag[0].Place)
			}
			if after(t, r.Draft.Twin)["users.py"] != whole(clean) {
				t.Errorf("the twin is\n%.1000s", r.Draft.Twin.Diff)
			}
		})
	}
}

func TestCRLFAndOddPaths(t *testing.T) {
	file := func(message, text string) gittest.Step {
		return gittest.Step{Message: message,
			Files: gittest.Files{"dé jà/[x].py": strings.TrimSuffix(strings.ReplaceAll(text, "\n", "\r\n"), "\r\n")}}
	}
	r := carved(t, Options{Twin: true}, file("Start", head), file("Search", head+buggy), file("Fix", head+fixed))
	if r.Reversed || !maps.Equal(after(t, r.Draft.Twin), file("", head+clean).Files) {
		t.Errorf("the twin is %q", r.Draft.Twin.Diff)
	}
}

func TestFixThatOnlyAddsFiles(t *testing.T) {
	h := gittest.New(t, step("Start", head), gittest.Step{Message: "Fix", Files: gittest.Files{"new.py": head}})
	if _, err := FromFix(t.Context(), h.Repo, "HEAD", Options{}); err == nil ||
		!strings.Contains(err.Error(), "add --diff") {
		t.Errorf("error = %v", err)
	}
}

func TestReversedFixAmidComments(t *testing.T) {
	notes := "# a\n# b\n# c\n# d\n"
	r := carved(t, Options{Reversed: true}, step("Start", head+notes+notes),
		step("Fix the limit", head+notes+"LIMIT = 1\n"+notes))
	if e := r.Draft.MustFlag[0]; e.File != "users.py" || !strings.Contains(r.Draft.Diff, "-LIMIT = 1") {
		t.Errorf("labelled %s in\n%s", e.Place, r.Draft.Diff)
	}
}

func TestFixThatAddsAMissingFile(t *testing.T) {
	r := carved(t, Options{Twin: true}, step("Start", head), step("Limit", "import limits\n"+head),
		gittest.Step{Message: "Fix the start", Files: gittest.Files{"limits.py": "TOP = 1\n"}})
	if got := labelled(t, r.Draft); got != "import limits" || after(t, r.Draft.Twin)["limits.py"] != "TOP = 1\n" {
		t.Errorf("labelled %q, with the twin\n%s", got, r.Draft.Twin.Diff)
	}
}
