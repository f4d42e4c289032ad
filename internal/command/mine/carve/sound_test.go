package carve

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
)

func TestReshapedDefectIsShownReversed(t *testing.T) {
	parse := func(body string) string { return "def host(req):\n" + body }
	steps := []gittest.Step{
		step("Start", parse("    name = req.url.host\n    return name\n")),
		step("Allow no request", parse("    if req:\n        name = req.url.host\n    return name\n")),
		step("Fix a crash on a missing address",
			parse("    if req and req.url:\n        name = req.url.host\n    return name\n")),
	}
	if r := carved(t, Options{}, steps...); !r.Reversed || r.Draft.Draft {
		t.Errorf("draft %v, with the change\n%s", r.Draft.Draft, r.Draft.Diff)
	}
	if r := carved(t, Options{Introducing: true}, steps...); r.Reversed || !r.Draft.Draft {
		t.Errorf("when forced: draft %v, with the change\n%s", r.Draft.Draft, r.Draft.Diff)
	}
}

func TestOnlyCodeIsLabelledForABugInCode(t *testing.T) {
	with := func(s gittest.Step, ignored string) gittest.Step {
		s.Files[".gitignore"], s.Files["setup.cfg"] = ignored, ignored
		return s
	}
	for _, opts := range []Options{{}, {Reversed: true}} {
		r := carved(t, opts, step("Start", head), with(step("Search", head+buggy), "a.log\nb.log\nc.log\nd.log\n"),
			with(theFix(head+fixed), "*.tmp\n"))
		for _, p := range r.Draft.MustFlag[0].Places() {
			if p.File != "users.py" {
				t.Errorf("%+v: labelled %s", opts, p)
			}
		}
	}
}

func TestDoubtfulFixesAreDrafts(t *testing.T) {
	const good = "Fix the wrong total of an empty cart"
	many := func(value string) (text string) {
		for _, name := range strings.Fields("a b c d e f g h i j") {
			text += "def " + name + "():\n    return " + value + "\n"
		}
		return text
	}
	for _, c := range []struct{ path, before, after, message, doubt string }{
		{"a.py", "def f(x):\n    return x\n", "def f(x):\n    return x + 1\n", good, ""},
		{"a.py", "def f(x: int = 1):\n    return x\n", "def f(x: int = 2):\n    return x\n", good, ""},
		{"a.ts", "const a = { n: 1 }\n", "const a = { n: 2 }\n", good, ""},
		{"a.py", "def f(x):\n    return x\n", "def f(x):\n    return x + 1\n", "Fix CVE-2024-1234", "says little"},
		{"a.py", "def f(x: int):\n    return x\n", "def f(x: list[str]) -> int:\n    return x\n", good, "only types"},
		{"a.ts", "export type A = {\n  n: number\n}\n", "export type A = {\n  n?: number\n}\n", good, "only types"},
		{"a.py", "log('it is not their')\n", "log('it is not there')\n", good, "words of a message"},
		{"a.yml", "port: 1\n", "port: 2\n", good, "only settings"},
		{"a.unheard", "x := 1\n", "x := 2\n", good, "does not know"},
		{"a.py", many("1"), many("2"), good, "much code"},
	} {
		d := carved(t, Options{}, gittest.Step{Message: "Start", Files: gittest.Files{c.path: c.before}},
			gittest.Step{Message: c.message, Files: gittest.Files{c.path: c.after}}).Draft
		if d.Draft != (c.doubt != "") || !strings.Contains(strings.Join(d.Checks, " "), c.doubt) {
			t.Errorf("%q: draft %v, checks %q", c.after, d.Draft, d.Checks)
		}
	}
}

