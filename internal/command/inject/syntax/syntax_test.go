package syntax_test

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// outline writes a block as its heads, with each body and clause in braces.
func outline(block []*syntax.Stmt) string {
	var parts []string
	for _, s := range block {
		text := s.Head.String()
		if len(s.Body) > 0 {
			text = strings.TrimSpace(s.Keyword+" "+text) + " {" + outline(s.Body) + "}" + outline(s.Clauses)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}

func TestParse(t *testing.T) {
	cases := []struct{ path, text, want string }{
		{"a.go", "package p\nfunc f(a, b int) error {\nif x := g(); x { return nil } else if b { h() }\nreturn e\n}",
			"f(a int, b int) error: if x {return nil}else {if b {h()}}; return e"},
		{"a.py", "async def f(a: int = 1, *b) -> str:\n  x = [1,\n2] + \\\n y\n  try:\n    g()\n  except E:\n   " +
			" raise\n",
			`f(a int,  ) str: x = [1, 2] + \ y; try {g()}catch E {raise}`},
		{"a.js", "function f(a) {\n  a = b\n    .c(/[{]/)\n  i++\n  if (a) return\n  else g()\n}",
			"f(a ) : a = b .c(/[{]/); i++; if a {return}else {g()}"},
		{"a.ts", "const f = async (a: Map<K, V>, b?: T): Promise<{ a: T }> => { g() }",
			"f(a Map<K, V>, b T | undefined) Promise<{ a: T }>: g()"},
		{"A.java", "class A { void f(final Map<K, V> a) throws E, F { do { g(); } while (a); new B() { }; } }",
			"f(a Map<K, V>) void: do {g()}; new B() { }"},
	}
	for _, c := range cases {
		f := syntax.Parse(c.path, c.text)
		if f == nil || len(f.Funcs) != 1 {
			t.Errorf("%s does not have one function", c.path)
			continue
		}
		fn := f.Funcs[0]
		var params []string
		for _, p := range fn.Params {
			params = append(params, p.Name+" "+p.Type)
		}
		if got := fn.Name + "(" + strings.Join(params,
			", ") + ") " + fn.Result + ": " + outline(fn.Body); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.path, got, c.want)
		}
	}
	for path, text := range map[string]string{"a.rs": "fn f() {}", "a.js": "f(", "a.py": "f)", "a.go": "func f() {}"} {
		if syntax.Parse(path, text) != nil {
			t.Errorf("%s parses", path)
		}
	}
}

func TestMatch(t *testing.T) {
	cases := []struct{ code, pattern, x string }{
		{"a.b is not None", "$x != null", "a.b"},
		{"a.b.strip()", "$x . strip|lower ( )", "a.b"},
		{"f(g(1, 2), 'a')", "f ( *x , 'text )", "g(1, 2)"},
		{"a = a or 1", "$x = $x || @any", "a"},
		{"a = b or 1", "$x = $x || @any", ""},
		{"a < b", "a @x:<|> b", "<"},
		{"a < b + 1", "a @x:<|> b", ""},
	}
	for _, c := range cases {
		if got := syntax.Parse("a.py", c.code).All().Match(c.pattern)["x"].Text(); got != c.x {
			t.Errorf("%q against %q: x is %q, want %q", c.code, c.pattern, got, c.x)
		}
	}
}
