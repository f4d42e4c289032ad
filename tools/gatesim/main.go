// Command gatesim prints the tables in docs/gate.md.
//
//	go run ./tools/gatesim [-runs N] [-seed N]    the simulation
//	go run ./tools/gatesim CATCHES.tsv            compare, on recorded reviews
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate/sim"
)

func main() {
	runs := flag.Int("runs", 2000, "simulated runs a row")
	seed := flag.Uint64("seed", 1, "seed of the simulation")
	flag.Parse()
	if flag.NArg() > 1 || *runs < 1 {
		fmt.Fprintln(os.Stderr, "usage: gatesim [-runs N] [-seed N] | gatesim CATCHES.tsv")
		os.Exit(2)
	}
	if flag.NArg() == 0 {
		fmt.Print(simulate(*runs, *seed))
		return
	}
	table, err := realNoise(flag.Arg(0))
	if err != nil {
		fmt.Fprintln(os.Stderr, "gatesim:", err)
		os.Exit(1)
	}
	fmt.Print(table)
}

func simulate(runs int, seed uint64) string {
	var b strings.Builder
	b.WriteString("| Reviewer | Gate: red | Gate: calls a fixture | Fixed 10 trials: red | Single run: red |\n")
	b.WriteString("|---|--:|--:|--:|--:|\n")
	for _, c := range sim.Cases() {
		adaptive := c.Measure(sim.Adaptive, runs, seed)
		fmt.Fprintf(&b, "| %s | %.2f%% | %.2f | %.2f%% | %.1f%% |\n", c.Name, 100*adaptive.Red, adaptive.Calls,
			100*c.Measure(sim.FixedTen, runs, seed).Red, 100*c.Measure(sim.SingleRun, runs, seed).Red)
	}
	return b.String()
}