func TestMessageThatSaysNothingIsNoDescription(t *testing.T) {
	for text, want := range map[string]string{
		"Fix a performance regression": "",
		"Revert content-types":         "",
		"Revert \"Search the users by name\"\n\nAs agreed in the meeting.":  "",
		"db: revert the query by name":                                      "",
		"Applying test and fix patch from SHOP-51. Thanks to Ann Other.":    "",
		"Applied the patch that a user attached to SHOP-51":                 "",
		"Address the remarks of the second review":                          "",
		"Revert the search, because a quote in a name breaks it":            "Revert the search",
		"Revert the search\n\nA quote in a name ends the query.":            "A quote in a name",
		"Applying a patch from SHOP-51, so that find accepts a quoted name": "Applying a patch",
		"Fix the crash on O'Brien":                                          "Crash on",
		"Fix SQLi":                                                          "SQLi",
	} {
		d := carved(t, Options{Twin: true}, step("Start", head), step("Search", head+buggy),
			step(text, head+clean)).Draft
		got, forbidden := d.MustFlag[0].Description, d.Twin.MustNotFlag[0]
		if !strings.HasPrefix(got, want) || (got == "") != (want == "") || d.Draft != (want == "") {
			t.Errorf("%q: draft %v, with the description %q", text, d.Draft, got)
		}
		// With no text and no lines, the twin would forbid every remark on its file.
		if want == "" && forbidden.String() != "users.py:9-10" {
			t.Errorf("%q: the twin forbids %s", text, forbidden.Place)
		}
	}
}

func TestFixOfATestIsADraft(t *testing.T) {
	const test = "def test_find():\n    assert find(1)\n"
	for _, c := range []struct {
		message, before string
		draft           bool
	}{
		{"Fix a race in the test of find", head + buggy, true},
		{"Fix a race in find", "SLOW = db.is_slow()\n" + head + clean, true},
		{"Fix a race in find, and add a test", head + buggy, false},
		{"Fix a race in find", head + buggy, false},
	} {
		start, fix := step("Start", c.before), step(c.message, head+clean)
		start.Files["test_users.py"], fix.Files["test_users.py"] = test, strings.Replace(test, "1", "2", 1)
		if d := carved(t, Options{}, start, fix).Draft; d.Draft != c.draft {
			t.Errorf("%q: draft %v, checks %q", c.message, d.Draft, d.Checks)
		}
	}
}

func TestTwinHoldsNoOtherDefect(t *testing.T) {
	const slip, repaired = "\n\ndef last(rows):\n    return rows[len(rows)]\n",
		"\n\ndef last(rows):\n    return rows[-1]\n"
	h := gittest.New(t, step("Start", head), step("Search", head+buggy+slip), theFix(head+fixed+slip),
		step("Fix the last row", head+fixed+repaired))
	for _, rev := range []string{"HEAD^", "HEAD"} {
		r, err := FromFix(t.Context(), h.Repo, rev, Options{Twin: true})
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(r.Draft.Twin.Diff) {
			if line[0] == '+' && (strings.Contains(line, "len(rows)") || strings.Contains(line, "% name")) {
				t.Errorf("the twin of %s adds %s", rev, line)
			}
		}
	}
}

func TestNoTwinOfAFixThatWasItselfFixed(t *testing.T) {
	h := gittest.New(t, step("Start", head), step("Search", head+buggy), theFix(head+fixed),
		step("Fix the search again", head+strings.Replace(fixed, "[name]", "[name.lower()]", 1)))
	r, err := FromFix(t.Context(), h.Repo, "HEAD^", Options{Twin: true})
	if err != nil || r.Draft.Twin != nil || !strings.Contains(strings.Join(r.Draft.Checks, " "), "no twin") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTwinUsesNoNameThatCameLater(t *testing.T) {
	const helper = "\n\ndef quote(text):\n    return db.escape(text)\n"
	quoted := strings.Replace(buggy, "% name", "% quote(name)", 1)
	named := gittest.New(t, step("Start", head), step("Search", head+buggy), step("Quote", head+helper+buggy),
		theFix(head+helper+quoted))
	named.Reword("Fix SQL injection\n\nFixes: " + named.Hashes[1][:12])
	r, err := FromFix(t.Context(), named.Repo, "HEAD", Options{Twin: true})
	if err != nil {
		t.Fatal(err)
	}
	if text := after(t, r.Draft.Twin)["users.py"]; r.Reversed || text != head+helper+quoted {
		t.Errorf("the twin is\n%s", text)
	}
}
