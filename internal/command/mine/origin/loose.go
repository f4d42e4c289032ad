package origin

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// The weights for having begun a change that the fix completes.
const (
	// undeclared is for removing or renaming something that the fix stops using.
	undeclared = 2
	// redeclared is for changing the signature of a function that the fix calls,
	// and followed for doing so by as many arguments as the fix adds or removes.
	redeclared, followed = 0.5, 1.5
	// unsupplied is for being the first to need what the fix declares or lists.
	unsupplied = 1.5
)

// looseEnds are the names by which a fix may be tied to a change elsewhere, which
// left the fixed lines as they were.
type looseEnds struct {
	fix *repair.Fix
	// dropped holds the names that the fix removes from a file altogether, and
	// selected those that its old lines use as members.
	dropped, selected map[string]bool
	// called maps the functions whose calls it changes to the arguments gained.
	called map[string]int
	// swapped maps a name to the one that the fix puts in its place.
	swapped map[string]string
	// supplied holds the names that the fix declares, adds as files, or lists outside
	// any function. needed has the oldest suspect whose patch brings in each.
	supplied map[string]bool
	needed   map[string]need
	// known holds the tokens of the fixed files as they were.
	known map[string]bool
	// onlyLists says that the fix changes no function, so that something new
	// which it names is not a helper that was made for it.
	onlyLists bool
}

type need struct {
	by *suspect
	at Mark
}

func looseEndsOf(fix *repair.Fix) *looseEnds {
	l := &looseEnds{fix: fix, dropped: map[string]bool{}, selected: map[string]bool{}, called: map[string]int{},
		swapped: map[string]string{}, supplied: map[string]bool{}, needed: map[string]need{}, known: map[string]bool{}, onlyLists: true}
	for _, f := range fix.Files {
		l.onlyLists = l.onlyLists && (!source.IsProgram(f.Path()) || !slices.ContainsFunc(f.Edits, func(e source.Edit) bool {
			return e.New.Len() == 0 || e.New.Len() > small || f.New.InFunction(e.New.From)
		}))
	}
	for _, f := range fix.Files {
		if f.OldPath == "" {
			l.supplied[stem(f.NewPath)] = true
		}
		gone, come := map[string]bool{}, map[string]bool{}
		for _, e := range f.FirstEdits() {
			f.Old.AddNames(gone, e.Old)
			for i := e.Old.From; i < e.Old.To; i++ {
				l.readCorrected(f.Comparison, i, commas(f.New, e.New)-commas(f.Old, e.Old))
			}
			if f.OldPath != "" && (l.onlyLists || !source.IsProgram(f.Path())) {
				f.New.AddNames(come, e.New)
			}
			for i := e.New.From; i < e.New.To; i++ {
				come[source.Declared(f.New.Words(i))] = true
			}
		}
		for i := range f.Old.Lines {
			if !f.Old.IsImport(i) {
				own := source.Defined(f.Old.Words(i)) // the file's to remove or rename
				delete(gone, own)
				if source.Declared(f.Old.Words(i)) == "" && !l.selected[own] {
					delete(l.swapped, own)
				}
			}
		}
		f.New.DeleteNames(gone, source.Span{To: len(f.New.Lines)})
		f.Old.DeleteNames(come, source.Span{To: len(f.Old.Lines)})
		f.Old.AddNames(l.known, source.Span{To: len(f.Old.Lines)})
		maps.Copy(l.dropped, gone)
		maps.Copy(l.supplied, come)
	}
	for _, names := range [...]map[string]bool{l.dropped, l.supplied} {
		maps.DeleteFunc(names, func(name string, _ bool) bool { return len(name) < 4 })
	}
	return l
}

// readCorrected notes the calls and the replaced names of an old line.
func (l *looseEnds) readCorrected(c *source.Comparison, i, gained int) {
	words, from := c.Old.Words(i), c.Old.Lines[i].Tokens.From
	for k, word := range words {
		if !source.IsName(word) {
			continue
		}
		l.selected[word] = l.selected[word] || k > 0 && selects(words[k-1])
		if k+1 < len(words) && words[k+1] == "(" && source.Declared(words) != word {
			l.called[word] = gained
		}
		if t := from + k; c.Forth[t] < 0 && t > 0 && c.Forth[t-1] >= 0 {
			if n := c.Forth[t-1] + 1; n < len(c.Back) && c.Back[n] < 0 && source.IsName(c.New.Tokens[n].Text) {
				l.swapped[word] = c.New.Tokens[n].Text
			}
		}
	}
}

func commas(f *source.File, lines source.Span) (n int) {
	for i := lines.From; i < lines.To; i++ {
		n += strings.Count(f.Key(i), ",")
	}
	return n
}

// A ledger says what a patch did to names.
type ledger struct {
	// old holds the names of the old side, context included. removed and added
	// hold those of the changed lines, with a place.
	old            map[string]bool
	removed, added map[string]Mark
	// undefined and defined hold the lines that declare or set a name.
	undefined, defined map[string]declaration
}

type declaration struct {
	codeLine
	file string
	at   Mark
}

func ledgerOf(hunks []hunk) ledger {
	b := ledger{map[string]bool{}, map[string]Mark{}, map[string]Mark{}, map[string]declaration{}, map[string]declaration{}}
	for _, h := range hunks {
		for _, l := range slices.Concat(h.before, h.after) {
			at := Mark{Path: h.path, Line: l.at, Fixed: -1}
			names, declarations := b.removed, b.undefined
			if l.Op == '+' {
				names, declarations = b.added, b.defined
			}
			for _, word := range l.words {
				if b.old[word] = b.old[word] || l.Op != '+'; l.Op != ' ' && names[word].Path == "" {
					names[word] = at
				}
			}
			if l.Op != ' ' {
				declarations[source.Defined(l.words)] = declaration{l, cmp.Or(h.oldPath, h.path), at}
			}
		}
	}
	return b
}

