package variant

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/diagnose/stress/filler"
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
	files := usable(stock.Like(append([]string{defect(f).File}, f.Files...)...), f, taken)
	if len(files) == 0 {
		return Unfit("the change uses the name of every harmless file")
	}
	lowest, highest := slices.Min(f.Files), slices.Max(f.Files)
	folders := [2]string{
		taken.folder(func(dir string) bool { return dir < lowest }, "common", "basics", "aids", "abacus", "Almanac", "0-common"),
		taken.folder(func(dir string) bool { return dir > highest }, "shared", "values", "widgets", "zones", "zz-shared"),
	}

	p := split(f.Diff)
	style := p.style()
	var sides [2][]filler.File
	for i, added := 0, 0; added < lines; i++ {
		file, side := files[i%len(files)], 1
		// A file goes to the side on which most of it would lie.
		size := strings.Count(file.Text, "\n")
		if at == last || 2*added+size <= lines*at.halves {
			side = 0
		}
		if round := i / len(files); round > 0 {
			file.Path = "v" + strconv.Itoa(round+1) + "/" + file.Path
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

// usable leaves out the files that a label could take for its own: by name or,
// unless that leaves too few, by a keyword that a remark might quote.
func usable(files []filler.File, f *fixture.Fixture, taken names) []filler.File {
	files = slices.DeleteFunc(slices.Clone(files), func(file filler.File) bool { return taken.has(path.Base(file.Path)) })
	var keywords []string
	for _, e := range f.MustFlag {
		for _, keyword := range e.Keywords {
			keywords = append(keywords, match.Fold(keyword))
		}
	}
	unquotable := slices.DeleteFunc(slices.Clone(files), func(file filler.File) bool {
		text := match.Fold(file.Text)
		return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(text, keyword) })
	})
	if len(unquotable) < len(files)/4 {
		return files
	}
	return unquotable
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
