package origin

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// How much of a clue's weight goes to a commit that did not write its tokens.
const (
	// rewritten is for writing the lines on both sides anew.
	rewritten = 0.8
	// touched is for changing another part of the line.
	touched = 0.55
	// substituted is for putting another file's name in the place of one throughout,
	// which may be a new name for the same thing, or for a new line on one side.
	substituted = 0.35
	// moved is for putting the line into other surroundings.
	moved = 0.15
	// reshaped is for renaming in the line or changing its brackets.
	reshaped = 0.08
)

// maxBlames bounds the runs of git blame beyond the first for each file.
const maxBlames = 40

// A clueGroup is the clues in one version of a file that are yet to be blamed.
type clueGroup struct {
	commit, path string
	// fixed is the index of the fix's file in which the clues began.
	fixed int
	clues []repair.Clue
}

func (t *clueGroup) weight() (sum float64) {
	for _, clue := range t.clues {
		sum += clue.Weight
	}
	return sum
}

// negligible is the part of the strongest evidence below which a group is given
// up. It can only lead to older commits, and blame is slow in a long history.
const negligible = 0.05

// trace follows each clue back to the commit that wrote it. git blame finds the
// last commit to touch a line, and a comparison of tokens says whether that
// commit wrote the suspect part or only handled it.
func (s *search) trace(ctx context.Context) error {
	var queue []*clueGroup
	for i, f := range s.fix.Files {
		if clues := s.fix.Clues(f); len(clues) > 0 {
			queue = append(queue, &clueGroup{s.fix.Commit.Parent(), f.Header.OldPath, i, clues})
		}
	}
	for n, files := 0, len(queue); n < min(len(queue), files+maxBlames); n++ {
		if n >= files {
			slices.SortStableFunc(queue[n:], func(a, b *clueGroup) int { return cmp.Compare(b.weight(), a.weight()) })
			if slices.ContainsFunc(s.suspects,
				func(k *suspect) bool { return negligible*min(k.evidence, 1) > queue[n].weight() }) {
				break
			}
		}
		t := queue[n]
		lines := make([]int, len(t.clues))
		for i, clue := range t.clues {
			lines[i] = clue.Line + 1
		}
		blames, err := s.repo.Blame(ctx, t.commit, t.path, lines, s.fix.OnlyLayout())
		if err != nil {
			return err
		}
		for _, clue := range t.clues {
			next, err := s.follow(ctx, t.fixed, clue, blames[clue.Line+1])
			if err != nil {
				return err
			}
			if next == nil {
				continue
			}
			same := func(o *clueGroup) bool {
				return o.commit == next.commit && o.path == next.path && o.fixed == next.fixed
			}
			if i := slices.IndexFunc(queue[n+1:], same); i >= 0 {
				queue[n+1+i].clues = append(queue[n+1+i].clues, next.clues...)
			} else {
				queue = append(queue, next)
			}
		}
	}
	return nil
}

// follow gives the blamed commit its share of a clue, and returns where
// the rest leads, or nil.
func (s *search) follow(ctx context.Context, fixed int, clue repair.Clue, b git.Blame) (*clueGroup, error) {
	suspect, err := s.suspect(ctx, b.Commit)
	if err != nil {
		return nil, err
	}
	c, err := s.compare(ctx, b)
	if err != nil {
		return nil, err
	}
	clue.Line, s.own[b.Path] = b.Line-1, true
	// A line that a merge reworked may come from any of its parents.
	parents := suspect.commit.Parents
	for _, parent := range parents {
		if len(parents) == 1 || c == nil || clue.Line >= len(c.New.Lines) || c.OldLines(clue.Line).Len() > 0 {
			break
		}
		other := git.Blame{Commit: b.Commit, Path: b.Path, Line: b.Line, Parent: parent, ParentPath: b.Path}
		if there, _ := s.compare(ctx, other); there != nil { // that parent may lack the file
			b, c = other, there
		}
	}
	addShare := func(share float64) {
		suspect.traced = true
		suspect.direct = suspect.direct || share > touched && !clue.Near
		suspect.addEvidence(share*clue.Weight, Mark{Path: b.Path, Line: b.Line, Fixed: fixed})
	}
	onward := func(next repair.Clue) *clueGroup {
		return &clueGroup{b.Parent, b.ParentPath, fixed, []repair.Clue{next}}
	}
	if c == nil || clue.Line >= len(c.New.Lines) {
		addShare(1)
		return nil, nil
	}
	from := c.OldLines(clue.Line)
	if s.ignored[b.Commit] {
		if line, ok := predecessor(c, clue.Line); ok {
			addShare(0)
			return onward(repair.Clue{Line: line, Weight: clue.Weight, Near: clue.Near}), nil
		}
	}
	switch {
	case s.fix.OnlyLayout() && !clue.Near, from.Len() == 0 && clue.Moved:
		addShare(1)
		return nil, nil
	case from.Len() == 0:
		if path, line, found := suspect.movedFrom(c.New, clue.Line); found {
			addShare(moved)
			clue.Line, b.Parent, b.ParentPath = line, suspect.commit.Parent(), path
			return onward(clue), nil
		}
		// It may have come from another file, and been reshaped on the way.
		b.Parent, b.ParentPath = suspect.commit.Parent(), suspect.movedFromFile(c.New, b.Path)
		c, err = s.compare(ctx, b)
		if err != nil {
			return nil, err
		}
		if c == nil || c.OldLines(clue.Line).Len() == 0 ||
			!suspect.removes(b.ParentPath, c.Old, c.OldLines(clue.Line).From) {
			addShare(1)
			return nil, nil
		}
	}
	share, next := divide(c, clue)
	addShare(share)
	if next.Weight == 0 {
		return nil, nil
	}
	return onward(next), nil
}

