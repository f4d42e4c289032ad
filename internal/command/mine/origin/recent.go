package origin

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// The weights of evidence that blame cannot see.
const (
	// undone is for having removed all that the fix brings back. It is multiplied
	// by elsewhere if that was in another function.
	undone, elsewhere = 3, 0.2
	// edited is for a change anywhere in a function that the fix repairs.
	// thinned is for a plain removal there, if the fix only adds.
	edited, thinned = 0.11, 0.3
)

// examineRecent adds the commits shortly before the fix to the suspects, and examines
// the patch of every suspect. Blame knows only of lines that are still there.
func (s *search) examineRecent(ctx context.Context) error {
	var paths []string
	for _, f := range s.fix.Files {
		if f.Header.OldPath != "" {
			paths, s.own[f.Header.OldPath] = append(paths, f.Header.OldPath), true
		}
	}
	if len(paths) > 0 {
		inFiles, err := s.recent(ctx, paths)
		if err != nil {
			return err
		}
		for _, k := range s.suspects {
			k.since = slices.Index(inFiles, k)
			if k.since < 0 {
				k.since = len(inFiles)
			}
		}
	}
	w := signsOf(s.fix, s.own)
	for _, k := range s.suspects {
		if s.ignored[k.commit.Hash] {
			continue
		}
		hunks := k.hunks(source.RoleOf(s.fix.Files[0].Header.Path()))
		own := slices.DeleteFunc(slices.Clone(hunks), func(h hunk) bool { return !s.own[h.path] })
		w.findRemovals(k, hunks)
		w.findEdits(k, own)
	}
	return nil
}

// recent returns the last commits before the fix to change some paths, or any.
func (s *search) recent(ctx context.Context, paths []string) ([]*suspect, error) {
	args := []string{"--no-merges", "--max-count=30", s.fix.Commit.Parent(), "--"}
	commits, err := s.repo.List(ctx, append(args, paths...)...)
	suspects := make([]*suspect, len(commits))
	for i := 0; i < len(commits) && err == nil; i++ {
		suspects[i], err = s.suspectFor(ctx, commits[i])
	}
	return suspects, err
}

// signs are what a fix says about the change that made it necessary.
type signs struct {
	// gained maps the phrases that the fix brings into a file to that file's index.
	gained map[string]int
	// repaired maps the lines of the functions that it changes, by their tokens, to
	// their file's index. It leaves out those that occur elsewhere in the file.
	repaired map[string]int
	// own holds the paths that the fixed code has had.
	own      map[string]bool
	onlyAdds bool
}

func signsOf(fix *repair.Fix, own map[string]bool) signs {
	w := signs{map[string]int{}, map[string]int{}, own, fix.OnlyAdds()}
	for n, f := range fix.Files {
		had := map[string]bool{}
		eachPhrase(codeOf(f.Change.Old, f.Change.Old.All()), func(phrase string, _ int) { had[phrase] = true })
		eachPhrase(codeOf(f.Change.New, f.Change.New.All()), func(phrase string, _ int) {
			if !had[phrase] {
				w.gained[phrase] = n
			}
		})
		inside := make([]bool, len(f.Change.Old.Lines))
		for _, e := range f.FirstEdits() {
			function, _ := f.Change.Enclosing(e)
			const reach = 60 // in a longer block, a change is no more telling than one in the file
			for i := max(function.From, e.Old.From-reach); i < min(function.To, e.Old.To+reach); i++ {
				inside[i] = true
			}
		}
		lines := map[string]int{}
		for i := range inside {
			if inside[i] {
				lines[f.Change.Old.Key(i)] = n
			}
		}
		for i := range inside {
			if !inside[i] {
				delete(lines, f.Change.Old.Key(i))
			}
		}
		maps.Copy(w.repaired, lines)
	}
	return w
}

