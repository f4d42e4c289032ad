package main

import (
	"maps"
	"reflect"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/format"
)

// This file describes what package yamlfile accepts, which is more than the types
// say: any value may be null, any scalar is text, and one value is a list.

// ranges holds the limits that the loaders check, by key.
var ranges = map[string]schema{
	"concurrency":        {Minimum: new(1.0), Maximum: new(4096.0)},
	"max_trials":         {Minimum: new(1.0), Maximum: new(1000.0)},
	"false_alarm":        {Above: new(0.0), Maximum: new(0.5)},
	"min_pass_rate":      {Minimum: new(0.0), Maximum: new(1.0)},
	"min_recall":         {Minimum: new(0.0), Maximum: new(1.0)},
	"line_tolerance":     {Minimum: new(0.0)},
	"max_total_comments": {Minimum: new(0.0)},
	"max_tokens":         {Minimum: new(0.0)},
	"context_window":     {Minimum: new(0.0)},
}

var kinds = []string{
	config.KindModel, config.KindCommand, config.KindPython, config.KindURL,
	config.KindGitHubBot, config.KindHosted, config.KindRecorded, config.KindBuiltin,
}

func text() *schema { return &schema{Type: types{"string", "number", "boolean", "null"}} }

// ownSyntax returns the schema of a type that reads itself, or nil.
func ownSyntax(t reflect.Type) *schema {
	const line = ` *L?0*[1-9][0-9]* *`
	switch t {
	case reflect.TypeFor[fixture.Lines]():
		return &schema{
			Type: types{"integer", "string", "array", "null"}, Minimum: new(1.0),
			Pattern:  "^" + line + `((-|–|\.\.)` + line + ")?$",
			Items:    &schema{Type: types{"integer", "string"}, Minimum: new(1.0), Pattern: "^" + line + "$"},
			MinItems: 1, MaxItems: 2,
		}
	case reflect.TypeFor[config.Command]():
		return &schema{Type: append(text().Type, "array"), Items: text()}
	case reflect.TypeFor[config.Duration]():
		return &schema{
			Type:    types{"string", "number", "null"},
			Above:   new(0.0),
			Pattern: `^([0-9.]+|([0-9.]+ *(ns|us|µs|ms|s|m|h) *)+)$`,
		}
	}
	return nil
}

type yamlDocument struct{ definitions definitions }

func yamlSchema(t reflect.Type) *schema {
	d := yamlDocument{definitions{}}
	s := d.object(t)
	s.Definitions = d.definitions
	return s
}

func (d yamlDocument) object(t reflect.Type) *schema {
	s := &schema{Type: types{"object", "null"}, Properties: d.properties(t), Others: false}
	switch t {
	case reflect.TypeFor[config.Reviewer]():
		s.OneOf = oneKindOf(kinds...)
		s.Properties["format"].Enum = append(values(format.Names()), nil)
	case reflect.TypeFor[config.Judge]():
		s.OneOf = oneKindOf(config.KindModel, config.KindCommand)
	}
	return s
}

// oneKindOf returns the alternatives for an object that has exactly one of the keys, or is null.
func oneKindOf(keys ...string) (alternatives []*schema) {
	for _, key := range keys {
		given := map[string]*schema{key: {Type: types{"string", "number", "boolean", "array"}}}
		alternatives = append(alternatives, &schema{Type: types{"object"}, Required: []string{key}, Properties: given})
	}
	return append(alternatives, &schema{Type: types{"null"}})
}

func (d yamlDocument) properties(t reflect.Type) map[string]*schema {
	properties := map[string]*schema{}
	for field := range t.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if options == "inline" {
			maps.Copy(properties, d.properties(field.Type))
		}
		if key == "" || key == "-" {
			continue
		}
		s := d.value(field.Type, key, field.Tag.Get("enum"))
		if s.Ref != "" { // draft 7 ignores whatever stands beside a reference
			s = &schema{AnyOf: []*schema{s}}
		}
		s.Description, properties[key] = field.Tag.Get("doc"), s
		if alias := field.Tag.Get("alias"); alias != "" {
			properties[alias] = s
		}
	}
	return properties
}

func (d yamlDocument) value(t reflect.Type, key, enum string) *schema {
	if s := ownSyntax(t); s != nil {
		return s
	}
	number := ranges[key]
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return d.value(t.Elem(), key, enum)
	case kind == reflect.Slice:
		item := d.value(t.Elem(), key, enum)
		return &schema{AnyOf: []*schema{{Type: types{"array"}, Items: item}, item}}
	case kind == reflect.Map:
		return &schema{Type: types{"object", "null"}, Others: d.value(t.Elem(), key, "")}
	case kind == reflect.Struct:
		return d.definitions.ref(t, d.object)
	case enum != "":
		// The list is for completion, and the pattern for the other cases.
		names := strings.Split(enum, ",")
		return &schema{
			AnyOf: []*schema{{Enum: values(names)}, {Type: types{"string", "null"}, Pattern: anyCase(names...)}},
		}
	case kind == reflect.Bool:
		return &schema{
			Type:    types{"boolean", "string", "null"},
			Pattern: anyCase("true", "false", "yes", "no", "on", "off"),
		}
	case kind == reflect.Int:
		number.Type, number.Pattern = types{"integer", "string", "null"}, `^[0-9]+$`
		return &number
	case kind == reflect.Float64:
		number.Type, number.Pattern = types{"number", "string", "null"}, `^[0-9]*\.?[0-9]+%?$`
		return &number
	case kind == reflect.String:
		return text()
	}
	panic("no schema for " + t.String())
}

// anyCase returns a pattern for the words. A schema's patterns take no flags.
func anyCase(words ...string) string {
	var pattern strings.Builder
	for _, c := range strings.Join(words, "|") {
		if unicode.IsLetter(c) {
			pattern.WriteString("[" + string(c) + string(unicode.ToUpper(c)) + "]")
		} else {
			pattern.WriteRune(c)
		}
	}
	return "^(" + pattern.String() + ")$"
}
