package lang

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func TestOf(t *testing.T) {
	for file, want := range map[string]Language{
		"app/db.py": Python, "A.JAVA": Java, "a.d.ts": TypeScript, "Gemfile": Ruby, "CMakeLists.txt": "CMake",
		"Dockerfile": Dockerfile, "Dockerfile.dev": Dockerfile, "Dockerfile.md": Markdown, "dockerfile.go": Go,
		".env": Dotenv, ".env.local": Dotenv, "go": Unknown, "a.py/b": Unknown, "a.xyz": Unknown, "": Unknown,
	} {
		if got := Of(file); got != want {
			t.Errorf("%s is in %q, want %q", file, got, want)
		}
	}
}

func TestNoNameHasTwoLanguages(t *testing.T) {
	for _, e := range table {
		for name := range strings.FieldsSeq(e.names) {
			if got := Of(strings.ReplaceAll(name, "*", "x")); got != e.language {
				t.Errorf("%s is in %q, want %q", name, got, e.language)
			}
		}
	}
}

// A change of this set changes the ids of reviewers in stored baselines.
func TestScriptsAreThoseOfFormat1(t *testing.T) {
	want := strings.Fields(".py .sh .bash .zsh .js .mjs .cjs .ts .mts .rb .pl .php .ps1 .bat .cmd .go")
	if !slices.Equal(scriptExtensions, want) || !IsScript("a/b.py") || IsScript("b.PY") {
		t.Errorf("the scripts are %v, want exactly %v", scriptExtensions, want)
	}
}

func TestAWrittenCommentReadsAsOne(t *testing.T) {
	for _, e := range table {
		if start, end := e.language.CommentMarks(); start != "" {
			text := start + " it's so " + end
			if got := marked(text, e.language.Classify(text)); got != "‹"+text+"›" {
				t.Errorf("%s: got %s", e.language, got)
			}
		}
	}
	for _, l := range []Language{Unknown, "JSON", Text} {
		if start, _ := l.CommentMarks(); start != "" {
			t.Errorf("%q has the comment mark %s", l, start)
		}
	}
}

var unmark = strings.NewReplacer("‹", "", "›", "", "⟦", "", "⟧", "", "«", "", "»", "")

// marked returns text with its ‹comments›, ⟦docstrings⟧ and «strings» marked.
func marked(text string, classes []Class) string {
	starts, ends := []string{"", "‹", "⟦", "«"}, []string{"", "›", "⟧", "»"}
	var b strings.Builder
	last := Code
	for i, class := range classes {
		if class != last {
			b.WriteString(ends[last] + starts[class])
		}
		b.WriteByte(text[i])
		last = class
	}
	return b.String() + ends[last]
}

func TestClassify(t *testing.T) {
	for _, c := range [][2]string{
		{"a.lua", "a = «[[x\n-- y]]» ‹--[==[ ]]\n]==]› b[c[1]] ‹-- z›\nd = 1 ‹--[ e›\nf /* g"},
		{"a.pl", "$a =~ «/x #y/»; $#b; «s{ #}{'}»g; «s/a/ #/»; «qw(a (b) #)» ‹# c›\n$h{s} = $y / 2; ‹# d / e›"},
		{"a.pl", "‹=head1 It's\n\n=cut›\nprint «<<EOT»;«\n# a\nEOT»\n1;"},
		{"a.rb", "a = «\"#{»b[«\"c\"»]«} #\"» ‹# d›\n«%w(it's #)»; e % (f)\ng = «<<~SQL\n  # h\nSQL»\ni << j"},
		{"a.js", "a = «`x${» {b: «`//`»}.b ‹/* c */›«}\n// y\\``» ‹// z›"},
		{"a.js", "a = «/[/'`]\\/*/»g; b = c / d; ‹// e / f›\nreturn «/\"/»; g++ / 2; h\n/ i / j"},
		{"a.js", "«`${»\n a ‹// b›\n«}`»"},
		{"a.tsx", "<a b={c} />it's https://x.example</a> ‹// d›"},
		{"a.py", "def f():\n  ⟦'''a\n  # b'''⟧\n  c = «\"\"\"\n# d\"\"\"» ‹# e›\ng(\n«'''h'''»)‹#›"},
		{"a.py", `f«"{{#}} {»a[«"b"»]!r«:#>{»n«}} '"» + r«'\''» + «"{c}"» ‹# d›`},
		{"a.py", "a = «'b\\\n# c'»\nd = \\\n«'''e'''»"},
		{"a.go", "a := «`\n// b\\`» + «'\"'» ‹/* c /* d */› e ‹// f›\r\ng"},
		{"A.java", "a = «\"\"\"\n  // b \\\"\"\" \"\n  \"\"\"»; ‹/** c */› «'\\''»"},
		{"a.rs", `fn f<'a>(b: &'a str) { «r#"c"//"#»; «'"'» } ‹/* /* d */ e */›`},
		{"a.cc", `a = «R"x()"//)x"» + 1'000'000; ‹// b›`},
		{"a.cs", `a = «@"b\""//\"» + «$"{»c«}"»; ‹// d›`},
		{"a.sh", "echo $# ${a#b} «'c\\'» ‹# d›\ncat «<<'E'\n# f\nE»\n$((1<<n))"},
		{"a.php", "#[A] $b = «'\n'»; ‹# c›\n«?> it's <?»php"},
		{"a.sql", "select «'it''s\n--'» ‹-- a›"},
		{"a.yml", "a: it's b#c ‹# don't›\nd: «'#'»"},
		{"a.md", "‹<!-- a -->› «`<!--`»\n«```\n<!-- b -->\n```»"},
		{"a.c", "#error don't \"\n‹// a›"},
	} {
		text := unmark.Replace(c[1])
		if got := marked(text, Of(c[0]).Classify(text)); got != c[1] {
			t.Errorf("%s: got\n%s\nwant\n%s", c[0], got, c[1])
		}
	}
}

