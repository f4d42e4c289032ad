package patterns

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// An expr is a regular expression with a cheap test that rules out most text.
// Searching for a literal is some hundred times faster than running an
// expression, and nearly every line matches no rule.
type expr struct {
	*regexp.Regexp
	// needs lists sets of lower-case literals. Text that matches holds at least
	// one literal of each set.
	needs [][]string
}

// UnmarshalText compiles an expression. Line breaks in it are only layout.
func (e *expr) UnmarshalText(text []byte) error {
	source := strings.ReplaceAll(string(text), "\n", "")
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return err
	}
	e.needs = needs(tree)
	e.Regexp, err = regexp.Compile(source)
	return err
}

// possible reports whether e could match text, given in lower case.
func (e *expr) possible(lower string) bool {
	for _, set := range e.needs {
		if !slices.ContainsFunc(set, func(literal string) bool { return strings.Contains(lower, literal) }) {
			return false
		}
	}
	return true
}

// matches reports whether e occurs in s. A nil expr occurs nowhere.
func (e *expr) matches(s *statement) bool {
	return e != nil && e.possible(s.lower) && e.MatchString(s.text)
}

// group returns the text of the first group with this name that took part in a
// match, given by its offsets.
func (e *expr) group(name, text string, match []int) string {
	for i, called := range e.SubexpNames() {
		if called == name && match[2*i] >= 0 {
			return text[match[2*i]:match[2*i+1]]
		}
	}
	return ""
}

// needs returns the sets of literals that re requires, the most telling first.
func needs(re *syntax.Regexp) [][]string {
	switch re.Op {
	case syntax.OpLiteral:
		return [][]string{{strings.ToLower(string(re.Rune))}}
	case syntax.OpCapture, syntax.OpPlus:
		return needs(re.Sub[0])
	case syntax.OpConcat:
		var sets [][]string
		for _, sub := range re.Sub {
			sets = append(sets, needs(sub)...)
		}
		slices.SortStableFunc(sets, func(a, b []string) int { return shortest(b) - shortest(a) })
		return sets
	case syntax.OpAlternate:
		var union []string
		for _, sub := range re.Sub {
			sets := needs(sub)
			if len(sets) == 0 {
				return nil
			}
			union = append(union, sets[0]...)
		}
		return [][]string{union}
	default:
		return nil
	}
}

func shortest(set []string) int {
	return len(slices.MinFunc(set, func(a, b string) int { return len(a) - len(b) }))
}
