// Package origin finds the commit that introduced the defect which a fix repairs.
//
// It is of the SZZ family. Each line that the fix changed, or that stands near
// what it added, is a clue, and is traced back token by token. Commits that
// removed what the fix restores join the suspects. The evidence against each is
// weighed by how recent it is, since most defects are fixed young. Last, the
// likeliest suspects are checked for whether their change brought the defect in.
//
// The weights are set by judgement. tools/origincheck measures the result.
package origin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// An Origin is where a defect came from.
type Origin struct {
	// Commit is nil if no commit can be named with some confidence.
	Commit *git.Commit
	// Named says that the fix's message names the commit.
	Named bool
	// Confirmed says that the commit's change was seen to bring in what the fix
	// corrects, and not only to move or reshape it, or that the fix names the
	// commit and changes its lines.
	Confirmed bool
	// Marks are the commit's lines that the evidence points at. There may be none.
	Marks []Mark
	// Doubts are sentences for the user on what kept the search from a commit.
	Doubts []string
}

// A Mark is a line in a commit's version of a file, counted from 1.
type Mark struct {
	Path   string
	Line   int
	Weight float64
	// Fixed is the index of the fix's file that the line went on to be in, or -1.
	Fixed int
}

type search struct {
	repo *git.Repo
	fix  *repair.Fix
	// ignored holds the commits that the project declares cosmetic.
	ignored map[string]bool
	// own holds the paths that the fixed code has had.
	own         map[string]bool
	suspects    []*suspect
	comparisons map[[4]string]*source.Comparison
}

// Find looks for the commit that made the fix necessary.
func Find(ctx context.Context, repo *git.Repo, fix *repair.Fix) (*Origin, error) {
	s := &search{repo: repo, fix: fix, ignored: map[string]bool{}, own: map[string]bool{},
		comparisons: map[[4]string]*source.Comparison{}}
	for _, commit := range []string{fix.Commit.Hash, "HEAD"} {
		list, _ := repo.File(ctx, commit, ".git-blame-ignore-revs", source.MaxSize) // most projects have none
		for line := range strings.Lines(list) {
			hash, _, _ := strings.Cut(line, "#")
			s.ignored[strings.TrimSpace(hash)] = true
		}
	}
	o := &Origin{}
	namedInMessage, err := s.namedInMessage(ctx, o)
	if err == nil {
		err = s.trace(ctx)
	}
	if err == nil {
		err = s.examineRecent(ctx)
	}
	if err == nil {
		err = s.findFirstUse(ctx)
	}
	if err != nil {
		return nil, err
	}
	if len(namedInMessage) > 0 {
		k := slices.MaxFunc(namedInMessage, func(a, b *suspect) int { return cmp.Compare(a.evidence, b.evidence) })
		if !k.commit.Cut {
			o.Commit, o.Named, o.Marks = k.commit, true, k.marks
			o.Confirmed = len(k.marks) > 0
			o.markOwnLines(k, fix)
			return o, nil
		}
		o.Doubts = append(o.Doubts, shallowDoubt)
		return o, nil
	}
	return o, s.choose(ctx, o)
}

const shallowDoubt = "The defect may be older than this shallow clone's history; run git fetch --unshallow to find " +
	"where it came from."

// namedInMessage returns the earlier commits that the fix's message names.
func (s *search) namedInMessage(ctx context.Context, o *Origin) ([]*suspect, error) {
	var namedInMessage []*suspect
	for _, ref := range message.NamedCauses(s.fix.Story) {
		c, err := s.resolve(ctx, ref)
		if err != nil {
			return nil, err
		}
		if c == nil {
			if strings.Trim(ref.Hash, "0123456789") != "" { // not the number of an issue
				o.Doubts = append(o.Doubts,
					fmt.Sprintf("The fix's message names %s, which is not in this history before it.", ref.Hash))
			}
			continue
		}
		k, err := s.suspectFor(ctx, c)
		if err != nil {
			return nil, err
		}
		namedInMessage = append(namedInMessage, k)
	}
	return namedInMessage, nil
}

// resolve returns the ancestor of the fix that ref names, or nil. The subject
// finds a commit that was rebased or picked since.
func (s *search) resolve(ctx context.Context, ref message.Reference) (*git.Commit, error) {
	if ref.Pull != "" {
		squashed := "(#" + ref.Pull + ")"
		return s.lookUp(ctx, squashed, strings.HasSuffix)
	}
	c, err := s.repo.Commit(ctx, ref.Hash)
	if err == nil {
		if base, err := s.repo.MergeBase(ctx, c.Hash, s.fix.Commit.Hash); err != nil ||
			base == c.Hash && c.Hash != s.fix.Commit.Hash {
			return c, err
		}
		ref.Subject = c.Subject()
	} else if !errors.Is(err, git.ErrUnknown) {
		return nil, err
	}
	if ref.Subject == "" {
		return nil, nil
	}
	return s.lookUp(ctx, ref.Subject, func(subject, text string) bool { return subject == text })
}

// lookUp returns the last ancestor of the fix whose subject fits a text, or nil.
func (s *search) lookUp(ctx context.Context, text string, fits func(subject, text string) bool) (*git.Commit, error) {
	commits, err := s.repo.List(ctx, "--max-count=20", "--fixed-strings", "--grep="+text, s.fix.Commit.Parent(), "--")
	if i := slices.IndexFunc(commits, func(c *git.Commit) bool { return fits(c.Subject(), text) }); i >= 0 {
		return commits[i], nil
	}
	return nil, err
}

// markOwnLines marks, in a named commit that no clue led to, the changed lines
// that have the most names in common with the fix.
func (o *Origin) markOwnLines(k *suspect, fix *repair.Fix) {
	if len(o.Marks) > 0 {
		return
	}
	names := fix.Names()
	for _, h := range k.hunks(source.Code) {
		for _, l := range slices.Concat(h.after, h.before) {
			if l.Op != ' ' && h.path != "" {
				shared := len(slices.DeleteFunc(slices.Clone(l.words), func(w string) bool { return !names[w] }))
				if shared > 0 {
					o.Marks = append(o.Marks, Mark{Path: h.path, Line: l.at, Weight: float64(shared), Fixed: -1})
				}
			}
		}
	}
	slices.SortStableFunc(o.Marks, func(a, b Mark) int { return cmp.Compare(b.Weight, a.Weight) })
	o.Marks = o.Marks[:min(len(o.Marks), repair.MaxClues)]
}
