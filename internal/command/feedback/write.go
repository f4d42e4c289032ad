package feedback

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/github"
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

// maxChange is the size in bytes of the largest diff that makes a fixture.
const maxChange = 256 << 10

// A writer adds fixtures to the suite, and none that it has.
type writer struct {
	opts   Options
	repo   *git.Repo
	input  *input
	result *Result
	// known holds the changeKey of each of the suite's fixtures.
	known map[cache.Key]bool
	// skipped lists, for each reason, the pull requests that made no fixture.
	skipped map[error][]string
}

// The reasons that a change makes no fixture.
var (
	errNoChange = errors.New("the clone does not show the change as it was reviewed")
	errTooLarge = fmt.Errorf("the diff has over %d KiB", maxChange>>10)
)

// write adds the escaped bugs, then changes with comments, and then clean ones. It keeps
// up to a quarter of the room for those, since a suite needs some.
func (w *writer) write(ctx context.Context, all []*pull) error {
	w.known, w.skipped = map[cache.Key]bool{}, map[error][]string{}
	existing, _ := fixture.Load(w.opts.Suite, fixture.Options{NoDiff: true}) // lint reports what does not load
	for _, f := range existing {
		w.known[changeKey(f.Diff)] = true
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

// changeKey is the same for two patches of one change, whatever their headers and context.
func changeKey(patch string) cache.Key {
	var parts []string
	for _, f := range diff.Parse(patch) {
		parts = append(parts, f.Path())
		for _, h := range f.Hunks {
			for _, l := range h.Lines {
				if l.Op != ' ' {
					parts = append(parts, fmt.Sprint(l.Old, l.New, l.Text))
				}
			}
		}
	}
	return cache.KeyOf(parts...)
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

// fillVersion gives a draft its diff and base. GitHub still has a commit that a
// force-push kept out of the clone.
func (w *writer) fillVersion(ctx context.Context, d *draft.Draft, v version) error {
	from, err := v.pull.branch.Fork(ctx, v.commit)
	if err != nil {
		return err
	}
	if from != "" || w.input.client == nil {
		return w.fillFromClone(ctx, d, from, v.commit)
	}
	client, repo := w.input.client, w.input.repo
	path := repo.Path("/compare/%s", url.PathEscape(v.pull.Base.SHA+"..."+v.commit))
	var compared struct {
		Fork struct{ SHA string } `json:"merge_base_commit"`
	}
	d.Diff, err = client.Text(ctx, path, github.AsDiff)
	if err == nil {
		err = client.Get(ctx, path, &compared)
	}
	switch {
	case errors.Is(err, github.ErrNotFound):
		return errNoChange
	case errors.Is(err, github.ErrTooLarge) || len(d.Diff) > maxChange:
		return errTooLarge
	case err != nil:
		return fmt.Errorf("the change of %s#%d: %w", repo, v.pull.Number, err)
	}
	w.fillBase(ctx, d, compared.Fork.SHA)
	return nil
}

func (w *writer) fillFromClone(ctx context.Context, d *draft.Draft, from, to string) (err error) {
	if from == "" {
		return errNoChange
	}
	d.Diff, err = w.repo.Patch(ctx, from, to, maxChange)
	if errors.Is(err, git.ErrTooLarge) {
		return errTooLarge
	}
	w.fillBase(ctx, d, from)
	return err
}

func (w *writer) fillBase(ctx context.Context, d *draft.Draft, commit string) {
	d.FillBase(func(path string) (string, error) { return w.repo.File(ctx, commit, path, fixture.MaxDiff) })
}

// skip notes a change that makes no fixture. It returns any other error.
func (w *writer) skip(p *pull, err error) error {
	if !errors.Is(err, errNoChange) && !errors.Is(err, errTooLarge) {
		return err
	}
	w.skipped[err] = append(w.skipped[err], fmt.Sprintf("#%d", p.Number))
	return nil
}

func (w *writer) save(d *draft.Draft, from string, p *pull) error {
	if d.Taken(w.opts.Suite) || w.known[changeKey(d.Diff)] {
		return nil
	}
	if err := d.Write(w.opts.Suite); err != nil {
		return fmt.Errorf("pull request #%d: %w", p.Number, err)
	}
	w.known[changeKey(d.Diff)] = true
	w.result.Added = append(w.result.Added, Added{
		Fixture: d.Name, Path: d.Path(w.opts.Suite), From: from, Pull: p.Number, Draft: d.Draft,
		Checks: append([]string{}, d.Checks...),
	})
	return nil
}
