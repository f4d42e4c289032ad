package inject

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

const (
	// realLimit bounds the command on a real commit. With a defect, it has three
	// times as long as it took there, and hangGrace more.
	realLimit = 30 * time.Minute
	hangGrace = 20 * time.Second
	// maxRealFailures is on how many real commits in a row the command may fail.
	maxRealFailures = 8
	// triesPerFixture bounds the defects that are tried, for each that is wanted.
	triesPerFixture = 10
)

// A Tally counts what came of the defects that were tried.
type Tally struct {
	// Tried is the sum of Confirmed, Unnoticed and Unbuilt.
	Tried, Confirmed, Unnoticed, Unbuilt int
	// FailedReal counts the real commits on which the command failed.
	FailedReal int

	gaveUp bool
}

func (t *Tally) show(c *console.Console) {
	c.Say("--verify confirmed %d of %s. The command passed with %d, and %d did not build.",
		t.Confirmed, plain.Count(t.Tried, "defect"), t.Unnoticed, t.Unbuilt)
	if t.FailedReal > 0 {
		c.Say("It fails on %s even without a defect, so none was put there.", plain.Count(t.FailedReal, "real commit"))
	}
	if t.Tried > 0 && t.Confirmed == 0 {
		c.Say("Check that the command tests the files in its current folder, and not an installed copy.")
	}
	if t.gaveUp {
		c.Say("Inject stopped trying. Use another --seed, or a command that runs more of the tests.")
	}
}

// A verifier keeps the defects that the project's own tests notice.
type verifier struct {
	command  string
	env      environ.Env
	status   io.Writer
	checkout *checkout
	maxTries int

	// real holds the run on each real commit that was tried, by hash.
	real map[string]outcome
	// failedInRow counts the latest real commits on which the command failed.
	failedInRow int
	// firstFailure tells of the first of all such commits.
	firstFailure error
	tally        Tally
}

// An outcome is how one run of the command went.
type outcome struct {
	passed bool
	status string
	output string
	took   time.Duration
}

func newVerifier(repo *git.Repo, opts Options) (*verifier, error) {
	scratch, err := newCheckout(repo, opts.Env)
	if err != nil {
		return nil, err
	}
	// In a git hook, variables would point the command at the user's repository.
	env := slices.DeleteFunc(slices.Clone(opts.Env), gitLocation.MatchString).
		With(map[string]string{"PWD": scratch.dir})
	return &verifier{command: opts.Verify, env: env, status: opts.Status, checkout: scratch,
		maxTries: triesPerFixture * max(opts.Count, 2), real: map[string]outcome{}}, nil
}

var gitLocation = regexp.MustCompile(`^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)=`)

func (v *verifier) close() {
	_ = v.checkout.remove() // a folder that is left behind harms no result
}

// confirm reports whether the command passes on the candidate's commit, and fails
// once its file has the broken text, other than by a build error.
func (v *verifier) confirm(ctx context.Context, k *candidate, broken string, at fixture.Place) (bool, error) {
	clean, err := v.runReal(ctx, k.commit.Commit)
	if err != nil || !clean.passed {
		return false, err
	}
	if err := v.checkout.reset(ctx, k.commit.Hash); err != nil {
		return false, err
	}
	if err := v.checkout.write(k.file.NewPath, broken); err != nil {
		return false, err
	}
	got, err := v.run(ctx, 3*clean.took+hangGrace)
	if err != nil {
		return false, err
	}
	count, verdict := &v.tally.Confirmed, "confirmed ("+got.status+")"
	if got.passed {
		count, verdict = &v.tally.Unnoticed, "dropped, since the command passes"
	} else if buildErrors(got.output) > buildErrors(clean.output) {
		count, verdict = &v.tally.Unbuilt, "dropped, since it does not build"
	}
	*count++
	v.tally.Tried++
	v.tally.gaveUp = v.tally.Tried >= v.maxTries
	fmt.Fprintf(v.status, "%s %s in %s: %s\n", k.commit.Short(), k.kind, plain.Line(at.String()), verdict)
	return count == &v.tally.Confirmed, nil
}

// runReal runs the command on a real commit, once.
func (v *verifier) runReal(ctx context.Context, c *git.Commit) (outcome, error) {
	if known, ok := v.real[c.Hash]; ok {
		return known, nil
	}
	if err := v.checkout.reset(ctx, c.Hash); err != nil {
		return outcome{}, err
	}
	got, err := v.run(ctx, realLimit)
	if err != nil {
		return outcome{}, err
	}
	v.real[c.Hash] = got
	if got.passed {
		v.failedInRow = 0
		return got, nil
	}
	v.failedInRow++
	v.tally.FailedReal++
	v.tally.gaveUp = v.failedInRow >= maxRealFailures
	fmt.Fprintf(v.status, "%s: skipped, since the command fails on the real commit (%s)\n", c.Short(), got.status)
	if v.firstFailure == nil {
		v.firstFailure = fmt.Errorf(failsOnReal, c.Short(), got.status, lastLines(got.output))
	}
	return got, nil
}

const failsOnReal = `--verify fails on the real commit %s, without any defect (%s), and passed on no other.%s
The command runs at the top of a fresh checkout, which has only committed files. Make it install what it needs`

// run runs the command in the checkout. To exceed the limit is to fail, as tests do
// that wait for a lock which is never released.
func (v *verifier) run(ctx context.Context, limit time.Duration) (outcome, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	start := time.Now()
	spec := proc.Spec{Command: config.Command{Shell: withStderr(v.command)}, Dir: v.checkout.dir, Env: v.env}
	result, err := proc.Run(limited, spec, "")
	switch {
	case ctx.Err() != nil:
		return outcome{}, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return outcome{status: "no end after " + limit.Round(time.Second).String()}, nil
	case err != nil:
		return outcome{}, fmt.Errorf("--verify: %w", err)
	case result.Overflow:
		result.Exit.Status = "too much output"
	}
	output := plain.Text(string(result.Stdout) + result.Exit.Stderr)
	return outcome{result.Exit.Code == 0 && !result.Overflow, result.Exit.Status, output, time.Since(start)}, nil
}

// withStderr makes a line for the shell print its errors with its output, since
// package proc keeps only the end of them.
func withStderr(line string) string {
	if runtime.GOOS == "windows" {
		return "(" + line + ") 2>&1"
	}
	return "exec 2>&1; " + line
}

// buildError matches what compilers and type checkers print, also through the
// usual test runners. A SyntaxError counts only with a place in a source file,
// since code may also raise one, as JSON.parse does.
var buildError = regexp.MustCompile(`(?m)` + strings.Join([]string{
	`\[(?:build|setup) failed\]`, `^(?:vet: )?\S+\.go:\d+:\d+: `,
	`\berror TS\d+`, `\bTS\d+: `, `Transform failed`, `^SyntaxError: \S+\.[cm]?[jt]sx?: `,
	`\.java:\d+: error`, `COMPILATION ERROR`,
	`\.pyi?:\d+: error`, `\b(?:Indentation|Tab)Error: `, `^SyntaxError: invalid syntax`,
	`\^\s*\n(?:E\s+)?SyntaxError: `, `(?i:compilation failed|failed to compile|build error)`,
}, "|"))

func buildErrors(output string) int { return len(buildError.FindAllStringIndex(output, -1)) }

// lastLines returns the end of a command's output, set off for an error message.
func lastLines(output string) string {
	const shown = 8
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if lines[0] == "" {
		return ""
	}
	text := " Its output ends:"
	for _, line := range lines[max(0, len(lines)-shown):] {
		text += "\n  " + plain.Clip(line, 200)
	}
	return text
}
