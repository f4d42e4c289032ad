// Package inject makes fixtures by putting one known defect into the lines that a
// real commit adds. The label is exact, and the real commit is the twin.
//
// It searches the history for candidates, picks among them, and builds a fixture
// of each pick. Package kinds knows the defects, and package syntax the languages.
package inject

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/inject/kinds"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
)

// Options say what to inject, and where.
type Options struct {
	// Suite is the suite's folder, which need not exist yet.
	Suite string
	// Repo is the folder of the git repository. "" is the one that holds Suite.
	Repo string
	Env  environ.Env
	// Count is the most fixtures to add, not counting their twins.
	Count int
	// Kinds are the names of the kinds to use. None means all.
	Kinds []string
	Seed  int64
	// Verify is a line for the shell that runs the project's tests, or "".
	Verify string
	// Status is told of each run of Verify.
	Status io.Writer
}

// How many commits are searched before picking. Older ones are searched only if
// these give too few. With Verify they are fewer, since today's command is less
// likely to work on old code.
const (
	window       = 1000
	verifyWindow = 100
)

// KindNames returns the names of all kinds, sorted.
func KindNames() []string {
	var names []string
	for _, kind := range kinds.All {
		names = append(names, kind.Name)
	}
	return names
}

func kindsNamed(names []string) ([]kinds.Kind, error) {
	for _, name := range names {
		if !slices.Contains(KindNames(), name) {
			return nil, fmt.Errorf("--kind %q is no kind of defect; %s", name, suggest.Remedy(name, KindNames()))
		}
	}
	return slices.DeleteFunc(slices.Clone(kinds.All), func(k kinds.Kind) bool {
		return len(names) > 0 && !slices.Contains(names, k.Name)
	}), nil
}

// An injector holds the state of one run.
type injector struct {
	opts   Options
	repo   *git.Repo
	picker *picker
	// verifier is nil without Verify.
	verifier *verifier
	result   *Result
}

// Run adds fixtures to the suite. It is an error if the history has no place for a
// defect, unless the suite has used them all. With any error, the result is not nil
// if fixtures were written before it.
func Run(ctx context.Context, opts Options) (*Result, error) {
	wanted, err := kindsNamed(opts.Kinds)
	if err != nil {
		return nil, err
	}
	repo, err := open(ctx, opts)
	if err != nil {
		return nil, err
	}
	in := &injector{opts: opts, repo: repo, picker: &picker{seed: opts.Seed, used: readUsage(opts.Suite)}}
	in.result = &Result{
		Added: []Added{}, suite: opts.Suite, wanted: opts.Count, kinds: opts.Kinds, shallow: repo.Shallow(),
	}
	if opts.Verify != "" {
		in.verifier, err = newVerifier(repo, opts)
		if err != nil {
			return nil, err
		}
		defer in.verifier.close()
		in.result.Verify = &in.verifier.tally
	}
	err = in.walk(ctx, wanted)
	in.result.stopped = err != nil
	if err == nil && len(in.result.Added) == 0 {
		err = in.whyNone()
	}
	if err != nil && len(in.result.Added) == 0 {
		return nil, err
	}
	return in.result, err
}

func open(ctx context.Context, opts Options) (*git.Repo, error) {
	repo, err := git.Open(ctx, cmp.Or(opts.Repo, opts.Suite), opts.Env)
	if err != nil && opts.Repo == "" {
		return nil, fmt.Errorf("%w; name the repository with --repo", err)
	}
	if err != nil {
		return nil, err
	}
	_, err = repo.Commit(ctx, "HEAD")
	if errors.Is(err, git.ErrUnknown) {
		return nil, fmt.Errorf("%s has no commit yet; inject needs a history of real changes", repo.Dir)
	}
	return repo, err
}

// walk goes back through the history until the run is done.
func (in *injector) walk(ctx context.Context, wanted []kinds.Kind) error {
	size := window
	if in.verifier != nil {
		size = verifyWindow
	}
	for skip := 0; !in.done(); skip += size {
		list, err := in.repo.List(ctx, "--no-merges", "--skip="+strconv.Itoa(skip), "--max-count="+strconv.Itoa(size),
			"HEAD", "--")
		if err != nil || len(list) == 0 {
			return err
		}
		// A shallow clone's oldest commits seem to add every file.
		list = slices.DeleteFunc(list, func(c *git.Commit) bool { return c.Cut })
		found, err := search(ctx, in.repo, list, wanted)
		if err != nil {
			return err
		}
		in.result.count(found, in.picker.used)
		in.picker.fill(found.candidates)
		for k := in.picker.next(); k != nil && !in.done(); k = in.picker.next() {
			if err := in.try(ctx, k); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *injector) done() bool {
	return len(in.result.Added) >= in.opts.Count || in.verifier != nil && in.verifier.tally.gaveUp
}

// try writes the fixture of a candidate, if it fits and passes any verification.
func (in *injector) try(ctx context.Context, k *candidate) error {
	made, err := build(ctx, in.repo, k)
	if err != nil || made == nil {
		return err
	}
	d := made.draft
	if in.verifier != nil {
		confirmed, err := in.verifier.confirm(ctx, k, made.broken, d.MustFlag[0].Place)
		if err != nil || !confirmed {
			// The kind has had its turn, or one that the tests never notice would get every try.
			in.picker.used.kinds[k.kind]++
			return err
		}
		d.Origin = append(d.Origin, "Verified: the project's tests pass on the real commit, and fail with the defect.")
	}
	d.Rename(in.opts.Suite)
	if err := d.Write(in.opts.Suite); err != nil {
		return err
	}
	in.picker.used.add(k.commit.Hash, k.kind, k.id, k.file.NewPath)
	in.result.Added = append(in.result.Added, Added{
		Fixture: d.Name, Twin: d.Twin.Name, Kind: k.kind, Commit: k.commit.Hash, Verified: in.verifier != nil,
		Checks: append([]string{}, d.Checks...), place: d.MustFlag[0].Place,
	})
	return nil
}

// whyNone returns the error for a run that added nothing, or nil if nothing is
// wrong with the input.
func (in *injector) whyNone() error {
	if in.verifier != nil && in.verifier.firstFailure != nil && in.verifier.tally.Tried == 0 {
		return in.verifier.firstFailure
	}
	if in.result.known || in.verifier != nil && in.verifier.tally.Tried > 0 {
		return nil
	}
	return in.result.noPlace(in.repo.Dir)
}
