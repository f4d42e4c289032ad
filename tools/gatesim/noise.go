package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
)

const recordedRuns = 3

// catches says, by repository and defect, which runs of one set-up caught it.
type catches map[string]map[string][recordedRuns]bool

// readCatches reads a header, and then lines of set-up, repository, defect and a
// 0 or 1 for each run, separated by tabs. It returns the set-ups in order of name.
func readCatches(path string) ([]catches, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	byName := map[string]catches{}
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n")[1:] {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3+recordedRuns {
			return nil, fmt.Errorf("%s:%d: got %d fields; want set-up, repository, defect and %d runs",
				path, i+2, len(fields), recordedRuns)
		}
		var runs [recordedRuns]bool
		for run, field := range fields[3:] {
			if field != "0" && field != "1" {
				return nil, fmt.Errorf("%s:%d: run %d is %q; want 0 or 1", path, i+2, run+1, field)
			}
			runs[run] = field == "1"
		}
		name, repo, defect := fields[0], fields[1], fields[2]
		if byName[name] == nil {
			byName[name] = catches{}
		}
		if byName[name][repo] == nil {
			byName[name][repo] = map[string][recordedRuns]bool{}
		}
		byName[name][repo][defect] = runs
	}
	var setups []catches
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		setups = append(setups, byName[name])
	}
	return setups, nil
}

// pair makes a fixture of each repository that both set-ups reviewed.
func pair(a, b catches, runsA, runsB []int) []gate.Fixture {
	var fixtures []gate.Fixture
	for _, repo := range slices.Sorted(maps.Keys(a)) {
		f := gate.Fixture{Name: repo}
		for _, defect := range slices.Sorted(maps.Keys(a[repo])) {
			if _, ok := b[repo][defect]; ok {
				f.Expectations = append(f.Expectations, gate.Expectation{ID: defect})
			}
		}
		trials := func(of catches, runs []int) []gate.Trial {
			trials := make([]gate.Trial, len(runs))
			for i, run := range runs {
				for _, x := range f.Expectations {
					trials[i].Caught = append(trials[i].Caught, of[repo][x.ID][run])
				}
			}
			return trials
		}
		if len(f.Expectations) > 0 {
			f.Before, f.After = trials(a, runsA), trials(b, runsB)
			fixtures = append(fixtures, f)
		}
	}
	return fixtures
}

// A tally counts comparisons by what they proved.
type tally struct {
	name string
	// anything counts those with any proven row. right and wrong count those that
	// proved the suite's recall to differ, by whether they named the stronger side.
	total, anything, right, wrong int
}

// add compares the fixtures. gap is B's recall less A's, over all runs.
func (t *tally) add(fixtures []gate.Fixture, gap float64) {
	rows := gate.Compare(fixtures, 0)
	t.total++
	if slices.ContainsFunc(rows, func(d gate.Difference) bool { return d.Proven }) {
		t.anything++
	}
	if suite := rows[0]; suite.Proven && suite.Delta*gap > 0 {
		t.right++
	} else if suite.Proven {
		t.wrong++
	}
}

// realNoise compares runs of one set-up with each other, and set-ups whose recall
// lies apart with each other.
func realNoise(path string) (string, error) {
	setups, err := readCatches(path)
	if err != nil {
		return "", err
	}
	all := []int{0, 1, 2}
	same := []tally{{name: "One set-up, 1 run against another"}, {name: "One set-up, 2 runs against the third"}}
	gaps := []float64{0.1, 0.2}
	var apart []tally
	for _, gap := range gaps {
		for _, side := range []string{"1 run", "3 runs"} {
			name := fmt.Sprintf("Set-ups at least %.0f points apart, %s a side", 100*gap, side)
			apart = append(apart, tally{name: name})
		}
	}
	for i, a := range setups {
		for run := range recordedRuns {
			next, last := (run+1)%recordedRuns, (run+2)%recordedRuns
			same[0].add(pair(a, a, []int{run}, []int{next}), 0)
			same[1].add(pair(a, a, []int{run, next}, []int{last}), 0)
		}
		for _, b := range setups[:i] {
			full := pair(a, b, all, all)
			before, after := gate.RecallOf(full, nil)
			gap := after.Value - before.Value
			for k, least := range gaps {
				if math.Abs(gap) < least {
					continue
				}
				for run := range recordedRuns {
					apart[2*k].add(pair(a, b, []int{run}, []int{run}), gap)
				}
				apart[2*k+1].add(full, gap)
			}
		}
	}

	var out strings.Builder
	out.WriteString("| Compared | Comparisons | Any row proven | Suite: stronger side named | Suite: wrong verdict |\n")
	out.WriteString("|---|--:|--:|--:|--:|\n")
	for _, t := range slices.Concat(same, apart) {
		share := func(n int) string { return fmt.Sprintf("%d (%.1f%%)", n, 100*float64(n)/float64(max(t.total, 1))) }
		fmt.Fprintf(&out, "| %s | %d | %s | %s | %d |\n", t.name, t.total, share(t.anything), share(t.right), t.wrong)
	}
	return out.String(), nil
}
