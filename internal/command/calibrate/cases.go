// Package calibrate measures how well the offline matcher and the judge agree
// with labelled reviews.
package calibrate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match/meaning"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// A Case is one review of one change, with its labels.
type Case struct {
	// Source says where the case came from, for people.
	Source string
	// Cases with the same Project and PR are reviews of the same change.
	Project, PR, Reviewer string
	Findings              []string
	Expectations          []Expectation
}

// An Expectation is a defect, and whether the review caught it.
type Expectation struct {
	meaning.Expectation
	Keywords []string
	// Matched is the index of the finding that reports it best, or Missed. Other
	// findings may report it too.
	Matched int
	// Unlabelled marks an entry that is there only to compete with the others.
	Unlabelled bool
}

// Missed is the Matched of a defect that no finding reports.
const Missed = -1

// Meanings returns the expectations as the offline matcher takes them.
func (c *Case) Meanings() []meaning.Expectation {
	exps := make([]meaning.Expectation, len(c.Expectations))
	for i, e := range c.Expectations {
		exps[i] = e.Expectation
	}
	return exps
}

const (
	maxFile = 256 << 20
	form    = `{"findings": ["text"], "expectations": [{"description": "text", "matched": 0}]}`
)

// ReadFile reads cases from a file that has one JSON object on each line.
func ReadFile(path string) ([]Case, error) {
	text, err := textfile.Read(path, maxFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the cases: %w", err)
	}
	var cases []Case
	number, labels := 0, 0
	for line := range strings.Lines(text) {
		number++
		if strings.TrimSpace(line) == "" {
			continue
		}
		c, err := parseCase(line)
		c.Source = fmt.Sprintf("%s:%d", path, number)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Source, err)
		}
		cases, labels = append(cases, c), labels+len(c.Expectations)
	}
	if labels == 0 {
		return nil, fmt.Errorf("%s: no expectations; write one review on each line, as %s", path, form)
	}
	return cases, nil
}

func parseCase(line string) (Case, error) {
	var in struct {
		Project, Reviewer string
		PR                json.RawMessage // a URL or a number
		Findings          []string
		Expectations      []struct {
			Description string
			Matched     json.RawMessage
		}
	}
	err := json.Unmarshal([]byte(line), &in)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Case{}, fmt.Errorf("%q has the wrong type; write the line as %s", strings.ToLower(wrong.Field), form)
	}
	if err != nil || in.Expectations == nil {
		return Case{}, fmt.Errorf("not a labelled review; write one on each line, as %s", form)
	}
	c := Case{Project: in.Project, Reviewer: in.Reviewer, Findings: in.Findings}
	if pr := string(in.PR); pr != "null" {
		c.PR = strings.Trim(pr, `"`)
	}
	for i, e := range in.Expectations {
		if strings.TrimSpace(e.Description) == "" {
			return Case{}, fmt.Errorf(`expectation %d has no "description"`, i+1)
		}
		matched := Missed
		if string(e.Matched) != "null" &&
			(json.Unmarshal(e.Matched, &matched) != nil || matched < 0 || matched >= len(c.Findings)) {
			return Case{}, fmt.Errorf(`expectation %d: "matched" must be null or the index, from 0, of one of the `+
				`findings (%d here)`, i+1, len(c.Findings))
		}
		c.Expectations = append(c.Expectations,
			Expectation{Expectation: meaning.Expectation{Description: e.Description}, Matched: matched})
	}
	return c, nil
}

// OtherReviews is how many reviews of the same change lend a case its examples.
const OtherReviews = 7

// WithExamples returns the cases with examples and counterexamples from up to n
// other reviews of the same change: the next ones, wrapping round. A review that
// caught a defect lends the finding that did; one that missed it lends all its
// findings as counterexamples.
func WithExamples(cases []Case, n int) []Case {
	type change struct{ project, pr string }
	reviews := map[change][]int{}
	for i, c := range cases {
		if c.PR != "" {
			reviews[change{c.Project, c.PR}] = append(reviews[change{c.Project, c.PR}], i)
		}
	}
	taught := slices.Clone(cases)
	for _, group := range reviews {
		for at, i := range group {
			taught[i].Expectations = slices.Clone(cases[i].Expectations)
			for step := 1; step <= n && step < len(group); step++ {
				taught[i].borrow(&cases[group[(at+step)%len(group)]])
			}
		}
	}
	return taught
}

func (c *Case) borrow(other *Case) {
	for i := range c.Expectations {
		e := &c.Expectations[i]
		k := slices.IndexFunc(other.Expectations, func(o Expectation) bool { return o.Description == e.Description })
		switch {
		case k < 0:
		case other.Expectations[k].Matched == Missed:
			e.Counterexamples = append(slices.Clip(e.Counterexamples), other.Findings...)
		default:
			e.Examples = append(slices.Clip(e.Examples), other.Findings[other.Expectations[k].Matched])
		}
	}
}

// FromFixtures makes a case of each example and counterexample in a suite. The
// case's entry has all the others, and not that one.
func FromFixtures(fixtures []*fixture.Fixture) []Case {
	var cases []Case
	for _, f := range fixtures {
		for _, list := range f.Lists() {
			entries := make([]Expectation, len(list.Entries))
			for i, e := range list.Entries {
				entries[i] = Expectation{Expectation: meaning.Expectation{Description: e.Description},
					Keywords: e.Keywords, Unlabelled: true}
			}
			for i, e := range list.Entries {
				for k, message := range slices.Concat(e.Examples, e.Counterexamples) {
					rest := Expectation{Keywords: e.Keywords, Expectation: meaning.Expectation{
						Description: e.Description, Examples: except(e.Examples, message),
						Counterexamples: except(e.Counterexamples, message),
					}}
					if rest.Description == "" && len(rest.Examples)+len(rest.Keywords) == 0 {
						continue // Nothing is left to match by.
					}
					if k >= len(e.Examples) {
						rest.Matched = Missed
					}
					c := Case{Source: fmt.Sprintf("%s: %s %s", f.Name, list.Key, e.ID), Findings: []string{message},
						Expectations: slices.Clone(entries)}
					c.Expectations[i] = rest
					cases = append(cases, c)
				}
			}
		}
	}
	return cases
}

func except(messages []string, message string) []string {
	return slices.DeleteFunc(slices.Clone(messages), func(m string) bool { return m == message })
}

// withoutExamples returns the cases with descriptions and keywords alone. An
// entry that has neither is no longer measured.
func withoutExamples(cases []Case) []Case {
	bare := slices.Clone(cases)
	for i := range bare {
		bare[i].Expectations = slices.Clone(bare[i].Expectations)
		for k := range bare[i].Expectations {
			e := &bare[i].Expectations[k]
			e.Examples, e.Counterexamples = nil, nil
			e.Unlabelled = e.Unlabelled || e.Description == "" && len(e.Keywords) == 0
		}
	}
	return bare
}
