package mine

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// keep saves an offer as a fixture that counts, and returns what takes that back.
func (w *walk) keep(ctx context.Context, o *offer) (undo func() error, err error) {
	d, m := o.made, w.mined
	d.Settle()
	if o.carved == nil {
		restore, err := d.Update()
		if err != nil {
			return nil, err
		}
		w.user.Out.Item(console.Green, "kept ", d.Path(w.adder.Suite))
		m.settled++
		return func() error {
			m.settled--
			return restore()
		}, nil
	}
	d.Rename(w.adder.Suite) // an offer that was prepared earlier may have taken the name
	added, err := w.adder.write(ctx, addedFrom(o.carved))
	if err != nil {
		return nil, err
	}
	w.user.Out.Item(console.Green, "kept ", added.Path)
	for _, check := range added.Checks {
		w.user.Out.Item(console.Yellow, "check ", check)
	}
	m.Added = append(m.Added, added)
	return func() (err error) {
		m.Added = m.Added[:len(m.Added)-1]
		for _, folder := range d.Folders(w.adder.Suite) {
			err = errors.Join(err, os.RemoveAll(folder))
		}
		return err
	}, nil
}

// reject remembers an offer's fix, and removes a draft from the suite with its twin.
// It returns what takes that back.
func (w *walk) reject(o *offer) (undo func() error, err error) {
	var steps []func() error
	takeBack := func() (err error) {
		for _, step := range steps {
			err = errors.Join(err, step())
		}
		return err
	}
	if hash, subject := fixOf(o.made.Origin); hash != "" {
		forget, err := rememberRejected(w.adder.Suite, hash, subject)
		if err != nil {
			return nil, err
		}
		steps = append(steps, forget)
	}
	if o.carved == nil {
		for _, folder := range o.made.Folders(w.adder.Suite) {
			putBack, err := w.moveToTrash(folder)
			if err != nil {
				return nil, errors.Join(err, takeBack())
			}
			steps = append(steps, putBack)
		}
	}
	w.user.Out.Item(console.Red, "rejected ", o.made.Name)
	w.mined.rejected++
	return func() error {
		w.mined.rejected--
		return takeBack()
	}, nil
}

// moveToTrash moves a fixture's own files away. Other fixtures below its folder stay.
func (w *walk) moveToTrash(folder string) (putBack func() error, err error) {
	if w.trash == "" {
		// The loader passes over a hidden folder, should a crash leave this one.
		w.trash, err = os.MkdirTemp(filepath.Join(w.adder.Suite, fixture.Folder), ".rejected-")
		if err != nil {
			return nil, err
		}
	}
	place, err := os.MkdirTemp(w.trash, "")
	if err != nil {
		return nil, err
	}
	if err := moveParts(folder, place); err != nil {
		return nil, errors.Join(err, moveParts(place, folder))
	}
	_ = os.Remove(folder) // it stays if it holds anything else
	return func() error { return moveParts(place, folder) }, nil
}

func moveParts(from, to string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	for _, part := range []string{fixture.LabelsFile, fixture.PatchFile, fixture.FixFile, fixture.BaseFolder} {
		err := os.Rename(filepath.Join(from, part), filepath.Join(to, part))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (w *walk) emptyTrash() error {
	if w.trash == "" {
		return nil
	}
	return os.RemoveAll(w.trash)
}
