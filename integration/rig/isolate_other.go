//go:build integration && !linux

package rig

import (
	"errors"
	"os/exec"
)

var errNotLinux = errors.New("only Linux has network namespaces")

func runIsolated(*exec.Cmd) error { return errNotLinux }

func raiseLoopback() error { return errNotLinux }
