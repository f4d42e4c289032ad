package source

import (
	"path"
	"slices"
	"strings"
)

// A File is one version of a file. Lines and tokens are counted from 0.
type File struct {
	Lines []Line
	// Tokens are the words and signs outside comments, those within strings
	// included. Single quotes read as double ones.
	Tokens []Token
	// labels says that the language, like C, has labels in the first column.
	labels bool
	// indents says that, as in Python, indentation has a meaning.
	indents bool
}

// A Line is a line of a file.
type Line struct {
	// Text is the line as written, with its ending.
	Text string
	// Code is Text without comments and trailing space. It is "" for a line of
	// a docstring, or of a test within the file.
	Code string
	// Tokens is the line's part of the file's tokens.
	Tokens Span
	// open says that a comment goes on into the next line.
	open bool
}

// A Token is a word, a number, an operator or a single sign.
type Token struct {
	Text string
	Line int
}

// A Span runs from From up to, but not including, To.
type Span struct{ From, To int }

// Len returns the number of elements in the span.
func (s Span) Len() int { return s.To - s.From }

type syntax struct {
	// comments start a comment that runs to the end of the line.
	comments []string
	// open and shut enclose a comment.
	open, shut string
	// long lists the quotes of strings that may span lines.
	long       []string
	docstrings bool
	// raw says that a backslash escapes nothing in a long string.
	raw bool
	// patterns says that slashes may enclose a regular expression.
	patterns bool
}

// syntaxOf returns a file's syntax, and whether it is a programming language's.
func syntaxOf(name string) (syntax, bool) {
	base := strings.ToLower(path.Base(name))
	c := syntax{comments: []string{"//"}, open: "/*", shut: "*/"}
	switch ext := strings.TrimPrefix(path.Ext(base), "."); ext {
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "inl", "ipp", "tcc", "ino", "cu", "m", "mm", "y", "glsl", "hlsl",
		"rs", "proto", "sol", "zig", "dts", "dtsi", "scss", "less":
		return c, true
	case "go":
		c.long, c.raw = []string{"`"}, true
		return c, true
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte":
		c.long, c.patterns = []string{"`"}, true
		return c, true
	case "java", "kt", "kts", "scala", "swift", "cs", "dart", "groovy", "gradle":
		c.long = []string{`"""`}
		return c, true
	case "php", "phtml", "tf", "hcl":
		c.comments = []string{"//", "#"}
		return c, true
	case "py", "pyi", "pyx", "bzl":
		return syntax{comments: []string{"#"}, long: []string{`"""`, "'''"}, docstrings: true}, true
	case "rb", "rake", "coffee", "tcl", "sh", "bash", "zsh", "pl", "pm", "r", "ex", "exs", "jl", "ps1", "nix", "cmake", "mk", "yml", "yaml", "toml":
		return syntax{comments: []string{"#"}}, true
	case "sql", "lua", "hs":
		c.comments = []string{"--"}
		return c, true
	case "css":
		return syntax{open: "/*", shut: "*/"}, true
	case "html", "htm", "xml", "xaml", "csproj", "jsp", "cshtml", "erb", "ejs", "hbs", "twig", "jinja", "md":
		return syntax{open: "<!--", shut: "-->"}, false
	}
	return syntax{comments: []string{"#"}}, false
}

// Read splits the text of the named file into lines and tokens.
func Read(name, text string) *File {
	s := stripper{}
	s.syntax, _ = syntaxOf(name)
	f := &File{labels: s.open == "/*", indents: s.docstrings || endsWith(name, ".yml", ".yaml", ".coffee")}
	for line := range strings.Lines(text) {
		code := strings.TrimRight(s.strip(line), " \t\r\n")
		f.Lines = append(f.Lines, Line{Text: line, Code: code, open: s.until != "" && s.comment})
	}
	if path.Ext(name) == ".rs" {
		f.hideRustTests()
	}
	for i := range f.Lines {
		from := len(f.Tokens)
		for _, word := range Words(f.Lines[i].Code) {
			f.Tokens = append(f.Tokens, Token{word, i})
		}
		f.Lines[i].Tokens = Span{from, len(f.Tokens)}
	}
	return f
}

// A stripper removes comments, line by line.
type stripper struct {
	syntax
	// until ends the comment, or else the string, that is still open.
	until   string
	comment bool
	// depth counts open brackets, and joined says that the last line ended in a
	// backslash. A string after either is a value and no docstring.
	depth  int
	joined bool
}

