package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// lengths are the ways to write the length of $xs.
var lengths = []string{"len ( $xs )", "$xs . length|size ( )", "$xs . length"}

// withLength returns a pattern for each way to write a length in place of LEN.
func withLength(patterns ...string) []string {
	var filled []string
	for _, pattern := range patterns {
		for _, length := range lengths {
			filled = append(filled, strings.ReplaceAll(pattern, "LEN", length))
		}
	}
	return filled
}

var (
	loopUp    = withLength("*init 0 ; $i @op:< LEN ; *step")
	loopDown  = withLength("*init LEN - 1 ; $i @op:>= 0 ; *step")
	lastIndex = withLength("$xs [ LEN @op:- 1 ]", "$xs . get|charAt ( LEN @op:- 1 )")
	inBounds  = withLength("$i @op:< LEN", "$i @op:>= LEN")
	notEmpty  = withLength("LEN > @n:0")
)

// offByOne moves a bound by one, where the code beside it shows the right bound.
func offByOne(c *Change, s *syntax.Stmt) *Defect {
	wrong := func(at syntax.Span, edits []edit, consequence string, args ...any) *Defect {
		args = append([]any{strings.Join(strings.Fields(applyWithin(at, edits)), " "), inFunc(s)}, args...)
		return defect(at, edits, "Off-by-one error in %s%s. "+consequence, args...)
	}
	const past = "The index can equal the length, so %s reads one past the end and is out of bounds."
	if m := s.Head.Match(loopUp...); m != nil && s.Keyword == "for" {
		if read := element(s.Block, m["xs"], m["i"].Text()); read.Len() > 0 {
			return wrong(s.Head.Split(";")[1], replace(m["op"], "<="), past, read).provedBy(read)
		}
	}
	if m := s.Head.Match(loopDown...); m != nil && s.Keyword == "for" {
		if read := element(s.Block, m["xs"], m["i"].Text()); read.Len() > 0 {
			return wrong(s.Head.Split(";")[1], replace(m["op"], ">"),
				"The loop stops before index 0, so it skips the first element of %s.", m["xs"]).provedBy(read)
		}
	}
	if m := s.Head.Match("$i in range ( len ( $xs @end:) )"); m != nil && s.Keyword == "for" {
		if read := element(s.Block, m["xs"], m["i"].Text()); read.Len() > 0 {
			return wrong(s.Head, insertAfter(m["end"], " + 1"), past, read).provedBy(read)
		}
	}
	if s.Keyword == "if" || s.Keyword == "while" || s.Keyword == "for" {
		if d := offByOneTest(s, wrong); d != nil {
			return d
		}
	}
	for _, m := range s.Head.Find(lastIndex...) {
		if !isAssigned(m[""]) || c.file.Is(lang.Go, lang.Java) {
			return wrong(m[""], cutAfter(m["op"].Slice(-1, 0), m["op"].Slice(1, 2)),
				"The last element of %s is at its length minus 1, so this index is always out of bounds.", m["xs"])
		}
	}
	return nil
}

// offByOneTest moves the bound in the condition of an if or a while.
func offByOneTest(s *syntax.Stmt, wrong func(syntax.Span, []edit, string, ...any) *Defect) *Defect {
	const past = "An index that equals the length passes the check, so %s reads one past the end and is out of bounds."
	for _, part := range s.Head.Split("&&", "||") {
		if m := part.Match(inBounds...); m != nil {
			protected, operator := s.Head.After(part).Through(s.Block), "<="
			if m["op"].Has(">=") {
				protected, operator = s.Rest(), ">"
			}
			read := element(protected, m["xs"], m["i"].Text())
			if read.Len() > 0 && (m["op"].Has("<") && !s.Head.Has("||") ||
				m["op"].Has(">=") && isGuard(s) && !s.Head.Has("&&")) {
				return wrong(part, replace(m["op"], operator), past, read).provedBy(read)
			}
		}
		if m := part.Match(notEmpty...); m != nil && !s.Head.Has("||") && !isUsedEarlier(m["xs"]) {
			protected := s.Head.After(part).Through(s.Block)
			if read := cmp.Or(element(protected, m["xs"], "0"), element(protected, m["xs"], "-1")); read.Len() > 0 {
				return wrong(part, replace(m["n"].Slice(-1, 0), ">="), "The test is always true, "+
					"so %s is out of bounds when %s is empty.", read, m["xs"]).provedBy(read)
			}
		}
		const search = "*text . indexOf|find ( *args ) "
		if m := part.Match(search+"@op:!=|> - 1", search+"@op:>= 0"); m != nil && !isUsedEarlier(m["text"]) {
			return wrong(part, replace(m["op"].Through(part), "> 0"),
				"A match at index 0, the start of %s, is treated as not found.", m["text"])
		}
	}
	return nil
}

// element returns the first place in some code that reads xs at an index. The span is
// empty if there is none, or if a wrong index may do no harm there.
func element(code, xs syntax.Span, index string) syntax.Span {
	for _, m := range code.Find("$xs [ *i ]", "$xs . get|charAt|charCodeAt ( *i )") {
		if !m["xs"].Equal(xs) || m["i"].Text() != index {
			continue
		}
		// JavaScript reads undefined past the end, which is merely unequal to what is looked for.
		compared := m[""].Slice(-1, 0).Has("==", "!=") || m[""].Next() == "==" || m[""].Next() == "!="
		if compared && code.File.Is(lang.JavaScript, lang.TypeScript) || isCaught(m[""]) ||
			mayGuard(code.Before(m[""]), xs, m["i"]) {
			break
		}
		return m[""]
	}
	return syntax.Span{}
}

// mayGuard reports whether the code between a bound and a read may bound the read again:
// it tests the length of xs, or compares the index.
func mayGuard(between, xs, index syntax.Span) bool {
	comparisons := []string{"<", "<=", ">", ">=", "==", "!="}
	compared := func(use syntax.Span) bool {
		return slices.Contains(comparisons, use.Prev()) || slices.Contains(comparisons, use.Next())
	}
	// Reading another element tells nothing of the length. Any other use may.
	return slices.ContainsFunc(between.Uses(xs), func(use syntax.Span) bool { return use.Next() != "[" }) ||
		index.At(0).Kind == syntax.Name && slices.ContainsFunc(between.Uses(index), compared)
}
