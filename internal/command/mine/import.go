package mine

import (
	"context"
	"fmt"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/command/mine/benchmark"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// Imported tells of an import, by the names of fixtures. It is the JSON of import.
type Imported struct {
	Fixtures []string `json:"fixtures"`
	// Existing were in the suite already, and are left as they are.
	Existing []string `json:"existing"`
	// Missing were not written, since no clone has their change.
	Missing []string `json:"missing"`
	// Checks are what a person should look at, each after its fixture's name.
	Checks []string `json:"checks"`

	withDiffs           bool
	required, forbidden int
}

// Import writes a fixture for each pull request in some files of benchmark
// labels. Without repos, the fixtures have no diffs.
func Import(ctx context.Context, suite string, files, repos []string, env environ.Env) (*Imported, error) {
	cases, err := benchmark.Read(files)
	if err != nil {
		return nil, err
	}
	clones := make([]*benchmark.Clone, len(repos))
	for i, dir := range repos {
		repo, err := git.Open(ctx, dir, env)
		if err == nil {
			clones[i], err = benchmark.NewClone(ctx, repo)
		}
		if err != nil {
			return nil, err
		}
	}
	result := &Imported{Fixtures: []string{}, Existing: []string{}, Missing: []string{}, Checks: []string{},
		withDiffs: len(repos) > 0}
	uses := map[string]int{}
	for _, c := range cases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		name := c.Name()
		uses[name]++
		if uses[name] > 1 { // a fork, or another commit of one pull request
			name = fmt.Sprintf("%s-%d", name, uses[name])
		}
		if (&draft.Draft{Name: name}).Taken(suite) {
			result.Existing = append(result.Existing, name)
			continue
		}
		d, err := c.Draft(ctx, clones)
		if err != nil {
			return nil, err
		}
		if d == nil {
			result.Missing = append(result.Missing, name)
			continue
		}
		d.Name = name
		if err := d.Write(suite); err != nil {
			return nil, err
		}
		result.Fixtures = append(result.Fixtures, name)
		result.required, result.forbidden = result.required+len(d.MustFlag), result.forbidden+len(d.MustNotFlag)
		for _, check := range d.Checks {
			result.Checks = append(result.Checks, name+": "+check)
		}
	}
	if len(result.Missing) == len(cases) {
		return nil, fmt.Errorf("no clone has any of the changes; fetch their pull requests with\n  %s\nor leave out "+
			"--repo to import the labels alone", fetchPulls)
	}
	return result, nil
}

const fetchPulls = "git fetch origin 'refs/pull/*/head:refs/pull/*/head'"
