// Command reviewtest tests AI code reviewers against diffs with known defects.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/reviewtest/reviewtest/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal winds the run down; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
