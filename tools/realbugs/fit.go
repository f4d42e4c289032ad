package main

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/review"
	"github.com/reviewtest/reviewtest/tools/internal/logistic"
)

const ridge = 1

// fit returns the weights for the JSON findings on the usable bugs.
func fit(bugs []*bug) (weights match.Features) {
	var samples []logistic.Sample
	for i, b := range bugs {
		if !b.Usable {
			continue
		}
		// Most findings in prose have no lines, so each is also a sample without its own.
		bare := slices.Clone(b.JSON.Findings)
		for j := range bare {
			bare[j].LineStart, bare[j].LineEnd = 0, 0
		}
		for _, f := range []*fixture.Fixture{b.fixture, described(b)} {
			weight := 1.0
			if f != b.fixture {
				weight = 0.5
			}
			target := b.matcher.Prepare(f)
			samples = appendSamples(samples, target, b.JSON.Findings, b.JSON.Hits, weight)
			samples = appendSamples(samples, target, bare, b.JSON.Hits, weight)
			samples = appendSamples(samples, target, strangers(bugs, i), nil, weight/5)
		}
	}
	copy(weights[:], logistic.Fit(samples, ridge))
	return weights
}

func appendSamples(to []logistic.Sample, t *match.Target, findings []review.Finding, hits []int, weight float64,
) []logistic.Sample {
	features := t.Features(match.Review{Findings: findings})
	for j := range findings {
		if x, ok := features[j]; ok {
			to = append(to, logistic.Sample{Features: x[:], Holds: slices.Contains(hits, j), Weight: weight})
		}
	}
	return to
}

// strangers returns two findings on another project, moved onto the lines of bugs[i].
// Strong reviews have few wrong comments there, and a weak reviewer may have many.
func strangers(bugs []*bug, i int) []review.Finding {
	place := bugs[i].fixture.MustFlag[0].Place
	var moved []review.Finding
	for step := len(bugs) / 2; step < len(bugs) && len(moved) < 2; step++ {
		if other := bugs[(i+step)%len(bugs)]; other.Repo != bugs[i].Repo && len(other.JSON.Findings) > 0 {
			message := other.JSON.Findings[0].Message
			moved = append(moved, review.Finding{File: place.File, LineStart: place.Lines.Start, Message: message})
		}
	}
	return moved
}

// leaveOut gives each bug a matcher that was fitted on the other projects.
func leaveOut(bugs []*bug) {
	matchers := map[string]*match.Matcher{}
	for _, b := range bugs {
		if matchers[b.Repo] == nil {
			others := slices.DeleteFunc(slices.Clone(bugs), func(other *bug) bool { return other.Repo == b.Repo })
			matchers[b.Repo] = b.matcher.WithWeights(fit(others))
		}
		b.matcher = matchers[b.Repo]
	}
}

// withDescription returns the bug's fixture with another description.
func withDescription(b *bug, description string) *fixture.Fixture {
	f := *b.fixture
	f.MustFlag = slices.Clone(f.MustFlag)
	f.MustFlag[0].Description = description
	return &f
}

// described returns the fixture of a usable bug with the description that the cases give.
func described(b *bug) *fixture.Fixture { return withDescription(b, b.Defect.Description) }

func withoutFix(f *fixture.Fixture) *fixture.Fixture {
	other := *f
	other.Fix = ""
	return &other
}
