package origin

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A suspect is a commit with the evidence against it.
type suspect struct {
	commit *git.Commit
	// patch is nil for a root commit, and for one that is too large to read.
	patch    []diff.File
	evidence float64
	// direct says that it wrote, or took out, what the fix corrects.
	direct bool
	// traced says that a clue led to or through it.
	traced bool
	// neededFile says that it was the first to use a file that the fix adds.
	neededFile bool
	// since counts the later commits to the fix's files, as far as they are listed.
	since int
	marks []Mark
	// removed indexes the lines that it removed by their tokens, and donors holds
	// the answers of movedFromFile. indexRemovals makes both.
	removed map[string][]removal
	donors  map[string]string
}

// A removal is a removed line, known by its index in the old side of a hunk.
type removal struct {
	path  string
	side  []codeLine
	index int
}

// line counts from 0.
func (r removal) line() int { return r.side[r.index].Old - 1 }

const maxPatch = 4 << 20

func (s *search) suspect(ctx context.Context, hash string) (*suspect, error) {
	if i := slices.IndexFunc(s.suspects, func(k *suspect) bool { return k.commit.Hash == hash }); i >= 0 {
		return s.suspects[i], nil
	}
	commits, err := s.repo.List(ctx, "--max-count=1", hash, "--")
	if err != nil {
		return nil, err
	}
	return s.suspectFor(ctx, commits[0])
}

// suspectFor returns the suspect for a commit, making one if need be.
func (s *search) suspectFor(ctx context.Context, c *git.Commit) (*suspect, error) {
	if i := slices.IndexFunc(s.suspects, func(k *suspect) bool { return k.commit.Hash == c.Hash }); i >= 0 {
		return s.suspects[i], nil
	}
	k := &suspect{commit: c}
	if c.Parent() != "" {
		patch, err := s.repo.Patch(ctx, c.Parent(), c.Hash, maxPatch)
		if err != nil && !errors.Is(err, git.ErrTooLarge) {
			return nil, err
		}
		k.patch = diff.Parse(patch)
	}
	s.suspects = append(s.suspects, k)
	return k, nil
}

// addEvidence raises the evidence against the commit, and marks the place if there is one.
func (k *suspect) addEvidence(weight float64, at Mark) {
	k.evidence += weight
	at.Weight = weight
	if weight > 0 && at.Path != "" {
		k.marks = append(k.marks, at)
	}
}

// movedFrom returns the place from which the commit moved line i of a file. A
// line such as "return err" could be anywhere, so it must have brought enough of
// its neighbours along.
func (k *suspect) movedFrom(f *source.File, i int) (path string, line int, found bool) {
	if k.removed == nil {
		k.indexRemovals()
	}
	const enough, enoughIfUnique, maxPlaces = 40, 24, 100
	places := k.removed[f.Key(i)]
	most := enough - 1
	if len(places) == 1 {
		most = enoughIfUnique - 1
	}
	for _, r := range places[:min(len(places), maxPlaces)] {
		if n := r.alike(f, i); n > most {
			most, path, line, found = n, r.path, r.line(), true
		}
	}
	return path, line, found
}

// alike counts the letters in the run of lines around line i of f that is also a
// run of removed lines around r.
func (r removal) alike(f *source.File, i int) int {
	const reach = 8
	count := letters(f.Words(i))
	for _, step := range [...]int{-1, 1} {
		for n, o := i+step, r.index+step; n >= 0 && n < len(f.Lines) && o >= 0 && o < len(r.side) &&
			(o-r.index)*step <= reach; n += step {
			if f.IsTrivial(n) {
				continue
			}
			if r.side[o].Op != '-' || !slices.Equal(r.side[o].words, f.Words(n)) {
				break
			}
			count, o = count+letters(r.side[o].words), o+step
		}
	}
	return count
}

func letters(words []string) (n int) {
	for _, word := range words {
		if len(word) > 2 || source.IsName(word) {
			n += len(word)
		}
	}
	return n
}

// movedFromFile returns the other file from which the commit moved the most lines into
// f, or "".
func (k *suspect) movedFromFile(f *source.File, path string) string {
	if known, ok := k.donors[path]; ok {
		return known
	}
	votes, best := map[string]int{}, ""
	for i := range f.Lines {
		if places := k.removed[f.Key(i)]; len(places) == 1 && places[0].path != path {
			from := places[0].path
			votes[from]++
			if votes[from] > votes[best] {
				best = from
			}
		}
	}
	k.donors[path] = best
	return best
}

// removes reports whether the commit removed line i of the old file f.
func (k *suspect) removes(path string, f *source.File, i int) bool {
	return slices.ContainsFunc(k.removed[f.Key(i)], func(r removal) bool { return r.path == path && r.line() == i })
}

func (k *suspect) indexRemovals() {
	k.removed, k.donors = map[string][]removal{}, map[string]string{}
	for _, f := range k.patch {
		for _, h := range f.Hunks {
			old := side(f.Path(), h, '-')
			for i, l := range old {
				if l.Op == '-' {
					k.removed[key(l.words)] = append(k.removed[key(l.words)], removal{f.OldPath, old, i})
				}
			}
		}
	}
}

// A codeLine is a line of a hunk that holds more than layout and comment.
type codeLine struct {
	diff.Line
	words []string
	level int
	// at is the line's number in the new file or, if it was removed, that of
	// the line which took its place.
	at int
}

// A hunk is the code of one part of a patch, before and after the change.
type hunk struct {
	// oldPath or path is "" for a file that is new or deleted.
	oldPath, path string
	before, after []codeLine
}

// hunks returns what the commit did to the files of one role.
func (k *suspect) hunks(role source.Role) []hunk {
	var hunks []hunk
	for _, f := range k.patch {
		if source.RoleOf(f.Path()) != role {
			continue
		}
		for _, h := range f.Hunks {
			hunks = append(hunks, hunk{f.OldPath, f.NewPath, side(f.Path(), h, '-'), side(f.Path(), h, '+')})
		}
	}
	return hunks
}

// side returns the code of a hunk before ('-') or after ('+') the change.
func side(path string, h diff.Hunk, op byte) []codeLine {
	var lines []codeLine
	var text strings.Builder
	at := max(h.NewStart, 1)
	for _, l := range h.Lines {
		if l.Op == op || l.Op == ' ' {
			lines = append(lines, codeLine{Line: l, at: at})
			text.WriteString(l.Text + "\n")
		}
		if l.Op != '-' {
			at++
		}
	}
	f := source.Read(path, text.String())
	code := lines[:0]
	for i, l := range lines {
		if !f.IsTrivial(i) {
			l.words, l.level = f.Words(i), f.Level(i)
			code = append(code, l)
		}
	}
	return code
}

func key(words []string) string { return strings.Join(words, " ") }
