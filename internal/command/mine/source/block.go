package source

import (
	"slices"
	"strings"
)

// Words returns the tokens of line i.
func (f *File) Words(i int) []string { return f.texts(f.Lines[i].Tokens) }

// Key returns line i in a form that ignores spacing and comments.
func (f *File) Key(i int) string { return strings.Join(f.Words(i), " ") }

func (f *File) texts(tokens Span) []string {
	words := make([]string, tokens.Len())
	for k := range words {
		words[k] = f.Tokens[tokens.From+k].Text
	}
	return words
}

// IsCode reports whether line i has any token.
func (f *File) IsCode(i int) bool { return f.Lines[i].Tokens.Len() > 0 }

// IsTrivial reports whether line i holds only layout, such as a closing brace.
func (f *File) IsTrivial(i int) bool {
	return !slices.ContainsFunc(f.Words(i), func(w string) bool { return !IsLayout(w) && w != "end" && w != "]" })
}

// IsImport reports whether line i brings in a name from another file.
func (f *File) IsImport(i int) bool {
	code := strings.TrimSpace(f.Lines[i].Code)
	if startsWith(code, "import ", "from ", "#include", "using ", "use ", "require ") ||
		strings.Contains(code, "= require(") {
		return true
	}
	// The members of Go's import block.
	for k := i - 1; k >= 0 && i-k < 50 && strings.HasSuffix(code, `"`) && f.Lines[k].Code != ")"; k-- {
		if f.Lines[k].Code == "import (" {
			return true
		}
	}
	return false
}

// Indent returns the white space that line i starts with.
func (f *File) Indent(i int) string {
	text := f.Lines[i].Text
	return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}

// Level returns the width of line i's indentation if that has a meaning in the
// file's language, or else 0.
func (f *File) Level(i int) int {
	if !f.indents {
		return 0
	}
	return len(f.Indent(i))
}

// depth returns the width of line i's indentation. Lines that say nothing about
// nesting, such as labels and preprocessor lines, have none.
func (f *File) depth(i int) (width int, ok bool) {
	code := f.Lines[i].Code
	if !f.IsCode(i) || code[0] == '#' ||
		f.labels && f.Lines[i].Tokens.Len() == 2 && strings.HasSuffix(code, ":") && isWordByte(code[0]) {
		return 0, false
	}
	indent := f.Indent(i)
	return len(indent) + 7*strings.Count(indent, "\t"), true
}

// Function returns the lines of the function that holds line i, going by
// indentation. Outside any function it returns the top-level statement.
func (f *File) Function(i int) Span {
	block, limit := Span{i, i + 1}, 1<<30
	for at := i; at >= 0 && limit > 0; at-- {
		depth, ok := f.depth(at)
		if !ok || depth >= limit {
			continue
		}
		if first := f.Tokens[f.Lines[at].Tokens.From].Text; first == "{" || first == ")" || at == i && first == "}" {
			limit = depth + 1 // the head began on an earlier line
			continue
		}
		block, limit = Span{at, max(f.blockEnd(at, depth), i+1)}, depth
		if f.startsFunction(at, block) {
			break
		}
	}
	for block.From > 0 && strings.HasPrefix(strings.TrimSpace(f.Lines[block.From-1].Code), "@") {
		block.From--
	}
	return block
}

// InFunction reports whether line i is in a function, unlike a list or a class.
func (f *File) InFunction(i int) bool {
	block := f.Function(i)
	for at := block.From; at <= i; at++ {
		if f.IsCode(at) && !strings.HasPrefix(strings.TrimSpace(f.Lines[at].Code), "@") {
			return f.startsFunction(at, Span{at, block.To}) ||
				at < i && strings.HasSuffix(f.Lines[at].Code, ",") && slices.Contains(f.Words(at), "(")
		}
	}
	return false
}

// Branch returns the lines of the innermost block around line i, with its head,
// if that is less than the whole function.
func (f *File) Branch(i int) Span {
	own, _ := f.depth(i)
	function := f.Function(i)
	for at := i - 1; at > function.From; at-- {
		if depth, ok := f.depth(at); ok && depth < own && !f.IsTrivial(at) {
			if block := (Span{at, f.blockEnd(at, depth)}); !f.startsFunction(at, block) &&
				!startsWith(strings.TrimSpace(f.Lines[at].Code), ")") {
				return block
			}
			break
		}
	}
	return Span{}
}

func (f *File) blockEnd(head, depth int) int {
	end := head + 1
	for at := end; at < len(f.Lines); at++ {
		d, ok := f.depth(at)
		if !ok {
			continue
		}
		code := strings.TrimSpace(f.Lines[at].Code)
		if d < depth || d == depth && !startsWith(code, "{", "}", ")", "]") && code != "end" {
			break
		}
		end = at + 1
	}
	return end
}

func (f *File) startsFunction(head int, block Span) bool {
	words := f.Words(head)
	if slices.ContainsFunc(words[:min(3, len(words))],
		func(w string) bool { return w == "def" || w == "func" || w == "fn" || w == "function" }) {
		return true
	}
	switch words[0] {
	case "if", "else", "for", "foreach", "while", "do", "switch", "try", "catch", "return", "synchronized", "using",
		"class", "}":
		return false
	}
	last := words[len(words)-1]
	opens := last == "{" || block.Len() > 1 && strings.TrimSpace(f.Lines[head+1].Code) == "{"
	return opens && slices.Contains(words, "(")
}

// Text returns the whole file.
func (f *File) Text() string {
	var b strings.Builder
	for _, l := range f.Lines {
		b.WriteString(l.Text)
	}
	return b.String()
}
