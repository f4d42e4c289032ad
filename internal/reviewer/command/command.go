// Package command reaches a reviewer that is a program. It gets the diff on
// stdin, and answers on stdout or in the file $REVIEWTEST_OUTPUT.
package command

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
	"github.com/reviewtest/reviewtest/review"
)

type command struct {
	suite   string         // absolute
	program config.Command // resolved
	cfg     *config.Reviewer
	env     environ.Env
}

// New returns a reviewer that runs cfg.Command once for each request.
func New(suiteDir string, cfg *config.Reviewer, env environ.Env) (reviewer.Reviewer, error) {
	suite, err := filepath.Abs(suiteDir)
	if err != nil {
		return nil, err
	}
	if cfg.Workspace {
		if err := workspace.Check(env); err != nil {
			return nil, err
		}
		env = workspace.Isolate(env)
	}
	env = append(slices.Clip(env), "REVIEWTEST_SUITE="+suite)
	program, err := proc.Resolve(expand(cfg.Command, "REVIEWTEST_SUITE", suite), suite, env.With(cfg.Env))
	if err == nil {
		dir := suite
		if cfg.Workspace {
			dir = ""
		}
		err = proc.CheckLine(program.Shell, dir, env.With(cfg.Env))
	}
	if err != nil {
		return nil, fmt.Errorf("command: %w", err)
	}
	return &command{suite: suite, program: program, cfg: cfg, env: env}, nil
}

// expand replaces ${name} in a list of arguments, which no shell will see.
func expand(c config.Command, name, value string) config.Command {
	c.Args = slices.Clone(c.Args)
	for i, arg := range c.Args {
		c.Args[i] = strings.ReplaceAll(arg, "${"+name+"}", value)
	}
	return c
}

func (c *command) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	dir := c.suite
	if c.cfg.Workspace {
		ws, err := workspace.Create(ctx, req.Change, req.Base, c.env)
		if err != nil {
			return reviewer.Answer{}, err
		}
		defer ws.Close()
		dir = ws.Dir
	}
	scratch, remove, err := proc.TempDir(c.env)
	if err != nil {
		return reviewer.Answer{}, fmt.Errorf("no place for $REVIEWTEST_OUTPUT: %w; check TMPDIR", err)
	}
	defer func() { _ = remove() }() // litter is no reason to lose an answer
	return c.run(ctx, req.Change, dir, filepath.Join(scratch, "output"))
}

func (c *command) run(ctx context.Context, change review.Change, dir, output string) (reviewer.Answer, error) {
	// An environment cannot hold a zero byte.
	env := append(slices.Clip(c.env),
		"REVIEWTEST_TITLE="+strings.ReplaceAll(change.Title, "\x00", ""),
		"REVIEWTEST_BODY="+strings.ReplaceAll(change.Body, "\x00", ""),
		"REVIEWTEST_OUTPUT="+output)
	spec := proc.Spec{Command: expand(c.program, "REVIEWTEST_OUTPUT", output), Dir: dir, Env: env.With(c.cfg.Env)}

	ctx, stop := limitSize(ctx, output)
	defer stop()
	res, err := proc.Run(ctx, spec, change.Diff)
	switch {
	case res.Overflow || errors.Is(context.Cause(ctx), errTooLarge):
		return tooLarge(res.Stdout), nil
	case err != nil:
		return reviewer.Answer{}, err
	}
	if err := res.Check(c.cfg.OKExitCodes); err != nil {
		if c.cfg.Workspace && (call.KindOf(err) == call.Fatal || strings.Contains(res.Exit.Stderr, "No such file")) {
			err = fmt.Errorf("%w;\nunder workspace: true, the suite's own files are in ${REVIEWTEST_SUITE}", err)
		}
		return reviewer.Answer{}, err
	}
	data, err := readOutput(output, res.Stdout)
	switch {
	case errors.Is(err, errTooLarge):
		return tooLarge(nil), nil
	case err != nil:
		return reviewer.Answer{}, err
	}
	text := decode(data)
	if res.Exit.Stderr != "" && strings.TrimSpace(text) == "" {
		return c.onlyStderr(res)
	}
	return reviewer.Answer{Text: text}, nil
}

var pipe = regexp.MustCompile(`[^|]\|[^|]`)

// onlyStderr decides on a program that ended with an allowed code, and wrote to
// stderr but gave no answer.
func (c *command) onlyStderr(res proc.Result) (reviewer.Answer, error) {
	_, unreadable := format.Read("", c.cfg.Format)
	switch piped := pipe.MatchString(c.program.Shell); {
	case res.Exit.Code != 0: // Many tools exit 1 both when they find something and when they crash.
		return reviewer.Answer{}, res.Check(nil)
	case piped && unreadable != nil:
		return reviewer.Answer{}, fmt.Errorf("the pipeline gave no answer, "+
			"so a program before its last may have failed;\nstderr: %s", res.Exit.Stderr)
	case piped || unreadable != nil:
		last := res.Exit.Stderr[strings.LastIndexByte(res.Exit.Stderr, '\n')+1:]
		return reviewer.Answer{Notes: []string{"the program printed no answer, and on stderr: " + last}}, nil
	}
	return reviewer.Answer{}, nil
}

func (c *command) Close() error { return nil }

func tooLarge(start []byte) reviewer.Answer {
	return reviewer.Answer{Text: decode(start), Invalid: call.TooLarge}
}

// decode returns a program's output as it will read back from a run log.
func decode(data []byte) string { return strings.ToValidUTF8(textfile.Decode(data), "\uFFFD") }
