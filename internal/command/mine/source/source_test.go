package source

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func TestRoleOf(t *testing.T) {
	for role, paths := range map[Role]string{
		Code: "app/db.py latest.go contest.c history.py docs/conf.py src/main/java/KeySpec.java " +
			"templates/mail.txt Dockerfile requirements.txt CMakeLists.txt .github/workflows/ci.yml",
		Test: "db_test.go tests/db.py test_db.py src/db.spec.ts src/test/java/Db.java DbTest.java " +
			"Shop.Tests/Db.cs",
		Prose:     "README.md CHANGELOG CHANGES.txt NEWS changelog.d/12.bugfix docs/index.html",
		Generated: "package-lock.json go.sum vendor/x/y.go app.min.js",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := RoleOf(path); got != role {
				t.Errorf("%s has role %d, want %d", path, got, role)
			}
		}
	}
}

func TestReadDropsComments(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.c", "a(); /* x\n y */ b(\"//\"); // z\n#define C\n", `a();| b("//");|#define C`},
		{"a.py", "def f():\n    '''Doc\n    more'''\n    s = '''\n# kept\n'''  # no\n",
			"def f():|||    s = '''|# kept|'''"},
		{"a.py", "run(\n    \"\"\"SQL\"\"\"\n)\n", `run(|    """SQL"""|)`},
		{"a.go", "s := `\n// kept\\`\n// no\n", "s := `|// kept\\`|"},
		{"a.js", "r = /\\/*/; // no\n", `r = /\/*/;`},
		{"a.js", "s = `\\``; // no\nr = /[`]/; // no\nx = a / b; // no / no\n", "s = `\\``;|r = /[`]/;|x = a / b;"},
		{"a.sh", "echo $# it's # no\n", "echo $# it's"},
		{"a.rs", "fn f<'a>() {} // no\n#[cfg(test)]\nmod tests {\n}\nfn g() {}\n", "fn f<'a>() {}||||fn g() {}"},
	} {
		var got []string
		for _, l := range Read(c.name, c.text).Lines {
			got = append(got, l.Code)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, strings.Join(got, "|"), c.want)
		}
	}
}

func TestFunction(t *testing.T) {
	for _, c := range []struct {
		name, text string
		line       int
		want       Span
	}{
		{"a.py", "class A:\n  @x\n  def f(\n    a,\n  ):\n    if a:\n      b\n\n  def g(): pass\n", 6, Span{1, 7}},
		{"a.c", "int x;\nint f(void)\n{\n\tif (a) {\n\t\tb();\n\t}\nout:\n\treturn 0;\n}\nint y;\n", 4, Span{1, 9}},
		{"A.java", "class A {\n  void f() {\n    a();\n  }\n  void g() {\n  }\n}\n", 2, Span{1, 4}},
		{"a.yml", "a:\n  b: 1\nc:\n  d: 2\n  e: 3\n", 3, Span{2, 5}},
	} {
		if got := Read(c.name, c.text).Function(c.line); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestCodeOnly(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"a.c", "/*\n * a\n */\nx();\n", "/*\n * b\n */\ny();\n/*\n * a\n */\nx();\n", "/*\n * a\n */\ny();\nx();\n"},
		{"a.py", "def f():\n  '''Doc.'''\n  x()  # old\n", "def f():\n  '''Doc.'''\n  # why\n  y()\n  x(1)  # old\n",
			"def f():\n  '''Doc.'''\n  y()\n  x(1)  # old\n"},
		{"a.py", "# TODO: unsafe\nx()\n", "x(1)\n", "# TODO: unsafe\nx(1)\n"},
		{"a.py", "def f():\n  x()\n", "def f():\n  x()\n\n\n# why\ndef g():\n  y()\n",
			"def f():\n  x()\n\n\ndef g():\n  y()\n"},
	} {
		if got := Compare(Read(c.name, c.before), Read(c.name, c.after)).CodeOnly(c.name); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestCodeOnlyHasTheNewCodeAndNoNewComment(t *testing.T) {
	pieces := []string{"a();\n", "b(c);\n", "  d = 1;\n", "}\n", "\n", "// old\n", "/*\n old\n */\n",
		"e(); /* old\n */\n", "f(); // old\n"}
	text := func(t *rapid.T, label string, pieces []string) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, label), "")
	}
	property.Check(t, func(t *rapid.T) {
		before := Read("a.c", text(t, "before", pieces))
		after := Read("a.c", text(t, "after",
			append(pieces, "// NEW\n", "/*\n NEW\n */\n", "a(); // NEW\n", "g(/* NEW */);\n", "e(); /* NEW\n */\n")))
		got := Compare(before, after).CodeOnly("a.c")
		sameText := func(a, b Token) bool { return a.Text == b.Text }
		if strings.Contains(got, "NEW") || !slices.EqualFunc(Read("a.c", got).Tokens, after.Tokens, sameText) {
			t.Fatalf("got\n%s", got)
		}
	})
}
