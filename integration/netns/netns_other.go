//go:build !linux

package netns

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("only Linux has network namespaces")

// Run fails on this system.
func Run(*exec.Cmd) error { return errNotLinux }

// RaiseLoopback fails on this system.
func RaiseLoopback() error { return errNotLinux }
