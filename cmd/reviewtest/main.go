// Command reviewtest tests AI code reviewers against diffs with known defects.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/reviewtest/reviewtest/internal/cli"
)

// headroom counts as live heap, so a small run is not collected after every few megabytes,
// which took a quarter of its time. Nothing touches it, so it takes no memory itself.
var headroom []byte

func main() {
	// Most of a large run's heap is diffs, which stay to the end and cost nothing to
	// scan, so collecting sooner saves much memory for little time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
		headroom = make([]byte, 32<<20)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal winds the run down; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
