// Package gotest presents a run of a suite as the subtests of a Go test.
package gotest

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/run"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

// recordVar asks for a baseline in place of a verdict. A flag would be refused by
// the other packages in "go test ./...".
const recordVar = "REVIEWTEST_BASELINE"

// suiteTest names the subtest that holds what is no one fixture's failure.
const suiteTest = "suite"

// T is the part of *testing.T that Run needs. Self is the type itself.
type T[Self any] interface {
	Name() string
	Context() context.Context
	Deadline() (time.Time, bool)
	// Output is used rather than Log, which would point into this package.
	Output() io.Writer
	Fail()
	Run(name string, f func(Self)) bool
}

// Run is the public Run, for any T.
func Run[Self T[Self]](t Self, dir string, reviewer review.Reviewer, env environ.Env) {
	s, err := suite.Open(dir, env, suite.Options{NoConfig: reviewer != nil})
	if err != nil {
		fail(t, err.Error())
		return
	}
	do, err := command(env)
	if err != nil {
		fail(t, err.Error())
		return
	}
	o := options(s.Config, reviewer)

	subs := subtests[Self]{parent: t}
	defer subs.close()
	var chosen []string
	for _, f := range s.Fixtures {
		if subs.open(f.Name) {
			chosen = append(chosen, f.Name)
		}
	}
	// Chosen without any fixture, the suite's own subtest stands for them all.
	if !subs.open(suiteTest) && len(chosen) == 0 {
		return
	}
	if len(chosen) < len(s.Fixtures) {
		o.Plan.Filter.Names = chosen
	}

	ctx, cancel := beforeDeadline(t)
	defer cancel()
	r, err := do(ctx, s, o)
	if err != nil {
		fail(t, err.Error())
		subs.each(func(_ int, t Self) { fail(t, "not run") })
		return
	}
	defeatCache(dir)

	results := make(map[string]*report.Fixture, len(r.Fixtures))
	for i := range r.Fixtures {
		results[r.Fixtures[i].Name] = &r.Fixtures[i]
	}
	subs.each(func(i int, t Self) {
		if i < len(chosen) {
			tellFixture(t, results[chosen[i]])
		} else {
			tellGroups(t, r)
		}
	})
	if ctx.Err() != nil && r.Verdict == report.Inconclusive {
		r.Notes = append(r.Notes, "the test's time was nearly up; give go test a longer -timeout")
	}
	if reviewer != nil {
		r.Next = ownSteps(r, t.Name())
	}
	tellVerdict(t, r)
}

// command returns what the environment asks for: a run, or a baseline.
func command(env environ.Env) (func(context.Context, *suite.Suite, run.Options) (*report.Report, error), error) {
	switch record, err := strconv.ParseBool(env.Get(recordVar)); {
	case err != nil && env.Get(recordVar) != "":
		return nil, fmt.Errorf("%s is %q; set it to 1 to record a baseline, or unset it", recordVar, env.Get(recordVar))
	case record:
		return run.Record, nil
	}
	return run.Test, nil
}

// options puts reviewer, unless it is nil, in the place of the configured one.
func options(cfg *config.Config, reviewer review.Reviewer) run.Options {
	if reviewer == nil {
		return run.Options{}
	}
	c := run.Choice{Custom: connect.Go(reviewer), Describe: &config.Reviewer{}}
	if name, configured, err := cfg.Pick(""); err == nil {
		c.Name, c.Describe.Timeout, c.Describe.Price = name, configured.Timeout, configured.Price
	}
	return run.Options{Reviewer: c}
}

// beforeDeadline ends in time to stop the reviewer and report, since at the
// deadline itself go test panics.
func beforeDeadline[Self T[Self]](t Self) (context.Context, context.CancelFunc) {
	deadline, ok := t.Deadline()
	if !ok {
		return context.WithCancel(t.Context())
	}
	grace := min(time.Until(deadline)/5, 15*time.Second)
	return context.WithDeadline(t.Context(), deadline.Add(-grace))
}

// defeatCache keeps go test from replaying this result, for it cannot see a model
// or a program change. It stores no result that rests on a file of the module
// which may still be being written, and one dated in the future is such a file.
// Where none can be written, only -count=1 helps.
func defeatCache(dir string) {
	path, future := filepath.Join(string(store.Of(dir)), "go-test"), time.Now().Add(24*time.Hour)
	if os.WriteFile(path, nil, 0o666) == nil {
		_ = os.Chtimes(path, future, future)
	}
}
