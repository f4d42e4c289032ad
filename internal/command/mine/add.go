// Package mine puts new fixtures into a suite: from a fix in git history, a
// patch, a pull request or another benchmark's labels. Its subpackages make the
// drafts; this one carries out the commands and says what came of them.
package mine

import (
	"cmp"
	"context"
	"errors"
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
	Name    string
	Options carve.Options
	// Model has the suite's model check and rewrite the labels.
	Model bool
	// Notify is told of waits, and of warnings about the model.
	Notify func(string)
}

// Added tells of a fixture that was written. It is the JSON of add.
type Added struct {
	Fixture string `json:"fixture"`
	Path    string `json:"path"`
	// From is introducing, reversed, diff, pr, or fixture for one that was redone.
	From string `json:"from"`
	// Fix and IntroducedBy are full hashes.
	Fix          *string `json:"fix"`
	IntroducedBy *string `json:"introduced_by"`
	Twin         *string `json:"twin"`
	// Draft says that the fixture does not count until a person has looked at it.
	Draft bool `json:"draft"`
	// Checks are what a person should look at.
	Checks []string `json:"checks"`

	made       *draft.Draft
	fix, cause *git.Commit
}

func (a Adder) open(ctx context.Context) (*git.Repo, error) {
	repo, err := git.Open(ctx, cmp.Or(a.Repo, a.Suite), a.Env)
	if err != nil && a.Repo == "" {
		return nil, fmt.Errorf("%w; name the repository with --repo", err)
	}
	return repo, err
}

// describer returns the suite's model, or nil if none is wanted, and what releases it.
func (a Adder) describer() (model *draft.Describer, release func(), err error) {
	if !a.Model {
		return nil, func() {}, nil
	}
	model, err = draft.NewDescriber(a.Suite, a.Env)
	if err != nil {
		return nil, nil, err
	}
	for _, note := range model.Notes() {
		a.Notify("note: " + note)
	}
	return model, model.Close, nil
}

// Fix adds a fixture of the defect that the commit rev repairs. With a model, rev may
// instead name a fixture of the suite, whose labels are then redone.
func (a Adder) Fix(ctx context.Context, rev string) (*Added, error) {
	repo, err := a.open(ctx)
	var r *carve.Result
	if err == nil {
		r, err = carve.FromFix(ctx, repo, rev, a.Options)
	}
	if repo == nil || errors.Is(err, git.ErrUnknown) {
		if name, ok := fixtureNamed(a.Suite, rev); ok {
			return a.redo(ctx, name)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := a.name(r.Draft); err != nil { // before a call is paid for
		return nil, err
	}
	model, release, err := a.describer()
	if err != nil {
		return nil, err
	}
	defer release()
	r, err = a.checkFix(ctx, repo, model, r)
	if err != nil {
		return nil, err
	}
	return a.write(ctx, addedFrom(r))
}

// checkFix has the model, if there is one, check the labels. Where it does not see the
// defect in the introducing commit but does in the reversed fix, that is returned.
func (a Adder) checkFix(
	ctx context.Context, repo *git.Repo, model *draft.Describer, r *carve.Result,
) (*carve.Result, error) {
	if model == nil {
		return r, nil
	}
	rejected, err := model.Describe(ctx, r.Draft)
	if err != nil || !rejected || r.Reversed || a.Options.Introducing {
		return r, err
	}
	other, err := a.reverse(ctx, repo, r)
	if err != nil {
		return r, ctx.Err() // a fix that only adds files has no reverse
	}
	rejected, err = model.Describe(ctx, other.Draft)
	if err != nil || rejected {
		return r, err
	}
	return other, nil
}

// reverse returns the fixture of the same fix, under the same name, that shows it reversed.
func (a Adder) reverse(ctx context.Context, repo *git.Repo, r *carve.Result) (*carve.Result, error) {
	options := a.Options
	options.Reversed = true
	other, err := carve.FromFix(ctx, repo, r.Fix.Hash, options)
	if err != nil {
		return nil, err
	}
	other.Draft.Name = r.Draft.Name
	return other, nil
}

func addedFrom(r *carve.Result) *Added {
	added := &Added{From: "introducing", Fix: &r.Fix.Hash, made: r.Draft, fix: r.Fix, cause: r.IntroducedBy}
	if r.Reversed {
		added.From = "reversed"
	}
	if r.IntroducedBy != nil {
		added.IntroducedBy = &r.IntroducedBy.Hash
	}
	return added
}

// Patch adds a fixture of a patch, with the defect at place. Its base comes from
// the HEAD of Repo, if that is set.
func (a Adder) Patch(ctx context.Context, patch string, place fixture.Place) (*Added, error) {
	d, err := draft.FromPatch(patch, place, a.Options.Description)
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
	if len(d.MustFlag) > 0 && a.Options.Description == "" && !a.Model {
		d.Check("The entry has no description, so any remark on that place counts as a catch. Write one.")
	}
	return a.checkAndWrite(ctx, &Added{From: "diff", made: d})
}

// Pull adds a fixture of the pull request at address.
func (a Adder) Pull(ctx context.Context, address string) (*Added, error) {
	ref, err := pull.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("--pr: %w", err)
	}
	d, err := pull.Fetch(ctx, ref, a.Env, a.Notify)
	if err != nil {
		return nil, err
	}
	return a.checkAndWrite(ctx, &Added{From: "pr", made: d})
}

// name gives a draft the name that was asked for, or else one that is free.
func (a Adder) name(d *draft.Draft) error {
	if a.Name == "" {
		d.Rename(a.Suite)
	} else {
		d.Name = a.Name
	}
	return d.CheckName(a.Suite)
}

// checkAndWrite names a fixture, has the model check it if one is wanted, and writes it.
func (a Adder) checkAndWrite(ctx context.Context, added *Added) (*Added, error) {
	if err := a.name(added.made); err != nil { // before a call is paid for
		return nil, err
	}
	model, release, err := a.describer()
	if err != nil {
		return nil, err
	}
	defer release()
	if model != nil {
		if _, err := model.Describe(ctx, added.made); err != nil {
			return nil, err
		}
	}
	return a.write(ctx, added)
}

// write writes a fixture that has its name, and completes added.
func (a Adder) write(ctx context.Context, added *Added) (*Added, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := added.made.Write(a.Suite); err != nil {
		return nil, err
	}
	added.complete(a.Suite)
	folders := added.made.Folders(a.Suite)
	ignored := draft.Ignored(ctx, a.Suite, folders, a.Env)
	for _, folder := range folders {
		if files := ignored[folder]; len(files) > 0 {
			added.Checks = append(added.Checks, draft.IgnoredNote(folder, files))
		}
	}
	for _, twin := range draft.ReadOrigins(a.Suite).UncleanTwins() {
		if twin.Mined == added.Path {
			added.Checks = append(added.Checks, twin.Note())
		}
	}
	return added, nil
}

// complete fills in what the fixture's draft tells.
func (a *Added) complete(suite string) {
	d := a.made
	a.Fixture, a.Path, a.Draft = d.Name, d.Path(suite), d.Draft
	a.Checks = append([]string{}, d.Checks...)
	if d.Twin == nil {
		return
	}
	a.Twin = &d.Twin.Name
	for _, check := range d.Twin.Checks {
		if !slices.Contains(a.Checks, check) {
			a.Checks = append(a.Checks, check)
		}
	}
}
