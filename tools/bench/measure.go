//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

type bench struct {
	dir, tools string
	// earlier is the path of another build of reviewtest, or "".
	earlier      string
	repeat, size int
	mock         mock
}

// A cost is what a process took. The zero value is not measured.
type cost struct {
	wall, cpu time.Duration
	// mib is its peak resident memory. Linux counts in what the parent had when it
	// started the process, so a very small figure is too high.
	mib float64
}

func (c cost) String() string {
	switch {
	case c.wall == 0:
		return "-"
	case c.wall < time.Second/10:
		return fmt.Sprintf("%.1f ms, %.0f MiB", c.wall.Seconds()*1000, c.mib)
	}
	return fmt.Sprintf("%.2f s, %.0f MiB", c.wall.Seconds(), c.mib)
}

// anyCalls is a task's number of calls where that does not matter.
const anyCalls = -1

// A task is a command, and what has to be true of it for its time to count.
type task struct {
	dir  string
	args []string
	// calls is how many requests it has to make, and exit its exit code.
	calls, exit int
	// cold removes what earlier runs stored.
	cold bool
}

// measure returns the median cost of each task, and none for one without args. They
// take turns, so that a slow spell of the machine falls on all alike.
func (b *bench) measure(tasks ...task) ([]cost, error) {
	syscall.Sync() // or the first would share the machine with the writing of its suite
	rounds := make([][]cost, len(tasks))
	for range b.repeat {
		for i, t := range tasks {
			c, err := b.once(t)
			if err != nil {
				return nil, err
			}
			rounds[i] = append(rounds[i], c)
		}
	}
	medians := make([]cost, len(tasks))
	for i, costs := range rounds {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
		medians[i] = costs[len(costs)/2]
	}
	return medians, nil
}

func (b *bench) once(t task) (cost, error) {
	if t.args == nil {
		return cost{}, nil
	}
	home := filepath.Join(t.dir, "home")
	for _, stored := range []string{home, filepath.Join(t.dir, ".reviewtest")} {
		if t.cold {
			if err := os.RemoveAll(stored); err != nil {
				return cost{}, err
			}
		}
	}
	cmd := exec.Command(t.args[0], t.args[1:]...)
	cmd.Dir = t.dir
	cmd.Env = []string{
		"PATH=" + filepath.Join(b.tools, "env", "bin") + ":/usr/bin:/bin", "HOME=" + home, "CI=1",
		"MOCK_URL=" + b.mock.url,
		"PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1", "PROMPTFOO_DISABLE_SHARING=1",
		"PROMPTFOO_DISABLE_DEBUG_LOG=1", "PROMPTFOO_DISABLE_ERROR_LOG=1", "PROMPTFOO_CACHE_MAX_FILE_COUNT=100000",
		"PROMPTFOO_CACHE_MAX_SIZE=1000000000", "NODE_OPTIONS=--max-old-space-size=8192",
	}
	before, start := b.mock.calls.Load(), time.Now()
	out, err := cmd.CombinedOutput()
	wall, calls := time.Since(start), int(b.mock.calls.Load()-before)
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != t.exit || calls != t.calls && t.calls != anyCalls {
		return cost{}, fmt.Errorf("%v made %d calls, of %d expected: %w\n%s", t.args, calls, t.calls, err,
			out[max(0, len(out)-2000):])
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{wall, cpu, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}, nil
}

func (b *bench) reviewtest(args ...string) []string {
	return append([]string{filepath.Join(b.dir, "reviewtest")}, args...)
}
