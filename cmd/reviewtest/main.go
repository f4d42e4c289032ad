// Command reviewtest tests AI code reviewers against diffs with known defects.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/reviewtest/reviewtest/internal/cli"
)

func main() {
	// Most of a large run's heap is diffs, which stay to the end and cost nothing to
	// scan, so collecting sooner saves much memory for little time.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
		// This counts as live heap, so that a small run is not collected after every few
		// megabytes. Nothing touches it, so it takes no memory itself.
		headroom := make([]byte, 32<<20)
		defer runtime.KeepAlive(headroom)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal winds the run down; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
