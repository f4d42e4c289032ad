// Fitmeaning fits the offline matcher's model, and prints its cross-validated
// agreement with the labels. Run it from the repository's root:
//
//	go run ./tools/fitmeaning -cases cases.jsonl -comments positive_samples.json,negative_samples.json -write
//
// docs/methods/matching.md says where those files come from. Run it again after any
// change to package meaning or its vocabulary.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
)

const (
	modelPath    = "internal/match/meaning/data/model.json"
	fitPath      = "internal/match/meaning/testdata/fit.yaml"
	heldOutPath  = "internal/match/meaning/testdata/heldout.yaml"
	servicesPath = "internal/match/meaning/testdata/heldout_go_ts.yaml"
)

func main() {
	cases := flag.String("cases", "", "the labelled reviews, as a `file` that reviewtest calibrate reads")
	comments := flag.String("comments", "", "AACR-Bench's sample `files`, separated by commas, for word statistics")
	write := flag.Bool("write", false, "replace "+modelPath)
	flag.Parse()
	if err := run(os.Stdout, *cases, *comments, *write); err != nil {
		fmt.Fprintln(os.Stderr, "fitmeaning:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, casesPath, comments string, write bool) error {
	if casesPath == "" || comments == "" {
		return errors.New("-cases and -comments are required")
	}
	cases, casesErr := calibrate.ReadFile(casesPath)
	common, commonErr := commonTerms(strings.Split(comments, ","))
	short, shortErr := readPairs(fitPath)
	heldOut, heldOutErr := readPairs(heldOutPath)
	services, servicesErr := readPairs(servicesPath)
	if err := errors.Join(casesErr, commonErr, shortErr, heldOutErr, servicesErr); err != nil {
		return err
	}
	crossValidate(out, cases, short, common)

	model := fit(cases, short, common)
	prepare := meaning.New(model).Prepare
	fmt.Fprintln(out, "\nFitted on all projects:")
	report(out, "short pairs, fitted on", calibrate.Match(short, prepare))
	report(out, "short pairs, held out", calibrate.Match(heldOut, prepare))
	report(out, "Go and TypeScript, held out", calibrate.Match(services, prepare))
	report(out, "both held out, with examples",
		calibrate.Match(calibrate.WithExamples(slices.Concat(heldOut, services), calibrate.OtherReviews), prepare))
	fmt.Fprintf(out, "pair weights %v\nexample weights %v\n", model.Pair, model.Examples)
	if !write {
		return nil
	}
	data, err := json.MarshalIndent(model, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(modelPath, append(data, '\n'), 0o666)
}

// crossValidate scores each project with a model fitted on the others.
func crossValidate(out io.Writer, cases, short []calibrate.Case, common map[int]string) {
	var projects []string
	for _, c := range cases {
		if !slices.Contains(projects, c.Project) {
			projects = append(projects, c.Project)
		}
	}
	var names []string
	rows := map[string][]calibrate.Outcome{}
	add := func(name string, outcomes []calibrate.Outcome) {
		if rows[name] == nil {
			names = append(names, name)
		}
		rows[name] = append(rows[name], outcomes...)
	}
	var bare []calibrate.Outcome
	fmt.Fprintln(out, "Each project scored by a model fitted on the others:")
	for _, project := range projects {
		train := slices.DeleteFunc(slices.Clone(cases), func(c calibrate.Case) bool { return c.Project == project })
		test := slices.DeleteFunc(slices.Clone(cases), func(c calibrate.Case) bool { return c.Project != project })
		prepare := meaning.New(fit(train, short, common)).Prepare
		outcomes := calibrate.Match(test, prepare)
		report(out, project+", description only", outcomes)
		report(out, project+", labels as the judge", calibrate.Settled(outcomes))
		bare = append(bare, outcomes...)

		taught := calibrate.WithExamples(test, calibrate.OtherReviews)
		for _, s := range settings(cases) {
			describe := func(e *calibrate.Expectation) { e.Description = s.describe(e.Description) }
			outcomes := calibrate.Match(altered(test, describe), prepare)
			add(s.name+", description only", outcomes)
			add(s.name+", with examples", calibrate.Match(altered(taught, describe), prepare))
			add(s.name+", labels as the judge", calibrate.Settled(outcomes))
		}
		add("no counterexamples", calibrate.Match(altered(taught, func(e *calibrate.Expectation) {
			e.Counterexamples = nil
		}), prepare))
		add("no description", calibrate.Match(altered(taught, func(e *calibrate.Expectation) {
			e.Description = ""
		}), prepare))
	}
	fmt.Fprintln(out, "\nAll projects together:")
	for _, name := range names {
		report(out, name, rows[name])
	}

	fmt.Fprintln(out, "\nShare labelled caught, by confidence:")
	const bins = 5
	var caught, all [bins]int
	for _, o := range bare {
		bin := min(int(o.Confidence*bins), bins-1)
		all[bin]++
		if o.Label {
			caught[bin]++
		}
	}
	for i := range bins {
		fmt.Fprintf(out, "%.1f to %.1f  %3.0f%% of %d\n", float64(i)/bins, float64(i+1)/bins,
			100*float64(caught[i])/float64(max(1, all[i])), all[i])
	}
}

func report(out io.Writer, name string, outcomes []calibrate.Outcome) {
	a := calibrate.Agree(outcomes)
	kappa := "n/a"
	if a.Kappa != nil {
		kappa = fmt.Sprintf("%.3f", *a.Kappa)
	}
	fmt.Fprintf(out, "%-40s kappa %s  uncertain %2.0f%%  %d false misses and %d false catches in %d\n", name, kappa,
		100*float64(a.Uncertain)/float64(a.Expectations),
		a.Confusion.FalseNegatives, a.Confusion.FalsePositives, a.Expectations)
}

// readPairs makes a case of each example and counterexample in a YAML list of
// entries.
func readPairs(path string) ([]calibrate.Case, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries []meaning.Expectation
	if err := yaml.Unmarshal(data, &entries); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var cases []calibrate.Case
	for _, entry := range entries {
		for i, message := range slices.Concat(entry.Examples, entry.Counterexamples) {
			e := calibrate.Expectation{Expectation: meaning.Expectation{Description: entry.Description}}
			if i >= len(entry.Examples) {
				e.Matched = calibrate.Missed
			}
			cases = append(cases, calibrate.Case{PR: entry.Description, Findings: []string{message},
				Expectations: []calibrate.Expectation{e}})
		}
	}
	return cases, nil
}
