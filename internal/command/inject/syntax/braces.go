package syntax

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// parseBraces finds the functions of JavaScript, TypeScript and Java by their
// parameter lists, and reads the body of each.
func (f *File) parseBraces() {
	all := f.All()
	for i, t := range f.Tokens {
		switch {
		case t.Norm == "(":
			f.function(all.Slice(i, all.skip(i)))
		case t.Kind == Name && isArrow(all.At(i+1).Norm) && all.At(i+2).Norm == "{" && !f.inSignature(i):
			fn := f.addFunction(i, i+2)
			fn.Params = []Param{{Span: all.Slice(i, i+1), Name: t.Text}}
		}
	}
	if f.Is(lang.Java) {
		for _, m := range all.Find("@type @name =|;") {
			if m["type"].At(0).Kind == Name && m["name"].At(0).Kind == Name {
				f.declare(m["name"].Text(), m["type"].Text())
			} else if m["type"].Has(">", "]") {
				f.declare(m["name"].Text(), "")
			}
		}
	}
}

func isArrow(norm string) bool { return norm == "=>" || norm == "->" }

// inSignature reports whether the name at i, before an arrow, is the result type
// of the last function or the label of a case, and so no parameter.
func (f *File) inSignature(i int) bool {
	return f.All().At(i-1).Norm == "case" || len(f.Funcs) > 0 && f.Funcs[len(f.Funcs)-1].Block.From == i+3
}

// function adds the function whose parameters are in the parentheses, if any is.
func (f *File) function(parens Span) {
	all, before := f.All(), parens.At(-1)
	open := parens.To
	if next := parens.Next(); next == "throws" || next == ":" && f.Is(lang.TypeScript) {
		open = f.skipType(open + 1)
	}
	result := all.Slice(parens.To+1, open)
	arrow := isArrow(all.At(open).Norm)
	if arrow {
		open++
	}
	named := before.Kind == Name || before.Norm == ">" || before.Norm == "function"
	if all.At(open).Norm != "{" || !arrow && (!named || f.constructs(parens.From-1)) {
		return
	}
	fn := f.addFunction(parens.From, open)
	if !arrow && before.Kind == Name {
		fn.Name = before.Text
	} else if m := fn.Span.Before(parens).Find("$name ="); len(m) > 0 {
		fn.Name = m[0]["name"].Name()
	}
	if f.Is(lang.TypeScript) {
		fn.Result = result.String()
	} else if f.Is(lang.Java) && !arrow {
		fn.Result = parens.At(-2).Text
	}
	for _, p := range splitParams(parens.Slice(1, parens.Len()-1)) {
		if f.Is(lang.Java) {
			typ := strings.TrimPrefix(p.Slice(0, p.Len()-1).String(), "final ")
			fn.Params = append(fn.Params, Param{p, p.Name(), typ})
		} else {
			fn.Params = append(fn.Params, namedFirst(p))
		}
	}
}

// constructs reports whether the type that ends at i follows new or record, in
// which case the braces after it hold a class.
func (f *File) constructs(i int) bool {
	all := f.All()
	for all.At(i).Kind == Name || slices.Contains([]string{".", "<", ">", ",", "?"}, all.At(i).Norm) {
		if all.At(i).Text == "record" && f.Is(lang.Java) && all.At(i+1).Kind == Name {
			return true
		}
		i--
	}
	return all.At(i).Norm == "new"
}

// skipType returns the index after the type, or list of types, that starts at i.
func (f *File) skipType(i int) int {
	all, depth := f.All(), 0
	for ; i < all.Len(); i = all.skip(i) {
		switch t := all.At(i); {
		case t.Norm == "<":
			depth++
		case t.Norm == ">":
			depth--
		case t.closes() || t.Norm == ";" || t.Norm == "=":
			return i
		case depth > 0:
		case t.Norm == "{" && !slices.Contains([]string{":", "|", "&"}, all.At(i-1).Norm),
			isArrow(t.Norm), f.Is(lang.TypeScript) && (t.Norm == "," || endsStatement(all, i)):
			return i
		}
	}
	return i
}

