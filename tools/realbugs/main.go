// Realbugs measures matching on labelled reviews of real bugs, and fits the weights that
// package match gives to a place, a description and a fix.
//
//	go run ./tools/realbugs -cases cases.jsonl -clones DIR -binary ./reviewtest -suite DIR
//	go run ./tools/realbugs -realvuln DIR
//
// docs/methods/matching.md says what those files hold. If the suite's reviewtest.yaml has a
// judge, the figures with that judge are printed too.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

type options struct {
	cases, clones, binary, suite, realVuln string
	builtIn                                bool
}

func main() {
	var o options
	flag.StringVar(&o.cases, "cases", "", "the labelled reviews, a JSON object on each line of this `file`")
	flag.StringVar(&o.clones, "clones", "", "the `folder` that holds a clone OWNER+NAME of each project")
	flag.StringVar(&o.binary, "binary", "reviewtest", "the `program` whose add command makes the fixtures")
	flag.StringVar(&o.suite, "suite", "", "the `folder` for the fixtures; those that it has are kept")
	flag.BoolVar(&o.builtIn, "built-in", false, "use the built-in weights, for projects that they were not fitted on")
	flag.StringVar(&o.realVuln, "realvuln", "", "measure on the checkout of Real-Vuln-Benchmark in this `folder`")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "realbugs:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options) error {
	if o.realVuln != "" {
		return measureRealVuln(out, o.realVuln)
	}
	if o.cases == "" || o.suite == "" {
		return errors.New("give -cases and -suite, or -realvuln")
	}
	bugs, err := load(ctx, out, o)
	if err != nil {
		return err
	}
	if !o.builtIn {
		fmt.Fprintf(out, "Weights fitted on all projects: %v\n", fit(bugs))
		fmt.Fprintln(out, "Each project is scored with weights fitted on the others.")
		leaveOut(bugs)
	}
	if err := measure(ctx, out, bugs); err != nil {
		return err
	}
	return measureJudge(ctx, out, bugs, o.suite)
}
