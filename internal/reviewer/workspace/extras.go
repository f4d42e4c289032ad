package workspace

import (
	"cmp"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// Extras change both commits alike, so that the difference between them stays the
// fixture's. The zero value changes nothing.
type Extras struct {
	// Files are added by their paths, in place of any that the fixture has.
	Files map[string]string
	// Omit accepts the paths to leave out, unless the change touches them.
	Omit func(path string) bool
	// BaseMessage is that of the first commit. Another one gives both commits other hashes.
	BaseMessage string
}

func (e Extras) apply(before, after tree) error {
	for path := range before {
		if e.Omit != nil && e.Omit(path) && before[path] == after[path] {
			delete(before, path)
			delete(after, path)
		}
	}
	for name, text := range e.Files {
		path, err := cleanPath(name)
		if err != nil {
			return fmt.Errorf("%q cannot be a file of a repository; take it out of watch", name)
		}
		if before[path] != after[path] {
			return fmt.Errorf("the change edits %s, which is also a watched file of the reviewer; "+
				"take that file out of the change", path)
		}
		before[path] = newFile(diff.ModeFile, text)
		after[path] = before[path]
	}
	return cmp.Or(before.checkFolders(), after.checkFolders())
}