// splitParams cuts a parameter list at the commas outside angle brackets.
func splitParams(list Span) []Span {
	var params []Span
	depth := 0
	for _, piece := range list.Split(",") {
		if depth > 0 {
			params[len(params)-1].To = piece.To
		} else {
			params = append(params, piece)
		}
		depth += len(piece.Find("<")) - len(piece.Find(">"))
	}
	return params
}

// addFunction adds the function that has its parameters and its opening brace at
// these indexes.
func (f *File) addFunction(params, open int) *Func {
	all, start := f.All(), params
	for start > 0 && !all.At(start).startsLine {
		start--
	}
	fn := &Func{Span: all.Slice(start, all.skip(open)), Block: all.Slice(open+1, all.skip(open)-1)}
	fn.Async, fn.Body = all.Slice(start, params).Has("async"), readBlock(fn.Block)
	f.Funcs = append(f.Funcs, fn)
	return fn
}

func readBlock(rest Span) []*Stmt {
	var stmts []*Stmt
	for rest.Len() > 0 {
		s := readStatement(rest)
		stmts = append(stmts, s)
		rest = rest.After(s.Span)
	}
	return stmts
}

// clausesOf gives the compound statements, each with the clauses that it takes.
var clausesOf = map[string][]string{
	"if": {"else"}, "try": {"catch", "finally"}, "do": nil, "for": nil, "while": nil, "switch": nil,
	"synchronized": nil,
}

// readStatement reads the statement that starts rest, which is not empty.
func readStatement(rest Span) *Stmt {
	first := rest.At(0).Norm
	if first == "{" {
		s := &Stmt{Span: rest.Slice(0, rest.skip(0)), Head: rest.Slice(0, 0), Block: rest.Slice(1, rest.skip(0)-1)}
		s.Body = readBlock(s.Block)
		return s
	}
	clauses, compound := clausesOf[first]
	if !compound {
		return simple(rest.Slice(0, simpleLength(rest)))
	}
	s := readClause(rest)
	for s.Span.To < rest.To && slices.Contains(clauses, s.Span.Next()) {
		clause := readClause(rest.After(s.Span))
		s.Clauses, s.Span.To = append(s.Clauses, clause), clause.Span.To
		if first == "if" {
			break
		}
	}
	if first == "do" && s.Span.To < rest.To {
		s.Span.To += simpleLength(rest.After(s.Span))
	}
	return s
}

// readClause reads a keyword, any head in parentheses, and a body.
func readClause(rest Span) *Stmt {
	s := &Stmt{Span: rest, Keyword: rest.At(0).Norm, Head: rest.Slice(0, 0), Block: rest.Slice(0, 0)}
	i := 1
	if s.Keyword == "for" && rest.At(i).Norm == "await" {
		i++
	}
	if rest.At(i).Norm == "(" && s.Keyword != "else" {
		s.Head, i = rest.Slice(i+1, rest.skip(i)-1), rest.skip(i)
	}
	if i >= rest.Len() {
		return s
	}
	body := readStatement(rest.Slice(i, rest.Len()))
	s.Span.To, s.Block, s.Body = body.Span.To, body.Span, []*Stmt{body}
	if rest.At(i).Norm == "{" {
		s.Block, s.Body = body.Block, body.Body
	}
	return s
}

// simpleLength returns how many tokens the simple statement at the start of rest
// has. The label of a case counts as a statement.
func simpleLength(rest Span) int {
	first := rest.At(0).Norm
	label := first == "case" || first == "default"
	for i := 0; i < rest.Len(); i = rest.skip(i) {
		if norm := rest.At(i).Norm; norm == ";" || label && (norm == ":" || norm == "->") {
			return i + 1
		}
		if i > 0 && !rest.File.Is(lang.Java) && endsStatement(rest, i) {
			return i
		}
	}
	return rest.Len()
}

// endsStatement reports whether JavaScript puts a semicolon before the token at i.
func endsStatement(span Span, i int) bool {
	last, next := span.At(i-1), span.At(i)
	complete := last.Kind != Operator && last.Kind != Keyword || last.closes() ||
		slices.Contains([]string{"++", "--", "!", ">", "return", "break", "continue", "null", "true", "false"},
			last.Norm)
	starts := next.Kind != Operator && !slices.Contains([]string{"in", "instanceof", "as"}, next.Norm) ||
		next.Norm == "++" || next.Norm == "--"
	return next.startsLine && complete && starts
}
