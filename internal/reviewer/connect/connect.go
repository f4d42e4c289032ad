// Package connect turns a reviewer's settings into the reviewer. It is the one
// place that knows every way to reach one.
package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/command"
	"github.com/reviewtest/reviewtest/internal/reviewer/endpoint"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot"
	"github.com/reviewtest/reviewtest/internal/reviewer/hosted"
	"github.com/reviewtest/reviewtest/internal/reviewer/model"
	"github.com/reviewtest/reviewtest/internal/reviewer/patterns"
	"github.com/reviewtest/reviewtest/internal/reviewer/python"
	"github.com/reviewtest/reviewtest/internal/reviewer/recorded"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/suggest"
	"github.com/reviewtest/reviewtest/review"
)

// Open returns the reviewer that r describes, for the suite in dir. An error is
// one of configuration.
func Open(dir string, r *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	switch r.Kind() {
	case config.KindModel:
		return model.New(dir, r, env)
	case config.KindCommand:
		return command.New(dir, r, env)
	case config.KindPython:
		return python.New(dir, r, env)
	case config.KindURL:
		return endpoint.New(dir, r, env)
	case config.KindGitHubBot:
		return githubbot.New(dir, r, env)
	case config.KindHosted:
		return hosted.New(dir, r, env)
	case config.KindRecorded:
		return recorded.New(dir, r, env)
	}
	return patterns.New(), nil
}

// Check is a config.Check that needs no key and starts nothing.
func Check(r *config.Reviewer, report func(key string, err error)) {
	var err error
	switch r.Kind() {
	case config.KindModel:
		err = llm.Check(r.Model)
	case config.KindPython:
		err = python.Check(r.Python)
	case config.KindURL:
		err = endpoint.Check(r.URL)
	case config.KindHosted:
		hosted.Check(r, report)
	}
	if err != nil {
		report(r.Kind(), err)
	}
	if names := append(format.Names(), "auto"); r.Format != "" && !slices.Contains(names, r.Format) {
		report("format", fmt.Errorf("unknown format %q; %s", r.Format, suggest.Remedy(r.Format, names)))
	}
}

// Plan says in sentences what so many calls would create outside this machine. For most
// kinds of reviewer that is nothing. It makes no request.
func Plan(r *config.Reviewer, calls int) []string {
	if r.Kind() == config.KindHosted {
		return hosted.Plan(r, calls)
	}
	return nil
}

// Go returns a reviewer that calls r in this process.
func Go(r review.Reviewer) reviewer.Reviewer { return goReviewer{r} }

type goReviewer struct{ review.Reviewer }

func (goReviewer) Close() error { return nil }

// Ask does not wait for a function that ignores ctx, and takes a panic for a crash.
func (g goReviewer) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	var findings []review.Finding
	done := make(chan error, 1)
	go func() {
		err := errors.New("the reviewer ended its goroutine, as t.Fatal does")
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("the reviewer panicked: %v", p)
			}
			done <- err
		}()
		findings, err = g.Review(ctx, req.Change)
	}()
	select {
	case <-ctx.Done():
		return reviewer.Answer{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return reviewer.Answer{}, err
		}
		return reviewer.Answer{Text: format.Write(findings), Format: "native"}, nil
	}
}
