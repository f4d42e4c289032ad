package origin

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// The weights for having taken out what the fix puts back in other
// words: if the fix only adds, and if it also has lines of its own to blame.
const emptiedOnly, emptied = 1.5, 0.5

// small is the most lines of a decorator, an import or a setting, unlike a new function.
const small = 3

// A gap is a place at which the fix brings in names that the function around it
// lacked, as when it takes a lock or checks a permission.
type gap struct {
	// fixed and path are the index and the old name of the fix's file.
	fixed int
	path  string
	names map[string]bool
	// edges holds the tokens of the lines of code on either side.
	edges  []string
	weight float64
}

func gapsOf(fix *repair.Fix) []gap {
	weight := emptied
	if fix.OnlyAdds() {
		weight = emptiedOnly
	}
	var gaps []gap
	for n, f := range fix.Files {
		for _, e := range f.FirstEdits() {
			function, inside := f.Enclosing(e)
			if !inside && e.New.Len() > small {
				continue
			}
			g := gap{fixed: n, path: f.OldPath, names: map[string]bool{}, weight: weight}
			f.New.AddNames(g.names, e.New)
			f.Old.DeleteNames(g.names, function)
			if len(g.names) > 0 {
				g.edges = slices.Concat(edge(f.Old, e.Old.From-1, -1), edge(f.Old, e.Old.To, 1))
				gaps = append(gaps, g)
			}
		}
	}
	return gaps[:min(len(gaps), repair.MaxClues)]
}

// edge returns the first line of code from i on, if it is long enough to tell
// one place from another.
func edge(f *source.File, i, step int) []string {
	for ; i >= 0 && i < len(f.Lines); i += step {
		if !f.IsTrivial(i) {
			if words := f.Words(i); len(words) > 1 {
				return []string{key(words)}
			}
			break
		}
	}
	return nil
}

// openedBy returns the line of a hunk that removed one of the gap's names for
// good, at the gap's place.
func (g gap) openedBy(before, after []codeLine) (line int, found bool) {
	if !slices.ContainsFunc(after, func(l codeLine) bool { return slices.Contains(g.edges, key(l.words)) }) {
		return 0, false
	}
	kept := map[string]bool{}
	for _, l := range after {
		for _, word := range l.words {
			kept[word] = true
		}
	}
	for _, l := range before {
		if l.Op == '-' && slices.ContainsFunc(l.words, func(word string) bool { return g.names[word] && !kept[word] }) {
			return l.at, true
		}
	}
	return 0, false
}
