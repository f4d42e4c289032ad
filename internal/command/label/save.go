package label

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/fixture/edit"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A Filing is a decision that was saved. Its JSON names are public.
type Filing struct {
	ID      string `json:"id"`
	Fixture string `json:"fixture"`
	As      Choice `json:"as" enum:"this,not,new,allowed,noise"`
	// List and Entry name the entry that took it.
	List  string   `json:"list" enum:"must_flag,must_not_flag,may_flag"`
	Entry string   `json:"entry"`
	Notes []string `json:"notes,omitempty"`

	sheet *sheet
	// before and after are the file's content.
	before, after []byte
}

func (sh *sheet) path() string { return filepath.Join(sh.fixture.Dir, fixture.LabelsFile) }

// decide works a decision into the fixture's file as it is now, and saves it.
func (ss *Session) decide(d decision) (*Filing, error) {
	defer ss.lock()()
	sh := d.item.sheet
	if err := ss.checkOwn(sh); err != nil {
		return nil, err
	}
	before, err := sh.reload()
	if err != nil {
		return nil, err
	}
	if c := d.item.Candidate; d.as == Noise && c != nil && c.List == mustNotFlag {
		d.target = c.ref
	}
	if d.target != (ref{}) {
		d.target = follow(d.target, d.item.shown, sh.fixture)
		if d.target == (ref{}) {
			return nil, fmt.Errorf("%s: the entry was edited meanwhile; look at it again", sh.path())
		}
	}
	p, err := newProposal(d)
	if err != nil {
		return nil, err
	}
	after, err := edit.Extend(before, p.fixture)
	if err != nil {
		return nil, err
	}
	if bytes.Equal(before, after) {
		p.note("the labels said so already")
	} else if err := swap(sh.path(), before, after); err != nil {
		return nil, err
	}
	sh.set(p.fixture, p.results)
	filing := &Filing{
		ID: d.item.ID, Fixture: d.item.Fixture, As: d.as,
		List: p.target.list, Entry: p.target.in(p.fixture).ID, Notes: p.notes,
		sheet: sh, before: before, after: after,
	}
	ss.filed = append(ss.filed, filing)
	return filing, nil
}

// undo takes back the last decision, unless its file has been edited since.
func (ss *Session) undo() (*Filing, error) {
	defer ss.lock()()
	last := ss.filed[len(ss.filed)-1]
	if err := swap(last.sheet.path(), last.after, last.before); err != nil {
		return nil, err
	}
	ss.filed = ss.filed[:len(ss.filed)-1]
	_, err := last.sheet.reload()
	return last, err
}

// lock keeps other labelling processes out, until its result is called. Where
// there can be no lock, swap is the only guard, as it is against editors.
func (ss *Session) lock() (unlock func()) {
	dir := store.Of(ss.suite.Dir)
	lock := flock.New(dir.LabelsLock())
	if dir.Create() != nil || lock.Lock() != nil {
		return func() {}
	}
	return func() { _ = lock.Unlock() } // the process's end releases it too
}

// checkOwn refuses labels that another fixture reads through a link.
func (ss *Session) checkOwn(sh *sheet) error {
	own, err := os.Stat(sh.path())
	if err != nil {
		return err
	}
	for _, f := range ss.suite.Fixtures {
		path := filepath.Join(f.Dir, fixture.LabelsFile)
		if info, err := os.Stat(path); err != nil || f.Name == sh.fixture.Name || !os.SameFile(own, info) {
			continue
		}
		// A hard link is no concern, since saving replaces the file.
		theirs, _ := filepath.EvalSymlinks(path)
		if ours, _ := filepath.EvalSymlinks(sh.path()); ours == theirs {
			return fmt.Errorf("%s: a link shares this file with %s, which would change too; give each a copy",
				sh.path(), f.Name)
		}
	}
	return nil
}

// reload takes in any edits to the sheet's file, and returns its content.
func (sh *sheet) reload() ([]byte, error) {
	data, err := os.ReadFile(sh.path())
	if err != nil {
		return nil, err
	}
	f, _, err := sh.fixture.Relabel(textfile.Decode(data))
	if err == nil && !edit.Equal(&f.Labels, &sh.fixture.Labels) {
		sh.set(f, sh.score(f))
	}
	return data, err
}

// follow finds an entry again in labels that may have been edited, or returns none.
func follow(r ref, old, edited *fixture.Fixture) ref {
	same := func(e fixture.Entry) bool {
		was := *r.in(old)
		// Its position may have moved, and other decisions may have added to it.
		was.ID, was.AlsoAt, was.Counterexamples = e.ID, e.AlsoAt, e.Counterexamples
		e.Examples = e.Examples[:min(len(e.Examples), len(was.Examples))]
		return edit.Equal(&was, &e)
	}
	if named := refTo(edited, r.list, r.in(old).ID); named != (ref{}) && same(*named.in(edited)) {
		return named
	}
	if i := slices.IndexFunc(*edited.Entries(r.list), same); i >= 0 {
		return ref{r.list, i}
	}
	return ref{}
}

// swap replaces a file's content, if that is still what it was.
func swap(path string, was, content []byte) error {
	now, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, was) {
		return fmt.Errorf("%s: was edited meanwhile, so it is left as it is", path)
	}
	if err := textfile.Replace(path, content); err != nil {
		return fmt.Errorf("%s: cannot be saved: %w", path, err)
	}
	return nil
}
