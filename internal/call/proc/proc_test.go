//go:build unix

package proc_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func shell(dir, line string) proc.Spec {
	return proc.Spec{Command: config.Command{Shell: line}, Dir: dir, Env: environ.Env{"PATH=" + os.Getenv("PATH")}}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// line waits for a program to write a line to a file, and returns it.
func line(t *testing.T, dir, name string) (text string) {
	t.Helper()
	eventually(t, name+" is written", func() (whole bool) {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		text, whole = strings.CutSuffix(string(data), "\n")
		return whole
	})
	return text
}

// wantEnded waits until a process is gone, or a zombie that nobody has reaped.
func wantEnded(t *testing.T, pid string) {
	t.Helper()
	eventually(t, "process "+pid+" ends", func() bool {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		return strings.Contains(string(stat), ") Z") || exec.Command("sh", "-c", "kill -0 "+pid).Run() != nil
	})
}

func TestRun(t *testing.T) {
	large := strings.Repeat("0123456789abcde\n", 1<<18)
	for name, tc := range map[string]struct{ line, stdin, want string }{
		"passes bytes through":  {"cat", "a\r\n\x00\xff$(x)", "a\r\n\x00\xff$(x)"},
		"echoes a large input":  {"cat", large, large},
		"never reads its input": {"echo ok", large, "ok\n"},
		"floods stderr":         {"cat >&2; echo ok", large, "ok\n"},
		"closes stdout early":   {"echo ok; exec >&-; cat >/dev/null", large, "ok\n"},
		"inherits nothing":      {`echo "[$HOME]"`, "", "[]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			res, err := proc.Run(t.Context(), shell(t.TempDir(), tc.line), tc.stdin)
			if err != nil || res.Check(nil) != nil || string(res.Stdout) != tc.want {
				t.Errorf("got %.40q, %s, %v", res.Stdout, res.Exit.Status, err)
			}
		})
	}
}

func TestChildrenEndWithTheProgram(t *testing.T) {
	for _, child := range []string{"sleep 600", "sleep 600 >/dev/null 2>&1", "(trap '' TERM; exec sleep 600) <&0"} {
		t.Run(child, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			res, err := proc.Run(t.Context(), shell(dir, child+" & echo $! >pid; echo ok"), strings.Repeat("x", 1<<20))
			if err != nil || string(res.Stdout) != "ok\n" {
				t.Errorf("got %q, %v", res.Stdout, err)
			}
			wantEnded(t, line(t, dir, "pid"))
		})
	}
}

func TestHang(t *testing.T) {
	lines := map[string]string{
		"waits":           "sleep 600 & echo $! >pid; wait",
		"ignores SIGTERM": "trap '' TERM; sleep 600 & echo $! >pid; wait",
		"floods stderr":   "yes >&2 & echo $! >pid; wait",
	}
	if runtime.GOOS == "linux" {
		lines["leaves the group"] = "setsid sh -c 'echo $$ >pid; exec sleep 600' & wait"
	}
	for name, text := range lines {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			done := make(chan error, 1)
			go func() {
				_, err := proc.Run(ctx, shell(dir, text), strings.Repeat("x", 1<<20))
				done <- err
			}()
			pid := line(t, dir, "pid")
			cancel()
			if err := <-done; !errors.Is(err, context.Canceled) || len(err.Error()) > 4096 {
				t.Errorf("error = %v", err)
			}
			wantEnded(t, pid)
		})
	}
}

func TestPrintsForEver(t *testing.T) {
	dir := t.TempDir()
	res, err := proc.Run(t.Context(), shell(dir, "echo $$ >pid; yes word; sleep 600"), "")
	if err != nil || !res.Overflow || len(res.Stdout) > 4096 || !strings.HasSuffix(string(res.Stdout), "word\n") {
		t.Errorf("got %d bytes, overflow %t, %v", len(res.Stdout), res.Overflow, err)
	}
	if res.Check(nil) == nil {
		t.Error("Check passes")
	}
	wantEnded(t, line(t, dir, "pid"))
}

