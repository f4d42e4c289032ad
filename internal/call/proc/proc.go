// Package proc runs other people's programs so that none can hang a call, fill
// memory or outlive reviewtest.
//
// A program leads its own process group (on Windows, a job object). The whole
// group ends when the program exits, when it is stopped, and when reviewtest
// dies, even by SIGKILL.
package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// grace is how long a program has to obey a request to end, and how long its
// children have to finish their output after it has exited.
const grace = 500 * time.Millisecond

// A Spec says what to run.
type Spec struct {
	// Command is a line for the shell, or a program and its arguments. A
	// program is found as by Resolve, from Dir.
	Command config.Command
	// Dir is the working directory.
	Dir string
	// Env is the whole environment: nothing is inherited.
	Env environ.Env
}

// A Process is a running program. Its owner must call Stop.
type Process struct {
	// Stdin and Stdout are pipes to the program. Stop interrupts a call that is
	// blocked on either.
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	cmd    *exec.Cmd
	group  group
	exited chan struct{}
	stop   sync.Once

	stderr     *os.File
	stderrTail tail
	stderrDone chan struct{}
}

// Start starts a program. Its errors are of type *call.Error, and Fatal if the
// program is missing or cannot be executed.
func Start(spec Spec) (*Process, error) {
	dir, err := filepath.Abs(spec.Dir)
	if err != nil {
		return nil, startError(spec.Command, err)
	}
	command, err := Resolve(spec.Command, dir, spec.Env)
	if err != nil {
		return nil, err
	}
	cmd := newCmd(command, spec.Env)
	cmd.Dir = dir
	cmd.Env = append(slices.Clip(spec.Env), "PWD="+dir)

	// With pipes of our own, Wait returns when the program exits, whoever else
	// holds them open.
	inR, inW, inErr := os.Pipe()
	outR, outW, outErr := os.Pipe()
	errR, errW, errErr := os.Pipe()
	defer closeAll(inR, outW, errW)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = inR, outW, errW

	p := &Process{
		Stdin:      inW,
		Stdout:     outR,
		cmd:        cmd,
		stderr:     errR,
		exited:     make(chan struct{}),
		stderrDone: make(chan struct{}),
	}
	err = errors.Join(inErr, outErr, errErr)
	if err == nil {
		p.group, err = startGroup(cmd)
	}
	if err != nil {
		closeAll(inW, outR, errR)
		return nil, startError(command, err)
	}
	go func() {
		_ = cmd.Wait() // the outcome is in ProcessState
		close(p.exited)
	}()
	go func() {
		_, _ = io.Copy(&p.stderrTail, errR) // Stop may close the pipe
		close(p.stderrDone)
	}()
	return p, nil
}

func closeAll(files ...io.Closer) {
	for _, f := range files {
		_ = f.Close()
	}
}

// Exited is closed when the program has exited. Its children may live on.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop ends the program and all that it started, and returns how it ended. A
// program that is still running is first asked to end, so that it can take a
// container or a lock with it. Stop may be called many times, concurrently.
func (p *Process) Stop() Exit {
	p.stop.Do(func() {
		var detached []int
		if !closed(p.exited) || !closed(p.stderrDone) {
			detached = p.group.detached()
		}
		if !closed(p.exited) {
			p.group.terminate()
			waitAtMost(grace, p.exited)
		}
		p.group.kill(detached)
		_ = p.cmd.Process.Kill()
		<-p.exited
		waitAtMost(grace, p.stderrDone)
		closeAll(p.Stdin, p.Stdout, p.stderr)
		<-p.stderrDone
	})
	state := p.cmd.ProcessState
	return Exit{Code: state.ExitCode(), Status: state.String(), Stderr: p.stderrTail.String()}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// waitAtMost waits until all the channels are closed, but no longer than d.
func waitAtMost(d time.Duration, channels ...<-chan struct{}) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	for _, c := range channels {
		select {
		case <-c:
		case <-timer.C:
			return
		}
	}
}
