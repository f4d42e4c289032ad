package kinds_test

import (
	"strings"
	"testing"
)

// Each case has a place for its kind, and loses it when one text is replaced.
func TestNotWhereHarmlessOrGivenAway(t *testing.T) {
	const goHead = "package p\n\n"
	cases := []doubt{
		{"nothing calls the function", "discarded-result", "a.py",
			"def _f(s):\n    s = s.strip()\n    return s\ndef g(s):\n    return _f(s)\n", "return _f", "return h"},
		{"nothing calls the method", "missing-unlock", "a.go",
			goHead + "func (t *T) Add() {\n\tt.mu.Lock()\n\tdefer t.mu.Unlock()\n\tt.n++\n}\n", "Add", "add"},
		{"nothing reads the field", "wrong-variable", "A.java",
			"class A {\n  int a;\n  int b;\n  A(A o) {\n    this.a = o.a;\n    this.b = o.b;\n  }\n" +
				"  int g() {\n    return b;\n  }\n}\n", "return b", "return a"},
		{"later code may fill in the default", "wrong-variable", "a.py",
			"def f(a, b):\n    if a == 0:\n        g(a)\n    if b == 0:\n        g(b)\n", "g(b)", "b = g(b)"},
		{"the alignment would show the edit", "wrong-variable", "a.js",
			"function f(o) {\n  if (o.first != 0) g(o.first)\n  if (o.b != 0) g(o.b)\n}\n", "o.b !=", "o.b     !="},
		{"the next statement throws", "missing-throw", "a.js",
			"function f(e) {\n  if (e.status === 404) {\n    throw new Error('no')\n  }\n  return e\n}\n",
			"return e", "throw e"},
		{"the call fails by itself", "missing-throw", "a.js",
			"function f(g) {\n  if (g.length > 1) {\n    throw new Error('no')\n  }\n  g()\n}\n",
			"g.length > 1", "typeof g !== 'function'"},
		{"the callers may all pass a good value", "missing-throw", "a.py",
			"def check(n):\n    if n < 0:\n        raise ValueError('no')\n    g(n)\ncheck(1)\n", "check", "_check"},
		{"the callers may all pass a value", "missing-null-check", "a.ts",
			"export function f(s?: string) {\n  if (!s) {\n    return 0\n  }\n  return s.length\n}\n" +
				"export const n = f('a')\n", "export function", "function"},
		{"a catch hides the failure", "missing-null-check", "a.js",
			"function f(s) {\n  const m = /a/.exec(s)\n  if (!m) return\n  try {\n    g(m[1])\n  } catch (e) {\n" +
				"    throw e\n  }\n}\n", "throw e", "h(e)"},
		{"a comment speaks of the condition", "missing-null-check", "a.py",
			"def f(s):\n    m = re.match(s)\n    if m:\n        g(m.groups())\n", "if m:\n",
			"if m:\n        # If it matches.\n"},
		{"it checks the platform and no input", "wrong-operator", "a.js",
			"function f(c) {\n  if (!c.subtle || !c.subtle.sign) {\n    throw new Error('no')\n  }\n}\n",
			"f(c)", "f()"},
		{"undefined is merely unequal", "off-by-one", "a.js",
			"function f(xs, i) {\n  if (i < xs.length && xs[i].ok) {\n    g()\n  }\n}\n", ".ok", " === '-'"},
		{"a split is never empty", "off-by-one", "a.go",
			goHead + "func F(s string, parts []string) {\n\tg(s)\n\tif len(parts) > 0 {\n\t\tg(parts[0])\n\t}\n}\n",
			"g(s)", `parts = strings.Split(s, ";")`},
		{"an earlier guard has left no empty list", "off-by-one", "a.py",
			"def f(xs, ys):\n    if not ys:\n        return\n    if len(xs) > 0:\n        g(xs[0])\n",
			"not ys", "not xs"},
		{"an earlier test rules out a match at the start", "off-by-one", "a.js",
			"function f(s, t) {\n  if (t.startsWith('--') && s.indexOf('=') !== -1) {\n    g(s)\n  }\n}\n",
			"t.starts", "s.starts"},
		{"an inner test of the length guards the read", "off-by-one", "a.js",
			"function f(xs, n) {\n  if (xs.length > 0) {\n    if (n === 1) {\n      g(xs[0])\n    }\n  }\n}\n",
			"n ===", "xs.length ==="},
		{"an inner test of the index guards the read", "off-by-one", "a.js",
			"function f(xs, n) {\n  for (let i = 0; i < xs.length; i++) {\n    if (2 >= n) break\n    g(xs[i])\n" +
				"  }\n}\n", "2 >=", "i >="},
		{"the request is aborted", "missing-return", "a.go",
			goHead + "func F(c *C) {\n\tif c.Bad {\n\t\tc.AbortWithStatus(407)\n\t\treturn\n\t}\n\tc.Save(1)\n}\n",
			"Save", "Set"},
		{"nothing waits for the function", "missing-await", "a.js",
			"run(async function save() {\n  await fetch('/')\n  g(1)\n})\n", "function save()", "() =>"},
		{"an ID in a path needs no encoding", "missing-escape", "a.js",
			"function f(id) {\n  return 'https://a.test/?q=' + encodeURIComponent(id)\n}\n", "?q=", ""},
		{"Python closes the socket", "missing-close", "a.py",
			"def f(a):\n    with open(a) as s:\n        return s.read()\n", "open", "socket.socket"},
	}
	checkDoubts(t, cases)
}

func TestDescriptionsSayWhatIsSure(t *testing.T) {
	cases := []struct{ kind, path, code, want string }{
		{"swallowed-error", "a.go", "package p\n\nfunc F(t T) error {\n\tif err := t.New().Parse(); err != nil {\n" +
			"\t\treturn err\n\t}\n\treturn nil\n}\n", "The error from Parse()"},
		{"swallowed-error", "a.py", "def f(s):\n    try:\n        items = parse(s)\n    except ValueError:\n" +
			"        raise TooLarge()\n    return items\n", "with items unbound"},
		{"inverted-condition", "a.go", "package p\n\nfunc F(v any) error {\n\tif v == nil {\n" +
			"\t\treturn fail(errors.New(\"no value\"))\n\t}\n\tswitch v.(type) {\n\t}\n\treturn nil\n}\n", ""},
		{"inverted-condition", "a.py", "def f(h):\n    if 'a' in h:\n        del h['a']\n",
			"is skipped when the key is there"},
		{"inverted-condition", "a.py", "def f(words):\n    if not words:\n        return\n    g(words[0])\n",
			"When it is empty or None, words[0]"},
		{"swallowed-error", "a.py", "def f(s):\n    try:\n        line = super().read()\n    except ValueError:\n" +
			"        raise Ended()\n    return line\n", "around read()"},
		{"wrong-operator", "a.py", "def f(user, word):\n    if user and user.check(word):\n        return user\n",
			"always true and user.check(word) is never checked"},
	}
	for _, c := range cases {
		got := ""
		for _, each := range inject(t, c.path, "", c.code) {
			if each.defect.Kind == c.kind {
				got += each.defect.Description
			}
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s in\n%s\ngot %q, want %q", c.kind, c.code, got, c.want)
		}
	}
}