func TestFragments(t *testing.T) {
	for _, c := range [][2]string{
		{"A.java", "‹ * it's a\n * b\n */›\nc(«\"d\"»);"},
		{"A.java", "‹ * a\n *\n * b›"},
		{"a.c", "‹  a, b.\n  c */›\nd();"},
		{"a.c", "  * b;\nc();\n‹/* d */›"},
		{"a.js", "a(«'**/'»);\nb = «/c*/»"},
		{"a.html", "‹a\n-->›\n<b>"},
		{"a.lua", "a = b[c[1]]"},
		{"a.lua", "‹a\n--]]›\nb()"},
		{"a.py", "⟦  :param a: b\n  \"\"\"⟧\n  c()"},
		{"a.py", "def a():\n  ⟦\"\"\"\n  b⟧"},
		{"a.py", "a()\nb = «\"\"\"\nc»"},
	} {
		text := unmark.Replace(c[1])
		s := Of(c[0]).ScannerFor(strings.Split(text, "\n"))
		if got := marked(text, s.Text(text)); got != c[1] {
			t.Errorf("%s: got\n%s\nwant\n%s", c[0], got, c[1])
		}
	}
}

func TestACloneGoesOnAlone(t *testing.T) {
	s := Go.Scanner()
	s.Line("f(`")
	clone := s.Clone()
	clone.Line("`) { /*")
	if s.Inside() != String || s.Bracket() != '(' || clone.Inside() != Comment || clone.Bracket() != '{' {
		t.Errorf("the scanner is %+v, and its clone %+v", s, clone)
	}
}

func TestAgreesWithGoScanner(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	if len(files) == 0 {
		t.Fatal("found no source files")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(string(data), "\r", "")
		want := make([]Class, len(text))
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(file, 1, len(text)), []byte(text), nil, scanner.ScanComments)
		classes := map[token.Token]Class{token.COMMENT: Comment, token.STRING: String, token.CHAR: String}
		for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
			if class, ok := classes[tok]; ok {
				fill(want[pos-1:][:len(literal)], class)
			}
		}
		if got := Go.Classify(text); !slices.Equal(got, want) {
			t.Errorf("%s is read as\n%s", file, marked(text, got))
		}
	}
}

func TestAnyTextGetsAClassForEachByte(t *testing.T) {
	pieces := append(strings.Fields("\" ' ` \"\"\" \\ / /* */ // # -- [[ ]] [= { } ( ) ${ $( #{ : << <<' EOT s f r "+
		"R % = é"),
		" ", "\n", "\r\n")
	property.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		for _, e := range table {
			if got := e.language.ScannerFor(strings.Split(text, "\n")).Text(text); len(got) != len(text) {
				t.Fatalf("%s: %d classes for %d bytes", e.language, len(got), len(text))
			}
		}
	})
}
