package origin

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A fileHistory relates four versions of a file: before and after a suspect, and
// before and after the fix.
type fileHistory struct {
	// made is the suspect's change, since is all from then to the fix, and fix is the fix's.
	made, since, fix *source.Comparison
	// removed holds the tokens of short runs of lines that the suspect took out of any file.
	removed [][]string
}

// reach is how many lines on either side of an edit count as its surroundings.
const reach = 15

// caused reports whether the suspect made one of the fix's edits necessary.
func (h fileHistory) caused(e source.Edit) bool {
	if e.Old.Len() == 0 && h.fix.New.IsImport(e.New.From) {
		return h.firstUsed(e)
	}
	site := h.site(e)
	then, ok := h.linesThen(site)
	if !ok || !h.surroundingsLasted(site) {
		return false
	}
	if h.restores(e, then) {
		return true
	}
	if h.fix.Adds(e) {
		return !h.replacedCode(then) && h.leftOut(e, then)
	}
	return h.wrote(e, then)
}

// site returns the lines that an edit corrects or, if it only adds, the code on
// either side of it in the same function.
func (h fileHistory) site(e source.Edit) []int {
	old := h.fix.Old
	var lines []int
	for i := e.Old.From; i < e.Old.To; i++ {
		if !old.IsTrivial(i) {
			lines = append(lines, i)
		}
	}
	if len(lines) > 0 {
		return lines
	}
	function, inside := h.fix.Enclosing(e)
	if !inside {
		function = source.Span{To: len(old.Lines)}
	}
	for _, side := range [...]struct{ from, step int }{{e.Old.From - 1, -1}, {e.Old.To, 1}} {
		for i := side.from; i >= function.From && i < function.To; i += side.step {
			if !old.IsTrivial(i) {
				lines = append(lines, i)
				break
			}
		}
	}
	return lines
}

// linesThen returns where the lines stood after the suspect. It is not ok if most
// of them came later.
func (h fileHistory) linesThen(lines []int) (then []int, ok bool) {
	for _, i := range lines {
		if from := h.since.OldLines(i); from.Len() > 0 {
			then = append(then, from.From)
		}
	}
	return then, len(then) > 0 && 2*len(then) >= len(lines)
}

// surroundingsLasted reports whether the code around the site, but for a fifth or two
// lines, was there after the suspect. If not, a later change may have made it wrong.
func (h fileHistory) surroundingsLasted(site []int) bool {
	around := surroundings(h.fix.Old, site)
	lasted, all := 0, 0
	for i := around.From; i < around.To; i++ {
		if h.fix.Old.IsTrivial(i) {
			continue
		}
		all++
		if h.since.OldLines(i).Len() > 0 {
			lasted++
		}
	}
	return all-lasted <= max(all/5, 2)
}

// surroundings returns the part of their function that is near some lines.
func surroundings(f *source.File, lines []int) source.Span {
	first, last := slices.Min(lines), slices.Max(lines)
	return source.Span{
		From: max(f.Function(first).From, first-reach),
		To:   min(f.Function(last).To, last+reach+1),
	}
}

// linesBefore returns the old lines in whose place the suspect put some new ones.
func (h fileHistory) linesBefore(lines source.Span) source.Span {
	before := source.Span{From: len(h.made.Old.Lines)}
	include := func(s source.Span) {
		if s.Len() > 0 {
			before = source.Span{From: min(before.From, s.From), To: max(before.To, s.To)}
		}
	}
	for i := lines.From; i < lines.To; i++ {
		if !h.made.New.IsTrivial(i) {
			include(h.made.OldLines(i))
		}
	}
	for _, e := range h.made.Exact {
		if e.New.From <= lines.To && e.New.To >= lines.From {
			include(e.Old)
		}
	}
	return source.Span{From: min(before.From, before.To), To: before.To}
}

// restores reports whether the edit brings back what the suspect took from that
// place: a name, or the very lines in their order and depth.
func (h fileHistory) restores(e source.Edit, then []int) bool {
	after := surroundings(h.made.New, then)
	before := h.linesBefore(after)
	gained, lost := namesIn(h.fix.New, e.New), namesIn(h.made.Old, before)
	h.fix.Old.DeleteNames(gained, surroundings(h.fix.Old, h.site(e)))
	h.made.New.DeleteNames(lost, after)
	if shared := countShared(gained, lost); shared > 0 && 2*shared >= len(gained) {
		return true
	}
	// With the line on either side, so that a removal or a new order shows too.
	edited := source.Span{From: max(e.New.From-1, 0), To: min(e.New.To+1, len(h.fix.New.Lines))}
	fixed, was, became := phrases(h.fix.New, edited), phrases(h.made.Old, before), phrases(h.made.New, after)
	for phrase := range phrases(h.fix.Old, surroundings(h.fix.Old, h.site(e))) {
		delete(fixed, phrase)
	}
	for phrase := range became {
		delete(was, phrase)
	}
	shared := countShared(fixed, was)
	return shared > 0 && 2*shared >= len(fixed)
}

