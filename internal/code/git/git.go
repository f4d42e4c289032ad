// Package git is the one place that runs the git program.
//
// A Repo reads a user's repository. It never changes the repository or contacts
// a remote, and its results do not depend on the user's settings. A Scratch runs
// git in a repository of reviewtest's own.
package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Repo is a repository, bare or not. It is safe for concurrent use.
type Repo struct {
	// Dir is the top of the work tree, or the folder of a bare repository.
	Dir string

	program program
	// shallow holds the commits whose parents a shallow clone lacks.
	shallow map[string]bool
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
	path, err := find(dir, env)
	if err != nil {
		return nil, err
	}
	r := &Repo{
		Dir:     dir,
		program: program{path: path, env: isolate(env), settings: settings},
		shallow: map[string]bool{},
	}
	gitDir, err := r.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		if strings.Contains(err.Error(), "not a git repository") {
			return nil, fmt.Errorf("%s is not in a git repository", dir)
		}
		return nil, err
	}
	r.Dir, err = r.line(ctx, "rev-parse", "--show-toplevel")
	if err != nil || r.Dir == "" {
		r.Dir = gitDir
	}
	list, err := r.line(ctx, "rev-parse", "--git-path", "shallow")
	if err != nil {
		return nil, err
	}
	hashes, _ := os.ReadFile(config.Path(r.Dir, list)) // a full clone has no such file
	for hash := range strings.FieldsSeq(string(hashes)) {
		r.shallow[hash] = true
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
	"-c", "core.quotePath=false", "-c", "core.fsmonitor=false", "-c", "core.attributesFile=" + NoFile,
	"-c", "diff.suppressBlankEmpty=false", "-c", "diff.indentHeuristic=true", "-c", "diff.renameLimit=1000",
}

// Shallow reports whether the clone lacks some of its history.
func (r *Repo) Shallow() bool { return len(r.shallow) > 0 }

// Output runs git and returns what it printed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	return r.program.output(ctx, r.Dir, nil, args)
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Output(ctx, args...)
	return strings.TrimRight(out, "\r\n"), err
}

// stream runs git and hands its output to read. An error from read ends git.
func (r *Repo) stream(ctx context.Context, stdin string, args []string, read outputReader) error {
	return r.program.run(ctx, r.Dir, strings.NewReader(stdin), args, read)
}
