package carve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/origin"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// A change is what a reviewer is to be shown.
type change struct {
	files []file
	// places are where the defect is, the likeliest first.
	places []fixture.Place
	// became maps a path to the index of the fix's file that holds its code.
	became  map[string]int
	trimmed bool
}

// A file is one file of a change, with both its versions.
type file struct {
	diff.File
	before, after string
}

func newFile(f diff.File, before, after string) file {
	f.Hunks = diff.Between(before, after, 3)
	diff.NameSections(f.Hunks, before)
	return file{f, before, after}
}

func (c change) find(path string) int {
	return slices.IndexFunc(c.files, func(f file) bool { return f.NewPath == path })
}

// inverse returns the change that undoes this one, without labels.
func (c change) inverse() change {
	var back change
	for _, f := range c.files {
		names := diff.File{OldPath: f.NewPath, NewPath: f.OldPath, OldMode: f.NewMode, NewMode: f.OldMode}
		back.files = append(back.files, newFile(names, f.after, f.before))
	}
	return back
}

// changed returns the files that the change does something to.
func (c change) changed() []file {
	return slices.DeleteFunc(slices.Clone(c.files), func(f file) bool {
		return len(f.Hunks) == 0 && f.OldPath == f.NewPath && f.OldMode == f.NewMode
	})
}

func (c change) patch() string {
	var b strings.Builder
	for _, f := range c.changed() {
		b.WriteString(diff.Format(f.File))
	}
	return b.String()
}

// fill gives a draft the change's patch and base.
func (c change) fill(d *draft.Draft) {
	d.Diff = c.patch()
	for _, f := range c.changed() {
		d.AddBase(f.File, f.before)
	}
}

const (
	maxPlaces = 6
	// maxPlaceLines keeps a label from covering so much that any finding hits it.
	maxPlaceLines = 30
)

// label sets the places from the strongest of the marks that the hunks show.
func (c *change) label(marks []origin.Mark) {
	weights := map[string]map[int]float64{}
	c.became = map[string]int{}
	strongest := 0.0
	for _, m := range marks {
		i := c.find(m.Path)
		if i < 0 {
			continue
		}
		// A removal at the end of a file is marked one line past it.
		line := draft.Within(c.files[i].File, fixture.Lines{Start: m.Line - 1, End: m.Line}).End
		if line == 0 || line < m.Line && m.Line <= lineCount(c.files[i].after) {
			continue
		}
		if weights[m.Path] == nil {
			weights[m.Path] = map[int]float64{}
		}
		weights[m.Path][line] += m.Weight
		strongest = max(strongest, min(weights[m.Path][line], 1))
		if _, known := c.became[m.Path]; !known && m.Fixed >= 0 {
			c.became[m.Path] = m.Fixed
		}
	}
	type cluster struct {
		fixture.Place
		weight float64
	}
	var clusters []cluster
	for _, path := range slices.Sorted(maps.Keys(weights)) {
		for _, line := range slices.Sorted(maps.Keys(weights[path])) {
			weight := weights[path][line]
			if weight < 0.6*strongest {
				continue
			}
			if n := len(clusters) - 1; n >= 0 && clusters[n].File == path && line-clusters[n].Lines.End <= 2 &&
				line-clusters[n].Lines.Start < maxPlaceLines {
				clusters[n].Lines.End, clusters[n].weight = line, clusters[n].weight+weight
			} else {
				clusters = append(clusters,
					cluster{fixture.Place{File: path, Lines: fixture.Lines{Start: line, End: line}}, weight})
			}
		}
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.weight, a.weight) })
	for _, k := range clusters[:min(len(clusters), maxPlaces)] {
		c.places = append(c.places, k.Place)
	}
	c.dropUnshown()
}

// dropUnshown cuts the places down to what the hunks show.
func (c *change) dropUnshown() {
	for i, p := range c.places {
		c.places[i].Lines = (fixture.Lines{})
		if c.find(p.File) >= 0 {
			c.places[i].Lines = draft.Within(c.files[c.find(p.File)].File, p.Lines)
		}
	}
	c.places = slices.DeleteFunc(c.places, func(p fixture.Place) bool { return p.Lines.Start == 0 })
}

func lineCount(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }
