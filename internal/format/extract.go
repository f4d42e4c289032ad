package format

import (
	"errors"
	"strings"

	"github.com/reviewtest/reviewtest/internal/format/field"
	"github.com/reviewtest/reviewtest/internal/format/tree"
)

// An extraction is what an answer holds beside the model's thoughts.
type extraction struct {
	// values is the structured answer, or nil if there is none.
	values []*tree.Value
	// text is all of the answer, unless that is plain JSON or YAML.
	text string
	// several is true if the text has more than one say on its findings, so that
	// taking values for the answer is a guess.
	several bool
}

// extract finds the structured answer in text. required is true if the answer
// cannot be prose, so that JSON in it is not taken for a quotation.
func extract(text string, required bool) (extraction, error) {
	if text == "" {
		return extraction{}, invalidf("the answer is empty")
	}
	if opensJSON(text) {
		// Plain JSON is by far the commonest answer, and needs nothing below.
		values, end, err := scanRun(tree.NewScanner(text), text, 0)
		if err != nil {
			return extraction{}, unreadable(err)
		}
		if end == len(text) {
			return extraction{values: values}, nil
		}
	}
	text, err := dropThoughts(text)
	if err != nil {
		return extraction{}, err
	}
	// YAML comes first, since a message in it may quote JSON.
	if v, err := findYAML(text); v != nil || err != nil {
		return extraction{values: []*tree.Value{v}}, err
	}
	e := extraction{text: text}
	e.values, e.several, err = findJSON(text, required)
	if err == nil && e.values == nil {
		err = checkProse(len(text), strings.Count(text, "\n"))
	}
	return e, err
}

func unreadable(err error) error {
	if errors.Is(err, tree.ErrLimit) {
		return invalidf("the answer is too large: %v", err)
	}
	return invalidf("%s", excerpt(err.Error(), 300))
}

func checkProse(size, lines int) error {
	if size > MaxProse || lines > MaxProseLines {
		return invalidf("the answer's free text is over the limit of %d MiB or %d lines", MaxProse>>20, MaxProseLines)
	}
	return nil
}

// opensJSON tells JSON, whole or not, from prose that opens with a bracket, as
// "[P1] Bind the id" and "{user_id} is not escaped" do.
func opensJSON(text string) bool {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	next := strings.TrimLeft(field.Head(text[1:], 200), " \t\n")
	if text[0] == '[' {
		return next == "" || strings.Contains(`{["`, next[:1]) || text[1] == ']' || next[0] == ']' && text[1] == '\n'
	}
	afterKey := strings.TrimLeft(next, "abcdefghijklmnopqrstuvwxyz_")
	hasBareKey := afterKey != next && (strings.HasPrefix(afterKey, ": ") || strings.HasPrefix(afterKey, ":["))
	return next == "" || strings.Contains(`}"'\/“`, next[:1]) || text[1] == '\n' || hasBareKey
}

// scanRun reads JSON values that follow each other with only space between.
func scanRun(s *tree.Scanner, text string, start int) (values []*tree.Value, end int, err error) {
	for end = start; len(values) == 0 || opensJSON(text[end:]); {
		var v *tree.Value
		v, end, err = s.Scan(end)
		if err != nil {
			return nil, 0, err
		}
		values = append(values, v)
	}
	return values, end, nil
}
