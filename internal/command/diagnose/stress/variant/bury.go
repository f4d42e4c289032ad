package variant

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/filler"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
)

// A position is where the change stands among the harmless files.
type position struct {
	name, words string
	// halves counts the halves of the filler that come before the change.
	halves int
}

var (
	first  = position{"first", "before", 0}
	middle = position{"middle", "in the middle of", 1}
	last   = position{"last", "after", 2}
)

// bury adds whole new files until they hold at least so many lines. Their folders
// sort to their side of the change, since git and GitHub list files by path.
func bury(f *fixture.Fixture, stock *filler.Stock, lines int, at position) error {
	taken, err := takenNames(f)
	if err != nil {
		return err
	}
	// A label must not take a harmless file for its own: by its name or, if that can
	// be helped, by a keyword that a remark might quote.
	all := stock.Like(append([]string{defect(f).File}, f.Files...)...)
	files := pick(all, lines, taken, keywords(f))
	if files == nil {
		files = pick(all, lines, taken, nil)
	}
	if files == nil {
		return Unfit("the change uses the names of too many harmless files")
	}
	lowest, highest := slices.Min(f.Files), slices.Max(f.Files)
	folders := [2]string{
		taken.folder(func(dir string) bool { return dir < lowest }, "common", "basics", "aids", "abacus", "Almanac",
			"0-common"),
		taken.folder(func(dir string) bool { return dir > highest }, "shared", "values", "widgets", "zones",
			"zz-shared"),
	}

	p := split(f.Diff)
	style := p.style()
	var sides [2][]filler.File
	added := 0
	for _, file := range files {
		// A file goes to the side on which most of it would lie.
		side, size := 1, strings.Count(file.Text, "\n")
		if at == last || 2*added+size <= lines*at.halves {
			side = 0
		}
		file.Path = folders[side] + "/" + file.Path
		sides[side], added = append(sides[side], file), added+size
	}
	var texts [2]strings.Builder
	for side, files := range sides {
		slices.SortFunc(files, func(a, b filler.File) int { return strings.Compare(a.Path, b.Path) })
		for _, file := range files {
			texts[side].WriteString(style.create(file.Path, file.Text))
		}
	}
	p.surround(texts[0].String(), texts[1].String())
	f.Diff = p.String()
	return nil
}

// pick returns the first files that make up so many lines, with a free name and
// none of the folded keywords, or nil if there are too few.
func pick(all []filler.File, lines int, taken names, keywords []string) (picked []filler.File) {
	for _, file := range all {
		text := match.Fold(file.Text)
		if taken.has(path.Base(file.Path)) ||
			slices.ContainsFunc(keywords, func(k string) bool { return strings.Contains(text, k) }) {
			continue
		}
		picked = append(picked, file)
		lines -= strings.Count(file.Text, "\n")
		if lines <= 0 {
			return picked
		}
	}
	return nil
}

func keywords(f *fixture.Fixture) (folded []string) {
	for _, e := range f.MustFlag {
		for _, keyword := range e.Keywords {
			folded = append(folded, match.Fold(keyword))
		}
	}
	return folded
}

// names holds path elements in lower case, since some file systems fold it.
type names map[string]bool

func (n names) has(name string) bool { return n[strings.ToLower(name)] }

// takenNames returns the elements of every path in the change and the labels, and
// the top level of the base. A path whose first and last elements are not among
// them clashes with nothing, and makes no suffix ambiguous.
func takenNames(f *fixture.Fixture) (names, error) {
	paths := slices.Clone(f.Files)
	for _, list := range f.Lists() {
		for i := range list.Entries {
			for _, place := range list.Entries[i].Places() {
				file, _ := f.Resolve(place.File)
				paths = append(paths, file)
			}
		}
	}
	if f.Base != nil {
		entries, err := fs.ReadDir(f.Base, ".")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			paths = append(paths, entry.Name())
		}
	}
	taken := names{}
	for _, p := range paths {
		for element := range strings.SplitSeq(strings.ToLower(p), "/") {
			taken[element] = true
		}
	}
	return taken, nil
}

// folder returns the first free name that fits, or else a free one like the first.
func (n names) folder(fits func(dir string) bool, choices ...string) string {
	for _, name := range choices {
		if !n.has(name) && fits(name+"/") {
			return name
		}
	}
	return n.free(choices[0], "")
}

// free returns stem and ext, with a number between them if they are taken.
func (n names) free(stem, ext string) string {
	name := stem + ext
	for i := 2; n.has(name); i++ {
		name = stem + strconv.Itoa(i) + ext
	}
	return name
}
