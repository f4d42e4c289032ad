package source

import "slices"

// WithoutTypes returns the tokens of some lines of Python or TypeScript, less the
// declarations of types and the annotations of a signature or a variable. It may
// leave some annotations in, and takes nothing else out.
func (f *File) WithoutTypes(lines Span) []string {
	var kept []string
	for i := lines.From; i < lines.To; i++ {
		if !f.IsCode(i) {
			continue
		}
		head, words := f.statementHead(i), f.Words(i)
		switch {
		case declaresType(head):
		case Declared(words) != "" && slices.Contains(words, "("), isVariable(words):
			kept = append(kept, withoutAnnotations(words)...)
		default:
			kept = append(kept, words...)
		}
	}
	return kept
}

// statementHead returns the first line of the top-level statement around line i.
func (f *File) statementHead(i int) []string {
	for ; i > 0; i-- {
		if depth, ok := f.depth(i); ok && depth == 0 && isWordByte(f.Lines[i].Code[0]) {
			break
		}
	}
	return f.Words(i)
}

func declaresType(words []string) bool {
	if len(words) > 0 && words[0] == "export" {
		words = words[1:]
	}
	return len(words) > 1 && isWordByte(words[1][0]) &&
		(words[0] == "type" || words[0] == "interface" || words[0] == "declare")
}

func isVariable(words []string) bool {
	return len(words) > 2 && (words[0] == "const" || words[0] == "let") && IsName(words[1])
}

// withoutAnnotations drops what runs from a colon or an arrow to the next comma,
// closing bracket, default value or body. It stops at a variable's value.
func withoutAnnotations(words []string) []string {
	var kept []string
	inType, depth := false, 0
	for i, word := range words {
		switch {
		case !inType && (word == ":" || word == "->"):
			inType, depth = true, 0
		case inType && (word == "[" || word == "<" || word == "("):
			depth++
		case inType && depth > 0 && (word == "]" || word == ">" || word == ")"):
			depth--
		case inType && (depth > 0 || !slices.Contains([]string{",", ")", "=", "{", ":"}, word)):
		case word == "=" && isVariable(words), word == "{", word == ":":
			return append(kept, words[i+1:]...)
		default:
			inType = false
			kept = append(kept, word)
		}
	}
	return kept
}
