package feedback

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/store/cache"
)

// maxChange is the size in bytes of the largest diff that makes a fixture.
const maxChange = 256 << 10

// The reasons that a change makes no fixture.
var (
	errNoChange = errors.New("the clone does not show the change as it was reviewed")
	errTooLarge = fmt.Errorf("the diff has over %d KiB", maxChange>>10)
)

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
