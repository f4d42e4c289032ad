package feedback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Added tells of a fixture that was written. Its JSON names are public.
type Added struct {
	Fixture string `json:"fixture"`
	Path    string `json:"path"`
	// From is escaped, comments or clean.
	From   string   `json:"from"`
	Pull   int      `json:"pull_request"`
	Draft  bool     `json:"draft"`
	Checks []string `json:"checks"`
}

// A writer adds fixtures to the suite, and none that it has.
type writer struct {
	opts   Options
	repo   *git.Repo
	input  *input
	result *Result
	// known holds the suite's fixtures by their changeKey.
	known map[cache.Key]*fixture.Fixture
	// skipped lists, for each reason, the pull requests that made no fixture.
	skipped map[error][]string
}

// write adds the escaped bugs, then changes with comments, and then clean ones. It keeps
// up to a quarter of the room for those, since a suite needs some.
func (w *writer) write(ctx context.Context, all []*pull) error {
	w.known, w.skipped = map[cache.Key]*fixture.Fixture{}, map[error][]string{}
	existing, _ := fixture.Load(w.opts.Suite, fixture.Options{NoDiff: true}) // lint reports what does not load
	for _, f := range existing {
		w.known[changeKey(f.Diff)] = f
	}
	commented := versions(all)
	clean := slices.DeleteFunc(slices.Clone(all), func(p *pull) bool { return !p.isClean() })
	room := w.opts.Add
	addVersion := func(v version) error { return w.addVersion(ctx, v) }
	_, err := addEach(w, w.result.Escaped, room, func(e *Escaped) error { return w.addEscaped(ctx, e, commented) })
	if err == nil {
		commented, err = addEach(w, commented, room-room/4, addVersion)
	}
	if err == nil {
		_, err = addEach(w, clean, room, func(p *pull) error { return w.addClean(ctx, p) })
	}
	if err == nil {
		_, err = addEach(w, commented, room, addVersion)
	}
	for _, reason := range []error{errNoChange, errTooLarge} {
		if names := slices.Compact(w.skipped[reason]); len(names) > 0 {
			w.result.note("No fixture was made of %s, since %v.", plain.List(names, 5), reason)
		}
	}
	return err
}

// addEach calls add for each item until limit fixtures are written, and returns the rest.
func addEach[T any](w *writer, items []T, limit int, add func(T) error) ([]T, error) {
	for len(items) > 0 && len(w.result.Added) < limit {
		if err := add(items[0]); err != nil {
			return nil, err
		}
		items = items[1:]
	}
	return items, nil
}

// addEscaped also takes in the comments on the very same change, so that it is not
// reviewed and paid for twice.
func (w *writer) addEscaped(ctx context.Context, e *Escaped, commented []version) error {
	d := e.label()
	d.Name = nameOf(e.pull, "escaped-"+e.Fix[:7])
	w.noteUnlabelled(e, d)
	for _, v := range commented {
		if v.pull != e.pull {
			continue
		}
		other := &draft.Draft{}
		if w.fillVersion(ctx, other, v) == nil && changeKey(other.Diff) == changeKey(d.Diff) {
			v.label(d)
		}
	}
	return w.save(d, "escaped", e.pull)
}

// noteUnlabelled tells of a fixture that has an escaped bug without its label, as one that
// was written as clean before the fix came.
func (w *writer) noteUnlabelled(e *Escaped, d *draft.Draft) {
	defect := d.MustFlag[0].Place
	isDefect := func(entry fixture.Entry) bool { return near(entry.Place, defect) }
	for key, f := range w.known {
		hasBug := key == changeKey(d.Diff) || f.Name == nameOf(e.pull, "clean")
		if hasBug && f.Name != d.Name && !slices.ContainsFunc(f.MustFlag, isDefect) {
			w.result.note("%s lacks the escaped bug at %s. Label it there, or delete that fixture and run again.",
				f.Name, defect)
		}
	}
}

func (w *writer) addVersion(ctx context.Context, v version) error {
	d := newDraft(v.pull, fmt.Sprintf("%.7s", draft.Slug(v.commit)))
	if d.Taken(w.opts.Suite) {
		return nil
	}
	if err := w.fillVersion(ctx, d, v); err != nil {
		return w.skip(v.pull, err)
	}
	d.Origin = append(d.Origin, "The change is as it was reviewed, at commit "+v.commit+".")
	v.label(d)
	if d.Empty() {
		return w.skip(v.pull, errNoChange)
	}
	return w.save(d, "comments", v.pull)
}

func (w *writer) addClean(ctx context.Context, p *pull) error {
	d := newDraft(p, "clean")
	if d.Taken(w.opts.Suite) {
		return nil
	}
	from, to, err := p.branch.Final(ctx)
	if err == nil {
		err = w.fillFromClone(ctx, d, from, to)
	}
	if err != nil {
		return w.skip(p, err)
	}
	p.labelClean(d, time.Now())
	return w.save(d, "clean", p)
}

func nameOf(p *pull, ending string) string { return fmt.Sprintf("feedback/pr-%d-%s", p.Number, ending) }

// newDraft leaves out the pull request's body, into which bots write their summaries.
func newDraft(p *pull, ending string) *draft.Draft {
	d := &draft.Draft{Name: nameOf(p, ending)}
	d.Title = p.Title
	d.Origin = []string{fmt.Sprintf("Made by reviewtest feedback from pull request #%d.", p.Number)}
	return d
}

// skip notes a change that makes no fixture. It returns any other error.
func (w *writer) skip(p *pull, err error) error {
	if !errors.Is(err, errNoChange) && !errors.Is(err, errTooLarge) {
		return err
	}
	w.skipped[err] = append(w.skipped[err], fmt.Sprintf("#%d", p.Number))
	return nil
}

// checkForFixes doubts a change with no labelled defect, unless it is known that no fix followed.
func (w *writer) checkForFixes(d *draft.Draft, p *pull) {
	switch {
	case p.fixed:
		d.Doubt("This counts as a clean change, but a later fix changed its files. Is that defect here?")
	case w.input.behind:
		d.Doubt("The clone lacked the newest commits of the default branch. Does one of them fix this change?")
	}
}

func (w *writer) save(d *draft.Draft, from string, p *pull) error {
	if d.Taken(w.opts.Suite) || w.known[changeKey(d.Diff)] != nil {
		return nil
	}
	if d.Clean() {
		w.checkForFixes(d, p)
	}
	if err := d.Write(w.opts.Suite); err != nil {
		return fmt.Errorf("pull request #%d: %w", p.Number, err)
	}
	w.known[changeKey(d.Diff)] = &fixture.Fixture{Name: d.Name, Labels: d.Labels}
	w.result.Added = append(w.result.Added, Added{
		Fixture: d.Name, Path: d.Path(w.opts.Suite), From: from, Pull: p.Number, Draft: d.Draft,
		Checks: append([]string{}, d.Checks...),
	})
	return nil
}
