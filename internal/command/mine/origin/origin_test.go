package origin

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
)

const (
	start = `import db


def count_users(conn):
    rows = conn.execute("SELECT count(*) FROM users")
    return rows[0]
`
	search1 = `

def find_user(conn, name):
    query = "SELECT id FROM users WHERE name = '%s'" % name
    row = conn.execute(query).fetchone()
    audit(conn)
    return row.id
`
	lifetime = "void init(struct s *s)\n{\n\ts->a = alloc();\n}\n\nvoid drop(struct s *s)\n{\n\tfree(s->a);\n" +
		"\tfree(s);\n}\n"
	other = `

def list_teams(conn):
    return conn.execute("SELECT * FROM teams ORDER BY title")
`
)

// An edit is a commit, told as what it does to the files.
type edit struct {
	message string
	do      func(files gittest.Files)
}

// swap replaces texts, given in pairs, in every file.
func swap(message string, pairs ...string) edit {
	return edit{message, func(files gittest.Files) {
		for path, text := range files {
			files[path] = strings.NewReplacer(pairs...).Replace(text)
		}
	}}
}

// extend appends to files, given as pairs of path and text.
func extend(message string, pairs ...string) edit {
	return edit{message, func(files gittest.Files) {
		for pair := range slices.Chunk(pairs, 2) {
			files[pair[0]] += pair[1]
		}
	}}
}

func build(t *testing.T, edits ...edit) *gittest.History {
	files := gittest.Files{}
	var steps []gittest.Step
	for _, e := range edits {
		e.do(files)
		steps = append(steps, gittest.Step{Message: e.message, Files: maps.Clone(files)})
	}
	return gittest.New(t, steps...)
}

