// Package origin finds the commit that introduced the defect which a fix repairs.
//
// It is of the SZZ family. Each line that the fix changed, or that stands near
// what it added, is a clue, and is traced back token by token. Commits that
// removed what the fix restores join the suspects. The evidence against each is
// then weighed by how recent it is, since most defects are fixed young.
//
// The weights are set by judgement. None was fitted to data.
package origin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/git"
	"github.com/reviewtest/reviewtest/internal/mine/message"
	"github.com/reviewtest/reviewtest/internal/mine/source"
)

// An Origin is where a defect came from.
type Origin struct {
	// Commit is nil if no commit can be named with some confidence.
	Commit *git.Commit
	// Named says that the fix's message names the commit.
	Named bool
	// Marks are the commit's lines that the evidence points at. There may be none.
	Marks []Mark
	// Doubts are sentences for the user on what is uncertain, or why no commit
	// was found.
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
	fix  *Fix
	// ignored holds the commits that the project declares cosmetic.
	ignored     map[string]bool
	suspects    []*suspect
	comparisons map[[3]string]*source.Comparison
}

// Find looks for the commit that made the fix necessary.
func Find(ctx context.Context, repo *git.Repo, fix *Fix) (*Origin, error) {
	s := &search{repo: repo, fix: fix, ignored: map[string]bool{}, comparisons: map[[3]string]*source.Comparison{}}
	for _, commit := range []string{fix.Hash, "HEAD"} {
		list, _ := repo.File(ctx, commit, ".git-blame-ignore-revs", source.MaxSize) // most projects have none
		for line := range strings.Lines(list) {
			hash, _, _ := strings.Cut(line, "#")
			s.ignored[strings.TrimSpace(hash)] = true
		}
	}
	o := &Origin{}
	accused, err := s.accused(ctx, o)
	if err == nil {
		err = s.trace(ctx)
	}
	if err == nil {
		err = s.widen(ctx)
	}
	if err != nil {
		return nil, err
	}
	if len(accused) > 0 {
		k := slices.MaxFunc(accused, func(a, b *suspect) int { return cmp.Compare(a.evidence, b.evidence) })
		if !k.Cut {
			o.Commit, o.Named, o.Marks = k.Commit, true, k.marks
			o.markOwnLines(k, fix)
			return o, nil
		}
		o.Doubts = append(o.Doubts, shallowDoubt)
		return o, nil
	}
	return o, s.judge(ctx, o)
}

const shallowDoubt = "The defect may be older than this shallow clone's history; run git fetch --unshallow to find where it came from."

// accused returns the earlier commits that the fix's message names.
func (s *search) accused(ctx context.Context, o *Origin) ([]*suspect, error) {
	var accused []*suspect
	for _, ref := range message.Accused(s.fix.Story) {
		c, err := s.resolve(ctx, ref)
		if err != nil {
			return nil, err
		}
		if c == nil {
			if strings.Trim(ref.Hash, "0123456789") != "" { // not the number of an issue
				o.Doubts = append(o.Doubts, fmt.Sprintf("The fix's message names %s, which is not in this history before it.", ref.Hash))
			}
			continue
		}
		k, err := s.admit(ctx, c)
		if err != nil {
			return nil, err
		}
		accused = append(accused, k)
	}
	return accused, nil
}

// resolve returns the ancestor of the fix that ref names, or nil. The subject
// finds a commit that was rebased or picked since.
func (s *search) resolve(ctx context.Context, ref message.Reference) (*git.Commit, error) {
	c, err := s.repo.Commit(ctx, ref.Hash)
	if err == nil {
		if base, err := s.repo.MergeBase(ctx, c.Hash, s.fix.Hash); err != nil || base == c.Hash && c.Hash != s.fix.Hash {
			return c, err
		}
		ref.Subject = c.Subject()
	} else if !errors.Is(err, git.ErrUnknown) {
		return nil, err
	}
	if ref.Subject == "" {
		return nil, nil
	}
	commits, err := s.repo.List(ctx, "--max-count=20", "--fixed-strings", "--grep="+ref.Subject, s.fix.Parent(), "--")
	if i := slices.IndexFunc(commits, func(c *git.Commit) bool { return c.Subject() == ref.Subject }); i >= 0 {
		return commits[i], nil
	}
	return nil, err
}

// markOwnLines marks, in a named commit that no clue led to, the changed lines
// that have the most names in common with the fix.
func (o *Origin) markOwnLines(k *suspect, fix *Fix) {
	if len(o.Marks) > 0 {
		return
	}
	names := fix.Names()
	for _, f := range k.patch {
		if f.NewPath == "" || source.RoleOf(f.NewPath) != source.Code {
			continue
		}
		for _, h := range f.Hunks {
			for _, l := range slices.Concat(side(f.NewPath, h, '+'), side(f.NewPath, h, '-')) {
				if l.Op != ' ' {
					shared := len(slices.DeleteFunc(l.words, func(w string) bool { return !names[w] }))
					o.Marks = append(o.Marks, Mark{Path: f.NewPath, Line: l.at, Weight: 0.1 + float64(shared), Fixed: -1})
				}
			}
		}
	}
	slices.SortStableFunc(o.Marks, func(a, b Mark) int { return cmp.Compare(b.Weight, a.Weight) })
	o.Marks = o.Marks[:min(len(o.Marks), maxClues)]
	o.Doubts = append(o.Doubts, "The fix changes none of the lines of the commit that it names, so the labelled lines are a guess.")
}

