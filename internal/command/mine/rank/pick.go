package rank

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// Pick returns the candidates that an answer such as "1 3-5" or "all" chooses,
// counting from 1.
func Pick(candidates []Candidate, answer string) ([]Candidate, error) {
	var picked []Candidate
	for _, field := range strings.FieldsFunc(answer, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		switch strings.ToLower(field) {
		case "all":
			return candidates, nil
		case "none", "q":
			return nil, nil
		}
		span, err := fixture.ParseLines(field)
		if err != nil || span.End > len(candidates) {
			return nil, fmt.Errorf("%q is not on the list; write numbers from 1 to %d, such as 1 3-5, or all", field,
				len(candidates))
		}
		for _, c := range candidates[span.Start-1 : span.End] {
			if !slices.ContainsFunc(picked, func(p Candidate) bool { return p.Hash == c.Hash }) {
				picked = append(picked, c)
			}
		}
	}
	return picked, nil
}
