package feedback

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/command/mine"
	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/rank"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// An Escaped is a bug that the bot let through. Its JSON names are public.
type Escaped struct {
	Pull int `json:"pull_request"`
	// Fix and IntroducedBy are full hashes, and Subject is the fix's.
	Fix          string `json:"fix"`
	IntroducedBy string `json:"introduced_by"`
	Subject      string `json:"subject"`
	File         string `json:"file"`
	LineStart    int    `json:"line_start"`
	LineEnd      int    `json:"line_end"`

	pull  *pull
	draft *draft.Draft
}

const (
	// maxTraced is how many later fixes are traced to their origin.
	maxTraced = 50
	// nearby is the distance in lines within which a comment may be about the same thing.
	nearby = 5
)

// findEscaped traces later fixes to the pull requests that the bot reviewed, the likeliest
// fix first. It leaves out those that the suite has or has rejected. It also marks each pull
// request whose files a fix has touched.
func findEscaped(ctx context.Context, local *clone.Clone, all []*pull, opts Options) ([]*Escaped, error) {
	merged := slices.DeleteFunc(slices.Clone(all), func(p *pull) bool { return len(p.files) == 0 })
	if len(merged) == 0 {
		return []*Escaped{}, nil
	}
	first := slices.MinFunc(merged, func(a, b *pull) int { return a.branch.Merge.Time.Compare(b.branch.Merge.Time) })
	later := local.Since(first.branch.Merge.Time)
	if len(later) > 100 {
		opts.Notify("Tracing later fixes to their pull requests.")
	}
	known, err := mine.KnownFixes(opts.Suite)
	if err != nil {
		return nil, err
	}
	scan := rank.Scan{
		Revisions: []string{local.Tip.Hash}, Since: first.branch.Merge.Time, Paths: globsOf(merged),
		Want: maxTraced, Skip: known,
	}
	candidates, _, err := scan.Run(ctx, local.Repo)
	if err != nil {
		return nil, err
	}
	likely := maps.Clone(known)
	for _, c := range candidates {
		likely[c.Hash] = true
	}
	touching, err := markFixed(ctx, local.Repo, merged, later, likely)
	if err != nil {
		return nil, err
	}
	candidates = slices.DeleteFunc(candidates, func(c rank.Candidate) bool { return !touching[c.Hash] })
	found := make([]*Escaped, len(candidates))
	err = parallel.Each(len(candidates), workers, func(i int) error {
		// A commit that makes no fixture is no escaped bug either.
		if traced, err := carve.FromFix(ctx, local.Repo, candidates[i].Hash, carve.Options{}); err == nil {
			found[i] = escapedIn(merged, traced)
		}
		return ctx.Err()
	})
	return slices.DeleteFunc(found, func(e *Escaped) bool { return e == nil }), err
}

// globsOf returns a glob for each file that the pull requests changed.
func globsOf(merged []*pull) []string {
	literal := strings.NewReplacer("[", "?", "]", "?", "{", "?", "}", "?", `\`, "?")
	var globs []string
	for _, p := range merged {
		for _, file := range p.files {
			globs = append(globs, literal.Replace(file))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(globs)))
}

// markFixed marks the pull requests whose files a later fix changed, and returns the hashes
// of those fixes. Beside the likely ones, it takes for a fix any commit whose title so much
// as hints at a defect, since a change that is wrongly called clean does more harm.
func markFixed(
	ctx context.Context, repo *git.Repo, merged []*pull, later []*git.Commit, likely map[string]bool,
) (touching map[string]bool, err error) {
	var fixes []*git.Commit
	var asked []string
	for _, c := range later {
		switch {
		case len(c.Parents) == 1 && (likely[c.Hash] || message.Hints(c.Subject())):
			fixes, asked = append(fixes, c), append(asked, c.Hash)
		case strings.HasPrefix(c.Message, "Merge pull request") && message.Hints(c.Message):
			// Git shows what a merge changed only if it is told which parent to compare with.
			fixes, asked = append(fixes, c), append(asked, c.Hash+" "+c.Parent())
		}
	}
	changed, err := repo.Stats(ctx, asked)
	touching = map[string]bool{}
	for _, fix := range fixes {
		for _, p := range merged {
			if p.touchedBy(fix, changed[fix.Hash]) {
				p.fixed, touching[fix.Hash] = true, true
			}
		}
	}
	return touching, err
}

func (p *pull) touchedBy(fix *git.Commit, changed []git.Stat) bool {
	return !fix.Time.Before(p.branch.Merge.Time) && !slices.Contains(p.landed, fix.Hash) &&
		slices.ContainsFunc(changed, func(s git.Stat) bool { return slices.Contains(p.files, s.Path) })
}

// escapedIn returns the bug that a fix was traced to, if that is in one of the pull
// requests and the bot said nothing there. Otherwise it returns nil.
func escapedIn(merged []*pull, traced *carve.Result) *Escaped {
	if traced.Reversed || traced.IntroducedBy == nil {
		return nil
	}
	i := slices.IndexFunc(merged, func(p *pull) bool { return slices.Contains(p.landed, traced.IntroducedBy.Hash) })
	if i < 0 || slices.Contains(merged[i].landed, traced.Fix.Hash) {
		return nil
	}
	p, defect := merged[i], traced.Draft.MustFlag[0]
	if slices.ContainsFunc(defect.Places(), p.spokeAt) {
		return nil
	}
	return &Escaped{
		Pull: p.Number, Fix: traced.Fix.Hash, IntroducedBy: traced.IntroducedBy.Hash, Subject: traced.Fix.Subject(),
		File: defect.File, LineStart: defect.Lines.Start, LineEnd: defect.Lines.End, pull: p, draft: traced.Draft,
	}
}

// spokeAt reports whether the bot commented near a place, in any commit.
func (p *pull) spokeAt(at fixture.Place) bool {
	return slices.ContainsFunc(p.own, func(c *Comment) bool {
		line := c.thread.Comment.Line // in the last commit, or 0
		last := fixture.Place{File: c.File, Lines: fixture.Lines{Start: line, End: line}}
		return near(c.place(), at) || line > 0 && near(last, at)
	})
}

// near takes a whole file to be near each of its lines.
func near(a, b fixture.Place) bool {
	return a.File == b.File && (a.Lines.End == 0 || b.Lines.End == 0 ||
		a.Lines.Start <= b.Lines.End+nearby && b.Lines.Start <= a.Lines.End+nearby)
}
