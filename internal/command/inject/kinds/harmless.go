package kinds

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// This file holds the reasons, common to several kinds, why wrong code may do no harm.

// isPrivateFunc reports whether only the project's own code can call a function.
func isPrivateFunc(fn *syntax.Func) bool {
	f, signature := fn.Span.File, fn.Span.Before(fn.Block)
	switch {
	case fn.Name == "":
		return false
	case f.Is(lang.Go):
		return !token.IsExported(fn.Name) && fn.Name != "main" && fn.Name != "init"
	case f.Is(lang.Python):
		return strings.HasPrefix(fn.Name, "_") && !strings.HasSuffix(fn.Name, "__")
	case f.Is(lang.Java) || f.Indent(fn.Span.FirstLine()) != "":
		return signature.Has("private")
	}
	// A module keeps a function to itself if it only ever calls it.
	handedOn := func(name syntax.Span) bool { return !signature.Holds(name) && name.Next() != "(" }
	return f.All().Has("export", "exports") && !signature.Has("export", "exports", "=", ".") &&
		!slices.ContainsFunc(mentions(f, fn.Name), handedOn)
}

// mentions returns each place where a file has a name, as a member too.
func mentions(f *syntax.File, name string) []syntax.Span {
	var found []syntax.Span
	for i, t := range f.Tokens {
		if t.Text == name {
			found = append(found, f.All().Slice(i, i+1))
		}
	}
	return found
}

// isMentionedOutside reports whether the file has a name outside a function.
func isMentionedOutside(fn *syntax.Func, name string) bool {
	return slices.ContainsFunc(mentions(fn.Span.File, name), func(m syntax.Span) bool { return !fn.Span.Holds(m) })
}

// mayNeverRun reports whether a function is private, and its file does not use it.
func mayNeverRun(fn *syntax.Func) bool { return isPrivateFunc(fn) && !isMentionedOutside(fn, fn.Name) }

// mayNeverBeRead reports whether s sets a field of its own object that is not for
// other code to read, and that no other function of the file uses.
func mayNeverBeRead(s *syntax.Stmt, target syntax.Span) bool {
	f, field := target.File, target.Name()
	if !slices.Contains([]string{"this", "self", s.Func.Receiver}, target.At(0).Text) ||
		!f.Is(lang.Java) && !isPrivate(field, f) {
		return false
	}
	return !slices.ContainsFunc(f.Funcs, func(other *syntax.Func) bool {
		return !other.Span.Holds(s.Span) && other.Block.Has(field)
	})
}

// usesParam reports whether some code uses a parameter of a function, other than its object.
func usesParam(fn *syntax.Func, code syntax.Span) bool {
	return slices.ContainsFunc(code.Find("@name"), func(m syntax.Match) bool {
		return m["name"].Text() != "self" && fn.Param(m["name"].Text()) != nil
	})
}

// mayNeverFire reports whether the condition of s tests an argument of a private
// function, whose few callers may always pass a good one.
func mayNeverFire(s *syntax.Stmt) bool { return isPrivateFunc(s.Func) && usesParam(s.Func, s.Head) }

// isUsedEarlier reports whether a function makes, fills or tests a value before this use of
// it. That code may rule out an edge case, as a split rules out an empty list.
func isUsedEarlier(use syntax.Span) bool {
	return slices.ContainsFunc(use.File.Funcs, func(fn *syntax.Func) bool {
		return fn.Block.Holds(use) && len(fn.Block.Before(use).Uses(use)) > 0
	})
}

// isCaught reports whether an exception from some code may end in a catch clause
// around it, which would hide the failure.
func isCaught(code syntax.Span) bool {
	return slices.ContainsFunc(code.File.Stmts, func(s *syntax.Stmt) bool {
		return s.Keyword == "catch" && s.Parent != nil && s.Parent.Block.Holds(code) &&
			(s.Last() == nil || s.Last().Keyword != "throw")
	})
}

// failsAnyway reports whether the code after a guard is likely to fail where the
// guard would have. Without the guard, only the wording of the error would change.
func failsAnyway(guard *syntax.Stmt) bool {
	next := guard
	for len(next.After) == 0 && next.Parent != nil {
		next = next.Parent
	}
	if len(next.After) > 0 && next.After[0].Keyword == "throw" {
		return true
	}
	// A value that is missing or of the wrong type fails in most code that works with it.
	return slices.ContainsFunc(guard.Head.Split("&&", "||"), func(part syntax.Span) bool {
		name, _ := nullTest(part)
		return name.Len() > 0 || part.Has("typeof", "instanceof", "isinstance", "callable", "hasattr", "!in") ||
			typePredicate.MatchString(part.Match("! $test ( $x )")["test"].Name())
	})
}

// typePredicate matches names such as isArray and isFunction.
var typePredicate = regexp.MustCompile(`^is[A-Z][a-z]+$`)
