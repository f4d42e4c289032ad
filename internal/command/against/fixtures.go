package against

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
)

// fixtureParts are what a run reads of a fixture's folder.
var fixtureParts = []string{fixture.LabelsFile, fixture.PatchFile, fixture.FixFile, fixture.BaseFolder}

func partOf(name, part string) string { return path.Join(fixture.Folder, name, part) }

// owner returns the name of the fixture, of today or before, that a file is part
// of, and which part. Both are "" for a file that no run reads.
func (c *comparison) owner(file string) (name, part string) {
	rest, ok := strings.CutPrefix(file, fixture.Folder+"/")
	for step := range strings.SplitSeq(rest, "/") {
		isPart := slices.Contains(fixtureParts, step)
		switch {
		case !ok || strings.HasPrefix(step, ".") || strings.HasPrefix(step, "__"):
			return "", ""
		case isPart && name != "" && (c.suite.Find(name) != nil || c.existed(partOf(name, fixture.LabelsFile))):
			return name, step
		}
		name = path.Join(name, step)
	}
	return "", ""
}

// fixtures reports those that were removed, and then those that were edited. Old
// is the configuration that they had.
func (c *comparison) fixtures(old *config.Config) {
	parts := map[string][]string{}
	for _, file := range c.changed {
		if name, part := c.owner(file); name != "" && !slices.Contains(parts[name], part) {
			parts[name] = append(parts[name], part)
		}
	}
	// A new fixture with the patch of one that is gone is that one, renamed.
	var kept, gone []string
	fresh := map[string][]*fixture.Fixture{}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		switch f, labels := c.suite.Find(name), partOf(name, fixture.LabelsFile); {
		case f == nil:
			gone = append(gone, name)
		case c.isChanged(labels) && !c.existed(labels):
			fresh[f.Diff] = append(fresh[f.Diff], f)
		default:
			kept = append(kept, name)
		}
	}
	for _, name := range gone {
		patch, err := textfile.Read(config.Path(c.past, partOf(name, fixture.PatchFile)), fixture.MaxDiff)
		if heirs := fresh[patch]; err == nil && len(heirs) > 0 {
			fresh[patch] = heirs[1:]
			c.labels(name, heirs[0], old)
		} else if labels, _ := c.oldLabels(name); labels.Clean() {
			c.add(partOf(name, ""), 0, "fixture removed")
		} else {
			c.add(partOf(name, ""), 0, "fixture removed, with %s", plain.Count(len(labels.MustFlag), "known defect"))
		}
	}
	for _, name := range kept {
		for _, part := range parts[name] {
			switch part {
			case fixture.LabelsFile:
				c.labels(name, c.suite.Find(name), old)
			case fixture.FixFile:
				if c.existed(partOf(name, part)) {
					c.add(partOf(name, part), 0, "edited or removed, so other findings may count as catches")
				}
			default:
				c.add(partOf(name, part), 0, "edited, so the reviewer is shown a different change")
			}
		}
	}
}

// oldLabels reads a changed expected.yaml as it was.
func (c *comparison) oldLabels(name string) (labels *fixture.Labels, ok bool) {
	labels = &fixture.Labels{}
	doc := yamlfile.Read(config.Path(c.past, partOf(name, fixture.LabelsFile)), labels)
	for _, list := range labels.Lists() {
		for i := range list.Entries {
			e := &list.Entries[i]
			e.Description = strings.TrimSpace(e.Description)
			e.Category = strings.TrimSpace(e.Category)
			if e.ID == "" {
				e.ID = strconv.Itoa(i + 1)
			}
		}
	}
	return labels, len(doc.Problems) == 0
}

// labels reports how those of now are weaker than those of the fixture that it was.
func (c *comparison) labels(was string, now *fixture.Fixture, settings *config.Config) {
	name := partOf(now.Name, fixture.LabelsFile)
	f := file{c, name, yamlfile.Read(config.Path(c.suite.Dir, name), &fixture.Labels{})}
	old, ok := c.oldLabels(was)
	if !ok {
		f.edit(nil, unreadable)
		return
	}
	for i, list := range now.Lists() {
		f.entries(now, list, old.Lists()[i].Entries)
	}

	switch was, is := old.MaxTotalComments, now.MaxTotalComments; {
	case was == nil:
	case is == nil:
		f.edit(nil, "max_total_comments removed (was %d)", *was)
	case *is > *was:
		f.edit(yamlfile.Path{"max_total_comments"}, "max_total_comments raised from %d to %d", *was, *is)
	}
	// A fixture without a rate of its own has the suite's, whose fall is told once.
	before, after := rateOf(old, settings), rateOf(&now.Labels, c.suite.Config)
	if after < before && (old.MinPassRate != nil || now.MinPassRate != nil) {
		f.edit(yamlfile.Path{"min_pass_rate"}, "min_pass_rate lowered from %g to %g", before, after)
	}
	if dropped := lacking(old.Tags, now.AllTags()); len(dropped) > 0 {
		f.edit(yamlfile.Path{"tags"}, "tags removed: %s", quoted(dropped))
	}
	if now.Draft && !old.Draft {
		f.edit(yamlfile.Path{"draft"}, "marked as a draft, so it decides nothing")
	}
	if old.TwinOf != "" && now.TwinOf == "" {
		f.edit(nil, "twin_of removed (was %s)", old.TwinOf)
	}
	if old.Title != now.Title {
		f.edit(yamlfile.Path{"title"}, "title edited, which the reviewer is shown")
	}
	if old.Body != now.Body {
		f.edit(yamlfile.Path{"body"}, "body edited, which the reviewer is shown")
	}
}

func rateOf(l *fixture.Labels, settings *config.Config) float64 {
	if l.MinPassRate != nil {
		return *l.MinPassRate
	}
	return settings.MinPassRate
}
