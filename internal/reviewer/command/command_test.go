//go:build unix

package command_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/command"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

const patch = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+${{ b }} $(c)\n"

var request = reviewer.Request{
	Change:  review.Change{Diff: patch, Title: "Use ${SECRET}", Body: "two\nlines"},
	Base:    fstest.MapFS{"a.py": {Data: []byte("a\n")}},
	Fixture: "telltale",
	Trial:   1,
}

// ask puts one request to a new reviewer, and checks that it leaves no files.
func ask(ctx context.Context, t *testing.T, cfg config.Reviewer) (reviewer.Answer, error) {
	t.Helper()
	suite, tmp := t.TempDir(), t.TempDir()
	if err := os.Symlink("/bin/sh", filepath.Join(suite, "sh")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(suite, "prompt"), []byte("be kind"), 0o644); err != nil {
		t.Fatal(err)
	}
	r, err := command.New(suite, &cfg,
		environ.Env{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + tmp, "SECRET=s", "GIT_DIR=" + suite})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	answer, err := r.Ask(ctx, request)
	if left, _ := os.ReadDir(tmp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return answer, err
}

func shell(line string) config.Command   { return config.Command{Shell: line} }
func list(args ...string) config.Command { return config.Command{Args: args} }

func TestAnswers(t *testing.T) {
	for name, tc := range map[string]struct {
		cfg  config.Reviewer
		want string
	}{
		"stdin": {config.Reviewer{Command: list("cat")}, patch},
		"title and body": {
			config.Reviewer{Command: shell(`printf %s "$REVIEWTEST_TITLE|$REVIEWTEST_BODY"`)},
			"Use ${SECRET}|two\nlines",
		},
		"folder": {config.Reviewer{Command: shell("cat prompt")}, "be kind"},
		"env": {
			config.Reviewer{Command: shell("echo $KEY"), Env: map[string]string{"KEY": "k-${SECRET}"}}, "k-s\n",
		},
		"output file": {config.Reviewer{Command: shell(`echo log; echo answer >"$REVIEWTEST_OUTPUT"`)}, "answer\n"},
		"empty file":  {config.Reviewer{Command: shell(`echo log; : >"$REVIEWTEST_OUTPUT"`)}, ""},
		"paths in a list": {
			config.Reviewer{Command: list("cp", "${REVIEWTEST_SUITE}/prompt", "${REVIEWTEST_OUTPUT}"), Workspace: true},
			"be kind",
		},
		"exit code": {
			config.Reviewer{Command: shell("echo found; echo log >&2; exit 1"), OKExitCodes: []int{0, 1}}, "found\n",
		},
		"silent exit 1":   {config.Reviewer{Command: shell("grep absent"), OKExitCodes: []int{0, 1}}, ""},
		"UTF-16":          {config.Reviewer{Command: shell(`printf '\377\376[\000]\000'`)}, "[]"},
		"byte order mark": {config.Reviewer{Command: shell(`printf '\357\273\277[]'`)}, "[]"},
		"Latin-1":         {config.Reviewer{Command: shell(`printf 'caf\351'`)}, "caf\uFFFD"},
		"workspace": {
			config.Reviewer{
				Command:   list("./sh", "-c", `git diff --name-only main...pr; cat a.py "$REVIEWTEST_SUITE/prompt"`),
				Workspace: true,
			},
			"a.py\n${{ b }} $(c)\nbe kind",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, err := ask(t.Context(), t, tc.cfg)
			if err != nil || got.Text != tc.want || got.Invalid != "" {
				t.Errorf("got %+v, %v; want %q", got, err, tc.want)
			}
		})
	}
}

func TestNothingNamesTheFixture(t *testing.T) {
	got, err := ask(t.Context(), t,
		config.Reviewer{Command: shell(`env; pwd; echo "$0 $*"; git log --all; ls -R .`), Workspace: true})
	if err != nil || strings.Contains(got.Text, request.Fixture) {
		t.Errorf("got %s, %v", got.Text, err)
	}
}

func TestTooLarge(t *testing.T) {
	const large = `dd if=/dev/zero bs=1048576 count=17 >"$REVIEWTEST_OUTPUT"`
	for _, line := range []string{"yes", large, large + "; sleep 600"} {
		got, err := ask(t.Context(), t, config.Reviewer{Command: shell(line)})
		if err != nil || !strings.Contains(got.Invalid, "16 MiB") || len(got.Text) > 4096 {
			t.Errorf("%s: got %d bytes, %q, %v", line, len(got.Text), got.Invalid, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, tc := range []struct {
		cfg  config.Reviewer
		kind call.Kind
		want string
	}{
		{config.Reviewer{Command: shell("echo '[]'; exit 2")}, call.Failed, "exit status 2"},
		{config.Reviewer{Command: shell("echo Traceback >&2; exit 1"), OKExitCodes: []int{0, 1}}, call.Failed,
			"Traceback"},
		{config.Reviewer{Command: shell(`mkfifo "$REVIEWTEST_OUTPUT"`)}, call.Failed, "other than a file"},
		{config.Reviewer{Command: shell("cat | no-such-program")}, call.Fatal, "install it"},
		{config.Reviewer{Command: shell("(echo refused >&2; exit 7) | cat")}, call.Failed, "refused"},
		{config.Reviewer{Command: shell("./sh"), Workspace: true}, call.Fatal, "${REVIEWTEST_SUITE}"},
	} {
		_, err := ask(t.Context(), t, tc.cfg)
		if err == nil || call.KindOf(err) != tc.kind || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%v: error = %v, want %q", tc.cfg.Command, err, tc.want)
		}
	}
}

func TestAProgramThatCannotStartIsFoundBeforeAnyCall(t *testing.T) {
	suite := t.TempDir()
	if err := os.WriteFile(filepath.Join(suite, "dos.sh"), []byte("#!/usr/bin/env sh\r\necho []\r\n"),
		0o755); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		command config.Command
		want    string
	}{
		{list("./absent"), "no program at"},
		{shell("./absent --strict"), "no program at"},
		{shell("no-such-program | cat"), "not on PATH"},
		{shell("dos.sh"), "write ./dos.sh"},
		{shell("./dos.sh"), "CRLF"},
		{shell("cd bot && ./review"), ""},
		{shell("MODE=x review"), ""},
		{shell("no-such-program || cat"), ""},
		{shell("review () { cat\n}\nreview"), ""},
	} {
		_, err := command.New(suite, &config.Reviewer{Command: tc.command}, nil)
		if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%v: error = %v, want %q", tc.command, err, tc.want)
		}
	}
}

func TestStderrIsShownWhereSilenceIsInDoubt(t *testing.T) {
	const line = "echo starting >&2; echo refused >&2"
	for _, tc := range []struct {
		cfg   config.Reviewer
		shown bool
	}{
		{config.Reviewer{Command: shell(line)}, true},
		{config.Reviewer{Command: shell(line + " | cat"), Format: "rdjsonl"}, true},
		{config.Reviewer{Command: shell(line), Format: "rdjsonl"}, false},
	} {
		got, err := ask(t.Context(), t, tc.cfg)
		if err != nil || strings.HasSuffix(strings.Join(got.Notes, ""), "stderr: refused") != tc.shown {
			t.Errorf("%+v: got %+v, %v", tc.cfg, got, err)
		}
	}
}

func TestTimeout(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := ask(ctx, t, config.Reviewer{Command: shell("echo '[]'; sleep 600"), Workspace: true})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error = %v", err)
	}
}
