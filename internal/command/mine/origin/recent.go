package origin

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// The weights of evidence that blame cannot see.
const (
	// undone is for having removed all that the fix brings back. It counts for the
	// part astray if that was in another function.
	undone, astray = 3, 0.2
	// edited is for a change anywhere in a function that the fix repairs.
	// thinned is for a plain removal there, if the fix only adds.
	edited, thinned = 0.11, 0.3
	// latest is for being the last to change a file of the fix.
	latest = 0.06
)

// widen adds the commits shortly before the fix to the suspects, and examines
// the patch of every suspect. Blame knows only of lines that are still there.
func (s *search) widen(ctx context.Context) error {
	var paths []string
	for _, f := range s.fix.Files {
		if f.OldPath != "" {
			paths, s.own[f.OldPath] = append(paths, f.OldPath), true
		}
	}
	if len(paths) > 0 {
		inFiles, err := s.recent(ctx, paths)
		if err != nil {
			return err
		}
		for _, k := range s.suspects {
			if k.since = slices.Index(inFiles, k); k.since < 0 {
				k.since = len(inFiles)
			}
			k.last = k.since == 0 && !s.ignored[k.Hash] && (!k.traced || k.evidence > 0)
		}
	}
	if _, err := s.recent(ctx, nil); err != nil {
		return err
	}
	w, ends, members, calls := wantsOf(s.fix, s.own), looseEndsOf(s.fix), membersOf(s.fix), guardedCalls(s.fix)
	for _, k := range s.suspects {
		if s.ignored[k.Hash] {
			continue
		}
		hunks := k.hunks(source.RoleOf(s.fix.Files[0].Path()))
		own := slices.DeleteFunc(slices.Clone(hunks), func(h hunk) bool { return !s.own[h.path] })
		k.last = k.last && slices.ContainsFunc(own, hunk.changesCode)
		w.chargeUndone(k, hunks)
		w.chargeEdited(k, own)
		ends.charge(k, hunks)
		if err := errors.Join(s.chargeForgotten(ctx, k, members), s.chargeFailing(ctx, k, hunks, calls)); err != nil {
			return err
		}
	}
	return ends.chargeUnsupplied(ctx, s.repo)
}

// recent returns the last commits before the fix to change some paths, or any.
func (s *search) recent(ctx context.Context, paths []string) ([]*suspect, error) {
	commits, err := s.repo.List(ctx, append([]string{"--no-merges", "--max-count=30", s.fix.Parent(), "--"}, paths...)...)
	suspects := make([]*suspect, len(commits))
	for i := 0; i < len(commits) && err == nil; i++ {
		suspects[i], err = s.admit(ctx, commits[i])
	}
	return suspects, err
}

// wants is what a fix says about the change that made it necessary.
type wants struct {
	// gained maps the phrases that the fix brings into a file to that file's index.
	gained map[string]int
	gaps   []gap
	// repaired maps the lines of the functions that it changes, by their tokens, to
	// their file's index. It leaves out those that occur elsewhere in the file.
	repaired map[string]int
	// own holds the paths that the fixed code has had.
	own                   map[string]bool
	onlyAdds, onlyImports bool
}

func wantsOf(fix *repair.Fix, own map[string]bool) wants {
	w := wants{map[string]int{}, gapsOf(fix), map[string]int{}, own, fix.OnlyAdds(), fix.OnlyImports()}
	for n, f := range fix.Files {
		had := map[string]bool{}
		eachPhrase(codeOf(f.Old), func(phrase string, _ int) { had[phrase] = true })
		eachPhrase(codeOf(f.New), func(phrase string, _ int) {
			if !had[phrase] {
				w.gained[phrase] = n
			}
		})
		inside := make([]bool, len(f.Old.Lines))
		for _, e := range f.FirstEdits() {
			function, _ := f.Enclosing(e)
			const reach = 60 // in a longer block, a change is no more telling than one in the file
			for i := max(function.From, e.Old.From-reach); i < min(function.To, e.Old.To+reach); i++ {
				inside[i] = true
			}
		}
		lines := map[string]int{}
		for i := range inside {
			if inside[i] {
				lines[f.Old.Key(i)] = n
			}
		}
		for i := range inside {
			if !inside[i] {
				delete(lines, f.Old.Key(i))
			}
		}
		maps.Copy(w.repaired, lines)
	}
	return w
}

func codeOf(f *source.File) []codeLine {
	var lines []codeLine
	for i := range f.Lines {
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
func (w wants) isAtFix(h hunk) bool {
	return len(w.repaired) < 2 || slices.ContainsFunc(h.after, func(l codeLine) bool {
		_, ok := w.repaired[key(l.words)]
		return ok
	})
}

// chargeUndone charges a suspect for what its patch took away from the fixed code.
// What it took from other files is chance, unless it moved code from them, or the
// fix makes up for an import that came through them.
func (w wants) chargeUndone(k *suspect, hunks []hunk) {
	if !w.onlyImports && !slices.ContainsFunc(hunks, func(h hunk) bool { return w.own[h.path] }) {
		return
	}
	var opened Mark
	lost, kept := map[string]Mark{}, map[string]bool{}
	for _, h := range hunks {
		weight := undone / float64(max(len(w.gained), 1))
		if !w.onlyImports && (!w.own[h.path] || !w.isAtFix(h)) {
			weight *= astray
		}
		eachPhrase(h.before, func(phrase string, last int) {
			if fixed, ok := w.gained[phrase]; ok && weight > lost[phrase].Weight {
				if last > 0 && h.before[last].Op == ' ' && h.before[last-1].Op == '-' {
					last--
				}
				lost[phrase] = Mark{Path: h.path, Line: h.before[last].at, Weight: weight, Fixed: fixed}
			}
		})
		for _, g := range w.gaps {
			if g.path != h.path {
				continue
			}
			if line, ok := g.openedBy(h.before, h.after); ok {
				opened = Mark{Path: h.path, Line: line, Weight: g.weight, Fixed: g.fixed}
			}
		}
		if w.own[h.path] || !w.onlyImports {
			eachPhrase(h.after, func(phrase string, _ int) { kept[phrase] = true })
		}
	}
	sum := 0.0
	for _, phrase := range slices.Sorted(maps.Keys(lost)) {
		if m := lost[phrase]; !kept[phrase] && (w.own[m.Path] || !w.onlyImports || isHeader(m.Path)) {
			k.charge(m.Weight, m)
			sum += m.Weight
		}
	}
	k.direct = k.direct || sum > 1.01
	if opened.Weight > sum {
		k.charge(opened.Weight-sum, opened)
		k.direct = k.direct || opened.Weight == emptiedOnly
	}
}

func isHeader(name string) bool { return strings.HasPrefix(path.Ext(name), ".h") }

// chargeEdited charges a suspect for a change within a function that the fix
// repairs, which may lie far from any clue or have left no line behind.
func (w wants) chargeEdited(k *suspect, hunks []hunk) {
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
		k.charge(best.Weight-k.evidence, best)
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