func (s *stripper) strip(line string) string {
	defer func() { s.joined = strings.HasSuffix(strings.TrimSpace(line), `\`) }()
	var code strings.Builder
	for i := 0; i < len(line); {
		rest, n := line[i:], 1
		quote := slices.IndexFunc(s.long, func(q string) bool { return strings.HasPrefix(rest, q) })
		switch {
		case s.until != "":
			if n = closing(rest, s.until, !s.comment && !s.raw); n < 0 {
				n = len(rest)
			} else {
				s.until = ""
			}
			if s.comment {
				i += n
				continue
			}
		case rest[0] == '\\':
			n = min(2, len(rest))
		case s.startsComment(line, i):
			return code.String()
		case s.open != "" && strings.HasPrefix(rest, s.open):
			s.until, s.comment, i = s.shut, true, i+len(s.open)
			continue
		case s.patterns && rest[0] == '/' && expectsValue(code.String()):
			n += max(closing(rest[1:], "/", true), 0)
		case quote >= 0:
			s.until, n = s.long[quote], len(s.long[quote])
			before := strings.TrimSpace(line[:i])
			if s.comment = s.docstrings && s.depth == 0 && !s.joined && (before == "" || before == "r"); s.comment {
				code.Reset()
				i += n
				continue
			}
		case rest[0] == '"' || rest[0] == '\'':
			// A quote that is not closed on its line is an apostrophe.
			n += max(closing(rest[1:], rest[:1], true), 0)
		case strings.IndexByte("([{", rest[0]) >= 0:
			s.depth++
		case strings.IndexByte(")]}", rest[0]) >= 0:
			s.depth = max(s.depth-1, 0)
		}
		code.WriteString(rest[:n])
		i += n
	}
	return code.String()
}

// expectsValue reports whether a slash after some code cannot be a division.
func expectsValue(code string) bool {
	code = strings.TrimRight(code, " \t")
	return code == "" || endsWith(code, "(", ",", "=", ":", "[", "!", "&", "|", "?", "=>", "return")
}

// directives look like comments, but change what a program does.
var directives = []string{"//go:", "// +build", "/// <reference", "#!", "#[", "# syntax=", "# frozen_string_literal:",
	"# -*- coding", "# coding:", "# encoding:", "#include ", "#define ", "#undef ", "#ifdef ", "#ifndef ", "#endif"}

func (s *stripper) startsComment(line string, i int) bool {
	rest := line[i:]
	switch {
	case !startsWith(rest, s.comments...), startsWith(rest, directives...):
		return false
	case rest[0] == '#' && !s.docstrings:
		return i == 0 || line[i-1] == ' ' || line[i-1] == '\t' // not $# or a URL's fragment
	}
	return rest[0] != '/' || i == 0 || line[i-1] != ':'
}

// closing returns the length of text up to and including end, or -1.
func closing(text, end string, escapes bool) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], end) {
			return i + len(end)
		}
		if escapes && text[i] == '\\' {
			i++
		}
	}
	return -1
}

// hideRustTests makes comments of the tests that Rust keeps beside the code.
func (f *File) hideRustTests() {
	inTest, depth := false, 0
	for i := range f.Lines {
		l := &f.Lines[i]
		code := strings.TrimSpace(l.Code)
		if inTest = inTest || startsWith(code, "#[cfg(test)]", "#[test]", "#[tokio::test"); inTest {
			depth += strings.Count(code, "{") - strings.Count(code, "}")
			inTest = depth > 0 || !endsWith(code, "}", ";")
			l.Code, l.open = "", inTest
		}
	}
}

// Words splits text into tokens.
func Words(text string) []string {
	var words []string
	for i := 0; i < len(text); {
		n := 1
		switch c := text[i]; {
		case c <= ' ':
			i++
			continue
		case c == '\'':
			words, i = append(words, `"`), i+1
			continue
		case isWordByte(c):
			for i+n < len(text) && isWordByte(text[i+n]) {
				n++
			}
		case startsWith(text[i:], "===", "!=="):
			n = 3
		case startsWith(text[i:], "==", "!=", "<=", ">=", "&&", "||", "->", "=>", "+=", "-=", ":=", "::", "++", "--"):
			n = 2
		}
		words, i = append(words, text[i:i+n]), i+n
	}
	return words
}

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// IsName reports whether a token is an identifier that a programmer chose.
func IsName(token string) bool {
	if !isWordByte(token[0]) || token[0] <= '9' {
		return false
	}
	switch token {
	case "if", "else", "elif", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "goto",
		"try", "catch", "except", "finally", "raise", "throw", "with", "as", "in", "is", "not", "and", "or", "end",
		"def", "func", "fn", "function", "class", "struct", "var", "let", "const", "static", "final", "public", "private",
		"import", "from", "include", "new", "async", "await", "defer", "void", "int", "char", "bool", "string", "unsigned",
		"self", "this", "true", "false", "True", "False", "null", "NULL", "nil", "None", "undefined":
		return false
	}
	return true
}

// IsLayout reports whether a token is one that formatters add and remove.
func IsLayout(token string) bool { return len(token) == 1 && strings.Contains(`,;(){}\`, token) }
