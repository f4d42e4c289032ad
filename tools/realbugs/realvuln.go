package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/review"
)

// A weakness is one label of Real-Vuln-Benchmark. One that is not Vulnerable is a trap.
type weakness struct {
	Vulnerable bool     `json:"is_vulnerable"`
	CWEs       []string `json:"acceptable_cwes"`
	File       string
	Location   struct {
		Start int `json:"start_line"`
		End   int `json:"end_line"`
	}
	Evidence struct{ Description string }
}

// A result is one finding of a scan, in Semgrep's form.
type result struct {
	Path       string
	Start, End struct{ Line int }
	Extra      struct {
		Message  string
		Metadata struct{ CWE json.RawMessage }
	}
}

// measureRealVuln prints how far matching agrees with that benchmark's own rule, on the
// first run of each LLM set-up.
func measureRealVuln(out io.Writer, dir string) error {
	truths, _ := filepath.Glob(filepath.Join(dir, "ground-truth", "*", "ground-truth.json"))
	if len(truths) == 0 {
		return fmt.Errorf("%s has no ground-truth/*/ground-truth.json", dir)
	}
	var outcomes []calibrate.Outcome
	var uncertain share
	for _, truth := range truths {
		var labels struct{ Findings []weakness }
		if err := readJSON(truth, &labels); err != nil {
			return err
		}
		weaknesses := slices.DeleteFunc(labels.Findings, func(w weakness) bool { return !w.Vulnerable })
		target := defaultMatcher().Prepare(fixtureOf(weaknesses))
		scans, _ := filepath.Glob(filepath.Join(dir, "scan-results", filepath.Base(filepath.Dir(truth)), "*-v1",
			"run-1.json"))
		for _, file := range scans {
			var scan struct{ Results []result }
			if readJSON(file, &scan) != nil {
				continue // The set-up gave no usable answer.
			}
			found := foundByRule(weaknesses, scan.Results)
			for i, catch := range target.Match(reviewOf(scan.Results), nil).MustFlag {
				outcomes = append(outcomes, calibrate.Outcome{Label: found[i], Caught: catch.Caught})
				uncertain.add(catch.Uncertain)
			}
		}
	}
	a := calibrate.Agree(outcomes)
	if a.Kappa == nil {
		return fmt.Errorf("%s has no scans to compare", dir)
	}
	_, err := fmt.Fprintf(out, "kappa %.3f, uncertain %s, %+v\n", *a.Kappa, uncertain, a.Confusion)
	return err
}

func readJSON(file string, v any) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func tidy(file string) string { return strings.TrimLeft(path.Clean(file), "/") }

func fixtureOf(weaknesses []weakness) *fixture.Fixture {
	f := &fixture.Fixture{}
	for _, w := range weaknesses {
		lines := fixture.Lines{Start: w.Location.Start, End: max(w.Location.Start, w.Location.End)}
		f.MustFlag = append(f.MustFlag, fixture.Entry{
			Place: fixture.Place{File: tidy(w.File), Lines: lines}, Description: w.Evidence.Description,
		})
	}
	return f
}

func reviewOf(results []result) (r match.Review) {
	for _, x := range results {
		r.Findings = append(r.Findings, review.Finding{
			File: tidy(x.Path), LineStart: x.Start.Line, LineEnd: x.End.Line, Message: x.Extra.Message,
		})
	}
	return r
}

var cwe = regexp.MustCompile(`CWE-\d+`)

// foundByRule applies the benchmark's rule: each CWE of a result finds the first weakness
// that is still free, accepts that CWE, and is in the same file within ten lines.
func foundByRule(weaknesses []weakness, results []result) []bool {
	const tolerance = 10
	found := make([]bool, len(weaknesses))
	for _, r := range results {
		for _, id := range cwe.FindAllString(string(r.Extra.Metadata.CWE), -1) {
			for i, w := range weaknesses {
				at := w.Location
				near := at.Start == 0 ||
					r.Start.Line >= at.Start-tolerance && r.Start.Line <= max(at.Start, at.End)+tolerance
				if !found[i] && near && tidy(r.Path) == tidy(w.File) && slices.Contains(w.CWEs, id) {
					found[i] = true
					break
				}
			}
		}
	}
	return found
}
