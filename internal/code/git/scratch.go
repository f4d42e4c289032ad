package git

import (
	"context"
	"io"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A Scratch runs git in repositories that reviewtest made itself. There git sees
// none of the user's settings or variables. It is safe for concurrent use.
type Scratch struct {
	program program
}

// NewScratch finds git. Of env, it keeps only what git needs in order to start.
func NewScratch(env environ.Env) (Scratch, error) {
	path, err := find(".", env)
	if err != nil {
		return Scratch{}, err
	}
	kept := []string{"GIT_DIR=.git", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + NoFile, "GIT_ATTR_NOSYSTEM=1"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DEVELOPER_DIR", "SYSTEMROOT"} {
		if value := env.Get(name); value != "" {
			kept = append(kept, name+"="+value)
		}
	}
	// An unpackLimit of 0 keeps the objects in one pack, and saves a process.
	settings := []string{"-c", "fastimport.unpackLimit=0", "-c", "core.fsync=none"}
	return Scratch{program: program{path: path, env: kept, settings: settings}}, nil
}

// Output runs git in the work tree whose top is dir, and returns what it printed.
// stdin may be nil.
func (s Scratch) Output(ctx context.Context, dir string, stdin io.Reader, args ...string) (string, error) {
	return s.program.output(ctx, dir, stdin, args)
}
