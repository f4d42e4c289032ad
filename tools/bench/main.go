//go:build linux

// Command bench measures the harness itself, against a mock model: reviewtest
// beside promptfoo, a plain pytest suite and a bare HTTP loop. It prints the tables
// of docs/methods/benchmarks.md.
//
//	tools/bench/install.sh DIR
//	go run ./tools/bench -tools DIR
//
// Everything runs in a network namespace that has only loopback, since promptfoo
// sends a beacon even with telemetry off.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/integration/netns"
)

const concurrency = 16

func main() {
	var b bench
	flag.StringVar(&b.tools, "tools", "",
		"the `folder` given to install.sh; without it, promptfoo and pytest are left out")
	flag.StringVar(&b.earlier, "earlier", "",
		"the absolute `path` of an earlier build, to set beside this one on real answers")
	flag.IntVar(&b.repeat, "repeat", 5, "take the median of so many runs")
	flag.IntVar(&b.size, "fixtures", 10_000, "the size of the larger suite; the smaller has a tenth, and that "+
		"with real answers a fiftieth")
	tables := flag.String("tables", "rivals,answers,latency,scale,limits", "which tables to print")
	flag.StringVar(&b.dir, "inside", "", "internal: the scratch `folder`, once in the namespace")
	floor := flag.String("floor", "", "internal: be the bare HTTP loop, posting to this `url`")
	flag.Parse()

	var err error
	switch {
	case *floor != "":
		err = bareLoop(*floor)
	case b.dir == "":
		err = enter()
	default:
		err = b.print(strings.Split(*tables, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// enter builds reviewtest, and runs this program again in the namespace.
func enter() error {
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", filepath.Join(dir, "reviewtest"),
		"github.com/reviewtest/reviewtest/cmd/reviewtest")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, append(os.Args[1:], "-inside", dir)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return netns.Run(cmd)
}

func (b *bench) print(names []string) error {
	if err := netns.RaiseLoopback(); err != nil {
		return err
	}
	if err := b.mock.start(); err != nil {
		return err
	}
	tables := map[string]func() error{
		"rivals": b.rivals, "answers": b.answers, "latency": b.latency, "scale": b.scale, "limits": b.limits,
	}
	for _, name := range names {
		if tables[name] == nil {
			return fmt.Errorf("there is no table %q", name)
		}
		if err := tables[name](); err != nil {
			return err
		}
		fmt.Println()
	}
	return nil
}
