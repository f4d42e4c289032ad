package workspace_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

type files = map[string]string

func testEnv(t *testing.T) environ.Env {
	return environ.Env{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir()}
}

func create(t *testing.T, patch string, base fs.FS) *workspace.Workspace {
	t.Helper()
	ws, err := workspace.Create(t.Context(), review.Change{Diff: patch}, base, testEnv(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	if status := git(t, ws.Dir, "status", "--porcelain"); status != "" {
		t.Errorf("the work tree is not clean:\n%s", status)
	}
	return ws
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func mapFS(content files) fs.FS {
	if content == nil {
		return nil
	}
	m := fstest.MapFS{}
	for name, text := range content {
		m[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return m
}

func wantBranch(t *testing.T, ws *workspace.Workspace, branch string, want files) {
	t.Helper()
	got := files{}
	for name := range strings.SplitSeq(git(t, ws.Dir, "ls-tree", "-rz", "--name-only", branch), "\x00") {
		if name != "" {
			got[name] = git(t, ws.Dir, "cat-file", "blob", branch+":"+name)
		}
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("%s has\n%q, want\n%q", branch, got, want)
	}
}

func created(name, mode, text string) string {
	return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\nnew file mode %[2]s\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1 @@\n"+
		"+%[3]s\n\\ No newline at end of file\n", name, mode, text)
}

const edit = "--- a/a.py\n+++ b/a.py\n@@ -3,2 +3,2 @@\n c\n-d\n+D\n"

func TestContent(t *testing.T) {
	for name, tc := range map[string]struct {
		patch          string
		base, main, pr files
	}{
		"from base": {
			patch: edit,
			base:  files{"a.py": "a\nb\nc\nd\ne\n", "lib/x": "x\n", ".git/config": "no"},
			main:  files{"a.py": "a\nb\nc\nd\ne\n", "lib/x": "x\n"},
			pr:    files{"a.py": "a\nb\nc\nD\ne\n", "lib/x": "x\n"},
		},
		"from hunks": {patch: edit, main: files{"a.py": "\n\nc\nd\n"}, pr: files{"a.py": "\n\nc\nD\n"}},
		"a base with only some files": {
			patch: edit, base: files{"x": "x\n"},
			main: files{"a.py": "\n\nc\nd\n", "x": "x\n"}, pr: files{"a.py": "\n\nc\nD\n", "x": "x\n"},
		},
		"an excerpt keeps the new line numbers": {
			patch: "--- a/a\n+++ b/a\n@@ -1,9 +3,9 @@\n c\n+d\n@@ -3 +6 @@\n-f\n+F\n",
			main:  files{"a": "\n\nc\n\nf\n"}, pr: files{"a": "\n\nc\nd\n\nF\n"},
		},
		"no context": {
			patch: "--- a/a\n+++ b/a\n@@ -2 +1,0 @@\n-b\n@@ -3,0 +3 @@\n+x\n",
			main:  files{"a": "\nb\n\n"}, pr: files{"a": "\n\nx\n"},
		},
		"a series shows more of a file": {
			patch: "diff --git a/a.py b/a.py\n" + edit +
				"diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1,2 @@\n a\n+A\n@@ -4,2 +5,2 @@\n D\n-e\n" +
				"+E\n",
			main: files{"a.py": "a\n\nc\nd\ne\n"}, pr: files{"a.py": "a\nA\n\nc\nD\nE\n"},
		},
		"creation in an empty repository": {
			patch: created("d/é x.py", "100644", "x"),
			main:  files{},
			pr:    files{"d/é x.py": "x"},
		},
		"deletion": {
			patch: "diff --git a/a b/a\ndeleted file mode 100644\n--- a/a\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b\n",
			main:  files{"a": "a\nb\n"}, pr: files{},
		},
		"a file becomes a folder": {
			patch: "diff --git a/a b/a\ndeleted file mode 100644\n--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n" +
				created("a/b", "100644", "b"),
			base: files{"a": "a\n"}, main: files{"a": "a\n"}, pr: files{"a/b": "b"},
		},
		"rename": {
			patch: "diff --git a/a b/b\nsimilarity index 100%\nrename from a\nrename to b\n",
			base:  files{"a": "a\n"}, main: files{"a": "a\n"}, pr: files{"b": "a\n"},
		},
		"a copy starts from the old file": {
			patch: "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-a\n+A\ndiff --git a/a b/b\n" +
				"similarity index 100%\ncopy from a\ncopy to b\n",
			main: files{"a": "a\n"}, pr: files{"a": "A\n", "b": "a\n"},
		},
		"CRLF, whatever the attributes": {
			patch: edit,
			base:  files{"a.py": "a\r\nb\r\nc\r\nd\r\n", ".gitattributes": "* text eol=lf\n"},
			main:  files{"a.py": "a\r\nb\r\nc\r\nd\r\n", ".gitattributes": "* text eol=lf\n"},
			pr:    files{"a.py": "a\r\nb\r\nc\r\nD\r\n", ".gitattributes": "* text eol=lf\n"},
		},
		"a byte order mark in the base": {
			patch: edit, base: files{"a.py": "\uFEFFc\nd\n"},
			main: files{"a.py": "\uFEFFc\nd\n"}, pr: files{"a.py": "\uFEFFc\nD\n"},
		},
		"ignored files": {
			patch: created(".env", "100644", "k"), base: files{".gitignore": ".env\n"},
			main: files{".gitignore": ".env\n"}, pr: files{".gitignore": ".env\n", ".env": "k"},
		},
		"a binary without data": {
			patch: "diff --git a/i.png b/i.png\nindex 1111111..2222222 100644\n" +
				"Binary files a/i.png and b/i.png differ\n",
			main: files{"i.png": "\x00before i.png"}, pr: files{"i.png": "\x00after i.png"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ws := create(t, tc.patch, mapFS(tc.base))
			wantBranch(t, ws, "main", tc.main)
			wantBranch(t, ws, "pr", tc.pr)
		})
	}
}

// What git wrote comes back from git, with or without the base.
func TestRoundTrip(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs file modes and links")
	}
	base := files{"a.py": "a\nb\nc\n", "bin": "\x00\x01", "run.sh": "x\n", "gone": "gone\n"}
	ws := create(t, created("link", "120000", "a.py"), mapFS(base))
	err := errors.Join(
		os.WriteFile(filepath.Join(ws.Dir, "a.py"), []byte("a\nB\r\nc"), 0o644),
		os.WriteFile(filepath.Join(ws.Dir, "bin"), []byte("\x00\x02\xff"), 0o644),
		os.WriteFile(filepath.Join(ws.Dir, "quo\"te\n"), []byte("q\n"), 0o755),
		os.WriteFile(filepath.Join(ws.Dir, "run.sh"), []byte("y\n"), 0o644),
		os.Chmod(filepath.Join(ws.Dir, "run.sh"), 0o755),
		os.Remove(filepath.Join(ws.Dir, "gone")))
	if err != nil {
		t.Fatal(err)
	}
	git(t, ws.Dir, "add", ".")
	git(t, ws.Dir, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("ab", 20)+",sub")
	patch := git(t, ws.Dir, "diff", "--binary", "--cached", "main")
	for _, base := range []fs.FS{mapFS(base), nil} {
		again := create(t, patch, base)
		if got := git(t, again.Dir, "diff", "--binary", "main...pr"); got != patch {
			t.Errorf("got\n%s\nwant\n%s", got, patch)
		}
		if target, _ := os.Readlink(filepath.Join(again.Dir, "link")); target != "a.py" {
			t.Errorf("the link leads to %q", target)
		}
	}
}

func TestHistory(t *testing.T) {
	change := review.Change{Diff: edit, Title: "Tidy up", Body: "Because."}
	env := testEnv(t)
	ws, err := workspace.Create(t.Context(), change, nil, env)
	if err != nil {
		t.Fatal(err)
	}
	git(t, ws.Dir, "fetch", "origin", "main")
	git(t, ws.Dir, "fsck", "--strict")
	for command, want := range map[string]string{
		"branch --format=%(HEAD)%(refname:short)": " main\n*pr\n",
		"log --format=%B":                         "Tidy up\n\nBecause.\n\nInitial commit\n\n",
		"rev-parse origin/HEAD HEAD~ HEAD":        ws.BaseSHA + "\n" + ws.BaseSHA + "\n" + ws.HeadSHA + "\n",
	} {
		if got := git(t, ws.Dir, strings.Fields(command)...); got != want {
			t.Errorf("git %s = %q, want %q", command, got, want)
		}
	}
	if err := errors.Join(os.Chmod(filepath.Join(ws.Dir, ".git"), 0o500), ws.Close()); err != nil {
		t.Fatal(err)
	}
	wantEmpty(t, env.Get("TMPDIR"))
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestUserSettingsDoNotInterfere(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("not a configuration ["), 0o644); err != nil {
		t.Fatal(err)
	}
	other := t.TempDir()
	env := append(testEnv(t), "HOME="+home, "GIT_DIR="+other, "GIT_INDEX_FILE="+filepath.Join(other, "index"),
		"GIT_DEFAULT_HASH=sha256")
	ws, err := workspace.Create(t.Context(), review.Change{Diff: edit}, nil, env)
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	if want := create(t, edit, nil).HeadSHA; ws.HeadSHA != want {
		t.Errorf("head is %s, want %s", ws.HeadSHA, want)
	}
	wantEmpty(t, other)

	got := workspace.Isolate(environ.Env{"GIT_DIR=x", "GIT_SSH=ssh", "GIT_INDEX_FILE=i", "KEY=k"})
	if want := (environ.Env{"GIT_SSH=ssh", "KEY=k"}); !slices.Equal(got, want) {
		t.Errorf("Isolate = %v, want %v", got, want)
	}
}

func TestRefusals(t *testing.T) {
	outside := t.TempDir()
	for name, tc := range map[string]struct {
		patch string
		base  files
		want  string
	}{
		"parent":       {patch: created("../../x", "100644", "x"), want: "outside the repository"},
		"inner parent": {patch: created("a/../../x", "100644", "x"), want: "outside the repository"},
		"absolute": {
			patch: "--- /dev/null\n+++ " + outside + "/x\n@@ -0,0 +1 @@\n+x\n",
			want:  "outside the repository",
		},
		"rename": {
			patch: "diff --git a/a b/../x\nrename from a\nrename to ../x\n",
			want:  "outside the repository",
		},
		".git":       {patch: created(".git/config", "100644", "x"), want: "inside .git"},
		"case":       {patch: created("sub/.GiT/config", "100644", "x"), want: "inside .git"},
		"short name": {patch: created("GIT~1/config", "100644", "x"), want: "inside .git"},
		"final dot":  {patch: created(".git./config", "100644", "x"), want: "inside .git"},
		"invisible":  {patch: created(".g\u200cit/config", "100644", "x"), want: "inside .git"},
		"through a link": {
			patch: created("l", "120000", outside) + created("l/x", "100644", "x"),
			want:  "is a file or a link",
		},
		"endless file": {
			patch: "--- a/a\n+++ b/a\n@@ -9999999 +9999999 @@\n-a\n+b\n",
			want:  "correct the line numbers",
		},
		"wrong base": {patch: edit, base: files{"a.py": "other\n"}, want: "base/ must hold"},
		"base is after": {
			patch: created("a", "100644", "x"),
			base:  files{"a": "x"},
			want:  "creates a file that exists",
		},
	} {
		t.Run(name, func(t *testing.T) {
			env := testEnv(t)
			_, err := workspace.Create(t.Context(), review.Change{Diff: tc.patch}, mapFS(tc.base), env)
			if err == nil || !strings.Contains(err.Error(), tc.want) || call.KindOf(err) != call.Failed {
				t.Errorf("error = %v, want %q", err, tc.want)
			}
			wantEmpty(t, env.Get("TMPDIR"))
			wantEmpty(t, outside)
		})
	}
}

func TestLinksNeverLeadOutside(t *testing.T) {
	for _, target := range []string{t.TempDir(), "../../x", "../.git/config", "up/../x"} {
		ws := create(t, created("d/l", "120000", target)+created("d/up", "120000", ".."), nil)
		if info, err := os.Lstat(filepath.Join(ws.Dir, "d", "l")); err != nil || !info.Mode().IsRegular() {
			t.Errorf("the link to %s is not a plain file: %v", target, err)
		}
	}
	base := fstest.MapFS{
		"in":  {Mode: fs.ModeSymlink, Data: []byte("x")},
		"out": {Mode: fs.ModeSymlink, Data: []byte("../expected.yaml")},
	}
	wantBranch(t, create(t, created("x", "100644", "x"), base), "main", files{"in": "x"})
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	env := testEnv(t)
	if _, err := workspace.Create(ctx, review.Change{Diff: edit}, nil, env); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	wantEmpty(t, env.Get("TMPDIR"))
}

func TestWithoutGit(t *testing.T) {
	err := workspace.Check(environ.Env{"PATH=" + t.TempDir()})
	if call.KindOf(err) != call.Fatal || !strings.Contains(err.Error(), "install it") {
		t.Errorf("error = %v", err)
	}
}
