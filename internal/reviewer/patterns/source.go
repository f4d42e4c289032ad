package patterns

import (
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// These bound the work on one statement. A longer line is minified or data.
const (
	maxLineBytes      = 1000
	maxStatementLines = 15
)

// extensions lists each language's file name endings.
var extensions = map[string][]string{
	"python":     {".py"},
	"typescript": {".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"},
	"go":         {".go"},
	"java":       {".java", ".kt", ".scala", ".groovy"},
	"csharp":     {".cs"},
	"ruby":       {".rb"},
	"php":        {".php"},
	"sql":        {".sql"},
	"shell":      {".sh", ".bash"},
	"yaml":       {".yml", ".yaml"},
	"config":     {".env", ".ini", ".cfg", ".conf", ".properties", ".toml"},
	"dockerfile": {".dockerfile", ".containerfile"},
}

// prose lists the endings of files that no rule reads.
var prose = []string{".md", ".mdx", ".rst", ".adoc", ".txt", ".lock", ".sum", ".svg", ".patch", ".diff"}

// A source is what a patch shows of one file after the change.
type source struct {
	path, language string
	test           bool
	hunks          [][]statement
	// removed holds the statements that the change takes away.
	removed []statement
	// lower is the text of all hunks, in lower case.
	lower string
}

// A statement is a line of code joined with the lines that continue it, without
// indentation and comments.
type statement struct {
	text, lower string
	indent      int
	lines       []line
}

// A line is the part of a statement that begins at offset.
type line struct {
	offset, number int
	added          bool
}

func knownLanguage(name string) bool { return extensions[name] != nil }

// readSource returns nil for a file that is deleted or holds no code.
func readSource(f *diff.File) *source {
	name := strings.ToLower(path.Base(f.NewPath))
	if f.NewPath == "" || slices.Contains(prose, path.Ext(name)) {
		return nil
	}
	src := &source{path: f.NewPath, language: languageOf(name), test: isTest(f.NewPath)}
	var lower strings.Builder
	for _, h := range f.Hunks {
		var kept, removed []diff.Line
		for _, l := range h.Lines {
			if l.Op == '-' {
				removed = append(removed, l)
			} else {
				kept = append(kept, l)
			}
		}
		src.removed = append(src.removed, readStatements(removed, src.language)...)
		// The hunk's header names the function that it is in.
		statements := readStatements([]diff.Line{{Op: ' ', Text: h.Section}}, src.language)
		statements = append(statements, readStatements(kept, src.language)...)
		for _, s := range statements {
			lower.WriteString(s.lower)
			lower.WriteByte('\n')
		}
		src.hunks = append(src.hunks, statements)
	}
	src.lower = lower.String()
	return src
}

func languageOf(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	for language, endings := range extensions {
		if slices.Contains(endings, path.Ext(name)) {
			return language
		}
	}
	if stem == "dockerfile" || stem == "containerfile" {
		return "dockerfile"
	}
	if strings.HasPrefix(name, ".env.") {
		return "config"
	}
	return ""
}

func isTest(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "tests", "testdata", "conftest", "spec", "mocks"}, word)
	})
}

func readStatements(lines []diff.Line, language string) []statement {
	var (
		statements []statement
		lex        = lexer{comment: commentMark(language)}
		open       bool
	)
	for _, l := range lines {
		if len(l.Text) > maxLineBytes {
			continue
		}
		before := lex
		code := lex.code(strings.TrimSpace(l.Text))
		if code == "" {
			continue
		}
		at := line{number: l.New, added: l.Op == '+'}
		last := len(statements) - 1
		if last >= 0 && (open || code[0] == '.' || code[0] == '+') && len(statements[last].lines) < maxStatementLines {
			s := &statements[last]
			if code[0] != '.' {
				s.text += " "
			}
			at.offset = len(s.text)
			s.text += code
			s.lines = append(s.lines, at)
		} else {
			// The dash of a YAML list item counts as indentation.
			indent := len(l.Text) - len(strings.TrimLeft(l.Text, " \t-"))
			statements = append(statements, statement{text: code, indent: indent, lines: []line{at}})
			lex.depth -= before.depth
		}
		open = lex.continues(code)
	}
	for i := range statements {
		statements[i].lower = strings.ToLower(statements[i].text)
	}
	return statements
}

// span returns the lines that a hit covers, and whether the change added any.
func (s *statement) span(h hit) (first, last int, added bool) {
	for i, l := range s.lines {
		if l.offset < h.end && (i+1 == len(s.lines) || s.lines[i+1].offset > h.start) {
			if first == 0 {
				first = l.number
			}
			last, added = l.number, added || l.added
		}
	}
	return first, last, added
}
