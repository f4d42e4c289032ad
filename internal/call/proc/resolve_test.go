package proc

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestShellOfGit(t *testing.T) {
	root := filepath.Join(t.TempDir(), "Git")
	sh := filepath.Join(root, "bin", "sh.exe")
	if err := errors.Join(os.MkdirAll(filepath.Dir(sh), 0o777), os.WriteFile(sh, nil, 0o777)); err != nil {
		t.Fatal(err)
	}
	for git, want := range map[string]string{"cmd": sh, "bin": sh, "mingw64/bin": sh, "../scoop/shims": ""} {
		if got := shellOfGit(filepath.Join(root, git, "git.exe")); got != want {
			t.Errorf("for git in %s: got %q, want %q", git, got, want)
		}
	}
}
