// Casesuite turns labelled reviews into suites for the recorded reviewer, one
// for each reviewer in the file. It runs each with the built binary, and prints
// our recall beside that of the labels:
//
//	go run ./tools/casesuite -cases cases.jsonl -binary ./reviewtest -out /tmp/suites
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

func main() {
	cases := flag.String("cases", "", "the labelled reviews, as a `file` that reviewtest calibrate reads")
	binary := flag.String("binary", "reviewtest", "the `program` to run")
	out := flag.String("out", "", "a new `folder` for the suites")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *cases, *binary, *out); err != nil {
		fmt.Fprintln(os.Stderr, "casesuite:", err)
		os.Exit(1)
	}
}

// A tally counts one reviewer's defects, and those that it caught.
type tally struct {
	reviewer                string
	defects, labelled, ours int
}

func (t tally) recall(caught int) float64 { return float64(caught) / float64(t.defects) }

func run(ctx context.Context, w io.Writer, casesPath, binary, out string) error {
	if casesPath == "" || out == "" {
		return errors.New("-cases and -out are required")
	}
	cases, err := calibrate.ReadFile(casesPath)
	if err != nil {
		return err
	}
	if err := os.Mkdir(out, 0o777); err != nil {
		return err
	}
	reviews := map[string][]calibrate.Case{}
	for _, c := range cases {
		reviews[c.Reviewer] = append(reviews[c.Reviewer], c)
	}
	var tallies []tally
	for i, name := range slices.Sorted(maps.Keys(reviews)) {
		dir := filepath.Join(out, fmt.Sprint("reviewer-", i+1))
		t, err := writeSuite(dir, reviews[name])
		if err == nil {
			t.ours, err = countCaught(ctx, binary, dir)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		t.reviewer = name
		tallies = append(tallies, t)
	}
	printTable(w, tallies)
	return nil
}

// writeSuite writes a fixture and a saved answer for each review.
func writeSuite(dir string, reviews []calibrate.Case) (tally, error) {
	var t tally
	files := map[string]string{config.FileName: "reviewer:\n  recorded: answers\n"}
	for i, c := range reviews {
		var labels fixture.Labels
		for _, e := range c.Expectations {
			labels.MustFlag = append(labels.MustFlag, fixture.Entry{Description: e.Description})
			t.defects++
			if e.Matched != calibrate.Missed {
				t.labelled++
			}
		}
		var findings []review.Finding
		for _, message := range c.Findings {
			findings = append(findings, review.Finding{Message: message})
		}
		name := fmt.Sprint("change-", i+1)
		files[filepath.Join(fixture.Folder, name, fixture.LabelsFile)] = string(fixture.Marshal(labels))
		files[filepath.Join("answers", name+".json")] = format.Write(findings)
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return t, err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return t, err
		}
	}
	return t, nil
}

// countCaught runs the suite in dir.
func countCaught(ctx context.Context, binary, dir string) (int, error) {
	stdout, err := exec.CommandContext(ctx, binary, "-C", dir, "run", "--json", "-").Output()
	// Exit code 1 says only that a defect was missed.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 1 {
		return 0, fmt.Errorf("%w: %s", err, exit.Stderr)
	} else if err != nil && !ok {
		return 0, err
	}
	var result struct {
		Fixtures []struct {
			MustFlag []struct{ Caught int } `json:"must_flag"`
		}
	}
	if err := json.Unmarshal(stdout, &result); err != nil {
		return 0, err
	}
	caught := 0
	for _, f := range result.Fixtures {
		for _, e := range f.MustFlag {
			caught += e.Caught
		}
	}
	return caught, nil
}

func printTable(w io.Writer, tallies []tally) {
	slices.SortStableFunc(tallies, func(a, b tally) int {
		return cmp.Compare(b.recall(b.labelled), a.recall(a.labelled))
	})
	fmt.Fprintln(w, "| Reviewer | Defects | Recall by the labels | Recall by reviewtest |\n|---|---|---|---|")
	var labelled, ours []float64
	for _, t := range tallies {
		labelled, ours = append(labelled, t.recall(t.labelled)), append(ours, t.recall(t.ours))
		fmt.Fprintf(w, "| %s | %d | %.0f%% | %.0f%% |\n", t.reviewer, t.defects, 100*t.recall(t.labelled),
			100*t.recall(t.ours))
	}
	fmt.Fprintf(w, "\nSpearman's rank correlation: %.2f\n", stat.Correlation(ranks(labelled), ranks(ours), nil))
}

// ranks counts from 1, and gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	ranks := make([]float64, len(values))
	for i, v := range values {
		ranks[i] = 0.5
		for _, other := range values {
			ranks[i] += float64(cmp.Compare(v, other)+1) / 2
		}
	}
	return ranks
}
