package patterns

import (
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// These bound the work on one statement. A longer line is minified or data.
const (
	maxLineBytes      = 1000
	maxStatementLines = 15
)

// languageNames gives the name by which a rule asks for a family of languages.
var languageNames = map[lang.Language]string{
	lang.Python: "python", lang.TypeScript: "typescript", lang.Go: "go", lang.Java: "java", lang.CSharp: "csharp",
	lang.Ruby: "ruby", lang.PHP: "php", lang.SQL: "sql", lang.Shell: "shell", lang.YAML: "yaml",
	lang.Dotenv: "config", lang.INI: "config", lang.Properties: "config", lang.TOML: "config",
	lang.Dockerfile: "dockerfile",
}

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

func knownLanguage(name string) bool {
	return slices.Contains(slices.Collect(maps.Values(languageNames)), name)
}

// readSource returns nil for a file that is deleted or holds no code.
func readSource(f *diff.File) *source {
	language := lang.Of(f.NewPath)
	if f.NewPath == "" || !holdsCode(language) {
		return nil
	}
	src := &source{path: f.NewPath, language: languageNames[language.Family()], test: isTest(f.NewPath)}
	var lower strings.Builder
	for _, h := range f.Hunks {
		removed := slices.DeleteFunc(readSide(h.Lines, '-', language), func(l codeLine) bool { return l.op != '-' })
		src.removed = append(src.removed, readStatements(removed)...)
		// The hunk's header names the function that it is in.
		statements := readStatements(readSide([]diff.Line{{Op: ' ', Text: h.Section}}, '+', language))
		statements = append(statements, readStatements(readSide(h.Lines, '+', language))...)
		for _, s := range statements {
			lower.WriteString(s.lower)
			lower.WriteByte('\n')
		}
		src.hunks = append(src.hunks, statements)
	}
	src.lower = lower.String()
	return src
}

// holdsCode reports whether rules read files in a language. They do read those in
// an unknown one.
func holdsCode(language lang.Language) bool {
	kind := language.Kind()
	return language == lang.Unknown || kind != lang.Prose && kind != lang.Other && language != lang.SVG
}

func isTest(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"test", "tests", "testdata", "conftest", "spec", "mocks"}, word)
	})
}

func readStatements(lines []codeLine) []statement {
	var (
		statements []statement
		open       bool
		// depth counts the round and square brackets that the statement has open.
		depth int
	)
	for _, l := range lines {
		code := l.code
		at := line{number: l.number, added: l.op == '+'}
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
			statements = append(statements, statement{text: code, indent: l.indent, lines: []line{at}})
			depth = 0
		}
		depth += l.opens
		open = l.continues(depth)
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
