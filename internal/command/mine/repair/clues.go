package repair

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A Clue is a line of the defective code that may hold the defect.
type Clue struct {
	// Line counts from 0.
	Line int
	// Weight is 1 for a line that the fix changed, and less for weaker clues.
	Weight float64
	// Near says that the fix left the line alone.
	Near bool
	// Tokens are the positions within the line that are under suspicion.
	Tokens []int
	// Beside says that the fix put something next to the tokens, not in their place.
	Beside bool
	// Moved says that the fix moved the line.
	Moved bool
}

const (
	// MaxClues bounds the lines that are traced in one file.
	MaxClues = 200
	// renamed is the weight of a line in which the fix only renames.
	renamed = 0.08
	// The weight that the lines around an edit share: in a fix that only adds,
	// for an addition in any other fix, and for a replacement.
	nearOnly, nearAddition, nearReplacement = 1, 0.5, 0.2
)

// Clues returns the clues in the old version of one of the fix's files, the
// strongest first.
func (fix *Fix) Clues(f File) []Clue {
	if !fix.MayHoldDefect(f.Header.Path()) {
		return nil
	}
	edits := f.Change.Edits
	if fix.OnlyLayout() {
		edits = f.Change.Exact
	}
	onlyAdds, onlyImports, onlyTidies := fix.OnlyAdds(), fix.OnlyImports(), fix.all((*source.Comparison).Tidies)
	added := map[string]bool{}
	for _, e := range edits {
		for i := e.New.From; i < e.New.To; i++ {
			added[f.Change.New.Key(i)] = true
		}
	}
	uses := map[string][]int{}
	for _, t := range f.Change.Old.Tokens {
		if lines := uses[t.Text]; len(lines) == 0 || lines[len(lines)-1] != t.Line {
			uses[t.Text] = append(lines, t.Line)
		}
	}
	var clues []Clue
	for _, e := range edits[:min(len(edits), MaxClues)] {
		direct, share := changedLines(f.Change, e, added, onlyImports), nearReplacement
		switch {
		case fix.OnlyLayout():
		case f.Change.IsStamp(e) && len(f.Change.Edits) > 1:
			continue
		case f.Change.Tidies(e) && !onlyTidies:
			for i := range direct {
				direct[i].Weight, direct[i].Near = renamed, true
			}
			clues = append(clues, direct...)
			continue
		case f.Change.Adds(e):
			share = nearAddition
			if onlyAdds {
				share = nearOnly
			}
			for i := range direct {
				direct[i].Weight, direct[i].Near = min(direct[i].Weight, 0.3)*share, true
			}
		}
		clues = append(append(clues, direct...), nearLines(f.Change, e, uses, share)...)
	}
	slices.SortStableFunc(clues, func(a, b Clue) int { return cmp.Compare(b.Weight, a.Weight) })
	return clues[:min(len(clues), MaxClues)]
}

// changedLines returns the lines that an edit removes, each with the tokens that
// the fix took out or, failing that, added to.
func changedLines(c *source.Comparison, e source.Edit, added map[string]bool, onlyImports bool) []Clue {
	var clues []Clue
	for i := e.Old.From; i < e.Old.To; i++ {
		if !c.Old.IsCode(i) {
			continue
		}
		clue := Clue{Line: i, Weight: 1, Moved: added[c.Old.Key(i)]}
		span := c.Old.Lines[i].Tokens
		var beside []int
		for t := span.From; t < span.To; t++ {
			switch to := c.Forth[t]; {
			case to < 0:
				clue.Tokens = append(clue.Tokens, t-span.From)
			case to > 0 && c.Back[to-1] < 0, to+1 < len(c.Back) && c.Back[to+1] < 0:
				beside = append(beside, t-span.From)
			}
		}
		if len(clue.Tokens) == 0 {
			clue.Tokens, clue.Beside = beside, true
		}
		switch {
		case c.Old.IsTrivial(i):
			clue.Weight = 0.1
		case c.Old.IsImport(i) && !onlyImports, len(clue.Tokens) == 0 && len(c.Edits) > 0:
			clue.Weight = 0.3 // it only follows the real change
		}
		clues = append(clues, clue)
	}
	return clues
}

// nearLines returns the unchanged lines that an edit is about: those close to it
// in its function, and those that use its names. Their weights add up to share
// at most.
func nearLines(c *source.Comparison, e source.Edit, uses map[string][]int, share float64) []Clue {
	if len(c.Old.Tokens) == 0 {
		return nil
	}
	function, inside := c.Enclosing(e)
	isImport := e.New.Len() > 0 && c.New.IsImport(e.New.From)
	// An insertion into a branch, as on an error path, was needed only once the
	// branch was there.
	var branch source.Span
	if e.Old.Len() == 0 {
		if b := c.New.Branch(e.New.From); b.Len() > 0 {
			branch = source.Span{From: e.Old.From - (e.New.From - b.From), To: e.Old.To + b.To - e.New.To}
		}
	}
	weights := map[int]float64{}
	const reach = 6
	for _, side := range [...]struct{ from, step int }{{e.Old.From - 1, -1}, {e.Old.To, 1}} {
		for i, rank := side.from, 1; i >= 0 && i < len(c.Old.Lines) && rank <= reach; i += side.step {
			if c.Old.IsTrivial(i) {
				continue
			}
			weights[i] = 1 / float64(rank)
			if isImport || i < function.From || i >= function.To {
				weights[i] *= 0.05
			} else if side.step > 0 {
				weights[i] *= 1.2 // a guard comes before what it guards
			}
			if i >= branch.From && i < branch.To {
				weights[i] *= 2.5
			}
			rank++
		}
	}
	names := map[string]bool{}
	c.New.AddNames(names, e.New)
	if isImport {
		c.Old.DeleteNames(names, e.Old)
	}
	const rare = 6
	for _, name := range slices.Sorted(maps.Keys(names)) {
		lines := uses[name]
		first, _ := slices.BinarySearch(lines, function.From)
		last, _ := slices.BinarySearch(lines, function.To)
		for k, i := range lines {
			switch {
			case i >= e.Old.From && i < e.Old.To:
			case k >= first && k < last && !isImport:
				distance := float64(max(e.Old.From-1-i, i-e.Old.To))
				weight := 3 / float64(last-first) / (1 + distance/4)
				if i >= e.Old.To {
					weight *= 2
				}
				weights[i] += weight
			case isImport || !inside && len(lines) <= rare:
				weights[i] += 1 / float64(len(lines))
			case len(lines) <= rare:
				weights[i] += 0.3 / float64(len(lines))
			}
		}
	}
	var clues []Clue
	total := 0.0
	for _, i := range slices.Sorted(maps.Keys(weights)) {
		clues, total = append(clues, Clue{Line: i, Weight: weights[i], Near: true}), total+weights[i]
	}
	for i := range clues {
		clues[i].Weight *= share / max(total, 1)
	}
	return clues
}
