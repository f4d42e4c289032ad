// Command gatesim prints the tables in docs/methods/gate.md.
//
//	go run ./tools/gatesim [-table NAME] [-runs N] [-seed N]    the simulations
//	go run ./tools/gatesim CATCHES.tsv                          compare, on recorded reviews
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	name := flag.String("table", "gate", "the table to print: gate, control, control-more, margin or power")
	runs := flag.Int("runs", 2000, "simulated runs a row")
	seed := flag.Uint64("seed", 1, "seed of the simulation")
	flag.Parse()
	write := tables[*name]
	if flag.NArg() > 1 || *runs < 1 || write == nil {
		flag.Usage()
		os.Exit(2)
	}
	if flag.NArg() == 0 {
		write(os.Stdout, *runs, *seed)
		return
	}
	table, err := realNoise(flag.Arg(0))
	if err != nil {
		fmt.Fprintln(os.Stderr, "gatesim:", err)
		os.Exit(1)
	}
	fmt.Print(table)
}
