//go:build integration

// Package rig is what the integration tests share: the built binary, the pinned
// programs, and a setting in which those programs can reach nothing real.
package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/reviewtest/reviewtest/integration/netns"
)

// binaryVar passes the built binary to the isolated copy of the tests, and so
// also tells that copy what it is.
const binaryVar = "REVIEWTEST_RIG_BINARY"

// Main is the whole of a TestMain. It builds reviewtest, runs the tests again in
// a network namespace that has only loopback, and exits.
func Main(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "rig:", err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	if os.Getenv(binaryVar) != "" {
		if err := netns.RaiseLoopback(); err != nil {
			return 0, fmt.Errorf("setting up loopback: %w", err)
		}
		return m.Run(), nil
	}
	dir, err := os.MkdirTemp("", "rig-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "reviewtest")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary,
		"github.com/reviewtest/reviewtest/cmd/reviewtest")
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building reviewtest: %w\n%s", err, out)
	}

	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	tests := exec.Command(self, os.Args[1:]...)
	tests.Env = append(os.Environ(), binaryVar+"="+binary)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	err = netns.Run(tests)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), nil
	}
	if err != nil {
		return 0, fmt.Errorf("the integration tests need a network namespace of their own: %w", err)
	}
	return 0, nil
}

// Binary returns the path of the reviewtest that Main built.
func Binary(t testing.TB) string {
	t.Helper()
	path := os.Getenv(binaryVar)
	if path == "" {
		t.Fatal("there is no binary; call rig.Main from TestMain")
	}
	return path
}

// Tool returns the absolute path of a file or folder that .ci/tools installed,
// such as "programs/venv/bin/python". The test fails if it is missing.
func Tool(t testing.TB, path string) string {
	t.Helper()
	root := os.Getenv("REVIEWTEST_TOOLS")
	if root == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			t.Fatal(err)
		}
		root = filepath.Join(cache, "reviewtest-ci")
	}
	path = filepath.Join(root, filepath.FromSlash(path))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; run .ci/tools", err)
	}
	return path
}

// Env returns an environment with a scratch home and temporary folder, a UTF-8
// locale, and a PATH on which the system's programs, git and node are found. It
// inherits nothing else, and so no key.
func Env(t testing.TB) []string {
	t.Helper()
	path := "/usr/local/bin:/usr/bin:/bin"
	for _, name := range []string{"git", "node"} {
		if found, err := exec.LookPath(name); err == nil {
			path = filepath.Dir(found) + ":" + path
		}
	}
	return []string{"PATH=" + path, "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "LANG=C.UTF-8"}
}
