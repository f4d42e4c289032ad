package label

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// A walk asks a person about each item.
type walk struct {
	session *Session
	out     *console.Console
	keys    *console.Keyboard
	// skipped holds the IDs of findings that are not to be asked about again.
	skipped map[string]bool
	// steps holds, for undo, each item that was dealt with, and whether by a skip.
	steps []step
	// resume is the ID of an item to ask about before the others, or "".
	resume string
}

type step struct {
	item *Item
	skip bool
}

// Done reports whether there is nothing to ask.
func (ss *Session) Done() bool { return len(ss.queue()) == 0 }

// Walk asks about one item after another, and saves each answer at once, until the
// user quits or ctx is done. A terminal is left as it was found.
func (ss *Session) Walk(ctx context.Context, in io.Reader, out *console.Console) error {
	keys, err := out.Keyboard(in)
	if err != nil {
		return fmt.Errorf("%w; use --as instead", err)
	}
	defer keys.Close()
	w := &walk{session: ss, out: out, keys: keys, skipped: map[string]bool{}}
	for w.ask(ctx) {
	}
	return out.Flush()
}

// next returns the item to ask about, or nil, and how many there are.
func (w *walk) next() (*Item, int) {
	queue := slices.DeleteFunc(w.session.queue(), func(item *Item) bool { return w.skipped[item.ID] })
	if len(queue) == 0 {
		return nil, 0
	}
	return queue[max(0, slices.IndexFunc(queue, func(item *Item) bool { return item.ID == w.resume }))], len(queue)
}

// ask shows the next item and acts on one answer. It reports whether to go on.
func (w *walk) ask(ctx context.Context) bool {
	item, left := w.next()
	if item == nil {
		return false
	}
	w.resume = item.ID
	item.show(w.out, fmt.Sprintf("%d/%d", len(w.steps)+1, len(w.steps)+left), diff.Parse(item.sheet.fixture.Diff))
	item.showDefects(w.out, true)
	candidate, defects := item.Candidate, len(item.sheet.fixture.MustFlag)
	w.prompt(item.Ruling, candidate, defects)
	for w.out.Flush() == nil {
		switch key := w.keys.Key(ctx); {
		case key == 'q' || key == console.Interrupt:
			return false
		case key == 'y' && candidate != nil:
			w.file(decision{item, This, candidate.ref})
		case key == 'n' && candidate != nil:
			w.file(decision{item, Not, candidate.ref})
		case key >= '1' && key <= '9' && int(key-'1') < defects:
			w.file(decision{item, This, ref{mustFlag, int(key - '1')}})
		case (key == '\r' || key == '\n') && item.Ruling != nil:
			w.file(decision{item: item, as: item.Ruling.As})
		case key == 'd':
			w.file(decision{item: item, as: New})
		case key == 'a':
			w.file(decision{item: item, as: Allowed})
		case key == 'x':
			w.file(decision{item: item, as: Noise})
		case key == 's':
			w.skip(item, true)
			w.steps = append(w.steps, step{item, true})
		case key == 'u':
			w.back()
		case key == '\t' && defects > 0:
			candidate = item.after(candidate)
			w.out.Gap()
			w.prompt(item.Ruling, candidate, defects)
			continue
		default:
			continue
		}
		return true
	}
	return false
}

// after returns the candidate that follows c. They go round the defects, and any
// must_not_flag entry that is in doubt.
func (item *Item) after(c *Candidate) *Candidate {
	all := item.sheet.candidates(item.remarks[0].occurrences[0], mustFlag)
	if item.Candidate.List != mustFlag {
		all = append(all, item.Candidate)
	}
	return all[(slices.IndexFunc(all, func(other *Candidate) bool { return other.ref == c.ref })+1)%len(all)]
}

func (w *walk) prompt(ruling *Ruling, candidate *Candidate, defects int) {
	candidate.show(w.out)
	w.out.Gap()
	if ruling != nil {
		w.out.Code(console.Bold, "  ", "[enter] "+string(ruling.As)+", as the judge says")
	}
	var first []string
	if candidate != nil {
		noun := "defect"
		if candidate.List == mustNotFlag {
			noun = "noise"
		}
		first = []string{"[y] this " + noun, "[n] not this " + noun}
		if defects > 1 || defects == 1 && candidate.List == mustNotFlag {
			first = append(first, fmt.Sprintf("[1-%d] that defect", min(defects, listedEntries)), "[tab] next entry")
		}
		w.out.Code(console.Bold, "  ", strings.Join(first, "  "))
	}
	w.out.Code(console.Bold, "  ", "[d] new defect  [a] allowed  [x] noise  [s] skip  [u] undo  [q] quit")
}

// file saves a decision. After a refusal, the item is asked about again.
func (w *walk) file(d decision) {
	w.out.Gap()
	filing, err := w.session.decide(d)
	if err != nil {
		w.out.Item(console.Red, "not filed: ", err.Error())
		w.keys.Discard() // they were typed for the next item
		return
	}
	filing.show(w.out)
	w.steps, w.resume = append(w.steps, step{item: d.item}), ""
}

func (w *walk) skip(item *Item, skipped bool) {
	for _, r := range item.remarks {
		w.skipped[r.id] = skipped
	}
}

// back takes back the last step, and returns to its item.
func (w *walk) back() {
	w.out.Gap()
	if len(w.steps) == 0 {
		w.out.Item(console.Red, "not undone: ", "there is nothing to undo")
		return
	}
	last := w.steps[len(w.steps)-1]
	if last.skip {
		w.skip(last.item, false)
	} else {
		filing, err := w.session.undo()
		if err != nil {
			w.out.Item(console.Red, "not undone: ", err.Error())
			return
		}
		w.out.Item(console.Green, "undone: ", filing.String())
	}
	w.steps, w.resume = w.steps[:len(w.steps)-1], last.item.ID
}
