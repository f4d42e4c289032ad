package kinds

import (
	"errors"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// finishGo returns the text of a Go file with a defect, formatted if the real file
// is. It reports false if the file has a type error or an unused name that the real
// one lacks, or if formatting would move lines or touch those of other commits.
func (c *Change) finishGo(broken *syntax.File) (string, bool) {
	known := goProblems(c.file.Text)
	for problem, n := range goProblems(broken.Text) {
		if n > known[problem] {
			return "", false
		}
	}
	if gofmt(c.file) != c.file.Text {
		return broken.Text, true
	}
	formatted, v := gofmt(broken), viewOf(c.before, broken.Text)
	lines := strings.SplitAfter(formatted, "\n")
	for i, line := range lines {
		if line != broken.Line(i+1) && v.ops[i+1] != '+' {
			return "", false
		}
	}
	return formatted, len(lines) == broken.LineAt(len(broken.Text))
}

// gofmt returns the formatted text with the file's own line breaks.
func gofmt(f *syntax.File) string {
	formatted, _ := format.Source([]byte(f.Text)) // the file has been parsed
	return strings.ReplaceAll(string(formatted), "\n", lineBreak(f))
}

// goProblems counts what the type checker finds in a file on its own, by message.
// It knows nothing of other files and packages, and says nothing of values that
// come from them.
func goProblems(text string) map[string]int {
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, "", text, parser.SkipObjectResolution)
	if err != nil {
		return map[string]int{err.Error(): 1}
	}
	problems := map[string]int{}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok {
			problems[goPosition.ReplaceAllString(e.Msg, "")]++
		}
	}}
	_, _ = config.Check("", set, []*ast.File{file}, info) // Error has counted what this returns
	// After an error, the checker keeps quiet about unused variables.
	assigned := map[*ast.Ident]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if assign, ok := node.(*ast.AssignStmt); ok {
			for _, target := range assign.Lhs {
				if name, ok := target.(*ast.Ident); ok {
					assigned[name] = true
				}
			}
		}
		return true
	})
	read := map[types.Object]bool{}
	for name, object := range info.Uses {
		read[object] = read[object] || !assigned[name]
	}
	for name, object := range info.Defs {
		if object != nil && !read[object] && name.Name != "_" && !name.IsExported() {
			problems[name.Name+" is unused"]++
		}
	}
	return problems
}

var (
	goPosition = regexp.MustCompile(`\d+:\d+`)
	// goVersion is the end of an import path that is no part of the package's name.
	goVersion = regexp.MustCompile(`[./]v\d+$`)
)

// goImportOf returns the import of a package by its name, or an empty span.
func goImportOf(f *syntax.File, name string) syntax.Span {
	for _, m := range f.All().Find("import ( *list )", "import 'list", "import $alias 'list") {
		list := m["list"]
		for i := range list.Len() {
			spec := list.Slice(i, i+1)
			importPath, ok := spec.At(0).Literal()
			local := strings.TrimPrefix(path.Base(goVersion.ReplaceAllString(importPath, "")), "go-")
			if spec.At(-1).Kind == syntax.Name {
				spec, local = spec.Slice(-1, 1), spec.At(-1).Text
			}
			if spec.Prev() == "import" {
				spec.From--
			}
			if ok && local == name {
				return spec
			}
		}
	}
	return syntax.Span{}
}
