package origin

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// firstUse is the weight for being the first to need a file that the fix adds.
const firstUse = 1.5

// findFirstUse deals with a fix that only adds files, and so has no line to blame.
// It adds evidence against the recent commit that first used the name of one.
func (s *search) findFirstUse(ctx context.Context) error {
	if slices.ContainsFunc(s.fix.Files, func(f repair.File) bool { return f.Header.OldPath != "" }) {
		return nil
	}
	suspects, err := s.recent(ctx, nil)
	if err != nil {
		return err
	}
	const maxFiles = 4 // each costs a search of a whole tree
	for _, f := range s.fix.Files[:min(len(s.fix.Files), maxFiles)] {
		name := stem(f.Header.NewPath)
		k, at := oldestToAdd(suspects, name)
		if k == nil || k.commit.Parent() == "" {
			continue
		}
		usedBefore, err := s.repo.Mentions(ctx, k.commit.Parent(), name)
		if err != nil {
			return err
		}
		if !usedBefore {
			k.addEvidence(firstUse, at)
			k.direct, k.neededFile = true, true
		}
	}
	return nil
}

// oldestToAdd returns the last of the suspects that adds a line of code with the
// name, and that line. It returns nil if there is none.
func oldestToAdd(suspects []*suspect, name string) (*suspect, Mark) {
	for _, k := range slices.Backward(suspects) {
		for _, h := range k.hunks(source.Code) {
			for _, l := range h.after {
				if l.Op == '+' && slices.Contains(l.words, name) {
					return k, Mark{Path: h.path, Line: l.at, Fixed: -1}
				}
			}
		}
	}
	return nil, Mark{}
}

// stem returns the last word of a file's name before its extensions, as a line
// that refers to the file would have it.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name[strings.LastIndexAny(name, "- ")+1:]
}
