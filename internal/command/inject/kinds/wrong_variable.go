package kinds

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
)

// wrongVariable makes the slip of copy and paste: the second of two like
// statements keeps a name from the first.
func wrongVariable(c *Change, s *syntax.Stmt) *Defect {
	if d := wrongField(c, s); d != nil || len(s.Before) == 0 {
		return d
	}
	first := s.Before[len(s.Before)-1]
	if isPlainIf(first) && isPlainIf(s) && len(typeTests(s.Head)) == 0 && len(typeTests(first.Head)) == 0 {
		return wrongTest(s, first)
	}
	const copies = "$target = $source"
	a, b := first.Head.Match(copies), s.Head.Match(copies)
	if a == nil || b == nil || !isCopy(a) || !isCopy(b) || !c.sameType(a["source"], b["source"]) ||
		a["source"].Name() == b["source"].Name() || mayNeverBeRead(s, b["target"]) {
		return nil
	}
	if b["source"].Len() > 1 || len(s.Func.Block.Uses(b["source"])) > 1 {
		return copiedFrom(s, b["target"], b["source"], a["source"]).provedBy(first.Head)
	}
	// A parameter has to stay in use, so the slip is in the target. A compiler may
	// insist that each field is set once.
	if c.file.Is(lang.Java, lang.TypeScript) {
		return nil
	}
	return defect(s.Head, replace(b["target"], a["target"].Text()),
		"Copy-paste error%s: %s is assigned to %s, the wrong field, "+
			"instead of %s. That overwrites %s, and %s is never set.",
		inFunc(s), b["source"], a["target"], b["target"], a["target"], b["target"]).provedBy(first.Head)
}

// isCopy reports whether an assignment sets a field from a value of the same name.
func isCopy(m syntax.Match) bool {
	return m["target"].Len() > 1 && isNamed(m["source"], strings.TrimLeft(m["target"].Name(), "_"))
}

func copiedFrom(s *syntax.Stmt, target, right, wrong syntax.Span) *Defect {
	return defect(target.Through(right), replace(right, wrong.Text()),
		"Copy-paste error%s: %s is set from the wrong variable, %s instead of %s, so it gets the wrong value.",
		inFunc(s), target, wrong, right)
}

// wrongField does the same to two neighbours in a literal or a list of named
// arguments.
func wrongField(c *Change, s *syntax.Stmt) *Defect {
	for _, m := range s.Head.Find("@key1 @is::|= $value1 , @key2 @is::|= $value2 ,|)|}") {
		first, second := m["value1"], m["value2"]
		if isNamed(first, m["key1"].Text()) && isNamed(second, m["key2"].Text()) && c.sameType(first, second) &&
			c.adds(second.FirstLine()) {
			return copiedFrom(s, m["key2"], second, first).provedBy(first)
		}
	}
	return nil
}

// wrongTest repeats the condition of one if in the next, where the two differ in
// one name, and each body is about its own name.
func wrongTest(s, first *syntax.Stmt) *Defect {
	if s.Head.Len() != first.Head.Len() || s.Head.Has("&&", "||") {
		return nil
	}
	var right, wrong syntax.Span
	for i := range s.Head.Len() {
		if s.Head.At(i).Text == first.Head.At(i).Text {
			continue
		}
		if right.Len() > 0 || s.Head.At(i).Kind != syntax.Name || first.Head.At(i).Kind != syntax.Name {
			return nil
		}
		right, wrong = s.Head.Slice(i, i+1), first.Head.Slice(i, i+1)
	}
	if right.Len() == 0 || !s.Block.Has(right.Text()) || s.Block.Has(wrong.Text()) || !first.Block.Has(wrong.Text()) {
		return nil
	}
	// A default that is not filled in here is often filled in by later code.
	if target, _ := assignment(s.Body[0]); len(s.Head.Uses(target)) > 0 {
		return nil
	}
	return defect(s.Head, replace(right, wrong.Text()), "Copy-paste error%s: the condition %s is repeated, "+
		"and checks the wrong variable, %s instead of %s. The code for %s runs or is skipped in the wrong cases.",
		inFunc(s), first.Head, wrong, right, right).provedBy(first.Head, s.Span)
}
