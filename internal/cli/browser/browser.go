// Package browser shows a file in the user's web browser.
package browser

import (
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// patience is how long a program is watched for an early failure. One that is
// still running by then is the browser itself, and is left to run.
const patience = time.Second

// Open shows the file at path with the program that $BROWSER names, or else with
// the system's default.
func Open(path string, env environ.Env) error {
	path, err := filepath.Abs(path) // which no program takes for a flag
	if err != nil {
		return err
	}
	err = errors.New("there is no display, and $BROWSER is not set")
	for _, args := range commands(runtime.GOOS, path, env) {
		err = start(args, env)
		if err == nil {
			break
		}
	}
	return err
}

// commands returns the ways to show path, best first. By convention $BROWSER is
// a list like $PATH, in whose commands %s stands for what is to be shown.
func commands(goos, path string, env environ.Env) [][]string {
	var all [][]string
	for _, command := range filepath.SplitList(env.Get("BROWSER")) {
		args := strings.Fields(command)
		if _, err := exec.LookPath(command); err == nil {
			args = []string{command} // a path with spaces
		}
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "%s", path)
		}
		if strings.Contains(command, "%s") {
			all = append(all, args)
		} else if len(args) > 0 {
			all = append(all, append(args, path))
		}
	}
	switch {
	case len(all) > 0:
	case goos == "darwin":
		all = append(all, []string{"open", path})
	case goos == "windows":
		all = append(all, []string{"rundll32", "url.dll,FileProtocolHandler", path})
	case env.Get("WSL_DISTRO_NAME") != "":
		all = append(all, []string{"wslview", path}, []string{"xdg-open", path})
	case env.Get("DISPLAY") != "" || env.Get("WAYLAND_DISPLAY") != "":
		all = append(all, []string{"xdg-open", path})
	}
	return all
}

func start(args []string, env environ.Env) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = env.With(nil)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(patience):
		return nil
	}
}