// The test runs a copy of itself as the owner, and kills that.
func TestOwnerIsKilled(t *testing.T) {
	if dir := os.Getenv("PROC_TEST_DIR"); dir != "" {
		_, _ = proc.Run(t.Context(), shell(dir, "true"), "")
		scratch, _, _ := proc.TempDir(environ.Env{"TMPDIR=" + dir})
		// Input arrives only once the guard knows of the program.
		_, _ = proc.Run(t.Context(), shell(dir, "cat >scratch; sleep 600 & echo $! >pid; wait"), scratch+"\n")
		return
	}
	dir := filepath.Join(t.TempDir(), "a b*")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	owner := exec.Command(os.Args[0], "-test.run=^TestOwnerIsKilled$")
	owner.Env = append(os.Environ(), "PROC_TEST_DIR="+dir)
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	pid := line(t, dir, "pid")
	_ = owner.Process.Kill()
	_ = owner.Wait()
	wantEnded(t, pid)
	scratch := line(t, dir, "scratch")
	eventually(t, scratch+" is removed", func() bool {
		_, err := os.Stat(scratch)
		return err != nil
	})
}

func TestCheck(t *testing.T) {
	for _, tc := range []struct {
		line string
		ok   []int
		kind call.Kind
		want string // "" for no error
	}{
		{line: "exit 1", ok: []int{0, 1}},
		{line: "exit 127", ok: []int{127}},
		{line: "exit 0", ok: []int{1}, want: "exit status 0"},
		{line: "echo boom >&2; exit 3", want: "exit status 3;\nstderr: boom"},
		{line: "echo '[]'; exit 1", want: "add 1 to ok_exit_codes;\nstdout: []"},
		{line: "kill -9 $$", want: "signal: killed"},
		{line: "no-such-program", kind: call.Fatal, want: "no-such-program"},
		{line: "/dev/null", kind: call.Fatal, want: "exit status 126"},
	} {
		res, err := proc.Run(t.Context(), shell(t.TempDir(), tc.line), "")
		if err != nil {
			t.Fatal(err)
		}
		err = res.Check(tc.ok)
		if (err == nil) != (tc.want == "") || !strings.Contains(fmt.Sprint(err), tc.want) ||
			call.KindOf(err) != tc.kind {
			t.Errorf("%s: error = %v, of kind %d", tc.line, err, call.KindOf(err))
		}
	}
}

// Part of a key would get past the removal of keys.
func TestExcerptsKeepWordsWhole(t *testing.T) {
	const key = "sk-0123456789-abcdefghi"
	text := strings.Repeat(key+" ", 1000)
	res, err := proc.Run(t.Context(), shell(t.TempDir(), "cat >&2"), text)
	if err != nil {
		t.Fatal(err)
	}
	for _, excerpt := range []string{res.Exit.Stderr, string(proc.Head([]byte(text)))} {
		if rest := strings.Trim(strings.ReplaceAll(excerpt, key, ""), ". "); rest != "" ||
			!strings.Contains(excerpt, key) || len(excerpt) > 4096 {
			t.Errorf("an excerpt of %d bytes has the fragment %q", len(excerpt), rest)
		}
	}
}

func TestCannotStart(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "plain"), []byte("#!/bin/sh\n"), 0o644),
		os.WriteFile(filepath.Join(dir, "crlf"), []byte("#!/bin/sh\r\n"), 0o755),
		os.WriteFile(filepath.Join(dir, "bare"), []byte("echo\n"), 0o755))
	if err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]string{
		"no-such-program": "not on PATH; install it",
		"sh -c true":      "an item of the list",
		"plain":           "write ./plain",
		"./plain":         "chmod +x",
		"./absent":        "there is no program at",
		"./crlf":          "CRLF",
		"./bare":          "#!/bin/sh",
	} {
		_, err := proc.Run(t.Context(), proc.Spec{Command: config.Command{Args: []string{program}}, Dir: dir}, "")
		if call.KindOf(err) != call.Fatal || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", program, err, want)
		}
	}
	got, err := proc.Resolve(config.Command{Args: []string{"bare", "x"}}, "/", environ.Env{"PATH=" + dir})
	if err != nil || got.Args[0] != filepath.Join(dir, "bare") {
		t.Errorf("on the given PATH: %v, %v", got, err)
	}
}
