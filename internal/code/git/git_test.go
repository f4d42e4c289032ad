package git_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
)

func history(t *testing.T) *gittest.History {
	return gittest.New(t,
		gittest.Step{Message: "Début", Files: gittest.Files{"é \"x\".py": "a\n\nb\nc\nd\n", "sub/y": "y\n"}},
		gittest.Step{Message: "Move\n\nWhy.", Files: gittest.Files{"é \"x\".py": "", "ü.py": "a\n\nB\nc\nd\n"}})
}

// readAll returns all that the package can read of the newest commit.
func readAll(t *testing.T, repo *git.Repo) string {
	t.Helper()
	ctx := t.Context()
	c, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	first, err1 := repo.Commit(ctx, c.Parent())
	changes, err2 := repo.Changes(ctx, c.Parent(), c.Hash)
	patch, err3 := repo.Patch(ctx, c.Parent(), c.Hash, 1000)
	blames, err4 := repo.Blame(ctx, c.Hash, "ü.py", []int{3, 1}, false)
	stats, err5 := repo.Stats(ctx, []string{c.Hash})
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
		t.Fatal(err)
	}
	all := fmt.Sprintln(first.Message, c.Subject(), changes[0].OldPath, changes[0].NewPath, blames, stats) + patch
	return strings.NewReplacer(c.Hash, "NEW", first.Hash, "OLD").Replace(all)
}

func TestSettingsAndEnvironmentChangeNothing(t *testing.T) {
	h := history(t)
	want := readAll(t, h.Repo)
	if head := `Début Move é "x".py ü.py map[1:{OLD é "x".py 1  } 3:{NEW ü.py 3 OLD é "x".py}] map[NEW:[{é "x".py 0 ` +
		`5} {ü.py 5 0}]]`; !strings.HasPrefix(want, head) {
		t.Errorf("got %s", want)
	}
	for _, setting := range []string{"diff.noprefix=true", "diff.mnemonicPrefix=true", "diff.external=false",
		"diff.py.textconv=false", "diff.context=0",
		"diff.renames=false", "diff.suppressBlankEmpty=true", "diff.relative=true", "color.ui=always",
		"core.quotePath=true", "core.abbrev=4", "log.showSignature=true",
		"format.pretty=oneline", "i18n.logOutputEncoding=latin1", "blame.ignoreRevsFile=missing",
		"blame.showRoot=true"} {
		name, value, _ := strings.Cut(setting, "=")
		h.Git("config", name, value)
	}
	sub := filepath.Join(h.Dir, "sub")
	if err := errors.Join(os.Mkdir(sub, 0o777),
		os.WriteFile(filepath.Join(h.Dir, ".gitattributes"), []byte("*.py diff=py\n"), 0o666)); err != nil {
		t.Fatal(err)
	}
	repo, err := git.Open(t.Context(), sub, append(h.Env, "GIT_DIR="+t.TempDir(), "GIT_DIFF_OPTS=-u0"))
	if err != nil {
		t.Fatal(err)
	}
	if got := readAll(t, repo); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLimit(t *testing.T) {
	if _, err := history(t).File(t.Context(), "HEAD", "ü.py", 3); !errors.Is(err, git.ErrTooLarge) {
		t.Errorf("error = %v", err)
	}
}

func TestPartialCloneIsNotFilled(t *testing.T) {
	h, dir := history(t), t.TempDir()
	h.Git("config", "uploadpack.allowFilter", "true")
	h.Git("clone", "--quiet", "--bare", "--no-local", "--filter=blob:none", ".", dir)
	repo, err := git.Open(t.Context(), dir, h.Env)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := repo.File(t.Context(), "HEAD", "ü.py", 100); err == nil ||
		!strings.Contains(err.Error(), "partial clone") {
		t.Errorf("error = %v", err)
	}
}
