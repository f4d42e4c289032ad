package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/review"
)

// A bug is one line of the cases, with its fixture.
type bug struct {
	Repo, Fix, From string
	IntroducedBy    string `json:"introduced_by"`
	// Usable is set if a reviewer could see the defect in the change.
	Usable bool
	// Defect is described as a person would, where the fixture has a commit message.
	Defect *struct{ Description string }
	JSON   struct {
		Findings []review.Finding
		Hits     []int
	}
	Markdown struct {
		Text     string
		Findings []json.RawMessage
		Hits     []int
	}

	fixture *fixture.Fixture
	matcher *match.Matcher
}

func (b *bug) name() string { return b.Fix[:min(len(b.Fix), 12)] }

// others returns the JSON review without its hits.
func (b *bug) others() []review.Finding {
	var rest []review.Finding
	for j, f := range b.JSON.Findings {
		if !slices.Contains(b.JSON.Hits, j) {
			rest = append(rest, f)
		}
	}
	return rest
}

func defaultMatcher() *match.Matcher { return match.New(config.Defaults("").Match) }

// load returns the cases whose fixture shows the change that their reviews are of.
func load(ctx context.Context, out io.Writer, o options) ([]*bug, error) {
	data, err := os.ReadFile(o.cases)
	if err != nil {
		return nil, err
	}
	var bugs []*bug
	for line := range bytes.Lines(data) {
		b := &bug{matcher: defaultMatcher()}
		if err := json.Unmarshal(line, b); err != nil {
			return nil, fmt.Errorf("%s: %w", o.cases, err)
		}
		same, err := b.add(ctx, o)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", b.Repo, b.name(), err)
		}
		if same {
			bugs = append(bugs, b)
		} else if b.Usable {
			fmt.Fprintf(out, "Left out %s %s: add chose another change than the one that was reviewed.\n", b.Repo,
				b.name())
		}
	}
	fixtures, err := fixture.Load(o.suite, fixture.Options{})
	if err != nil {
		return nil, err
	}
	for _, b := range bugs {
		b.fixture = fixtures[slices.IndexFunc(fixtures, func(f *fixture.Fixture) bool { return f.Name == b.name() })]
	}
	return bugs, nil
}

// add makes the bug's fixture unless the suite has it, and reports whether that shows
// the change that was reviewed.
func (b *bug) add(ctx context.Context, o options) (bool, error) {
	dir := filepath.Join(o.suite, fixture.Folder, b.name())
	if _, err := os.Stat(dir); err != nil {
		if err := b.write(ctx, o, dir); err != nil {
			return false, err
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, fixture.LabelsFile))
	return b.From == "reversed" || bytes.Contains(text, []byte("Introduced by: "+b.IntroducedBy)), err
}

// write runs add. The first release writes no fix, so for that one it is taken from git.
func (b *bug) write(ctx context.Context, o options, dir string) error {
	clone, err := filepath.Abs(filepath.Join(o.clones, strings.ReplaceAll(b.Repo, "/", "+")))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(o.suite, 0o777); err != nil {
		return err
	}
	args := []string{"-C", o.suite, "add", b.Fix, "--repo", clone, "--from", b.From, "--name", b.name()}
	if output, err := exec.CommandContext(ctx, o.binary, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	path := filepath.Join(dir, fixture.FixFile)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	fix, err := exec.CommandContext(ctx, "git", "-C", clone, "diff", b.Fix+"^", b.Fix).Output()
	if err != nil {
		return fmt.Errorf("git diff: %w", err)
	}
	return os.WriteFile(path, fix, 0o666)
}
