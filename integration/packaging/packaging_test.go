//go:build integration

// Package packaging installs reviewtest in each documented way, from a copy of the
// checkout, and has the result do the main job. With no network, Go's modules come
// from its own cache and Python's from a folder of wheels.
package packaging

import (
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

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/integration/rig"
)

const (
	checkout = "../.."
	module   = "github.com/reviewtest/reviewtest"
	version  = "0.9.7"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A shell runs programs in one folder.
type shell struct {
	*testing.T
	dir string
	env []string
}

func (s shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s shell) exits(code int, want, program string, args ...string) string {
	s.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), want) {
		s.Fatalf("%s %q: %v; want exit code %d and %q\n%s", program, args, err, code, want, out)
	}
	return strings.TrimSpace(string(out))
}

func (s shell) run(program string, args ...string) string {
	s.Helper()
	return s.exits(0, "", program, args...)
}

// only returns the one file that matches a pattern.
func (s shell) only(pattern string) string {
	s.Helper()
	found, _ := filepath.Glob(filepath.Join(s.dir, pattern))
	if len(found) != 1 {
		s.Fatalf("%s matches %q, want one file", pattern, found)
	}
	return found[0]
}

// builder returns a shell with Go, which shares this machine's caches.
func builder(t *testing.T) shell {
	here := shell{t, checkout, os.Environ()}
	goEnv := strings.Split(here.run("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE"), "\n")
	env := rig.Env(t)
	return shell{t, t.TempDir(), append(env,
		strings.Replace(env[0], "PATH=", "PATH="+goEnv[0]+"/bin:", 1), "GOCACHE="+goEnv[1],
		// The shared module cache would keep this commit under its tag for ever.
		"GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw", "GOPROXY=file://"+goEnv[2]+"/cache/download", "GOSUMDB=off",
		"PIP_NO_INDEX=1", "PIP_FIND_LINKS="+rig.Tool(t, "packaging/wheels"), "PIP_DISABLE_PIP_VERSION_CHECK=1",
	)}
}

// publish makes s.dir a repository with the checkout's files, tagged as a release.
func (s shell) publish() {
	listing := shell{s.T, checkout, os.Environ()}.run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		data, err := os.ReadFile(filepath.Join(checkout, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue // deleted, and not yet committed
		}
		target := filepath.Join(s.dir, name)
		s.must(errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, data, 0o666)))
	}
	s.run("git", "init", "--quiet")
	s.run("git", "add", "--all")
	s.run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message=Release")
	s.run("git", "tag", "v"+version)
	s.run("git", "remote", "add", "origin", "https://"+module)
}

// mainJob records a baseline, breaks the reviewer and sees the gate fail, where
// there is no Go. It returns a shell in the suite, whose reviewer is still broken.
func mainJob(t *testing.T, binary, version string) shell {
	s := shell{t, t.TempDir(), rig.Env(t)}
	s.exits(0, "reviewtest version "+version, binary, "--version")
	s.run(binary, "demo")
	s.run(binary, "init")
	s.only(".reviewtest/schemas/reviewtest.schema.json")
	s.run(binary, "baseline")
	s.exits(0, "no regression", binary, "run")
	s.must(os.WriteFile(filepath.Join(s.dir, "reviewtest.yaml"), []byte(`reviewer: {command: [echo, '{"findings": []}']}`), 0o666))
	s.exits(1, "recall fell from 100%", binary, "run")
	return s
}

// pipInstall installs into a new environment, and uses the program and the plugin.
func (s shell) pipInstall(requirement string) {
	venv := s.TempDir()
	python := rig.Tool(s, "packaging/venv/bin/python")
	s.run(python, "-m", "venv", "--without-pip", venv)
	s.run(python, "-m", "pip", "--python", venv+"/bin/python", "install", "--no-compile", requirement)
	packaged := s.run(venv+"/bin/python", "-c", "import importlib.metadata as m; print(m.version('reviewtest'))")
	// The environment is not activated, so the plugin has to find the program itself.
	mainJob(s.T, venv+"/bin/reviewtest", packaged).exits(1, "recall fell from 100%", venv+"/bin/pytest")
}

func TestInstall(t *testing.T) {
	repo := builder(t)
	repo.publish()
	way := func(name string, install func(s shell)) {
		t.Run(name, func(t *testing.T) { install(shell{t, t.TempDir(), slices.Clip(repo.env)}) })
	}

	way("release archive", func(s shell) {
		var release map[string]any
		text, err := os.ReadFile(filepath.Join(repo.dir, ".goreleaser.yaml"))
		s.must(errors.Join(err, yaml.Unmarshal(text, &release)))
		build := release["builds"].([]any)[0].(map[string]any)
		build["goos"], build["goarch"], release["dist"] = []string{runtime.GOOS}, []string{runtime.GOARCH}, s.dir+"/dist"
		text, err = yaml.Marshal(release)
		s.must(errors.Join(err, os.WriteFile(s.dir+"/here.yaml", text, 0o666)))

		goreleaser, inRepo := rig.Tool(s, "packaging/goreleaser/bin/goreleaser"), shell{s.T, repo.dir, s.env}
		inRepo.run(goreleaser, "check")
		inRepo.run(goreleaser, "release", "--skip=publish,announce", "--config", s.dir+"/here.yaml")
		s.run("tar", "-xzf", s.only(fmt.Sprintf("dist/reviewtest_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)))
		s.only("LICENSE")
		s.only("schemas/report.schema.json")
		s.exits(0, "CGO_ENABLED=0", "go", "version", "-m", "reviewtest")
		mainJob(s.T, s.only("reviewtest"), version)
	})

	way("go install", func(s shell) {
		s.env = append(s.env, "GOBIN="+s.dir, "GOPRIVATE="+module,
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repo.dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
			"CGO_ENABLED=0", "GOFLAGS=-modcacherw -trimpath") // as in the other builds, to share their compiled packages
		s.run("go", "install", module+"/cmd/reviewtest@latest")
		mainJob(s.T, s.only("reviewtest"), "v"+version)
	})

	way("wheel", func(s shell) {
		s.run(rig.Tool(s, "packaging/venv/bin/pip"), "wheel", "--no-deps", "git+file://"+repo.dir+"#subdirectory=python")
		wheel := s.only("reviewtest-*-py3-none-manylinux*.whl")
		s.env = append(s.env, rig.Env(s)[0]) // with no Go on PATH
		s.pipInstall(wheel)
	})

	way("pip from git", func(s shell) { s.pipInstall("git+file://" + repo.dir) })
}

func TestBothPyprojectsDescribeOnePackage(t *testing.T) {
	describe := func(path string) []string {
		text, err := os.ReadFile(filepath.Join(checkout, path))
		if err != nil {
			t.Fatal(err)
		}
		_, body, _ := strings.Cut(string(text), "[build-system]")
		body, _, _ = strings.Cut(body, "[tool.hatch.build.targets.sdist")
		return strings.Split(strings.ReplaceAll(body, `"python/`, `"`), "\n")
	}
	if root, inner := describe("pyproject.toml"), describe("python/pyproject.toml"); !slices.Equal(root, inner) {
		t.Errorf("they differ:\n%q\n%q", root, inner)
	}
}