func find(t *testing.T, repo *git.Repo) *Origin {
	t.Helper()
	fix, err := repair.Read(t.Context(), repo, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	o, err := Find(t.Context(), repo, fix)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func subject(o *Origin) string {
	if o.Commit == nil {
		return ""
	}
	return o.Commit.Subject()
}

var (
	root      = extend("Start", "users.py", start)
	guilty    = extend("Guilty", "users.py", search1)
	unrelated = extend("Teams", "users.py", other)
	fixQuery  = swap("Fix", `'%s'" % name`, `?"`, "execute(query)", "execute(query, (name,))")
	addGuard  = swap("Fix", "    return row.id", "    if row is None:\n        return None\n    return row.id")
)

func TestFind(t *testing.T) {
	for name, edits := range map[string][]edit{
		"plain":       {root, guilty, unrelated, fixQuery},
		"root commit": {extend("Guilty", "users.py", start+search1), unrelated, fixQuery},
		"reindented":  {root, guilty, swap("Tabs", "    ", "\t"), fixQuery},
		"rewrapped": {root, guilty, swap("Black", "execute(query)", "execute(\n        query,\n    )", `= "SELECT id`,
			"= (\n        \"SELECT id", "% name\n", "% name\n    )\n"), swap("Fix", `'%s'" % name`, `?"`)},
		"commented": {root, guilty, swap("Explain", "% name\n", "% name  # by name\n"), fixQuery},
		"variable renamed": {root, guilty, swap("Tidy", "query", "sql"),
			swap("Fix", `'%s'" % name`, `?"`, "execute(sql)", "execute(sql, (name,))")},
		"file renamed": {root, guilty,
			{"Move", func(f gittest.Files) { f["app/people.py"], f["users.py"] = f["users.py"], "" }}, fixQuery},
		"function moved to another file": {root, guilty, unrelated,
			{"Split", func(f gittest.Files) { f["users.py"], f["search.py"] = start+other, "import db\n"+search1 }},
			fixQuery},
		"function moved and reworded": {root, guilty, unrelated,
			{"Split", func(f gittest.Files) {
				f["users.py"], f["search.py"] = start+other, strings.ReplaceAll(search1, "query", "sql")
			}}, swap("Fix", `'%s'" % name`, `?"`)},
		"function moved up": {root, unrelated, guilty,
			{"Sort", func(f gittest.Files) {
				f["users.py"] = strings.Replace(start, "import db\n", "import db\n"+search1, 1) + other
			}}, fixQuery},
		"another part of the line changed": {root, guilty, swap("More columns", "SELECT id", "SELECT id, email"),
			swap("Fix", `'%s'" % name`, `?"`)},
		"this part of the line changed": {root,
			extend("Search", "users.py", strings.Replace(search1, "name = ", "name >= ", 1)),
			swap("Guilty", ">=", "<"), swap("More columns", "SELECT id", "SELECT id, email"),
			swap("Fix", "name <", "name =")},
		"tests and comments are later": {root, guilty,
			extend("Test", "tests/test_users.py", "assert find() == 1\n", "users.py", "# old\n"),
			swap("Fix", `'%s'" % name`, `?"`, "== 1", "== 2", "# old", "# new")},
		"an earlier fix nearby": {root, guilty, addGuard, fixQuery},
		"guard added":           {root, guilty, unrelated, addGuard},
		"guard added by a later line": {root, guilty,
			swap("Log", "    audit(conn)\n", "    audit(conn)\n    log.debug('searched')\n"), addGuard},
		"guard restored": {root, extend("Search", "users.py",
			strings.Replace(search1, "    return", "    if row is None:\n        return None\n    return", 1)),
			swap("Guilty", "    if row is None:\n        return None\n", ""), unrelated, addGuard},
		"guard restored in other words": {root, extend("Search", "users.py",
			strings.Replace(search1, "    return", "    acl.require(row)\n    return", 1)),
			swap("Guilty", "    acl.require(row)\n", ""), unrelated,
			swap("Fix", "    return row.id", "    acl.check(conn, row)\n    return row.id")},
		"decorator restored with another": {root,
			extend("Search", "users.py", strings.Replace(search1, "def ", "@login_required\ndef ", 1)),
			swap("Guilty", "@login_required\n", ""), unrelated,
			swap("Fix", "def find_user", "@login_required\n@staff\ndef find_user")},
		"argument restored": {root, extend("Search", "users.py", search1), swap("Guilty", "audit(conn)", "audit()"),
			unrelated, swap("Fix", "audit()", "audit(conn)")},
		"order restored": {root, extend("Search", "users.py", search1),
			swap("Guilty", "    audit(conn)\n", "", "    query =", "    audit(conn)\n    query ="), unrelated,
			swap("Fix", "    audit(conn)\n", "", "    return row.id", "    audit(conn)\n    return row.id")},
		"import added": {root, extend("Guilty", "users.py", "\n\ndef home():\n    return os.getcwd()\n"), unrelated,
			swap("Fix", "import db\n", "import db\nimport os\n")},
		"indentation is the defect": {root, extend("Guilty", "users.py",
			"\n\ndef total(xs):\n    for x in xs:\n        add(x)\n        return done()\n"), unrelated,
			swap("Fix", "        return done", "    return done")},
		"squashed with much else": {root, extend("Guilty", "users.py", search1+other, "a.py", start, "b.py", other),
			extend("More", "a.py", other), fixQuery},
		"C error path": {
			extend("Start", "d.c", "static int first(void)\n{\n\treturn 0;\n}\n"),
			extend("Probe", "d.c",
				"\nstatic int probe(struct dev *d)\n{\n\tint err;\n\n\tbuf = kmalloc(8);\n\tregister_dev(d);\n"+
					"\treturn 0;\n}\n"),
			swap("Guilty", "\tregister_dev",
				"\terr = enable_clock(d);\n\tif (err) {\n\t\treturn err;\n\t}\n\tregister_dev"),
			swap("Other", "first", "second"),
			swap("Fix", "\t\treturn err;", "\t\tkfree(buf);\n\t\treturn err;")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if o := find(t, build(t, edits...).Repo); subject(o) != "Guilty" || !o.Confirmed {
				t.Errorf("found %q, confirmed %v; %q", subject(o), o.Confirmed, o.Doubts)
			}
		})
	}
}

// The code that the fix corrects was right when it was written.
func TestCodeThatALaterChangeMadeWrongIsNotConfirmed(t *testing.T) {
	for name, edits := range map[string][]edit{
		"new field not freed": {extend("Start", "s.c", lifetime),
			swap("Label", "alloc();\n", "alloc();\n\ts->label = copy();\n"),
			swap("Fix", "\tfree(s);", "\tfree(s->label);\n\tfree(s);")},
		"new constant not handled": {
			extend("Start", "k.ts", "enum Kind {\n  Book,\n}\n", "p.ts",
				"function price(k) {\n  switch (k) {\n    case Kind.Book:\n      return 1;\n  }\n}\n"),
			swap("Games", "  Book,\n", "  Book,\n  Game,\n"),
			swap("Fix", "return 1;\n", "return 1;\n    case Kind.Game:\n      return 2;\n")},
		"caller left behind": {root,
			extend("Search", "users.py", search1, "log.py", "def audit(conn):\n    conn.note()\n"),
			swap("Rename", "def audit", "def record"), swap("Fix", "audit", "record")},
	} {
		if o := find(t, build(t, edits...).Repo); o.Confirmed {
			t.Errorf("%s: confirmed %q", name, subject(o))
		}
	}
}

func TestLooksPastACommitThatOnlyReshapedTheDefect(t *testing.T) {
	first := extend("Guilty", "users.py",
		"\n\ndef send(req):\n    token = read() if req.trusted or same(req) else None\n"+
			"    req.put(token)\n")
	expectGuilty(t, map[string][]edit{
		"a condition in other words": {root, first,
			swap("Modernise", "read() if req.trusted or same(req) else None", "(req.trusted or same(req)) and read()"),
			swap("Fix", "(req.trusted or same(req))", "same(req)")},
		"half a guard": {root, guilty,
			swap("Guard", "    return row.id", "    if row:\n        return row.id"),
			swap("Fix", "    audit(conn)", "    if conn.open:\n        audit(conn)")},
	})
}

func TestMessageNamesTheCommit(t *testing.T) {
	h := build(t, root, guilty, unrelated, fixQuery)
	for text, want := range map[string]string{
		"Fix\n\nFixes: " + h.Hashes[2][:12] + ` ("Teams")`:   "Teams",
		"Undo\n\nThis reverts commit " + h.Hashes[2] + ".":   "Teams",
		"Fix a bug introduced in " + h.Hashes[2][:8]:         "Teams",
		"Fix\n\nFixes: abcdef123456 (\"Teams\")":             "Teams",
		"Fix\n\nFixes: abcdef123456 (\"In another branch\")": "Guilty",
		"Fix\n\nFixes: #1234567":                             "Guilty",
	} {
		h.Reword(text)
		if o := find(t, h.Repo); subject(o) != want || o.Named != (want == "Teams") {
			t.Errorf("%q: found %q, named %v", text, subject(o), o.Named)
		}
	}
}

func TestIgnoreRevs(t *testing.T) {
	modernise := swap("Modernise", `"SELECT id FROM users WHERE name = '%s'" % name`, `SQL.format(name)`)
	fix := swap("Fix", "SQL.format(name)", "SQL")
	h := build(t, root, guilty, modernise, fix)
	if got := subject(find(t, h.Repo)); got != "Modernise" {
		t.Errorf("without the list: found %q", got)
	}
	h = build(t, root, guilty, modernise, extend("List", ".git-blame-ignore-revs", "# tools\n"+h.Hashes[2]+"\n"), fix)
	if got := subject(find(t, h.Repo)); got != "Guilty" {
		t.Errorf("with the list: found %q", got)
	}
}

func TestShallowCloneNamesNoCommit(t *testing.T) {
	h, dir := build(t, root, guilty, unrelated, fixQuery), t.TempDir()
	h.Git("clone", "--quiet", "--bare", "--no-local", "--depth=2", ".", dir)
	repo, err := git.Open(t.Context(), dir, h.Env)
	if err != nil {
		t.Fatal(err)
	}
	if o := find(t, repo); o.Commit != nil || !slices.Contains(o.Doubts, shallowDoubt) {
		t.Errorf("found %q; %q", subject(o), o.Doubts)
	}
	if _, err := repair.Read(t.Context(), repo, "HEAD^"); err == nil || !strings.Contains(err.Error(), "--unshallow") {
		t.Errorf("error = %v", err)
	}
}
