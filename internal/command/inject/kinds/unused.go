package kinds

import (
	"go/token"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// unusedImports looks at each name of which the edits take a use away. It returns
// further edits that remove the imports which have no use left. It reports false
// if any other name has none, since that would point to the defect.
func (c *Change) unusedImports(broken *syntax.File, edits []edit) ([]edit, bool) {
	var more []edit
	seen := map[string]bool{"self": true, "this": true, "cls": true, "_": true}
	whole := c.file.All()
	for i, t := range c.file.Tokens {
		touched := slices.ContainsFunc(edits, func(e edit) bool { return e.start < t.End() && t.Start < e.end })
		if t.Kind != syntax.Name || !touched || seen[t.Text] {
			continue
		}
		seen[t.Text] = true
		name := whole.Slice(i, i+1)
		member := name.Prev() == "." || name.Prev() == "?."
		if !member && !c.file.Is(lang.Go) && isUnread(broken, name, moved(t.Start, edits)) {
			return nil, false
		}
		if spec := c.importOf(t.Text); spec.Len() > 0 && !member {
			if countUses(broken, t.Text) > len(spec.Uses(name)) {
				continue
			}
			removal := c.removeImport(spec)
			if removal == nil || !c.addsAll(removal) || slices.ContainsFunc(more, removal[0].touches) {
				return nil, false
			}
			more = append(more, removal...)
		} else if (!member || isPrivate(t.Text, c.file)) && onlyDeclared(broken, t.Text) {
			return nil, false
		}
	}
	return more, true
}

// isUnread reports whether the function around an offset declares or assigns a
// name, and never reads it. For Go, the type checker knows better.
func isUnread(f *syntax.File, name syntax.Span, offset int) bool {
	for _, fn := range f.Funcs {
		if offset < fn.Span.Start() || offset > f.LineStart(fn.Span.LastLine()+1) {
			continue
		}
		uses := fn.Span.Uses(name)
		read := func(use syntax.Span) bool {
			isKey := use.Next() == ":" && (use.Prev() == "{" || use.Prev() == ",")
			// The first use may be a declaration of any form.
			return use.Next() != "=" && !isKey && (use != uses[0] || use.Next() == "." || use.Next() == "(")
		}
		if len(uses) > 0 && !slices.ContainsFunc(uses, read) {
			return true
		}
	}
	return false
}

// isPrivate reports whether a member looks like one that other files do not use.
func isPrivate(name string, f *syntax.File) bool {
	if f.Is(lang.Go) {
		return !token.IsExported(name)
	}
	return strings.HasPrefix(name, "_") || slices.ContainsFunc(f.Tokens, func(t syntax.Token) bool {
		return t.Text == name && strings.Contains(f.Line(f.LineAt(t.Start)), "private ")
	})
}

// countUses counts a name where it is not a member.
func countUses(f *syntax.File, name string) int {
	n := 0
	for i, t := range f.Tokens {
		if t.Text == name && (i == 0 || f.Tokens[i-1].Norm != ".") {
			n++
		}
	}
	return n
}

// onlyDeclared reports whether a name occurs just once, outside the body of any
// function.
func onlyDeclared(f *syntax.File, name string) bool {
	found := mentions(f, name)
	return len(found) == 1 && !slices.ContainsFunc(f.Funcs,
		func(fn *syntax.Func) bool { return fn.Block.Holds(found[0]) })
}

// importOf returns the import that brings in a name or, if that brings in others
// too, the name in its list. The span is empty if there is none.
func (c *Change) importOf(name string) syntax.Span {
	if c.file.Is(lang.Go) {
		return goImportOf(c.file, name)
	}
	for _, m := range c.file.All().Find(imports[c.file.Language]...) {
		whole, list := m[""], m["names"]
		// Python's list goes on to the end of the line.
		for c.file.Is(lang.Python) && list.Next() == "," {
			whole.To, list.To = whole.To+2, list.To+2
		}
		if whole.Next() == ";" {
			whole.To++
		}
		names := list.Split(",")
		i := slices.IndexFunc(names, func(each syntax.Span) bool { return each.Name() == name })
		switch {
		case i >= 0 && len(names) == 1:
			return whole
		case i >= 0:
			return names[i]
		}
	}
	return syntax.Span{}
}

var (
	imports = map[lang.Language][]string{
		lang.Python: {"from $module import ( *names )", "from . $module import ( *names )",
			"from $module import @names", "from . $module import @names", "import @names"},
		lang.Java:       {"import $names ;", "import static $names ;"},
		lang.JavaScript: scriptImports,
		lang.TypeScript: scriptImports,
	}
	scriptImports = []string{
		"import @names from 'module", "import { *names } from 'module",
		"const|var @names = require ( 'module )", "const { *names } = require ( 'module )",
	}
)

// removeImport takes out what importOf returned.
func (c *Change) removeImport(spec syntax.Span) []edit {
	withComma := spec.Slice(0, spec.Len()+1)
	switch {
	case commentStart(spec) < spec.FirstLine() && ownsLines(spec):
		return nil // the comment may be the file's licence
	case spec.Next() == "," && ownsLines(withComma):
		return c.removeLines(withComma)
	case spec.Next() == ",":
		return cutUpTo(spec, spec.Slice(spec.Len()+1, spec.Len()+2))
	case spec.Prev() == "," && spec.Next() != ".":
		return cutAfter(spec.Slice(-2, -1), spec)
	}
	return c.removeLines(spec)
}
