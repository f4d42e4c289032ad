// Package mine puts new fixtures into a suite: from a fix in git history, a
// patch, a pull request or another benchmark's labels. Its subpackages make the
// drafts; this one carries out the commands and says what came of them.
package mine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/pull"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// An Adder writes fixtures into one suite, which need not exist yet.
type Adder struct {
	Suite string
	Env   environ.Env
	// Repo is the folder of the git repository. "" is the one that holds Suite.
	Repo string
	// Name is the fixture's name. "" makes up one that is free.
	Name string
	carve.Options
	// Model asks the suite's model for the descriptions.
	Model bool
}

// Added tells of a fixture that was written. It is the JSON of add.
type Added struct {
	Fixture string `json:"fixture"`
	Path    string `json:"path"`
	// From is introducing, reversed, diff or pr.
	From string `json:"from"`
	// Fix and IntroducedBy are full hashes.
	Fix          *string `json:"fix"`
	IntroducedBy *string `json:"introduced_by"`
	Twin         *string `json:"twin"`
	// Checks are what a person should look at.
	Checks []string `json:"checks"`

	draft      *draft.Draft
	fix, cause *git.Commit
}

func (a Adder) open(ctx context.Context) (*git.Repo, error) {
	repo, err := git.Open(ctx, cmp.Or(a.Repo, a.Suite), a.Env)
	if err != nil && a.Repo == "" {
		return nil, fmt.Errorf("%w; name the repository with --repo", err)
	}
	return repo, err
}

// Fix adds a fixture of the defect that the commit rev repairs.
func (a Adder) Fix(ctx context.Context, rev string) (*Added, error) {
	repo, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	r, err := carve.FromFix(ctx, repo, rev, a.Options)
	if err != nil {
		return nil, err
	}
	return a.writeFix(ctx, r)
}

func (a Adder) writeFix(ctx context.Context, r *carve.Result) (*Added, error) {
	added := &Added{From: "introducing", Fix: &r.Fix.Hash, fix: r.Fix, cause: r.IntroducedBy}
	if r.Reversed {
		added.From = "reversed"
	}
	if r.IntroducedBy != nil {
		added.IntroducedBy = &r.IntroducedBy.Hash
	}
	return a.write(ctx, added, r.Draft, r.Repair)
}

// Patch adds a fixture of a patch, with the defect at place. Its base comes from
// the HEAD of Repo, if that is set.
func (a Adder) Patch(ctx context.Context, patch string, place fixture.Place) (*Added, error) {
	d, err := draft.FromPatch(patch, place, a.Description)
	if err != nil {
		return nil, err
	}
	if a.Repo != "" {
		repo, err := a.open(ctx)
		if err != nil {
			return nil, err
		}
		d.FillBase(func(path string) (string, error) { return repo.File(ctx, "HEAD", path, fixture.MaxDiff) })
	}
	if len(d.MustFlag) > 0 && a.Description == "" && !a.Model {
		d.Check("The entry has no description, so any remark on that place counts as a catch. Write one.")
	}
	return a.write(ctx, &Added{From: "diff"}, d, "")
}

// Pull adds a fixture of the pull request at address. notify is told of waits.
func (a Adder) Pull(ctx context.Context, address string, notify func(string)) (*Added, error) {
	ref, err := pull.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("--pr: %w", err)
	}
	d, err := pull.Fetch(ctx, ref, a.Env, notify)
	if err != nil {
		return nil, err
	}
	return a.write(ctx, &Added{From: "pr"}, d, "")
}

// write names and writes a draft, and completes added. repair is the patch that
// fixed the defect, or "".
func (a Adder) write(ctx context.Context, added *Added, d *draft.Draft, repair string) (*Added, error) {
	if a.Name == "" {
		d.Rename(a.Suite)
	} else {
		d.Name = a.Name
	}
	if err := d.CheckName(a.Suite); err != nil { // before a call is paid for
		return nil, err
	}
	if a.Model {
		model, err := draft.NewDescriber(a.Suite, a.Env)
		if err != nil {
			return nil, err
		}
		defer model.Close()
		if err := model.Describe(ctx, d, repair); err != nil {
			return nil, err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := d.Write(a.Suite); err != nil {
		return nil, err
	}
	added.Fixture, added.Path, added.draft = d.Name, d.Path(a.Suite), d
	added.Checks = append([]string{}, d.Checks...)
	if d.Twin != nil {
		added.Twin = &d.Twin.Name
		for _, check := range d.Twin.Checks {
			if !slices.Contains(added.Checks, check) {
				added.Checks = append(added.Checks, check)
			}
		}
	}
	return added, nil
}