// leftOut reports whether an edit that only adds completes the suspect's code: it
// lies between lines that the suspect wrote, or is about a name that came with it.
func (h fileHistory) leftOut(e source.Edit, then []int) bool {
	// What stood there once and went later may be what the fix puts back.
	for i := then[0] + 1; i < then[len(then)-1]; i++ {
		if !h.made.New.IsTrivial(i) && !slices.Contains(then, i) && e.Old.Len() == 0 {
			return false
		}
	}
	if len(then) == len(h.site(e)) && !slices.ContainsFunc(then, func(i int) bool { return !h.isNew(i) }) {
		return true
	}
	after := surroundings(h.made.New, then)
	brought := map[string]bool{}
	for i := after.From; i < after.To; i++ {
		if h.isNew(i) {
			h.made.New.AddNames(brought, source.Span{From: i, To: i + 1})
		}
	}
	h.made.Old.DeleteNames(brought, h.linesBefore(after))
	return countShared(namesIn(h.fix.New, e.New), brought) > 0
}

// wrote reports whether the suspect wrote what an edit corrects: most of its lines,
// or most of the tokens that it takes out.
func (h fileHistory) wrote(e source.Edit, then []int) bool {
	taken, lasted, written := 0, 0, 0
	before := h.linesBefore(surroundings(h.made.New, then))
	for t := h.fix.Old.Lines[e.Old.From].Tokens.From; t < h.fix.Old.Lines[e.Old.To-1].Tokens.To; t++ {
		if h.fix.Forth[t] >= 0 || source.IsLayout(h.fix.Old.Tokens[t].Text) {
			continue
		}
		taken++
		if was := h.since.Source(t); was >= 0 {
			lasted++
			if h.made.Back[was] < 0 && !h.wasThere(was, before) {
				written++
			}
		}
	}
	switch {
	case taken == 0 && !h.unchangedSince(e.Old), 2*lasted < taken:
		return false // what is wrong with the lines may have come later
	case 2*written > taken:
		return true
	}
	fresh := slices.DeleteFunc(slices.Clone(then), func(i int) bool { return !h.isNew(i) })
	return 2*len(fresh) > len(then) && !h.replacedCode(then)
}

// wasThere reports whether a token that is new in its place only moved there, or is
// a new name for what its file declares.
func (h fileHistory) wasThere(token int, before source.Span) bool {
	t := h.made.New.Tokens[token]
	if h.made.Source(token) >= 0 {
		return h.made.DeclaresRenamed(t.Text)
	}
	if h.made.OldLines(t.Line).Len() == 0 {
		return !h.isNew(t.Line)
	}
	for i := before.From; i < before.To; i++ {
		span := h.made.Old.Lines[i].Tokens
		for old := span.From; old < span.To; old++ {
			if h.made.Forth[old] < 0 && h.made.Old.Tokens[old].Text == t.Text {
				return true
			}
		}
	}
	return false
}

// replacedCode reports whether the suspect took out code near the lines. New lines that
// stand in for old ones may well have inherited their defect.
func (h fileHistory) replacedCode(lines []int) bool {
	around := surroundings(h.made.New, lines)
	return slices.ContainsFunc(h.made.Edits, func(e source.Edit) bool {
		return e.New.From < around.To && e.New.To >= around.From && !h.made.Adds(e)
	})
}

// unchangedSince reports whether every token of the lines was there after the suspect.
func (h fileHistory) unchangedSince(lines source.Span) bool {
	old := h.fix.Old
	for t := old.Lines[lines.From].Tokens.From; t < old.Lines[lines.To-1].Tokens.To; t++ {
		text := old.Tokens[t].Text
		if h.since.Back[t] < 0 && !source.IsLayout(text) && !h.since.DeclaresRenamed(text) {
			return false
		}
	}
	return true
}

// isNew reports whether the suspect wrote line i from nothing. A line is not new if
// most of its names stood together in code that the suspect removed.
func (h fileHistory) isNew(i int) bool {
	if h.made.New.IsTrivial(i) || h.made.OldLines(i).Len() > 0 {
		return false
	}
	names := namesIn(h.made.New, source.Span{From: i, To: i + 1})
	return len(names) == 0 || !slices.ContainsFunc(h.removed, func(run []string) bool {
		shared := 0
		for name := range names {
			if slices.Contains(run, name) {
				shared++
			}
		}
		return 5*shared >= 3*len(names)
	})
}

// firstUsed reports whether the suspect was the first in the file to use a name
// that the edit imports, or removed its import.
func (h fileHistory) firstUsed(e source.Edit) bool {
	imported := namesIn(h.fix.New, e.New)
	before, after := h.made.Old, h.made.New
	for name := range imported {
		uses, imports := after.Mentions(name)
		usedBefore, importedBefore := before.Mentions(name)
		if uses && !imports && (!usedBefore || importedBefore) {
			return true
		}
	}
	return false
}

func namesIn(f *source.File, lines source.Span) map[string]bool {
	names := map[string]bool{}
	f.AddNames(names, lines)
	return names
}

func phrases(f *source.File, lines source.Span) map[string]bool {
	set := map[string]bool{}
	eachPhrase(codeOf(f, lines), func(phrase string, _ int) { set[phrase] = true })
	return set
}

func countShared(a, b map[string]bool) (n int) {
	for word := range a {
		if b[word] {
			n++
		}
	}
	return n
}
