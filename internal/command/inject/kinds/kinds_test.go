package kinds_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/inject/kinds"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// samples are programs in testdata with a place for most kinds.
// integration/inject compiles those that are not in Go.
var samples = []string{"shop.go", "shop.py", "shop.js", "shop.ts", "Shop.java"}

type injected struct {
	defect *kinds.Defect
	broken *kinds.Broken
}

func inject(t *testing.T, path, before, after string) []injected {
	t.Helper()
	change := kinds.NewChange(path, before, after)
	if change == nil {
		t.Fatalf("%s does not parse:\n%s", path, after)
	}
	var all []injected
	for _, d := range change.Find(kinds.All) {
		if broken := change.Apply(d); broken != nil {
			all = append(all, injected{d, broken})
		}
	}
	return all
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestGolden(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range samples {
		text := read(t, name)
		var got strings.Builder
		for _, each := range inject(t, name, "", text) {
			seen[each.defect.Kind] = true
			fmt.Fprintf(&got, "== %s at %v, in the real file %v\n%s\n",
				each.defect.Kind, each.broken.Lines, each.broken.RealLines, each.defect.Description)
			for _, hunk := range diff.Between(text, each.broken.Text, 0) {
				for _, line := range hunk.Lines {
					fmt.Fprintf(&got, "%c%s\n", line.Op, line.Text)
				}
			}
		}
		if *update {
			if err := os.WriteFile(filepath.Join("testdata", name+".golden"), []byte(got.String()), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if hunks := diff.Between(read(t, name+".golden"), got.String(), 2); len(hunks) > 0 {
			t.Errorf("run with -update to accept:\n%s",
				diff.Format(diff.File{OldPath: name, NewPath: name, Hunks: hunks}))
		}
	}
	for _, kind := range kinds.All {
		if !seen[kind.Name] {
			t.Errorf("no sample has a place for %s", kind.Name)
		}
	}
}

func TestGoCompiles(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module shop\n\ngo 1.22\n"}
	for i, each := range inject(t, "shop.go", "", read(t, "shop.go")) {
		files[fmt.Sprintf("%s-%d/shop.go", each.defect.Kind, i)] = each.broken.Text
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "./...")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("go build: %v\n%s", err, out)
	}
}

func TestWindowsLineEndingsAreKept(t *testing.T) {
	for _, name := range samples {
		unix := inject(t, name, "", read(t, name))
		windows := inject(t, name, "", strings.ReplaceAll(read(t, name), "\n", "\r\n"))
		same := func(a, b injected) bool { return strings.ReplaceAll(a.broken.Text, "\n", "\r\n") == b.broken.Text }
		if !slices.EqualFunc(unix, windows, same) {
			t.Errorf("%s has other defects with CRLF", name)
		}
	}
}

// A history holds files in every state. None may crash a kind.
func TestDamagedFiles(t *testing.T) {
	parsed := 0
	for _, name := range samples[1:] {
		words := strings.SplitAfter(read(t, name), " ")
		for i, word := range words {
			if word == " " {
				continue
			}
			change := kinds.NewChange(name, "", strings.Join(slices.Concat(words[:i], words[i+1:]), ""))
			if change != nil {
				parsed++
				change.Find(kinds.All)
			}
		}
	}
	if parsed < 100 {
		t.Errorf("only %d damaged files reached the kinds", parsed)
	}
}

// Each case has a place for its kind, and loses it when one text is replaced.
func TestOnlyWhereSure(t *testing.T) {
	const goHead = "package p\n\n"
	cases := []doubt{
		{"nothing shows that it can be None", "missing-null-check", "a.py",
			"def f(d):\n    u = d.get('a')\n    if u is None:\n        return\n    print(u.name)\n", "d.get('a')",
			"d.load('a')"},
		{"get has a default", "missing-null-check", "a.py",
			"def f(d):\n    u = d.get('a')\n    if not u:\n        return\n    print(u.name)\n", "'a'", "'a', ''"},
		{"a method may accept nil", "missing-null-check", "a.go",
			goHead + "func find() *T {\n\treturn nil\n}\n\nfunc F() {\n\tu := find()\n\tif u == nil " +
				"{\n\t\treturn\n\t}\n\tuse(u.Name)\n}\n",
			"u.Name", "u.Name()"},
		{"nothing shows that it is async", "missing-await", "a.py",
			"async def save():\n    pass\nasync def f():\n    await save()\n", "def save", "def other"},
		{"the promise is used as one", "missing-await", "a.js",
			"async function f() {\n  const r = await fetch('/')\n  return r.status\n}\n", "r.status", "r.then(g)"},
		{"a parameter would be unused", "missing-permission-check", "a.py",
			"def delete(user, row):\n    if not user.is_admin:\n        raise PermissionError()\n    " +
				"row.delete(user)\n",
			"delete(user)", "delete()"},
		{"nothing shows that it needs a permission", "missing-permission-check", "a.py",
			"def delete(user, row):\n    if not user.is_admin:\n        raise PermissionError()\n    " +
				"row.delete(user)\n",
			"def delete", "def run"},
		{"a number holds no SQL", "sql-injection", "a.py",
			"def f(db, key: str):\n    db.execute('SELECT a FROM t WHERE k = %s', (key,))\n", "str", "int"},
		{"the helper would be unused", "missing-escape", "a.py",
			"def other(x):\n    return x\ndef f(x):\n    return '<b>' + escape(x)\n", "other", "escape"},
		{"only a key would be left of it", "wrong-variable", "a.js",
			"function f(x) {\n  const b = g(x)\n  h(b)\n  return { x: x, b: b }\n}\n", "h(b)", "h()"},
		{"the types differ", "wrong-variable", "A.java",
			"class A {\n  int a;\n  int b;\n  void f(A o) {\n    this.a = o.a;\n    this.b = o.b;\n  }\n" +
				"  Object g() {\n    return b;\n  }\n}\n", "int b", "long b"},
		{"the order does not matter", "swapped-arguments", "a.py",
			"def same(path, root):\n    return path == root\ndef f(path, root):\n    return same(path, root)\n", "path",
			"left"},
		{"it is a definition and no call", "swapped-arguments", "a.js",
			"function f(key, value) {\n  function put(key, value) { g(key, value) }\n  put(key, value)\n}\n",
			"\n  put(key, value)", "\n  h(key, value)"},
		{"the loop reads no element", "off-by-one", "a.js",
			"function f(xs) {\n  for (let i = 0; i < xs.length; i++) {\n    g(xs[i])\n  }\n}\n", "xs[i]", "i"},
		{"the caller gets the file", "missing-close", "a.go",
			goHead + "func F() any {\n\tr := Open()\n\tdefer r.Close()\n\treturn r.Size\n}\n", "r.Size", "r"},
		{"later code reads err", "missing-error-check", "a.go",
			goHead + "func F() error {\n\tv, err := g()\n\tif err != nil {\n\t\treturn " +
				"err\n\t}\n\tuse(v)\n\treturn nil\n}\n",
			"return nil", "return err"},
		{"TypeScript narrows by it", "missing-throw", "a.ts",
			"function f(x: Box) {\n  if (x.size < 0) {\n    throw new Error('no')\n  }\n  g(x)\n}\n", "x.size < 0",
			"x.kind === 'a'"},
		{"Java needs the throw to end the method", "swallowed-error", "A.java",
			"class A {\n  void f() {\n    try {\n      g();\n    } catch (E e) {\n      throw new F();\n    }\n " +
				" }\n}\n", "void", "int"},
		{"it is a comment", "missing-throw", "a.js",
			"function f(x) {\n  if (x > 1) {\n    throw new Error('no')\n  }\n}\n", "throw", "// throw"},
		{"the secret may be empty there", "secret-in-log", "a.py",
			"def f(password, name):\n    if not name:\n        log.info('none')\n    g(password)\n", "not name",
			"not password"},
		{"it is a flag and no secret", "secret-in-log", "a.py",
			"def f(client_secret):\n    log.info('start')\n    g(client_secret)\n", "client_secret", "has_secret"},
	}
	checkDoubts(t, cases)
}

func hasKind(all []injected, kind string) bool {
	return slices.ContainsFunc(all, func(each injected) bool { return each.defect.Kind == kind })
}

func TestOnlyWhereTheDiffShowsIt(t *testing.T) {
	const (
		head  = "def f(d):\n    u = d.get('a')\n"
		far   = "    a()\n    b()\n    c()\n    e()\n"
		guard = "    if u is None:\n        return\n"
		use   = "    print(u.name)\n"
	)
	cases := []struct {
		why, before, after string
		want               bool
	}{
		{"the commit adds all of it", head, head + guard + use, true},
		{"the guard is old", head + guard, head + guard + use, false},
		{"the defect would only undo the commit", head + use, head + guard + use, false},
		{"the source of None is out of sight", head + far, head + far + guard + use, false},
		{"the guard was only indented", "def g():\n  if u is None:\n    return\n", head + guard + use, false},
	}
	for _, c := range cases {
		if got := hasKind(inject(t, "a.py", c.before, c.after), "missing-null-check"); got != c.want {
			t.Errorf("%s: has a place: %t, want %t", c.why, got, c.want)
		}
	}
}

func TestUnusedImportsAreRemoved(t *testing.T) {
	const python, script = "def f(x):\n    return '<b>' + escape(x)\n",
		"function f(x) {\n  return '<b>' + escape(x)\n}\n"
	cases := []struct{ path, code, imports, want string }{
		{"a.py", python, "from html import escape\n", ""},
		{"a.py", python, "from html import escape, b\n", "from html import b\n"},
		{"a.py", python, "from .html import a, escape\n", "from .html import a\n"},
		{"a.py", python, "from html import (\n    a,\n    escape,\n)\n", "from html import (\n    a,\n)\n"},
		{"a.ts", script, "import { a, escape, b } from 'x';\n", "import { a, b } from 'x';\n"},
		{"a.js", script, "const { escape } = require('x');\n", ""},
	}
	for _, c := range cases {
		all := inject(t, c.path, "", c.imports+c.code)
		want := c.want + strings.Replace(c.code, "escape(x)", "x", 1)
		if len(all) != 1 || all[0].broken.Text != want {
			t.Errorf("%q does not give just %q", c.imports, want)
		}
		if len(inject(t, c.path, c.imports, c.imports+c.code)) > 0 {
			t.Errorf("%q is edited, though the commit did not add it", c.imports)
		}
	}
}

func TestMissingLockIsAlsoWhereTheLockWas(t *testing.T) {
	const code = "def put(self):\n    with self.lock:\n        g()\n        self.n = 1\n" +
		"def get(self):\n    with self.lock:\n        return self.n\n"
	all := inject(t, "a.py", "", code)
	if len(all) != 1 {
		t.Fatalf("got %d defects, want 1", len(all))
	}
	if got := fmt.Sprint(all[0].broken.Lines); got != "[3 2]" {
		t.Errorf("got the lines %s, want [3 2]", got)
	}
}

// A doubt is code that has a place for a kind, and has none once old is replaced by new.
type doubt struct{ why, kind, path, code, old, new string }

func checkDoubts(t *testing.T, cases []doubt) {
	for _, c := range cases {
		t.Run(c.kind+"/"+c.why, func(t *testing.T) {
			if !hasKind(inject(t, c.path, "", c.code), c.kind) {
				t.Error("the plain case has no place")
			}
			if hasKind(inject(t, c.path, "", strings.ReplaceAll(c.code, c.old, c.new)), c.kind) {
				t.Error("the doubtful case has a place")
			}
		})
	}
}
