package benchmark

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Name returns the name of the case's fixture, such as aacr/freecad-19411.
func (c *Case) Name() string {
	folder := "martian/"
	if c.isAACR() {
		folder = "aacr/"
	}
	name := cmp.Or(draft.Slug(c.Title), draft.Slug(strings.ReplaceAll(c.address(), "https://github.com/", "")), "case")
	if p, ok := pageOf(c.address()); ok {
		name = draft.Slug(p.repo) + "-" + cmp.Or(draft.Slug(fmt.Sprintf("%.10s", p.commit)), fmt.Sprint(p.number))
	}
	// Its own name, so that it cannot stand in the way of the valid comments.
	if len(c.Comments) > 0 && !slices.ContainsFunc(c.Comments, func(k comment) bool { return !k.rejected }) {
		name += "-rejected"
	}
	return folder + name
}

// Draft returns the case's fixture, unnamed. Given clones, it takes the change
// from the first that has it, and returns nil if none does.
func (c *Case) Draft(ctx context.Context, clones []*Clone) (*draft.Draft, error) {
	d := &draft.Draft{Origin: []string{"Imported by reviewtest import: " + c.address()}}
	d.Title = c.Title
	if c.isAACR() {
		d.Origin = append(d.Origin, "Labels: AACR-Bench (alibaba/aacr-bench, Apache-2.0).",
			"Change: git diff "+c.Source+"..."+c.Target)
	} else {
		d.Origin = append(d.Origin, "Labels: Martian's code review benchmark (withmartian/code-review-benchmark, MIT).")
	}
	if c.Caveat != "" {
		d.Check("The benchmark notes: %s", c.Caveat)
	}
	for _, clone := range clones {
		if err := clone.fill(ctx, d, c); err != nil {
			return nil, fmt.Errorf("%s: %w", c.address(), err)
		}
		if d.Diff != "" {
			break
		}
	}
	if len(clones) > 0 && d.Diff == "" {
		return nil, nil
	}
	files, lost := diff.Parse(d.Diff), 0
	for _, k := range c.Comments {
		e, ok := k.entry(files)
		switch {
		case !ok:
			lost++
		case k.rejected:
			d.MustNotFlag = append(d.MustNotFlag, e)
		default:
			d.MustFlag = append(d.MustFlag, e)
		}
	}
	if lost > 0 {
		d.Check("Left out, as empty or about a file that is not in the change: %s.", plain.Count(lost, "comment"))
	}
	return d, nil
}

// entry turns a comment into an entry. The benchmark's severity and category
// become tags: as conditions they would test the reviewer's vocabulary.
func (k comment) entry(files []diff.File) (e fixture.Entry, ok bool) {
	e.Description = strings.TrimSpace(cmp.Or(k.Comment, k.Note))
	onOld := strings.EqualFold(k.Side, "left")
	lines := fixture.Lines{Start: min(k.From, k.To), End: max(k.From, k.To)}
	if lines.Start <= 0 {
		lines.Start = lines.End
	}
	switch {
	case k.Path == "":
	case len(files) > 0:
		e.Place, ok = draft.Locate(files, k.Path, lines, onOld)
		if !ok {
			return e, false
		}
	case onOld || lines.End <= 0:
		e.File = k.Path
	default:
		e.Place = fixture.Place{File: k.Path, Lines: lines}
	}
	severity := ""
	if k.Severity != "" {
		severity = "severity " + k.Severity
	}
	for _, tag := range []string{message.Kind(e.Description), draft.Slug(k.Category), draft.Slug(k.Context),
		draft.Slug(severity)} {
		if tag != "" && !slices.Contains(e.Tags, tag) {
			e.Tags = append(e.Tags, tag)
		}
	}
	return e, e.Description != ""
}