// charge charges a suspect for the strongest tie between its patch and the fix.
func (l *looseEnds) charge(k *suspect, hunks []hunk) {
	b := ledgerOf(hunks)
	var best Mark
	tie := func(weight float64, at Mark) {
		if at.Weight = weight; weight > best.Weight {
			best = at
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.swapped)) {
		_, still := b.added[name]
		if now := l.swapped[name]; !still && !b.old[now] && swaps(hunks, name, now) {
			tie(undeclared, b.added[now])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.undefined)) {
		was := b.undefined[name]
		now, still := b.defined[name]
		gained, called := l.called[name]
		switch _, used := b.added[name]; {
		case !l.dropped[name] && !called || !l.reaches(name, was):
		case l.dropped[name] && !used:
			tie(undeclared, was.at)
		case !called || !still:
		case gained != 0 && gained == strings.Count(key(now.words), ",")-strings.Count(key(was.words), ","):
			tie(followed, now.at)
		case len(now.words) != len(was.words):
			tie(redeclared, now.at)
		}
	}
	for _, f := range k.patch {
		was, now := path.Base(f.OldPath), path.Base(f.NewPath)
		switch {
		case f.OldPath != "" && was != now && (l.dropped[stem(was)] && !l.known[stem(now)] || l.swapped[stem(was)] == stem(now) && stem(now) != ""):
			tie(undeclared, Mark{})
		case f.OldPath != "" && f.NewPath != "" && was == now && f.OldPath != f.NewPath && l.followsMove(f.OldPath, f.NewPath):
			tie(undeclared, Mark{})
		case f.OldPath == "" && l.supplied[stem(now)] && source.RoleOf(f.NewPath) == source.Code && l.onlyLists:
			tie(unsupplied, Mark{})
		}
	}
	// If it saw the fixed lines, it did not overlook them.
	if best.Weight > 0 && !k.saw {
		k.charge(best.Weight, best)
		k.direct = k.direct || best.Weight > 1
	}
	for name := range l.supplied {
		at, uses := b.added[name]
		if first := l.needed[name].by; uses && !b.old[name] && (first == nil || !k.Time.After(first.Time)) {
			l.needed[name] = need{k, at}
		}
	}
}

// reaches reports whether a declaration is likely that of the name which the
// fixed code uses. Plain words are declared in many places, and an indented
// variable is local unless it is used as a member or spelt as a constant.
func (l *looseEnds) reaches(name string, d declaration) bool {
	if isIndented := d.Text[0] <= ' '; isIndented && source.Declared(d.words) == "" && !l.selected[name] && name != strings.ToUpper(name) {
		return false
	}
	isCompound := strings.Contains(name, "_") || strings.ToLower(name[1:]) != name[1:]
	return isCompound || l.known[stem(d.file)] || slices.ContainsFunc(l.fix.Files, func(f repair.File) bool { return stem(f.OldPath) == stem(d.file) })
}

// followsMove reports whether the fix corrects the path of a file that changed
// folders, in a line that names the file.
func (l *looseEnds) followsMove(from, to string) bool {
	folders := func(name string) []string { return source.Words(strings.ReplaceAll(path.Dir(name), "/", " ")) }
	was, now := folders(from), folders(to)
	differs := func(word string) bool { return slices.Contains(was, word) != slices.Contains(now, word) }
	return slices.ContainsFunc(l.fix.Files, func(f repair.File) bool {
		return slices.ContainsFunc(f.Edits, func(e source.Edit) bool {
			before, after := map[string]bool{}, map[string]bool{}
			f.Old.AddNames(before, e.Old)
			f.New.AddNames(after, e.New)
			return before[stem(from)] && slices.ContainsFunc(slices.Concat(was, now), func(w string) bool { return differs(w) && before[w] != after[w] })
		})
	})
}

// swaps reports whether a hunk puts one name in the place of another.
func swaps(hunks []hunk, was, now string) bool {
	for _, h := range hunks {
		for _, old := range h.before {
			i := slices.Index(old.words, was)
			if old.Op == '-' && i >= 0 && slices.ContainsFunc(h.after, func(l codeLine) bool {
				return i < len(l.words) && l.words[i] == now && slices.Equal(l.words[:i], old.words[:i])
			}) {
				return true
			}
		}
	}
	return false
}

// chargeUnsupplied charges the commits that first used a name which the fix
// supplies. Each costs a search of a whole tree, so only a few names are tried.
func (l *looseEnds) chargeUnsupplied(ctx context.Context, repo *git.Repo) error {
	const tries = 4
	names, charged := slices.Sorted(maps.Keys(l.needed)), map[*suspect]bool{}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, name := range names[:min(len(names), tries)] {
		n := l.needed[name]
		if charged[n.by] {
			continue
		}
		if old, err := repo.Mentions(ctx, n.by.Parent(), name); err != nil {
			return err
		} else if !old {
			n.by.charge(unsupplied, n.at)
			n.by.direct, charged[n.by] = true, true
		}
	}
	return nil
}

// stem returns the last word of a file's name before its extensions, as a line
// that refers to the file would have it.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name[strings.LastIndexAny(name, "- ")+1:]
}
