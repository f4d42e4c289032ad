package source

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// A File is one version of a file. Lines and tokens are counted from 0.
type File struct {
	Lines []Line
	// Tokens are the words and signs outside comments, those within strings
	// included. Single quotes read as double ones.
	Tokens []Token
	// language is the one that the file's name tells.
	language lang.Language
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

// Read splits the text of the named file into lines and tokens.
func Read(name, text string) *File { return readAs(lang.Of(name), text) }

func readAs(language lang.Language, text string) *File {
	mark, _ := language.CommentMarks()
	f := &File{
		language: language,
		labels:   mark == "//",
		indents:  slices.Contains([]lang.Language{lang.Python, lang.Starlark, lang.YAML, lang.Coffee}, language),
	}
	scanner := language.Scanner()
	for line := range strings.Lines(text) {
		inComment := isComment(scanner.Inside())
		code := strings.TrimRight(withoutComments(line, scanner.Line(line), inComment), " \t\r\n")
		f.Lines = append(f.Lines, Line{Text: line, Code: code, open: isComment(scanner.Inside())})
	}
	if language == lang.Rust {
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

// directives look like comments, but change what a program does.
var directives = []string{"//go:", "// +build", "/// <reference", "#!", "#[", "# syntax=", "# frozen_string_literal:",
	"# -*- coding", "# coding:", "# encoding:", "#include ", "#define ", "#undef ", "#ifdef ", "#ifndef ", "#endif"}

func isComment(class lang.Class) bool { return class == lang.Comment || class == lang.Docstring }

// withoutComments returns a line's code, strings and directives. InComment says
// that the line starts within a comment.
func withoutComments(line string, classes []lang.Class, inComment bool) string {
	var code []byte
	for i, class := range classes {
		switch {
		case !isComment(class):
			code = append(code, line[i])
		case inComment:
		case class == lang.Docstring:
			code = nil // its indentation and prefix
		case startsWith(line[i:], directives...):
			return string(code) + line[i:]
		}
		inComment = isComment(class)
	}
	return string(code)
}

// hideRustTests makes comments of the tests that Rust keeps beside the code.
func (f *File) hideRustTests() {
	inTest, depth := false, 0
	for i := range f.Lines {
		l := &f.Lines[i]
		code := strings.TrimSpace(l.Code)
		if inTest || startsWith(code, "#[cfg(test)]", "#[test]", "#[tokio::test") {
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
	case "if", "else", "elif", "for", "while", "do", "switch", "case", "default", "break", "continue", "return",
		"goto", "try", "catch", "except", "finally", "raise", "throw", "with", "as", "in", "is", "not", "and", "or",
		"end", "def", "func", "fn", "function", "class", "struct", "var", "let", "const", "static", "final",
		"public", "private", "import", "from", "include", "new", "async", "await", "defer", "void", "int", "char",
		"bool", "string", "unsigned", "self", "this", "true", "false", "True", "False", "null", "NULL", "nil",
		"None", "undefined":
		return false
	}
	return true
}

// IsLayout reports whether a token is one that formatters add and remove.
func IsLayout(token string) bool { return len(token) == 1 && strings.Contains(`,;(){}\`, token) }