// divide splits a clue, on a line that the commit altered, into the commit's
// share and a clue in the version before.
func divide(c *source.Comparison, clue repair.Clue) (share float64, next repair.Clue) {
	line := c.New.Lines[clue.Line].Tokens
	var tokens []int
	for _, k := range clue.Tokens {
		if k < line.Len() {
			tokens = append(tokens, line.From+k)
		}
	}
	whole := len(tokens) == 0
	for t := line.From; whole && t < line.To; t++ {
		tokens = append(tokens, t)
	}
	isLayout := func(t int) bool { return source.IsLayout(c.New.Tokens[t].Text) }
	if rest := slices.DeleteFunc(slices.Clone(tokens), isLayout); len(rest) > 0 {
		tokens = rest
	}
	// A new name is the defect if it is all that the fix takes out.
	misnamed := !whole && !clue.Beside && !slices.ContainsFunc(tokens, func(t int) bool { return c.Back[t] >= 0 })
	var kept []int
	for _, t := range tokens {
		// Where the fix adds, this commit may have taken away.
		if c.Source(t) < 0 || misnamed || clue.Beside && !whole && lostNeighbour(c, t) {
			continue
		}
		kept = append(kept, c.Source(t))
	}
	fresh := 1 - float64(len(kept))/float64(len(tokens))
	share = handling(c, line)
	if fresh > 0 {
		share = touched + (1-touched)*min(1, 2*fresh)
	}
	// Amid new code, old tokens are as likely a chance match, and mean something new.
	if !clue.Near {
		share = max(share, [...]float64{0, substituted, rewritten}[newNeighbours(c, clue.Line)])
	}
	if len(kept) == 0 {
		return share, repair.Clue{}
	}
	next = clue
	next.Line, next.Tokens, next.Weight = c.Old.Tokens[kept[0]].Line, nil, clue.Weight*(1-fresh)
	if clue.Near {
		next.Weight = clue.Weight * (1 - share)
	}
	for _, old := range kept {
		if !whole && c.Old.Tokens[old].Line == next.Line {
			next.Tokens = append(next.Tokens, old-c.Old.Lines[next.Line].Tokens.From)
		}
	}
	return share, next
}

// newNeighbours counts the sides of new line i on which new code comes next, or
// after no more than a stock phrase.
func newNeighbours(c *source.Comparison, i int) (count int) {
	for _, step := range [...]int{-1, 1} {
		const stock = 12
		for n, passed := i+step, 0; n >= 0 && n < len(c.New.Lines) && passed <= stock; n += step {
			if !c.New.IsTrivial(n) && c.OldLines(n).Len() == 0 {
				count++
				break
			}
			passed += letters(c.New.Words(n))
		}
	}
	return count
}

// lostNeighbour reports whether the commit removed, and put nothing in place of,
// a token that stood next to new token t in its line.
func lostNeighbour(c *source.Comparison, t int) bool {
	old := c.Source(t)
	for _, step := range [...]int{-1, 1} {
		o, n := old+step, t+step
		if o >= 0 && o < len(c.Forth) && c.Forth[o] < 0 && c.Old.Tokens[o].Line == c.Old.Tokens[old].Line &&
			!source.IsLayout(c.Old.Tokens[o].Text) && (n < 0 || n >= len(c.Back) || c.Back[n] >= 0) {
			return true
		}
	}
	return false
}

// handling returns the share for what a commit did to a line as a whole.
func handling(c *source.Comparison, line source.Span) float64 {
	share := 0.0
	for t := line.From; t < line.To; t++ {
		switch {
		case c.Source(t) >= 0 && lostNeighbour(c, t), c.Source(t) < 0 && !source.IsLayout(c.New.Tokens[t].Text):
			return touched
		case c.Back[t] < 0 && c.Source(t) >= 0 && !c.DeclaresRenamed(c.New.Tokens[t].Text):
			share = substituted
		case c.Back[t] < 0:
			share = max(share, reshaped)
		}
	}
	return share
}

// predecessor returns the old line that stood in the place of new line i.
func predecessor(c *source.Comparison, i int) (line int, ok bool) {
	if from := c.OldLines(i); from.Len() > 0 {
		return from.From, true
	}
	for _, e := range c.Exact {
		if e.New.From <= i && i < e.New.To && e.Old.Len() > 0 {
			return e.Old.From + (i-e.New.From)*e.Old.Len()/e.New.Len(), true
		}
	}
	return 0, false
}

// compare returns what the blamed commit did to the file, or nil if the file
// was too large.
func (s *search) compare(ctx context.Context, b git.Blame) (*source.Comparison, error) {
	id := [4]string{b.Commit, b.Parent, b.ParentPath, b.Path}
	if c, ok := s.comparisons[id]; ok {
		return c, nil
	}
	before, oldErr := s.repo.File(ctx, b.Parent, b.ParentPath, source.MaxSize)
	after, newErr := s.repo.File(ctx, b.Commit, b.Path, source.MaxSize)
	if err := errors.Join(oldErr, newErr); errors.Is(err, git.ErrTooLarge) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	s.comparisons[id] = source.Compare(source.Read(b.Path, before), source.Read(b.Path, after))
	return s.comparisons[id], nil
}
