//go:build unix

package proc

import (
	"fmt"
	"os/exec"
	"syscall"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const (
	shell       = "/bin/sh"
	defaultPath = "/usr/local/bin:/usr/bin:/bin"
)

// notRunCodes are the shell's exit codes for "not executable" and "not found".
var notRunCodes = []int{126, 127}

func newCmd(command config.Command, _ environ.Env) *exec.Cmd {
	if command.Shell != "" {
		return &exec.Cmd{Path: shell, Args: []string{"sh", "-c", command.Shell}}
	}
	return &exec.Cmd{Path: command.Args[0], Args: command.Args}
}

// A group is a process group, by the id of its leader.
type group int

func startGroup(cmd *exec.Cmd) (group, error) {
	guard := startGuard()
	// A new session is also a new group. It has no terminal, so a program that
	// prompts on /dev/tty fails instead of waiting for ever.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	_, _ = fmt.Fprintln(guard, "started", cmd.Process.Pid)
	return group(cmd.Process.Pid), nil
}

func (g group) terminate() { _ = syscall.Kill(-int(g), syscall.SIGTERM) }

func (g group) kill(detached []int) {
	_ = syscall.Kill(-int(g), syscall.SIGKILL)
	for _, pid := range detached {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_, _ = fmt.Fprintln(startGuard(), "ended", int(g))
}
