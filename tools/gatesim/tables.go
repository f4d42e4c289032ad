package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate/margin"
	"github.com/reviewtest/reviewtest/internal/gate/sim"
)

// tables holds the writers of the simulations' tables, in Markdown.
var tables = map[string]func(w io.Writer, runs int, seed uint64){
	"gate":         gateTable,
	"control":      controlTable,
	"control-more": moreControlTable,
	"margin":       marginTable,
	"power":        powerTable,
}

func header(w io.Writer, columns ...string) {
	fmt.Fprintf(w, "| %s |\n|---|%s\n", strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)-1))
}

func gateTable(w io.Writer, runs int, seed uint64) {
	header(w, "Reviewer", "Gate: red", "Gate: calls a fixture", "Fixed 10 trials: red", "Single run: red")
	for _, c := range sim.Cases() {
		o := c.Measure(sim.Adaptive, runs, seed)
		fixed, single := c.Measure(sim.FixedTen, runs, seed), c.Measure(sim.SingleRun, runs, seed)
		fmt.Fprintf(w, "| %s | %.2f%% | %.2f | %.2f%% | %.1f%% |\n",
			c.Name, 100*o.Red, o.Calls, 100*fixed.Red, 100*single.Red)
	}
}

func controlTable(w io.Writer, runs int, seed uint64) {
	header(w, "Change", "Red", "Calls a fixture", "Baseline of 4 trials: red", "Calls a fixture")
	for _, c := range sim.ControlCases() {
		long, short := c.Measure(sim.Controlled(10), runs, seed), c.Measure(sim.Controlled(4), runs, seed)
		fmt.Fprintf(w, "| %s | %.2f%% | %.2f | %.2f%% | %.2f |\n",
			c.Name, 100*long.Red, long.Calls, 100*short.Red, short.Calls)
	}
}

func moreControlTable(w io.Writer, runs int, seed uint64) {
	header(w, "Change", "Red", "Calls a fixture")
	for _, c := range sim.MoreControlCases() {
		o := c.Measure(sim.Controlled(10), runs, seed)
		fmt.Fprintf(w, "| %s | %.1f%% | %.2f |\n", c.Name, 100*o.Red, o.Calls)
	}
}

func marginTable(w io.Writer, runs int, seed uint64) {
	header(w, "B is", "No worse", "Worse", "Calls a fixture", "Stored: no worse", "Stored: worse")
	stored := margin.Settings{Margin: sim.Margin, FirstPass: 10, StoredA: true, StoredB: true}
	for _, c := range sim.MarginCases() {
		live := c.MeasureMargin(margin.Settings{Margin: sim.Margin}, runs, seed)
		fixed := c.MeasureMargin(stored, runs, seed)
		fmt.Fprintf(w, "| %s | %.1f%% | %.1f%% | %.0f | %.1f%% | %.1f%% |\n",
			c.Name, 100*live.NoWorse, 100*live.Worse, live.Calls, 100*fixed.NoWorse, 100*fixed.Worse)
	}
}

func powerTable(w io.Writer, runs int, seed uint64) {
	header(w, "Category", "Quoted", "Red", "With a control: quoted", "Red")
	for _, c := range sim.PowerCases() {
		fmt.Fprintf(w, "| %s |", c.Name)
		for _, c.Control = range []bool{false, true} {
			o := c.Measure(runs, seed)
			quoted := fmt.Sprintf("%.0f points", 100*o.Drop)
			if c.Grow {
				quoted = fmt.Sprintf("%.0f fixtures", o.Size)
			}
			fmt.Fprintf(w, " %s | %.0f%% |", quoted, 100*o.Red)
		}
		fmt.Fprintln(w)
	}
}
