package origin

import (
	"context"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/mine/source"
)

// The weights of evidence that blame cannot see.
const (
	// undone is for having removed all that the fix brings back.
	undone = 3
	// undeclared is for removing a name that the fix stops using.
	undeclared = 2
	// redeclared is for changing the signature of a function that the fix calls.
	redeclared = 0.5
	// latest is for being the last to change a file of the fix.
	latest = 0.06
)

// widen adds the commits shortly before the fix to the suspects, and examines
// the patch of every suspect. Blame knows only of lines that are still there.
func (s *search) widen(ctx context.Context) error {
	var paths []string
	for _, f := range s.fix.Files {
		if f.OldPath != "" {
			paths = append(paths, f.OldPath)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	inFiles, err := s.repo.List(ctx, append([]string{"--no-merges", "--max-count=30", s.fix.Parent(), "--"}, paths...)...)
	if err != nil {
		return err
	}
	anywhere, err := s.repo.List(ctx, "--no-merges", "--max-count=30", s.fix.Parent(), "--")
	if err != nil {
		return err
	}
	for i, c := range append(inFiles, anywhere...) {
		k, err := s.admit(ctx, c)
		if err != nil {
			return err
		}
		if i == 0 && len(inFiles) > 0 && (!k.traced || k.evidence > 0) {
			k.evidence = max(k.evidence, latest)
		}
	}
	w, members := wantsOf(s.fix), membersOf(s.fix)
	for _, k := range s.suspects {
		if s.ignored[k.Hash] {
			continue
		}
		w.examine(k)
		if err := s.chargeForgotten(ctx, k, members); err != nil {
			return err
		}
	}
	return nil
}

// wants is what a fix says about the change that made it necessary.
type wants struct {
	// gained maps the phrases that the fix brings into a file to that file's index.
	gained map[string]int
	// dropped holds the names that it removes from a file altogether, and called
	// the functions whose calls it changes.
	dropped, called map[string]bool
	gaps            []gap
	role            source.Role
}

func wantsOf(fix *Fix) wants {
	w := wants{map[string]int{}, map[string]bool{}, map[string]bool{}, gapsOf(fix), source.RoleOf(fix.Files[0].Path())}
	for n, f := range fix.Files {
		had := map[string]bool{}
		eachPhrase(codeOf(f.Old), func(phrase string, _ int) { had[phrase] = true })
		eachPhrase(codeOf(f.New), func(phrase string, _ int) {
			if !had[phrase] {
				w.gained[phrase] = n
			}
		})
		gone := map[string]bool{}
		for _, e := range f.Edits {
			addNames(gone, f.Old, e.Old)
			for i := e.Old.From; i < e.Old.To; i++ {
				words := f.Old.Words(i)
				for k := 1; k < len(words); k++ {
					if words[k] == "(" && source.IsName(words[k-1]) && declared(words) != words[k-1] {
						w.called[words[k-1]] = true
					}
				}
			}
		}
		for _, t := range f.New.Tokens {
			delete(gone, t.Text)
		}
		maps.Copy(w.dropped, gone)
	}
	return w
}

func codeOf(f *source.File) []codeLine {
	var lines []codeLine
	for i := range f.Lines {
		if !f.IsTrivial(i) {
			lines = append(lines, codeLine{words: f.Words(i)})
		}
	}
	return lines
}

// eachPhrase visits each line and each pair of successive lines, with the index
// of the last. Pairs show a change of order, and tell common lines apart.
func eachPhrase(lines []codeLine, visit func(phrase string, last int)) {
	for i, l := range lines {
		text := key(l.words)
		if len(l.words) > 2 {
			visit(text, i)
		}
		if i > 0 {
			visit(key(lines[i-1].words)+"\n"+text, i)
		}
	}
}

// examine charges a suspect for what its patch took away from the fixed code.
func (w wants) examine(k *suspect) {
	type declaration struct {
		at    Mark
		words int
	}
	var opened Mark
	lost, kept := map[string]Mark{}, map[string]bool{}
	removed, added := map[string]declaration{}, map[string]declaration{}
	for _, f := range k.patch {
		if source.RoleOf(f.Path()) != w.role {
			continue
		}
		for _, h := range f.Hunks {
			before, after := side(f.Path(), h, '-'), side(f.Path(), h, '+')
			eachPhrase(before, func(phrase string, last int) {
				if fixed, ok := w.gained[phrase]; ok {
					if last > 0 && before[last].Op == ' ' && before[last-1].Op == '-' {
						last--
					}
					lost[phrase] = Mark{Path: f.NewPath, Line: before[last].at, Fixed: fixed}
				}
			})
			for _, g := range w.gaps {
				if g.path != f.NewPath {
					continue
				}
				if line, ok := g.openedBy(before, after); ok {
					opened = Mark{Path: f.NewPath, Line: line, Weight: g.weight, Fixed: g.fixed}
				}
			}
			eachPhrase(after, func(phrase string, _ int) { kept[phrase] = true })
			for _, l := range slices.Concat(before, after) {
				name := declared(l.words)
				if d := (declaration{Mark{Path: f.NewPath, Line: l.at, Fixed: -1}, len(l.words)}); l.Op == '-' {
					removed[name] = d
				} else if l.Op == '+' {
					added[name] = d
				}
			}
		}
	}
	maps.DeleteFunc(lost, func(phrase string, _ Mark) bool { return kept[phrase] })
	for _, phrase := range slices.Sorted(maps.Keys(lost)) {
		k.charge(undone/float64(len(w.gained)), lost[phrase])
	}
	k.direct = k.direct || 3*len(lost) > len(w.gained)
	if more := opened.Weight - undone*float64(len(lost))/float64(max(len(w.gained), 1)); more > 0 {
		k.charge(more, opened)
		k.direct = k.direct || opened.Weight == emptiedOnly
	}
	if k.traced {
		return // it saw the fixed lines, and so did not overlook them
	}
	for _, name := range slices.Sorted(maps.Keys(removed)) {
		now, still := added[name]
		switch {
		case len(name) < 4:
		case w.dropped[name] && !still:
			k.charge(undeclared, removed[name].at)
			k.direct = true
		case w.called[name] && still && now.words != removed[name].words:
			k.charge(redeclared, now.at)
		}
	}
}

// declared returns the function, type or macro that a line declares, or "".
func declared(words []string) string {
	for i := 1; i < min(len(words), 8); i++ {
		switch before := words[i-1]; before {
		case "def", "func", "fn", "function", "class", "interface", "define":
			if source.IsName(words[i]) {
				return words[i]
			}
		case "=", "return", "new", "throw", "await", "else", "if", "raise", "yield", "assert", "go", `"`, ".":
			return ""
		default:
			// A type or a receiver, then a name and its parameters.
			typed := before == "*" || before == ">" || before == ")" || before == "void" || before == "int" || before == "bool" || source.IsName(before)
			if typed && source.IsName(words[i]) && i+1 < len(words) && words[i+1] == "(" {
				return words[i]
			}
		}
	}
	return ""
}
