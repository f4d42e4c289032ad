package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// NoFile is the path to give git in place of a file of settings. It is the same
// on every system: Git for Windows translates it, and some builds refuse NUL.
const NoFile = "/dev/null"

// A program is git, with the environment and the settings of all its runs.
type program struct {
	path string
	env  []string
	// settings are "-c" options, which go before the subcommand.
	settings []string
}

// find returns the path of git. A relative folder on the PATH starts at dir.
func find(dir string, env environ.Env) (string, error) {
	command, err := proc.Resolve(config.Command{Args: []string{"git"}}, dir, env)
	if err != nil {
		return "", errors.New("the git program is not on the PATH; install it")
	}
	return command.Args[0], nil
}

// run runs git in dir and hands its output to read. An error from read ends git.
// stdin may be nil.
func (p program) run(ctx context.Context, dir string, stdin io.Reader, args []string, read outputReader) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.path, slices.Concat(p.settings, args)...)
	cmd.Dir, cmd.Env = dir, p.env
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	cmd.WaitDelay = time.Second
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("git %s: %w", args[0], err)
	}
	readErr := read(stdout)
	if readErr != nil {
		_ = cmd.Process.Kill() // it may have ended already
	}
	err = cmd.Wait()
	switch said := stderr.String(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case readErr != nil || err == nil:
		return readErr
	case isPartialClone(said):
		return fmt.Errorf("%s is a partial clone that lacks the files of older commits, "+
			"and reviewtest fetches nothing; use a clone made without --filter", dir)
	default:
		return fmt.Errorf("git %s: %s (%w)", args[0], plain.Clip(said, 400), err)
	}
}

// An outputReader consumes what git prints.
type outputReader func(stdout io.Reader) error

// output runs git in dir and returns what it printed.
func (p program) output(ctx context.Context, dir string, stdin io.Reader, args []string) (string, error) {
	var out strings.Builder
	err := p.run(ctx, dir, stdin, args, func(stdout io.Reader) error {
		_, err := io.Copy(&out, stdout)
		return err
	})
	return out.String(), err
}

func isPartialClone(stderr string) bool {
	return strings.Contains(stderr, "promisor") || strings.Contains(stderr, "lazy fetching")
}

// isNo reports whether git answered a question with no, by exit code 1.
func isNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
