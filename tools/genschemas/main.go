// Command genschemas writes the JSON Schemas into the current folder. Run it with
// "go generate ./schemas".
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/schemas"
)

// A schema has the keywords of draft 7 that are needed. Editors support that
// draft best.
type schema struct {
	Draft       string   `json:"$schema,omitempty"`
	Ref         string   `json:"$ref,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Type        types    `json:"type,omitempty"`
	Enum        []any    `json:"enum,omitempty"`
	Format      string   `json:"format,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
	Minimum     *float64 `json:"minimum,omitempty"`
	Above       *float64 `json:"exclusiveMinimum,omitempty"`
	Maximum     *float64 `json:"maximum,omitempty"`

	Items    *schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`
	MaxItems int     `json:"maxItems,omitempty"`

	Properties map[string]*schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	// Others is false or a *schema.
	Others any `json:"additionalProperties,omitempty"`

	AnyOf       []*schema   `json:"anyOf,omitempty"`
	OneOf       []*schema   `json:"oneOf,omitempty"`
	Definitions definitions `json:"definitions,omitempty"`
}

type types []string

func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// definitions holds the schemas of a document's structs, by name.
type definitions map[string]*schema

// ref returns a reference to the definition of t, which build makes the first time.
func (d definitions) ref(t reflect.Type, build func(reflect.Type) *schema) *schema {
	// Two packages may each have a type of one name.
	name := strings.ToLower(t.String())
	if d[name] == nil {
		d[name] = build(t)
	}
	return &schema{Ref: "#/definitions/" + name}
}

func values(names []string) []any {
	all := make([]any, len(names))
	for i, name := range names {
		all[i] = name
	}
	return all
}

// generate returns the text of each schema, by its file's name.
func generate() (map[string][]byte, error) {
	answer, err := answerSchema()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for name, doc := range map[string]struct {
		title  string
		schema *schema
	}{
		schemas.Config:   {config.FileName + ": a suite's settings", yamlSchema(reflect.TypeFor[config.Config]())},
		schemas.Expected: {fixture.LabelsFile + ": a fixture's labels", yamlSchema(reflect.TypeFor[fixture.Labels]())},
		schemas.Answer:   {"A reviewer's answer in reviewtest's native format", answer},
		schemas.Report: {
			"The JSON report of reviewtest run, report, baseline and compare",
			jsonSchema(reflect.TypeFor[report.Report]()),
		},
	} {
		doc.schema.Draft, doc.schema.Title = "http://json-schema.org/draft-07/schema#", doc.title
		var text bytes.Buffer
		enc := json.NewEncoder(&text)
		enc.SetEscapeHTML(false)
		enc.SetIndent("", "  ")
		if err := enc.Encode(doc.schema); err != nil {
			return nil, err
		}
		files[name] = text.Bytes()
	}
	return files, nil
}

func main() {
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(name, text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
