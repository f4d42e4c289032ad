package proc

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// Resolve returns the command with its program as an absolute path, so that it
// can run in any folder. A path is relative to dir, and a bare name is looked
// for on the PATH of env. A line for the shell is returned as it is. The error
// is a Fatal *call.Error.
func Resolve(command config.Command, dir string, env environ.Env) (config.Command, error) {
	if command.Shell != "" {
		return command, nil
	}
	if len(command.Args) == 0 || command.Args[0] == "" {
		return command, call.Errorf(call.Fatal, "the command names no program")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return command, startError(command, err)
	}
	path, err := find(command.Args[0], dir, env)
	if err != nil {
		return command, err
	}
	return config.Command{Args: slices.Concat([]string{path}, command.Args[1:])}, nil
}

// firstWord finds the program of a line that cannot succeed without it.
var firstWord = regexp.MustCompile(`^([\w./+-]+)(?:[ \t][^;\n(]*)?$`)

// CheckLine returns a Fatal *call.Error if a line for the shell starts with a
// program that cannot be run. Dir is where it runs, or "" if that is not known yet.
func CheckLine(line, dir string, env environ.Env) error {
	m := firstWord.FindStringSubmatch(line)
	if m == nil || strings.Contains(line, "||") || runtime.GOOS == "windows" {
		return nil
	}
	name := m[1]
	if dir == "" && strings.Contains(name, "/") && !filepath.IsAbs(name) {
		return nil
	}
	_, err := find(name, cmp.Or(dir, "/"), env)
	if err != nil && !strings.Contains(name, "/") {
		// The shell has words of its own, such as cd and if.
		res, failed := Run(context.Background(),
			Spec{Command: config.Command{Shell: "command -v " + name}, Dir: dir, Env: env}, "")
		if failed != nil || res.Exit.Code == 0 {
			return nil
		}
	}
	return err
}

// hasCRLF reports whether a script's first line would name an interpreter with a
// carriage return at its end. After an option, that may do no harm.
func hasCRLF(path string) bool {
	line, _, _ := strings.Cut(textfile.Head(path, 256), "\n")
	return strings.HasPrefix(line, "#!") && strings.HasSuffix(line, "\r") && !strings.Contains(line, " -")
}

func find(name, dir string, env environ.Env) (string, error) {
	local := config.Path(dir, name)
	if filepath.Base(name) == name {
		for _, folder := range filepath.SplitList(cmp.Or(env.Get("PATH"), defaultPath)) {
			if path, err := exec.LookPath(filepath.Join(config.Path(dir, folder), name)); err == nil {
				return path, nil
			}
		}
		if name == "sh" && runtime.GOOS == "windows" {
			git, _ := find("git", dir, env) // without it there is no sh either
			if path := shellOfGit(git); path != "" {
				return path, nil
			}
		}
		if _, err := os.Stat(local); err == nil {
			return "", call.Errorf(call.Fatal,
				"the program %q is not on PATH; for the file of that name in the suite, write ./%s", name, name)
		}
		if strings.Contains(name, " ") {
			return "", call.Errorf(call.Fatal, "the program %q is not on PATH; "+
				"make each argument an item of the list, or write the command as one string", name)
		}
		return "", call.Errorf(call.Fatal, "the program %q is not on PATH; install it, or give its path", name)
	}
	path, err := exec.LookPath(local)
	switch {
	case err == nil && runtime.GOOS != "windows" && hasCRLF(path):
		return "", call.Errorf(call.Fatal, "the script %s cannot start, since its lines end in CRLF; save it with LF",
			local)
	case err == nil:
		return path, nil
	case errors.Is(err, fs.ErrPermission):
		return "", call.Errorf(call.Fatal,
			"the program %s is not executable; run chmod +x on it, or put its interpreter before it", local)
	}
	return "", call.Errorf(call.Fatal, "there is no program at %s; a relative path starts at the suite's folder", local)
}

// shellOfGit returns the sh that Git for Windows installs but leaves off PATH, or "". The one
// in bin also puts cat, awk and the like on its own PATH.
func shellOfGit(git string) string {
	if git == "" {
		return ""
	}
	for _, up := range []string{"..", "../.."} { // git.exe is in cmd, bin or mingw64/bin
		path := filepath.Join(filepath.Dir(git), up, "bin", "sh.exe")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// startError says why the system would not start a program, and whether that
// can pass.
func startError(command config.Command, err error) error {
	name := "the shell"
	if len(command.Args) > 0 {
		name = command.Args[0]
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Op != "chdir" {
		err = e.Err
	}
	is := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	switch {
	case is(syscall.ENOEXEC, fs.ErrNotExist):
		return call.Errorf(call.Fatal, "cannot start %s: %w; a script needs a first line such as #!/bin/sh that "+
			"names an installed program and does not end in CRLF", name, err)
	case is(fs.ErrPermission):
		return call.Errorf(call.Fatal, "cannot start %s: %w; check its permissions and those of its interpreter", name,
			err)
	case is(syscall.EAGAIN, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.ETXTBSY):
		return call.Errorf(call.Throttled, "cannot start %s: %w; lower concurrency", name, err)
	case is(syscall.E2BIG):
		return call.Errorf(call.Failed,
			"cannot start %s: %w; shorten the fixture's title or body, which are passed in the environment", name, err)
	}
	return call.Errorf(call.Failed, "cannot start %s: %w", name, err)
}
