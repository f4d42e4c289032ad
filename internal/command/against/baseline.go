package against

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// listedNames is how many names a summary gives.
const listedNames = 5

// inBaseline takes apart baseline/<reviewer>/<part>/<rest>. For any other path
// all three are "".
func inBaseline(file string) (reviewer, part, rest string) {
	steps := strings.SplitN(file, "/", 4)
	if len(steps) < 4 || steps[0] != baseline.Folder || strings.HasPrefix(steps[1], ".") {
		return "", "", ""
	}
	return steps[1], steps[2], steps[3]
}

// baselines reports on each reviewer's baseline that has changed.
func (c *comparison) baselines() error {
	changed := map[string][]string{}
	for _, file := range c.changed {
		if reviewer, _, _ := inBaseline(file); reviewer != "" {
			changed[reviewer] = append(changed[reviewer], file)
		}
	}
	for _, reviewer := range slices.Sorted(maps.Keys(changed)) {
		if err := c.baseline(reviewer, changed[reviewer]); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) baseline(reviewer string, files []string) error {
	var replaced, added []*fixture.Fixture
	var removed []string
	for _, file := range files {
		_, part, rest := inBaseline(file)
		name := strings.TrimSuffix(rest, ".yaml")
		switch f := c.suite.Find(name); {
		case part != "fixtures":
		case !c.exists(file):
			removed = append(removed, name)
		case f == nil:
		case c.existed(file):
			replaced = append(replaced, f)
		default:
			added = append(added, f)
		}
	}
	before, err := c.tallies(c.past, reviewer, replaced)
	if err != nil {
		return err
	}
	after, err := c.tallies(c.suite.Dir, reviewer, slices.Concat(replaced, added))
	if err != nil {
		return err
	}

	folder := path.Join(baseline.Folder, reviewer)
	if len(replaced) > 0 {
		for _, summary := range replacement(before, after[:len(replaced)]) {
			c.add(folder, 0, "%s", summary)
		}
	}
	if len(added) > 0 {
		// These no longer have to meet every expectation.
		var s sum
		for _, a := range after[len(replaced):] {
			s.add(a.Fixture, a.Before)
		}
		summary := "first recorded for " + plain.Count(len(added), "fixture")
		if s.recall.Total > 0 {
			summary += ", with a recall of " + s.recall.rate().String()
		}
		c.add(folder, 0, "%s", summary)
	}
	if len(removed) > 0 {
		c.add(folder, 0, "removed for %s: %s", plain.Count(len(removed), "fixture"), plain.List(removed, listedNames))
	}
	if len(replaced)+len(added)+len(removed) == 0 {
		c.add(folder, 0, "%s changed, but no fixture's answers", plain.Count(len(files), "file"))
	}
	return nil
}

// tallies scores the baseline below dir under today's labels, so that a fall is the
// answers' own. A case has no Before if its entry is damaged or for another change.
func (c *comparison) tallies(dir, reviewer string, fixtures []*fixture.Fixture) ([]*verdict.Case, error) {
	if len(fixtures) == 0 {
		return nil, nil
	}
	s := *c.suite
	s.Dir = dir
	session, err := run.Begin(&s, run.Spending{Offline: true})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	stored, err := session.LoadBaseline(reviewer, nil, fixtures)
	cases := make([]*verdict.Case, len(fixtures))
	for i, f := range fixtures {
		cases[i] = &verdict.Case{Fixture: f, Before: stored.Of(f).Tally}
	}
	return cases, err
}

// A share weighs defects alike, however many trials each had.
type share struct {
	report.Rate
	defects int
	sum     float64
}

func (s *share) add(caught, trials int) {
	s.Count += caught
	s.Total += trials
	s.defects++
	s.sum += float64(caught) / float64(trials)
}

func (s share) rate() report.Rate {
	s.Value = s.sum / float64(max(s.defects, 1))
	return s.Rate
}

// A sum is what a baseline says of some fixtures.
type sum struct {
	recall                 share
	categories             map[string]share
	trials, invalid, noise int
}

func (s *sum) add(f *fixture.Fixture, t *score.Tally) {
	if t == nil {
		return
	}
	if s.categories == nil {
		s.categories = map[string]share{}
	}
	s.trials += len(t.Trials)
	s.invalid += t.Invalid.Trials
	s.noise += t.Findings.Forbidden + t.Findings.Unlabelled
	for i, d := range t.MustFlag {
		s.recall.add(d.Caught.Trials, len(t.Trials))
		if name := f.MustFlag[i].Category; name != "" {
			category := s.categories[name]
			category.add(d.Caught.Trials, len(t.Trials))
			s.categories[name] = category
		}
	}
}

// fall returns by how much b is below a, or 0.
func fall(a, b share) float64 {
	const rounding = 1e-9
	if d := a.rate().Value - b.rate().Value; d > rounding {
		return d
	}
	return 0
}

func fromTo(a, b share) string { return fmt.Sprintf("from %s to %s", a.rate(), b.rate()) }

// replacement says how new entries differ from those that they replace. These are
// counts and no test: what has been accepted is the standard from now on, by luck
// or not.
func replacement(before, after []*verdict.Case) []string {
	var was, is sum
	var lower []string
	for i, b := range before {
		if b.Before == nil || after[i].Before == nil {
			continue
		}
		var one, other sum
		one.add(b.Fixture, b.Before)
		other.add(b.Fixture, after[i].Before)
		if fall(one.recall, other.recall) > 0 {
			lower = append(lower, b.Fixture.Name)
		}
		was.add(b.Fixture, b.Before)
		is.add(b.Fixture, after[i].Before)
	}

	first := "recorded again for " + plain.Count(len(before), "fixture")
	switch {
	case fall(was.recall, is.recall) > 0:
		first += ", where the accepted recall fell " + fromTo(was.recall, is.recall)
	case fall(is.recall, was.recall) > 0:
		first += ", where the accepted recall rose " + fromTo(was.recall, is.recall)
	case is.recall.Total > 0:
		first += ", where the accepted recall stays at " + is.recall.rate().String()
	}
	lines := []string{first}
	if len(lower) > 0 {
		lines = append(lines, "accepts a lower recall in "+plain.List(lower, listedNames))
	}
	drop := func(name string) float64 { return fall(was.categories[name], is.categories[name]) }
	furthestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(drop(b), drop(a)), cmp.Compare(a, b)) }
	names := slices.SortedFunc(maps.Keys(was.categories), furthestFirst)
	for _, name := range names[:min(len(names), 3)] {
		if drop(name) > 0 && was.categories[name].defects < was.recall.defects {
			fell := fromTo(was.categories[name], is.categories[name])
			lines = append(lines, "the accepted recall of "+name+" fell "+fell)
		}
	}
	if is.trials == 0 {
		return lines
	}
	const noticeable = 0.1 // findings a review
	if a, b := float64(was.noise)/float64(was.trials), float64(is.noise)/float64(is.trials); b-a >= noticeable {
		lines = append(lines, fmt.Sprintf("accepts %.1f forbidden or unlabelled findings a review, up from %.1f", b, a))
	}
	if is.invalid*was.trials > was.invalid*is.trials {
		lines = append(lines, fmt.Sprintf("accepts %s in %d, up from %d in %d",
			plain.Count(is.invalid, "invalid answer"), is.trials, was.invalid, was.trials))
	}
	if is.trials < was.trials {
		trials := plain.Count(is.trials, "trial")
		lines = append(lines, fmt.Sprintf("holds %s where it held %d, so a loss is harder to prove",
			trials, was.trials))
	}
	return lines
}
