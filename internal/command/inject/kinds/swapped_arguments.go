package kinds

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// wellKnown gives calls whose arguments a and b have one type, and an order that
// any reviewer knows.
var wellKnown = []struct {
	languages []lang.Language
	pattern   string
	order     string
}{
	{[]lang.Language{lang.Go}, "strings . " +
		"@f:HasPrefix|HasSuffix|Contains|TrimPrefix|TrimSuffix|Split|Index|LastIndex|Cut ( *a , 'b )",
		"the text first, and then what to look for in it"},
	{[]lang.Language{lang.Go}, ". Header . @f:Set|Add ( 'a , $b )", "the header's name first, and then its value"},
	{[]lang.Language{lang.Go}, ". Header ( ) . @f:Set|Add ( 'a , $b )", "the header's name first, and then its value"},
	{[]lang.Language{lang.Python}, "@f:isinstance|issubclass ( $a , $b )", "the value first, and then the class"},
	{[]lang.Language{lang.Python}, "@f:getattr|hasattr ( $a , 'b", "the object first, and then the attribute's name"},
	{[]lang.Language{lang.Python}, "re . @f:match|search|fullmatch|findall|split ( 'a , $b )",
		"the pattern first, and then the text"},
	{[]lang.Language{lang.JavaScript}, ". @f:setHeader|setRequestHeader|setAttribute|setItem ( 'a , $b )",
		"the name first, and then the value"},
	{[]lang.Language{lang.JavaScript}, ". @f:addEventListener|removeEventListener|on|once ( 'a , $b )",
		"the event's name first, and then the listener"},
	{[]lang.Language{lang.JavaScript, lang.TypeScript}, ". @f:slice ( @a:0 , $b )",
		"the start first, and then the end"},
	{[]lang.Language{lang.Java}, ". @f:substring ( @a:0 , $b )", "the start first, and then the end"},
}

// swappedArguments swaps two arguments of a well-known function, or of one whose
// definition in the diff has parameters of the same names.
func swappedArguments(c *Change, s *syntax.Stmt) *Defect {
	swapped := func(function, a, b syntax.Span, order string) *Defect {
		return defect(a.Through(b), all(replace(a, b.Text()), replace(b, a.Text())),
			"The arguments %s and %s of %s() are swapped%s. It takes %s, so the call fails or gives the wrong result.",
			b, a, function, inFunc(s), order)
	}
	for _, call := range s.Head.Calls() {
		if len(call.Args) < 2 {
			continue
		}
		fn := c.definition(s, call)
		if fn == nil {
			continue
		}
		params := slices.DeleteFunc(slices.Clone(fn.Params),
			func(p syntax.Param) bool { return p.Name == "self" || p.Name == "cls" })
		for i := 1; i < min(len(params), len(call.Args)); i++ {
			a, b, first, second := call.Args[i-1], call.Args[i], params[i-1], params[i]
			if isNamed(a, first.Name) && isNamed(b, second.Name) &&
				(!c.isTyped() || first.Type != "" && first.Type == second.Type) &&
				!areInterchangeable(first.Name, second.Name) {
				return swapped(call.Callee, a, b, first.Name+" first, and then "+second.Name).
					provedBy(fn.Span.Before(fn.Block))
			}
		}
	}
	for _, known := range wellKnown {
		if !c.file.Is(known.languages...) {
			continue
		}
		for _, m := range s.Head.Find(known.pattern) {
			if m["b"].Next() == ")" || m["b"].Next() == "," {
				return swapped(m["f"], m["a"], m["b"], known.order)
			}
		}
	}
	return nil
}

// isNamed reports whether an argument is a variable or field with a parameter's name.
func isNamed(arg syntax.Span, name string) bool {
	return arg.Match("$x") != nil && name != "" && strings.EqualFold(strings.TrimLeft(arg.Name(), "_"), name)
}

// areInterchangeable reports whether two parameters are named like those of a
// comparison, whose order may not matter.
func areInterchangeable(a, b string) bool {
	return len(a) < 2 || strings.TrimRight(a, "0123456789AB") == strings.TrimRight(b, "0123456789AB") ||
		slices.Contains([]string{"left", "lhs", "first"}, a)
}
