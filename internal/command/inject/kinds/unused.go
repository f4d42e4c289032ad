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
		if line := c.importOf(t.Text); line.Len() > 0 && !member {
			if countUses(broken, t.Text) > len(line.Uses(name)) {
				continue
			}
			removal := c.removeLines(line)
			if removal == nil || line.Has(",") || !c.adds(line.FirstLine()) || commentStart(line) < line.FirstLine() {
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
			// The first use may be a declaration of any form.
			return use.Next() != "=" && (use != uses[0] || use.Next() == "." || use.Next() == "(")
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
	var found []syntax.Span
	for i, t := range f.Tokens {
		if t.Text == name {
			found = append(found, f.All().Slice(i, i+1))
		}
	}
	return len(found) == 1 && !slices.ContainsFunc(f.Funcs, func(fn *syntax.Func) bool { return fn.Block.Holds(found[0]) })
}

// importOf returns the import that brings in a name, or an empty span.
func (c *Change) importOf(name string) syntax.Span {
	patterns := map[lang.Language][]string{
		lang.Python:     {"from $module import @name", "import @name"},
		lang.Java:       {"import $name ;", "import static $name ;"},
		lang.JavaScript: scriptImports,
		lang.TypeScript: scriptImports,
	}[c.file.Language]
	if c.file.Is(lang.Go) {
		return goImportOf(c.file, name)
	}
	for _, m := range c.file.All().Find(patterns...) {
		line := m[""]
		if line.Next() == ";" {
			line.To++
		}
		if m["name"].Name() == name {
			return line
		}
	}
	return syntax.Span{}
}

var scriptImports = []string{
	"import @name from 'module", "import { @name } from 'module", "const|var @name = require ( 'module )",
}
