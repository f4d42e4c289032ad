package syntax

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"sort"
)

// A goReader turns the tree of go/parser into functions and statements.
type goReader struct {
	file      *File
	positions *token.File
}

func (f *File) parseGo() bool {
	set := token.NewFileSet()
	tree, err := parser.ParseFile(set, f.Path, f.Text, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	r := goReader{f, set.File(tree.Pos())}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			r.function(n, n.Name.Name, n.Recv, n.Type, n.Body)
		case *ast.FuncLit:
			r.function(n, "", nil, n.Type, n.Body)
		case *ast.StructType:
			for _, field := range r.params(n.Fields) {
				f.declare(field.Name, field.Type)
			}
		}
		return true
	})
	return true
}

func (r goReader) span(from, to token.Pos) Span {
	index := func(pos token.Pos) int {
		offset := r.positions.Offset(pos)
		return sort.Search(len(r.file.Tokens), func(i int) bool { return r.file.Tokens[i].Start >= offset })
	}
	return r.file.span(index(from), index(to))
}

func (r goReader) function(node ast.Node, name string, recv *ast.FieldList, signature *ast.FuncType,
	body *ast.BlockStmt) {
	if body == nil {
		return
	}
	fn := &Func{Span: r.span(node.Pos(), node.End()), Name: name, Params: r.params(signature.Params)}
	fn.Block, fn.Body = r.span(body.Lbrace+1, body.Rbrace), r.statements(body.List)
	if recv != nil && len(r.params(recv)) > 0 {
		fn.Receiver = r.params(recv)[0].Name
	}
	if signature.Results != nil {
		fn.Result = r.span(signature.Results.Pos(), signature.Results.End()).String()
	}
	r.file.Funcs = append(r.file.Funcs, fn)
}

func (r goReader) params(list *ast.FieldList) []Param {
	var params []Param
	for _, field := range list.List {
		for _, name := range field.Names {
			params = append(params, Param{r.span(name.Pos(), field.End()), name.Name, types.ExprString(field.Type)})
		}
	}
	return params
}

func (r goReader) statements(list []ast.Stmt) []*Stmt {
	var stmts []*Stmt
	for _, node := range list {
		if _, empty := node.(*ast.EmptyStmt); !empty {
			stmts = append(stmts, r.statement(node))
		}
	}
	return stmts
}

func (r goReader) statement(node ast.Stmt) *Stmt {
	s := simple(r.span(node.Pos(), node.End()))
	block := func(body *ast.BlockStmt) {
		s.Head = r.file.span(s.Span.From+1, r.span(body.Lbrace, body.Rbrace).From)
		s.Block, s.Body = r.span(body.Lbrace+1, body.Rbrace), r.statements(body.List)
	}
	clause := func(colon token.Pos, body []ast.Stmt) {
		s.Head = r.file.span(s.Span.From+1, r.span(colon, colon).From)
		s.Block, s.Body = r.span(colon+1, node.End()), r.statements(body)
	}
	switch n := node.(type) {
	case *ast.IfStmt:
		block(n.Body)
		s.Head = r.span(n.Cond.Pos(), n.Cond.End())
		if n.Else != nil {
			other := r.statement(n.Else)
			if other.Keyword == "if" {
				other = &Stmt{Span: other.Span, Head: other.Span.Slice(0, 0), Block: other.Span, Body: []*Stmt{other}}
			}
			other.Keyword = "else"
			s.Clauses = []*Stmt{other}
		}
	case *ast.BlockStmt:
		block(n)
	case *ast.ForStmt:
		block(n.Body)
	case *ast.RangeStmt:
		block(n.Body)
	case *ast.SwitchStmt:
		block(n.Body)
	case *ast.TypeSwitchStmt:
		block(n.Body)
	case *ast.SelectStmt:
		block(n.Body)
	case *ast.CaseClause:
		clause(n.Colon, n.Body)
	case *ast.CommClause:
		clause(n.Colon, n.Body)
	case *ast.LabeledStmt:
		return r.statement(n.Stmt)
	}
	return s
}
