package source

import (
	"cmp"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// Defined returns the name that a line's tokens declare or set, or "".
func Defined(words []string) string { return cmp.Or(Declared(words), assigned(words)) }

// assigned returns the variable, constant or field that a line sets or declares
// with a type, or "".
func assigned(words []string) string {
	for i, word := range words[:min(len(words), 8)] {
		switch {
		case i > 0 && (word == "=" || word == ":=" || word == ";" && i > 1 && words[0] != "return") &&
			IsName(words[i-1]):
			return words[i-1]
		case word == "(" || word == "=" || word == `"` || word == "." && words[0] != "self" && words[0] != "this" ||
			word == "->":
			return ""
		}
	}
	return ""
}

// Declared returns the function, type or macro that a line declares, or "".
func Declared(words []string) string {
	for i := 1; i < min(len(words), 8); i++ {
		switch before := words[i-1]; before {
		case "def", "func", "fn", "function", "class", "interface", "define":
			if IsName(words[i]) {
				return words[i]
			}
		case "=", "return", "new", "throw", "await", "else", "if", "raise", "yield", "assert", "go", `"`, ".":
			return ""
		default:
			// A type or a receiver, then a name and its parameters.
			typed := before == "*" || before == ">" || before == ")" || before == "void" || before == "int" ||
				before == "bool" || IsName(before)
			if typed && IsName(words[i]) && i+1 < len(words) && words[i+1] == "(" {
				return words[i]
			}
		}
	}
	return ""
}

// AddNames puts the identifiers of some lines into a set.
func (f *File) AddNames(names map[string]bool, lines Span) {
	for i := lines.From; i < lines.To; i++ {
		for _, w := range f.Words(i) {
			if IsName(w) {
				names[w] = true
			}
		}
	}
}

// DeleteNames takes the identifiers of some lines out of a set.
func (f *File) DeleteNames(names map[string]bool, lines Span) {
	for i := lines.From; i < lines.To; i++ {
		for _, w := range f.Words(i) {
			delete(names, w)
		}
	}
}

// Mentions reports whether a name occurs in the file's code, and in its imports.
func (f *File) Mentions(name string) (inCode, inImports bool) {
	for _, t := range f.Tokens {
		if t.Text != name {
			continue
		}
		if f.IsImport(t.Line) {
			inImports = true
		} else {
			inCode = true
		}
	}
	return inCode, inImports
}

// All returns the span of all the file's lines.
func (f *File) All() Span { return Span{To: len(f.Lines)} }

// SplitStrings returns the text of the strings in some lines, and their other tokens.
func (f *File) SplitStrings(lines Span) (text string, code []string) {
	scanner := f.language.Scanner()
	var inStrings, outside []byte
	for _, l := range f.Lines[lines.From:lines.To] {
		line := l.Code + "\n"
		for i, class := range scanner.Line(line) {
			if class == lang.String {
				inStrings = append(inStrings, line[i])
				outside = append(outside, ' ')
			} else {
				outside = append(outside, line[i])
			}
		}
	}
	return string(inStrings), Words(string(outside))
}

// AddCodeNames is AddNames without the words in strings.
func (f *File) AddCodeNames(names map[string]bool, lines Span) {
	_, code := f.SplitStrings(lines)
	for _, word := range code {
		if IsName(word) {
			names[word] = true
		}
	}
}
