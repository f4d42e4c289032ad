package run

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
)

// ErrNoCopy is in the chain of the error for a temporary copy that could not be made.
// Any other error from connecting a variant is that variant's own fault.
var ErrNoCopy = errors.New("cannot make a temporary copy of the reviewer")

// A suiteCopy is a temporary copy of the suite that holds one variant at a time.
// Making one is slow, so it serves the next variant once its Source is closed.
type suiteCopy struct {
	mirror *mirror.Mirror
	// whole says that it has all that a program might look for.
	whole bool
	inUse bool

	// settings are the variant's, with paths that hold in the copy. Files lists those
	// that it has, of the files that are watched or changed.
	settings *config.Reviewer
	files    []string
}

// copyFor returns a copy that holds a variant of rv.
func (ss *Session) copyFor(rv *Reviewer, v *mirror.Variant) (*suiteCopy, error) {
	c, err := ss.idleCopy(rv, mirror.IsProgram(rv.Settings) || mirror.IsProgram(&v.Settings))
	if err == nil {
		err = c.mirror.Set(v.Files)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w; check TMPDIR", ErrNoCopy, err)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(rv.Snapshot.Files)), maps.Keys(v.Files))
	slices.Sort(names)
	c.files = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return v.Files[name].Absent })

	c.settings = new(v.Settings)
	for _, path := range []*string{&c.settings.Prompt, &c.settings.UserPrompt} {
		if filepath.IsAbs(*path) {
			*path = mirror.FileName(ss.Suite.Dir, *path)
		}
	}
	// A pattern might match nothing in this variant.
	if len(c.settings.Watch) > 0 {
		c.settings.Watch = c.files
	}
	return c, nil
}

func (ss *Session) idleCopy(rv *Reviewer, whole bool) (*suiteCopy, error) {
	for _, c := range ss.copies {
		if !c.inUse && c.whole == whole {
			return c, nil
		}
	}
	names := slices.Sorted(maps.Keys(rv.Snapshot.Files))
	for _, path := range []string{rv.Settings.Prompt, rv.Settings.UserPrompt} {
		if path != "" {
			names = append(names, path)
		}
	}
	m, err := mirror.New(ss.Suite.Dir, names, whole, ss.Suite.Env)
	if err != nil {
		return nil, err
	}
	c := &suiteCopy{mirror: m, whole: whole}
	ss.copies = append(ss.copies, c)
	return c, nil
}

// FilesRead returns the watched or changed files that a variant may have read from its
// copy. Known is false if the file system does not record reads. The answer holds until
// another variant is connected.
func (src *Source) FilesRead() (names []string, known bool) {
	for _, name := range src.copy.files {
		if src.copy.mirror.WasRead(name) {
			names = append(names, name)
		}
	}
	return names, src.copy.mirror.SeesReads()
}
