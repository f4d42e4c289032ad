package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// A walk asks a person about each draft and candidate, and saves each answer at once.
type walk struct {
	adder Adder
	mined *Mined
	// model may be nil.
	model *draft.Describer
	user  Dialogue
	keys  *console.Keyboard
	// undo holds, for each offer that is dealt with, what takes the answer back.
	undo []func() error
	// trash holds the rejected drafts until the walk ends. It is "" until there is one.
	trash string
}

// An offer is a draft of the suite, or a candidate.
type offer struct {
	// hash is the candidate's, or "" for a draft of the suite.
	hash string
	// made is nil until a candidate is prepared, and stays so if it makes no fixture.
	made *draft.Draft
	// carved is the prepared candidate, and other the same fix shown the other way, or nil.
	carved, other *carve.Result
	prepared      bool
}

func newWalk(a Adder, m *Mined, model *draft.Describer, user Dialogue) *walk {
	return &walk{adder: a, mined: m, model: model, user: user}
}

// errQuit ends a walk at the person's wish.
var errQuit = errors.New("quit")

func (w *walk) run(ctx context.Context, drafts []*draft.Draft) (err error) {
	var offers []*offer
	for _, d := range drafts {
		offers = append(offers, &offer{made: d})
	}
	for _, c := range w.mined.Candidates {
		offers = append(offers, &offer{hash: c.Hash})
	}
	defer func() { err = errors.Join(err, w.emptyTrash(), w.user.Out.Flush()) }()
	for len(w.undo) < len(offers) {
		o := offers[len(w.undo)]
		if err := w.prepare(ctx, o); err != nil {
			return err
		}
		if o.made == nil {
			offers = slices.Delete(offers, len(w.undo), len(w.undo)+1)
			continue
		}
		err := w.ask(ctx, o, fmt.Sprintf("%d/%d", len(w.undo)+1, len(offers)))
		if errors.Is(err, errQuit) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepare makes a candidate's fixture, or has the model look at a draft. The terminal
// is in its usual mode meanwhile, so that Ctrl-C ends a slow call.
func (w *walk) prepare(ctx context.Context, o *offer) (err error) {
	if o.prepared {
		return nil
	}
	o.prepared = true
	if err := w.user.Out.Flush(); err != nil {
		return err
	}
	if o.hash != "" {
		w.user.working(o.hash)
		o.carved, err = w.adder.prepare(ctx, w.mined, w.model, o.hash)
		w.user.endProgress()
		if o.carved != nil {
			o.made = o.carved.Draft
		}
	} else if w.model != nil && !o.made.Clean() && o.made.Diff != "" {
		_, err = w.model.Describe(ctx, o.made)
	}
	return err
}

// ask shows an offer, and waits until a key has dealt with it or changed it.
func (w *walk) ask(ctx context.Context, o *offer, position string) (err error) {
	out := w.user.Out
	w.keys, err = out.Keyboard(w.user.In)
	if err != nil {
		return fmt.Errorf("%w; use --top instead", err)
	}
	defer w.keys.Close()
	whole := false
	o.show(out, position, whole)
	for {
		if err := out.Flush(); err != nil {
			return err
		}
		switch key := w.keys.Key(ctx); {
		case key == 'q' || key == console.Interrupt:
			return errQuit
		case key == 'k':
			w.answer(w.keep(ctx, o))
		case key == 'w' && !o.made.Clean():
			if w.reword(ctx, o.made) {
				w.answer(w.keep(ctx, o))
			}
		case key == 'r':
			w.answer(w.reject(o))
		case key == 's':
			w.answer(func() error { return nil }, nil)
		case key == 'u' && len(w.undo) > 0:
			return w.back()
		case key == 'f' && o.canFlip():
			w.flip(ctx, o)
		case key == 'v':
			whole = !whole
			o.show(out, position, whole)
			continue
		default:
			continue
		}
		return nil
	}
}

// answer moves on to the next offer. After a failure, the same one is shown again.
func (w *walk) answer(undo func() error, err error) {
	if err != nil {
		w.user.Out.Item(console.Red, "not saved: ", err.Error())
		return
	}
	w.undo = append(w.undo, undo)
}

// back takes back the last answer.
func (w *walk) back() error {
	last := w.undo[len(w.undo)-1]
	w.undo = w.undo[:len(w.undo)-1]
	return last()
}

// reword asks for a description of each defect, and reports whether any was given.
func (w *walk) reword(ctx context.Context, d *draft.Draft) (reworded bool) {
	for i, e := range d.MustFlag {
		w.user.Out.Say("Describe the defect at %s as a reviewer would. Enter alone changes nothing.", e.Place)
		if text := w.keys.Line(ctx, "> "); text != "" {
			d.Reword(i, text)
			reworded = true
		}
	}
	return reworded
}

func (o *offer) canFlip() bool { return o.carved != nil && (!o.carved.Reversed || o.other != nil) }

// flip changes between the introducing commit and the reversed fix.
func (w *walk) flip(ctx context.Context, o *offer) {
	if o.other == nil {
		other, err := w.adder.reverse(ctx, w.mined.repo, o.carved)
		if err != nil {
			w.user.Out.Item(console.Red, "not reversed: ", err.Error())
			return
		}
		other.Draft.Reword(0, o.made.MustFlag[0].Description)
		o.other = other
	}
	o.carved, o.other = o.other, o.carved
	o.made = o.carved.Draft
}
