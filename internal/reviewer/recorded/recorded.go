// Package recorded answers from a folder of saved reviews: <fixture>.<ext>, or
// <fixture>/ with one file for each trial.
package recorded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

type recorded struct {
	dir      string // the answers
	fixtures string // the suite's fixtures

	mu      sync.Mutex
	folders map[string]folder // by path; each is read once
}

// New returns a reviewer that is also a reviewer.Finite.
func New(suiteDir string, cfg *config.Reviewer, _ environ.Env) (reviewer.Reviewer, error) {
	r := &recorded{
		dir:      config.Path(suiteDir, cfg.Recorded),
		fixtures: filepath.Join(suiteDir, fixture.Folder),
		folders:  map[string]folder{},
	}
	if err := r.folder(filepath.Clean(r.dir)).err; err != nil {
		return nil, fmt.Errorf("recorded: %w; name a folder that holds a file <fixture>.<ext> for each fixture", err)
	}
	return r, nil
}

func (r *recorded) Stock(name string) int {
	files, _ := r.answers(name) // Ask reports the error
	return len(files)
}

func (r *recorded) Ask(ctx context.Context, req reviewer.Request) (reviewer.Answer, error) {
	if err := ctx.Err(); err != nil {
		return reviewer.Answer{}, err
	}
	files, err := r.answers(req.Fixture)
	path := filepath.Join(r.dir, filepath.FromSlash(req.Fixture))
	switch {
	case err != nil:
		return reviewer.Answer{}, err
	case len(files) == 0:
		return reviewer.Answer{}, fmt.Errorf("no recorded answer; save one as %s.<ext>, or one for each trial in %s%c",
			path, path, filepath.Separator)
	case req.Trial < 1 || req.Trial > len(files):
		return reviewer.Answer{}, fmt.Errorf("no recorded answer for trial %d, only for %d; save more in %s%c",
			req.Trial, len(files), path, filepath.Separator)
	}
	text, err := textfile.Read(files[req.Trial-1], call.MaxAnswer)
	if errors.Is(err, textfile.ErrTooLarge) {
		return reviewer.Answer{Invalid: call.TooLarge}, nil
	}
	return reviewer.Answer{Text: strings.ToValidUTF8(text, "\uFFFD")}, err
}

func (r *recorded) Close() error { return nil }

// answers returns the paths of a fixture's answers, in the order of its trials.
func (r *recorded) answers(name string) ([]string, error) {
	path := filepath.Join(r.dir, filepath.FromSlash(name))
	parent, base := r.folder(filepath.Dir(path)), filepath.Base(path)
	if errors.Is(parent.err, os.ErrNotExist) {
		return nil, nil
	}
	var files []file
	files = append(files, parent.byStem[base]...)
	if !parent.subfolders[base] {
		return distinct(files), parent.err
	}
	own := r.folder(path)
	for _, f := range own.files {
		// a/b.json is a trial of the fixture a, unless there is a fixture a/b.
		if _, err := os.Stat(filepath.Join(r.fixtures, name, f.stem, fixture.LabelsFile)); err != nil {
			files = append(files, f)
		}
	}
	return distinct(files), own.err
}

func (r *recorded) folder(path string) folder {
	r.mu.Lock()
	defer r.mu.Unlock()
	f, ok := r.folders[path]
	if !ok {
		f = readFolder(path)
		r.folders[path] = f
	}
	return f
}

// distinct returns the files' paths, without those that link to an earlier one.
func distinct(files []file) []string {
	var paths []string
	seen := map[string]bool{}
	for _, f := range files {
		if !seen[f.path] {
			seen[f.path] = true
			paths = append(paths, f.path)
		}
	}
	return paths
}
