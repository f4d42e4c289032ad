// Package syntax reads Go, Python, JavaScript, TypeScript and Java into one
// small model: tokens, statements and functions. A kind of defect is written
// against that model once, and serves every language.
//
// Go is read by go/parser. The others are read only as far as brackets and
// indentation show their structure. What is not understood is left out.
package syntax

import (
	"slices"
	"sort"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// Languages are those that Parse reads.
var Languages = []lang.Language{lang.Go, lang.Python, lang.JavaScript, lang.TypeScript, lang.Java}

// A File is a parsed source file.
type File struct {
	Path     string
	Language lang.Language
	Text     string
	// Tokens holds no comments.
	Tokens []Token
	// Funcs holds every function with a block for its body, nested ones too.
	Funcs []*Func
	// Stmts holds the statements of all Funcs, at every depth.
	Stmts []*Stmt

	lineStarts []int
	// types holds, by name, the type of each field, parameter and variable that
	// is declared with one. It is "" if the file's declarations disagree.
	types map[string]string
}

// A Func is a function, a method or a function literal.
type Func struct {
	// Span runs from the start of the signature's first line to the body's end.
	Span Span
	// Name is "" for a literal.
	Name string
	// Receiver is the name by which a Go method knows its object, or "".
	Receiver string
	Params   []Param
	// Result is the declared type of the result, or "".
	Result string
	Async  bool
	// Block is the body without its braces.
	Block Span
	Body  []*Stmt
}

// A Param is a parameter of a function.
type Param struct {
	Span Span
	// Type is "" if none is declared.
	Name, Type string
}

// A Stmt is a statement, or a clause of one such as else or catch.
type Stmt struct {
	// Span includes the clauses and any final semicolon.
	Span Span
	// Keyword is the Norm of the first token if that is a keyword, or else "".
	Keyword string
	// Head is what stands between a compound statement's keyword and its body,
	// without the parentheses around it or the initializer of Go's if. For a
	// simple statement, it is all of it up to the body of any function literal.
	Head Span
	// Block is the body without its braces. It is empty for a simple statement.
	Block   Span
	Body    []*Stmt
	Clauses []*Stmt
	// Parent is nil in the outermost block of Func.
	Parent *Stmt
	Func   *Func
	// Before and After are the other statements of the same block, in order.
	Before, After []*Stmt
}

// Parse reads a file. It returns nil if the file is in another language, or is
// not well formed.
func Parse(path, text string) *File {
	f := &File{Path: path, Language: lang.Of(path), Text: text, lineStarts: []int{0}, types: map[string]string{}}
	for i := range len(text) {
		if text[i] == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	if !f.Is(Languages...) || !f.tokenize() {
		return nil
	}
	switch f.Language {
	case lang.Go:
		if !f.parseGo() {
			return nil
		}
	case lang.Python:
		f.parsePython()
	default:
		f.parseBraces()
	}
	for _, fn := range f.Funcs {
		f.link(fn, nil, fn.Body)
		for _, p := range fn.Params {
			f.declare(p.Name, p.Type)
		}
	}
	return f
}

// link completes the statements of a block, and adds them to the file's.
func (f *File) link(fn *Func, parent *Stmt, block []*Stmt) {
	for i, s := range block {
		s.Func, s.Parent, s.Before, s.After = fn, parent, block[:i], block[i+1:]
		for _, inner := range f.Funcs {
			if s.Head.From < inner.Block.From && inner.Block.From < s.Head.To {
				s.Head.To = inner.Block.From
			}
		}
		f.Stmts = append(f.Stmts, s)
		f.link(fn, s, s.Body)
		f.link(fn, s, s.Clauses)
	}
}

func (f *File) declare(name, typ string) {
	if known, ok := f.types[name]; ok && known != typ {
		typ = ""
	}
	f.types[name] = typ
}

// TypeOf returns the type with which the file declares a name. It is "" unless
// there is a declaration and all of them agree.
func (f *File) TypeOf(name string) string { return f.types[name] }

// Is reports whether the file is in one of the languages.
func (f *File) Is(languages ...lang.Language) bool { return slices.Contains(languages, f.Language) }

// All returns the span of all tokens.
func (f *File) All() Span { return f.span(0, len(f.Tokens)) }

// LineAt returns the line, counted from 1, that holds a byte.
func (f *File) LineAt(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// LineStart returns the offset of a line's first byte, or the length of the text
// for a line past the last.
func (f *File) LineStart(line int) int {
	if line > len(f.lineStarts) {
		return len(f.Text)
	}
	return f.lineStarts[max(line, 1)-1]
}

// Line returns a line with its line break.
func (f *File) Line(line int) string { return f.Text[f.LineStart(line):f.LineStart(line+1)] }

// Indent returns the white space that starts a line.
func (f *File) Indent(line int) string {
	text := f.Line(line)
	return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}

// Param returns the parameter of that name, or nil.
func (fn *Func) Param(name string) *Param {
	if i := slices.IndexFunc(fn.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return &fn.Params[i]
	}
	return nil
}

// Last returns the last statement of the body, or nil.
func (s *Stmt) Last() *Stmt {
	if len(s.Body) == 0 {
		return nil
	}
	return s.Body[len(s.Body)-1]
}

// Rest returns what follows the statement in its block.
func (s *Stmt) Rest() Span {
	if len(s.After) == 0 {
		return s.Span.Slice(0, 0)
	}
	return s.After[0].Span.Through(s.After[len(s.After)-1].Span)
}

// simple returns the statement that has no body and takes up a span.
func simple(span Span) *Stmt {
	s := &Stmt{Span: span, Head: span, Block: span.Slice(0, 0)}
	if span.At(0).Kind == Keyword {
		s.Keyword = span.At(0).Norm
	}
	if span.At(span.Len()-1).Norm == ";" {
		s.Head.To--
	}
	return s
}
