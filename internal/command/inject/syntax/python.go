package syntax

import "slices"

// A pythonReader reads statements from logical lines, which may go on over
// several lines of text inside brackets or after a backslash.
type pythonReader struct {
	file  *File
	lines []Span
}

func (f *File) parsePython() {
	r := &pythonReader{file: f}
	all, start := f.All(), 0
	for i := 0; i < all.Len(); {
		i = all.skip(i)
		if i == all.Len() || all.At(i).startsLine && all.At(i-1).Norm != `\` {
			r.lines = append(r.lines, all.Slice(start, i))
			start = i
		}
	}
	r.block(0)
}

// block reads the statements that are indented by at least so many bytes.
func (r *pythonReader) block(indent int) []*Stmt {
	var stmts []*Stmt
	for len(r.lines) > 0 && len(r.file.Indent(r.lines[0].FirstLine())) >= indent {
		s := r.statement()
		if len(stmts) > 0 && slices.Contains([]string{"elif", "else", "catch", "finally"}, s.Keyword) {
			last := stmts[len(stmts)-1]
			last.Clauses, last.Span.To = append(last.Clauses, s), s.Span.To
		} else {
			stmts = append(stmts, s)
		}
	}
	return stmts
}

func (r *pythonReader) statement() *Stmt {
	line := r.lines[0]
	r.lines = r.lines[1:]
	s := simple(line)
	if line.Name() != ":" {
		// A compound statement on one line is not taken apart.
		if slices.Contains([]string{"if", "for", "while", "with", "try", "def", "class"}, s.Keyword) {
			s.Keyword = "other"
		}
		return s
	}
	async := s.Keyword == "async"
	s.Head = line.Slice(1, line.Len()-1)
	if async {
		s.Keyword = line.At(1).Norm
		s.Head.From++
	}
	s.Body = r.block(len(r.file.Indent(line.FirstLine())) + 1)
	if len(s.Body) > 0 {
		s.Block = s.Body[0].Span.Through(s.Last().Span)
		s.Span.To = s.Block.To
	}
	if s.Keyword == "def" {
		r.function(s, async)
	}
	if s.Keyword == "def" || s.Keyword == "class" {
		s.Head, s.Body = line.Slice(0, 0), nil
	}
	return s
}

func (r *pythonReader) function(s *Stmt, async bool) {
	fn := &Func{Span: s.Span, Name: s.Head.At(0).Text, Async: async, Block: s.Block, Body: s.Body}
	if m := s.Head.Match("@name ( *params )", "@name ( *params ) -> *result", "@name ( ) -> *result"); m != nil {
		fn.Result = m["result"].String()
		for _, p := range m["params"].Split(",") {
			fn.Params = append(fn.Params, namedFirst(p))
		}
	}
	r.file.Funcs = append(r.file.Funcs, fn)
}

// namedFirst reads a parameter of the form "name: type = default". Its Name is
// "" if it has another form.
func namedFirst(span Span) Param {
	if m := span.Match("$name ? : *type"); m != nil {
		return Param{span, m["name"].Text(), m["type"].String() + " | undefined"}
	}
	m := span.Match("$name", "$name = *default", "$name : *type = *default", "$name : *type")
	return Param{span, m["name"].Text(), m["type"].String()}
}
