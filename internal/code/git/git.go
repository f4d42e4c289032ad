// Package git reads a user's repository through the git program. It never
// changes the repository or contacts a remote, and its results do not depend on
// the user's settings.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Repo is a repository, bare or not. It is safe for concurrent use.
type Repo struct {
	// Dir is the top of the work tree, or the folder of a bare repository.
	Dir string

	program string
	env     []string
	// cut holds the commits whose parents a shallow clone lacks.
	cut map[string]bool
}

// Open finds the repository that dir is in.
func Open(ctx context.Context, dir string, env environ.Env) (*Repo, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	command, err := proc.Resolve(config.Command{Args: []string{"git"}}, dir, env)
	if err != nil {
		return nil, errors.New("the git program is not on the PATH; install it")
	}
	r := &Repo{Dir: dir, program: command.Args[0], env: isolate(env), cut: map[string]bool{}}
	gitDir, err := r.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, fmt.Errorf("%s is not in a git repository", dir)
		}
		return nil, err
	}
	if r.Dir, err = r.line(ctx, "rev-parse", "--show-toplevel"); err != nil || r.Dir == "" {
		r.Dir = gitDir
	}
	list, err := r.line(ctx, "rev-parse", "--git-path", "shallow")
	if err != nil {
		return nil, err
	}
	hashes, _ := os.ReadFile(config.Path(r.Dir, list)) // a full clone has no such file
	for hash := range strings.FieldsSeq(string(hashes)) {
		r.cut[hash] = true
	}
	return r, nil
}

// isolate drops the variables that would point git at another repository, as a
// hook's do, or change its output. Those that locate its settings stay, since
// safe.directory is among them.
func isolate(env environ.Env) []string {
	kept := slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_") &&
			!strings.HasPrefix(pair, "GIT_EXEC_PATH=") && !strings.HasPrefix(pair, "GIT_CEILING_DIRECTORIES=")
	})
	return append(kept, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "GIT_FLUSH=0")
}

// settings override those that even plumbing commands obey.
var settings = []string{
	"-c", "core.quotePath=false", "-c", "core.fsmonitor=false", "-c", "core.attributesFile=" + os.DevNull,
	"-c", "diff.suppressBlankEmpty=false", "-c", "diff.indentHeuristic=true", "-c", "diff.renameLimit=1000",
}

// Shallow reports whether the clone lacks some of its history.
func (r *Repo) Shallow() bool { return len(r.cut) > 0 }

// Output runs git and returns what it printed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.stream(ctx, "", args, func(stdout io.Reader) error {
		_, err := io.Copy(&out, stdout)
		return err
	})
	return out.String(), err
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Output(ctx, args...)
	return strings.TrimRight(out, "\r\n"), err
}

// stream runs git and hands its output to read. An error from read ends git.
func (r *Repo) stream(ctx context.Context, stdin string, args []string, read func(io.Reader) error) error {
	cmd := exec.CommandContext(ctx, r.program, append(slices.Clip(settings), args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = r.Dir, r.env, strings.NewReader(stdin), &stderr, time.Second
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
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
	case strings.Contains(said, "promisor") || strings.Contains(said, "lazy fetching"):
		return fmt.Errorf("%s is a partial clone that lacks the files of older commits, and reviewtest fetches nothing; use a clone made without --filter", r.Dir)
	default:
		return fmt.Errorf("git %s: %s (%w)", args[0], plain.Clip(said, 400), err)
	}
}

// isNo reports whether git answered a question with no, by exit code 1.
func isNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
