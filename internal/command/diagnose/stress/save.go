package stress

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/variant"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

const (
	// savedTag marks a saved variant, and savedFolder holds them.
	savedTag    = "stress-variant"
	savedFolder = "stress"
	// savedPerKind is enough fixtures to guard against one weakness. Each is paid for
	// in every later run.
	savedPerKind = 5
	// confirmTrials is how often a variant is tried again before it is saved. Among
	// many variants of many fixtures, some are missed by chance.
	confirmTrials = 3
)

// A candidate is a variant of one fixture, with the defects that it lost.
type candidate struct {
	outcome *Outcome
	lost    []Loss
}

// save keeps, for each fixture and kind, the mildest variant that fails again.
func (p *plan) save(ctx context.Context, r *Result) {
	kept := map[variant.Kind]int{}
	settled := map[string]bool{}
	var existing, recovered, surplus []string
	for _, c := range candidates(r) {
		d, kind := c.draft(), c.outcome.Kind
		if settled[d.Name] {
			continue
		}
		if d.Taken(p.session.Suite.Dir) {
			settled[d.Name], existing = true, append(existing, d.Name)
			kept[kind]++
			continue
		}
		if kept[kind] >= savedPerKind {
			settled[d.Name], surplus = true, append(surplus, d.Name)
			continue
		}
		again := p.sampleOf(c.lost[0].variant.Fixture, "confirm/"+d.Name)
		r.stopped = p.source.Fill(ctx, []*trial.Sample{again}, []int{confirmTrials})
		if r.stopped != nil {
			break
		}
		what := c.outcome.Name + " of " + again.Fixture.Name
		if !usable(again) {
			r.gaps = append(r.gaps, what+" was not saved, since it got no answer when tried again")
			continue
		}
		if !slices.ContainsFunc(c.lost, func(l Loss) bool { return countOf(again, l.index).share() < 0.5 }) {
			recovered = append(recovered, what)
			continue
		}
		settled[d.Name] = true
		if err := p.write(d, again.Fixture); err != nil {
			r.gaps = append(r.gaps, fmt.Sprintf("%s was not saved: %v", what, err))
			continue
		}
		r.Saved = append(r.Saved, d.Name)
		kept[kind]++
	}
	note := func(text string, names []string) {
		if len(names) > 0 {
			r.Notes = append(r.Notes, text+": "+plain.List(names, 6))
		}
	}
	note("already in the suite, and left as they are", existing)
	note("not saved, since they were caught when tried again", recovered)
	const enough = "not saved, since %d of a kind are enough (name a fixture to save its variants)"
	note(fmt.Sprintf(enough, savedPerKind), surplus)
	if len(r.Saved) == 0 && r.stopped == nil {
		r.Notes = append(r.Notes, "no variant was saved")
	}
}

// candidates come in the order of the variants, and so the mildest of a kind first.
func candidates(r *Result) (all []candidate) {
	for i := range r.Variants {
		o := &r.Variants[i]
		for k, l := range o.Lost {
			if k == 0 || l.variant != o.Lost[k-1].variant {
				all = append(all, candidate{outcome: o})
			}
			all[len(all)-1].lost = append(all[len(all)-1].lost, l)
		}
	}
	return all
}

// withoutIDs returns copies of entries whose IDs cannot clash with those of another list.
func withoutIDs(entries []fixture.Entry) []fixture.Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].ID = ""
	}
	return entries
}

func (c candidate) draft() *draft.Draft {
	f := c.lost[0].variant.Fixture
	name := fmt.Sprintf("%s/%s-%s", savedFolder, f.Name, c.outcome.Kind)
	d := &draft.Draft{Name: name, Diff: f.Diff, Fix: f.Fix, Labels: f.Labels}
	// The variant is nobody's twin, so it has to hold these itself.
	d.MayFlag = slices.Concat(d.MayFlag, withoutIDs(f.Inherited))
	d.Tags = append(slices.Clip(d.Tags), savedTag)
	d.Origin = []string{
		"Saved by reviewtest stress: the variant " + c.outcome.Name + " of " + f.Name + ", whose labels these are.",
		"It has " + c.outcome.What + ".",
	}
	for _, l := range c.lost {
		line := fmt.Sprintf("Entry %s was caught in %s trials unchanged, and in %s here.", l.Entry, l.Before, l.After)
		d.Origin = append(d.Origin, line)
	}
	return d
}

// write copies the base itself, since a draft cannot hold links.
func (p *plan) write(d *draft.Draft, f *fixture.Fixture) error {
	if err := d.Write(p.session.Suite.Dir); err != nil || f.Base == nil {
		return err
	}
	err := os.CopyFS(filepath.Join(d.Path(p.session.Suite.Dir), fixture.BaseFolder), f.Base)
	if err != nil {
		_ = os.RemoveAll(d.Path(p.session.Suite.Dir)) // the copy's error is the one to tell
	}
	return err
}
