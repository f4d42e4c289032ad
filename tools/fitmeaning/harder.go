package main

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/calibrate"
)

// A setting alters the cases that are scored, and never those that are fitted on.
// It shows what is left of the agreement where descriptions are of less help.
type setting struct {
	name     string
	describe func(description string) string
}

func settings(cases []calibrate.Case) []setting {
	var words []string
	for _, c := range cases {
		for _, finding := range c.Findings {
			words = append(words, slices.DeleteFunc(strings.Fields(finding), func(word string) bool {
				return !isPlain(word)
			})...)
		}
	}
	return []setting{
		{"as written", func(description string) string { return description }},
		{"first eight words", func(description string) string {
			all := strings.Fields(description)
			return strings.Join(all[:min(len(all), 8)], " ")
		}},
		{"other words", func(description string) string { return reword(description, words) }},
	}
}

// reword replaces two thirds of the plain words of a text, the same ones every time.
func reword(text string, others []string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if dice := int(crc32.ChecksumIEEE([]byte(word+text)) >> 1); isPlain(word) && dice%3 > 0 {
			words[i] = others[dice/3%len(others)]
		}
	}
	return strings.Join(words, " ")
}

// isPlain reports whether a word is neither code nor as short as most of grammar.
func isPlain(word string) bool {
	return len(word) > 3 && !strings.ContainsFunc(word[1:], func(r rune) bool { return r < 'a' || r > 'z' })
}

// altered returns the cases with each expectation changed.
func altered(cases []calibrate.Case, change func(*calibrate.Expectation)) []calibrate.Case {
	cases = slices.Clone(cases)
	for i := range cases {
		cases[i].Expectations = slices.Clone(cases[i].Expectations)
		for k := range cases[i].Expectations {
			change(&cases[i].Expectations[k])
		}
	}
	return cases
}
