package source

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// An Edit replaces some lines of code by others. A span that is not empty starts
// and ends with code; an empty one lies just after the last unchanged code.
type Edit struct{ Old, New Span }

// A Comparison relates two versions of a file.
type Comparison struct {
	Old, New *File
	// Edits are the changes of tokens. Exact also has those of spacing,
	// indentation and quotes. Neither has changes of comments.
	Edits, Exact []Edit
	// Back holds for each new token its index in Old, and Forth the reverse.
	// They are -1 for a token that only one side has.
	Back, Forth []int
	// Renamed maps a new token to the old one of which it is the new name.
	Renamed map[int]int
}

// Compare relates two versions, token by token.
func Compare(before, after *File) *Comparison {
	c := &Comparison{Old: before, New: after,
		Back: slices.Repeat([]int{-1}, len(after.Tokens)), Forth: slices.Repeat([]int{-1}, len(before.Tokens))}
	c.Exact = c.align(func(f *File, i int) string { return f.Lines[i].Code }, func(int, int) {})
	link := func(from, to int) { c.Forth[from], c.Back[to] = to, from }
	edits := c.align((*File).Key, func(i, j int) {
		for k := range before.Lines[i].Tokens.Len() {
			link(before.Lines[i].Tokens.From+k, after.Lines[j].Tokens.From+k)
		}
	})
	var swaps []diff.Pair
	for _, e := range edits {
		a, b := before.tokensOf(e.Old), after.tokensOf(e.New)
		pairs := diff.Align(before.texts(a), after.texts(b))
		if len(pairs) < max(a.Len(), b.Len()) {
			c.Edits = append(c.Edits, e)
		}
		last := diff.Pair{Old: -1, New: -1}
		for _, p := range append(pairs, diff.Pair{Old: a.Len(), New: b.Len()}) {
			if p.Old-last.Old == 2 && p.New-last.New == 2 {
				swaps = append(swaps, diff.Pair{Old: a.From + p.Old - 1, New: b.From + p.New - 1})
			}
			last = p
			if p.Old < a.Len() {
				link(a.From+p.Old, b.From+p.New)
			}
		}
	}
	c.findRenames(swaps)
	return c
}

// align matches the lines of code that have equal keys, and returns the rest.
func (c *Comparison) align(key func(*File, int) string, match func(i, j int)) []Edit {
	list := func(f *File) (lines []int, keys []string) {
		for i := range f.Lines {
			if f.IsCode(i) {
				lines, keys = append(lines, i), append(keys, key(f, i))
			}
		}
		return lines, keys
	}
	between := func(lines []int, from, to int) Span {
		switch {
		case from < to:
			return Span{lines[from], lines[to-1] + 1}
		case from > 0:
			return Span{lines[from-1] + 1, lines[from-1] + 1}
		}
		return Span{}
	}
	oldLines, oldKeys := list(c.Old)
	newLines, newKeys := list(c.New)
	var edits []Edit
	i, j := 0, 0
	for _, p := range append(diff.Align(oldKeys, newKeys), diff.Pair{Old: len(oldKeys), New: len(newKeys)}) {
		if i < p.Old || j < p.New {
			edits = append(edits, Edit{between(oldLines, i, p.Old), between(newLines, j, p.New)})
		}
		i, j = p.Old+1, p.New+1
		if p.Old < len(oldKeys) {
			match(oldLines[p.Old], newLines[p.New])
		}
	}
	return edits
}

func (f *File) tokensOf(lines Span) Span {
	if lines.Len() == 0 {
		return Span{}
	}
	return Span{f.Lines[lines.From].Tokens.From, f.Lines[lines.To-1].Tokens.To}
}

// findRenames keeps the swaps of one name for another that happen repeatedly.
func (c *Comparison) findRenames(swaps []diff.Pair) {
	names := func(p diff.Pair) [2]string { return [2]string{c.Old.Tokens[p.Old].Text, c.New.Tokens[p.New].Text} }
	count := map[[2]string]int{}
	for _, p := range swaps {
		count[names(p)]++
	}
	c.Renamed = map[int]int{}
	for _, p := range swaps {
		if n := names(p); count[n] > 1 && IsName(n[0]) && IsName(n[1]) {
			c.Renamed[p.New] = p.Old
		}
	}
}

// Source returns the old token that a new one is, under either name, or -1.
func (c *Comparison) Source(token int) int {
	if old, ok := c.Renamed[token]; ok {
		return old
	}
	return c.Back[token]
}

// OldLines returns the lines of the old version that new line i comes from.
// There are none if most of the line is new: any two lines share some signs.
func (c *Comparison) OldLines(i int) Span {
	var lines Span
	var kept, all int
	trivial := c.New.IsTrivial(i)
	for t := c.New.Lines[i].Tokens.From; t < c.New.Lines[i].Tokens.To; t++ {
		weight := 1
		if text := c.New.Tokens[t].Text; isWordByte(text[0]) {
			weight = 2
		} else if IsLayout(text) && !trivial {
			continue
		}
		all += weight
		if old := c.Source(t); old >= 0 {
			line := c.Old.Tokens[old].Line
			if kept == 0 {
				lines.From = line
			}
			lines.To, kept = line+1, kept+weight
		}
	}
	if 2*kept < all {
		return Span{}
	}
	return lines
}
