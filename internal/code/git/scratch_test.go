package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git"
)

func TestScratchSeesNoneOfTheUsersSettings(t *testing.T) {
	h, home := history(t), t.TempDir()
	file := filepath.Join(home, ".gitconfig")
	if err := os.WriteFile(file, []byte("[user]\nname = FromTheUser\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	scratch, err := git.NewScratch(append(h.Env, "HOME="+home, "GIT_CONFIG_GLOBAL="+file, "GIT_DIR="+home,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=user.email", "GIT_CONFIG_VALUE_0=FromTheUser"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := scratch.Output(t.Context(), h.Dir, nil, "config", "--list")
	if err != nil || strings.Contains(got, "FromTheUser") || !strings.Contains(got, "core.bare=false") {
		t.Errorf("got %q, %v; want the repository's settings alone", got, err)
	}
}

// os.DevNull is NUL on Windows, which some builds of git refuse. Elsewhere it
// equals NoFile, so only the source can show the mistake.
func TestGitIsNeverGivenTheSystemsNullDevice(t *testing.T) {
	if git.NoFile != "/dev/null" {
		t.Errorf("NoFile = %q, want /dev/null on every system", git.NoFile)
	}
	names, err := filepath.Glob("*.go")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no source files: %v", err)
	}
	for _, name := range append(names, "gittest/gittest.go") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(name, "_test.go") && strings.Contains(string(text), "os.DevNull") {
			t.Errorf("%s uses os.DevNull; give git NoFile", name)
		}
	}
}