func codeOf(f *source.File, span source.Span) []codeLine {
	var lines []codeLine
	for i := span.From; i < span.To; i++ {
		if !f.IsTrivial(i) {
			lines = append(lines, codeLine{words: f.Words(i), level: f.Level(i)})
		}
	}
	return lines
}

// eachPhrase visits each line and each pair of successive lines, with the index
// of the last. Pairs show a change of order or nesting, and tell common lines apart.
func eachPhrase(lines []codeLine, visit func(phrase string, last int)) {
	for i, l := range lines {
		text := key(l.words)
		if len(l.words) > 2 {
			visit(text, i)
		}
		if i > 0 {
			step := "<=>"[1+cmp.Compare(l.level, lines[i-1].level):][:1]
			visit(key(lines[i-1].words)+"\n"+step+text, i)
		}
	}
}

// isAtFix reports whether a hunk shows a function that the fix repairs, or may.
func (w signs) isAtFix(h hunk) bool {
	return len(w.repaired) < 2 || slices.ContainsFunc(h.after, func(l codeLine) bool {
		_, ok := w.repaired[key(l.words)]
		return ok
	})
}

// findRemovals adds evidence for what a suspect took away from the fixed code. What
// it took from other files is chance, unless it moved code from them.
func (w signs) findRemovals(k *suspect, hunks []hunk) {
	if !slices.ContainsFunc(hunks, func(h hunk) bool { return w.own[h.path] }) {
		return
	}
	lost, kept := map[string]Mark{}, map[string]bool{}
	for _, h := range hunks {
		weight := undone / float64(max(len(w.gained), 1))
		if !w.own[h.path] || !w.isAtFix(h) {
			weight *= elsewhere
		}
		eachPhrase(h.before, func(phrase string, last int) {
			if fixed, ok := w.gained[phrase]; ok && weight > lost[phrase].Weight {
				if last > 0 && h.before[last].Op == ' ' && h.before[last-1].Op == '-' {
					last--
				}
				lost[phrase] = Mark{Path: h.path, Line: h.before[last].at, Weight: weight, Fixed: fixed}
			}
		})
		eachPhrase(h.after, func(phrase string, _ int) { kept[phrase] = true })
	}
	sum := 0.0
	for _, phrase := range slices.Sorted(maps.Keys(lost)) {
		if m := lost[phrase]; !kept[phrase] {
			k.addEvidence(m.Weight, m)
			sum += m.Weight
		}
	}
	k.direct = k.direct || sum > 1.01
}

// findEdits adds evidence for a change within a function that the fix
// repairs, which may lie far from any clue or have left no line behind.
func (w signs) findEdits(k *suspect, hunks []hunk) {
	var best Mark
	for _, h := range hunks {
		if !h.changesCode() {
			continue
		}
		weight := edited
		if w.onlyAdds && !slices.ContainsFunc(h.after, func(l codeLine) bool { return l.Op == '+' }) {
			weight = thinned
		}
		for _, lines := range [...][]codeLine{h.after, h.before} {
			fixed, at := -1, 0
			for _, l := range lines {
				n, repaired := w.repaired[key(l.words)]
				switch {
				case l.Op != ' ' && fixed >= 0 && at == 0:
					at = l.at
				case l.Op == ' ' && repaired && at > 0 && weight > best.Weight:
					best = Mark{Path: h.path, Line: at, Weight: weight, Fixed: fixed}
				case l.Op == ' ' && repaired:
					fixed = n
				}
			}
		}
	}
	if best.Weight > k.evidence {
		k.addEvidence(best.Weight-k.evidence, best)
	}
}

// changesCode reports whether a hunk does more than lay out code anew.
func (h hunk) changesCode() bool {
	tokens := func(lines []codeLine) (all []string) {
		for _, l := range lines {
			all = append(all, l.words...)
		}
		return slices.DeleteFunc(all, source.IsLayout)
	}
	return !slices.Equal(tokens(h.before), tokens(h.after))
}
