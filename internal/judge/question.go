package judge

import (
	_ "embed"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
)

//go:embed rule.txt
var instructions string

// The reason comes before the verdict, so that the model has given it when it decides.
const rulingsSchema = `{"type":"object","properties":{"rulings":{"type":"array","items":{"type":"object",` +
	`"properties":{"id":{"type":"integer"},"reason":{"type":"string"},"match":{"type":"boolean"}},` +
	`"required":["id","reason","match"],"additionalProperties":false}}},` +
	`"required":["rulings"],"additionalProperties":false}`

// Bounds on what a question costs.
const (
	maxText     = 16 << 10 // bytes of a description or a finding
	maxExample  = 2 << 10  // bytes of an example
	maxExamples = 8        // of each sort
	maxChange   = 8 << 10  // bytes of the change
	maxFix      = 5 << 10  // bytes of the fix
)

// questionData is sent as JSON, so that no comment can pass for the end of its own field.
type questionData struct {
	Change   string    `json:"change,omitempty"`
	Fix      string    `json:"fix,omitempty"`
	Defects  []defect  `json:"defects"`
	Comments []comment `json:"comments"`
	Pairs    []pairIDs `json:"pairs"`
}

type defect struct {
	ID              int      `json:"id"`
	Unwanted        bool     `json:"unwanted,omitempty"`
	Fixed           bool     `json:"fixed,omitempty"`
	Places          []string `json:"places,omitempty"`
	Description     string   `json:"description,omitempty"`
	Keywords        []string `json:"keywords,omitempty"`
	Examples        []string `json:"examples,omitempty"`
	Counterexamples []string `json:"counterexamples,omitempty"`
}

type comment struct {
	ID    int    `json:"id"`
	Place string `json:"place,omitempty"`
	Text  string `json:"text"`
}

type pairIDs struct {
	ID      int `json:"id"`
	Defect  int `json:"defect"`
	Comment int `json:"comment"`
}

// questionOn writes the question on pairs of one review. Their ids count from 1.
func questionOn(pairs []match.Pair) Question {
	var data questionData
	var change match.Change
	var defectPlaces, commentPlaces []fixture.Place
	fixed := false
	for i, p := range pairs {
		d := defect{
			Description: clip(p.Description, maxText), Examples: sample(p.Examples),
			Counterexamples: sample(p.Counterexamples),
		}
		c := comment{Text: clip(p.Message, maxText)}
		if ctx := p.Context; ctx != nil {
			d.Unwanted, d.Fixed, d.Keywords, c.Place = ctx.Forbidden, ctx.Fixed, ctx.Keywords,
				clip(ctx.At.String(), maxExample)
			for _, place := range ctx.Places {
				d.Places = append(d.Places, place.String())
			}
			change, fixed = *ctx.Change, fixed || ctx.Fixed
			defectPlaces, commentPlaces = append(defectPlaces, ctx.Places...), append(commentPlaces, ctx.At)
		}
		data.Pairs = append(data.Pairs, pairIDs{i + 1, enter(&data.Defects, d), enter(&data.Comments, c)})
	}
	for i := range data.Defects {
		data.Defects[i].ID = i + 1
	}
	for i := range data.Comments {
		data.Comments[i].ID = i + 1
	}
	data.Change = changeExcerpt(change.Diff, defectPlaces, commentPlaces)
	if fixed {
		data.Fix = fixExcerpt(change.Fix, defectPlaces)
	}
	return Question{Instructions: strings.TrimSpace(instructions), Data: encode(data), SchemaName: "rulings",
		Schema: rulingsSchema}
}

// enter adds an item to a list that does not have it yet, and returns its position from 1.
func enter[T any](list *[]T, item T) int {
	i := slices.IndexFunc(*list, func(other T) bool { return reflect.DeepEqual(other, item) })
	if i < 0 {
		i = len(*list)
		*list = append(*list, item)
	}
	return i + 1
}

// encode returns one line of JSON, with its line ending.
func encode(plainData any) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(plainData) // Strings, numbers and lists of them always encode.
	return b.String()
}

// sample picks examples as Key sees them, in no order of the user's.
func sample(examples []string) []string {
	examples = slices.Compact(slices.Sorted(slices.Values(examples)))
	examples = examples[:min(len(examples), maxExamples)]
	for i, e := range examples {
		examples[i] = clip(e, maxExample)
	}
	return examples
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