// The share of all suspicion that a commit needs in order to be named, with and
// without direct evidence, and the share below which a rival is not mentioned.
const (
	enoughDirect, enoughIndirect = 0.3, 0.42
	rivalShare                   = 0.25
)

// judge names the most likely suspect, unless the evidence is spread too thin.
func (s *search) judge(ctx context.Context, o *Origin) error {
	suspects := slices.DeleteFunc(s.suspects, func(k *suspect) bool { return k.evidence == 0 })
	newest, err := s.newestDirect(ctx, suspects)
	if err != nil {
		return err
	}
	// Ages count from about the time of the fixed code. A fix that was rebased or
	// reworded has a much later date, which would make all suspects seem equally old.
	parent, err := s.repo.Commit(ctx, s.fix.Parent())
	if err != nil {
		return err
	}
	const fortnight = 14 * 24 * time.Hour
	now := parent.Time.Add(min(max(s.fix.Time.Sub(parent.Time), 0), fortnight))
	topics := message.Topics(message.Describe(s.fix.Story))
	scores, total := map[*suspect]float64{}, 0.0
	for _, k := range suspects {
		scores[k] = k.score(s.fix, now, topics, k == newest)
		total += scores[k]
	}
	slices.SortStableFunc(suspects, func(a, b *suspect) int { return cmp.Compare(scores[b], scores[a]) })
	if len(suspects) == 0 || len(suspects[0].marks) == 0 {
		o.Doubts = append(o.Doubts, "No earlier commit could be tied to the fix.")
		return nil
	}
	best := suspects[0]
	switch share := scores[best] / total; {
	case best.Cut:
		o.Doubts = append(o.Doubts, shallowDoubt)
	case share < enoughDirect || !best.direct && share < enoughIndirect:
		o.Doubts = append(o.Doubts, fmt.Sprintf("Several commits could have introduced the defect; the likeliest are %s and %s.", best.Short(), suspects[1].Short()))
	default:
		o.Commit, o.Marks = best.Commit, best.marks
		if len(suspects) > 1 && scores[suspects[1]]/total >= rivalShare {
			o.Doubts = append(o.Doubts, fmt.Sprintf("Commit %s (%s) is a suspect too: make sure that the defect is in this diff.", suspects[1].Short(), suspects[1].Subject()))
		} else if !best.direct {
			o.Doubts = append(o.Doubts, "The commit was found from the code around the fix: make sure that the defect is in this diff.")
		}
	}
	return nil
}

// newestDirect returns the last of the suspects with direct evidence, or nil.
func (s *search) newestDirect(ctx context.Context, suspects []*suspect) (*suspect, error) {
	var newest *suspect
	for _, k := range suspects {
		switch {
		case !k.direct || k.evidence < touched:
		case newest == nil || k.Time.After(newest.Time):
			newest = k
		case k.Time.Equal(newest.Time): // as after a rebase
			base, err := s.repo.MergeBase(ctx, k.Hash, newest.Hash)
			if err != nil {
				return nil, err
			}
			if base == newest.Hash {
				newest = k
			}
		}
	}
	return newest, nil
}

// score weighs the evidence against a suspect by how likely it is in itself.
func (k *suspect) score(fix *Fix, now time.Time, topics []string, newest bool) float64 {
	// Many lines say little more than one: a fix rewrites innocent code too.
	score := k.evidence
	if score > 1 {
		score = 1 + 0.35*math.Log(score)
	} else if fix.onlyAdds() {
		score = math.Pow(score, 0.7) // one new line can make an omission a defect
	}
	days := max(now.Sub(k.Time).Hours()/24, 0)
	score *= math.Pow(1+days, -0.35)
	if newest {
		score *= 1.4
	}
	if k.Author == fix.Author {
		score *= 1.2
	}
	own := message.Topics(k.Subject())
	shared := len(slices.DeleteFunc(slices.Clone(own), func(w string) bool { return !slices.Contains(topics, w) }))
	score *= 1 + 0.15*float64(min(shared, 3))
	const sweeping = 30
	if k.patch == nil || len(k.patch) > sweeping || len(k.Parents) > 1 {
		score *= 0.7
	}
	if slices.ContainsFunc(own, isCosmetic) {
		score *= 0.5
	}
	return score
}

func isCosmetic(word string) bool {
	switch word {
	case "reformat", "formatting", "style", "whitespace", "lint", "prettier", "gofmt", "rustfmt", "pep8", "pyupgrade", "rename", "cosmetic":
		return true
	}
	return false
}
