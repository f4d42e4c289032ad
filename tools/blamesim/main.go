// Command blamesim prints the table in docs/methods/blame.md.
//
//	go run ./tools/blamesim [-runs N] [-seed N]
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/reviewtest/reviewtest/internal/command/diagnose/search/sim"
)

func main() {
	runs := flag.Int("runs", 2000, "simulated runs a row")
	seed := flag.Uint64("seed", 1, "seed of the simulation")
	flag.Parse()
	if flag.NArg() > 0 || *runs < 1 {
		fmt.Fprintln(os.Stderr, "usage: blamesim [-runs N] [-seed N]")
		os.Exit(2)
	}
	fmt.Print("| Case | Exactly right | Names an innocent hunk | Names nothing | Says upstream | Mean calls " +
		"|\n|---|--:|--:|--:|--:|--:|\n")
	for _, c := range sim.Cases() {
		f := c.Measure(*runs, *seed)
		fmt.Printf("| %s | %.2f%% | %.2f%% | %.2f%% | %.2f%% | %.0f |\n", c.Name, 100*f.Exact, 100*f.Innocent,
			100*f.Silent, 100*f.Upstream, f.Calls)
	}
}
