package main

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/review"
)

// This file describes what encoding/json writes. Other keys are allowed, since a
// later release may add some.

type jsonDocument struct{ definitions definitions }

func jsonSchema(t reflect.Type) *schema {
	d := jsonDocument{definitions{}}
	s := d.object(t)
	s.Definitions = d.definitions
	return s
}

// answerSchema is that of a list of findings, in which null means "not said". It
// is looser than the one that models are sent, and borrows its descriptions.
func answerSchema() (*schema, error) {
	var strict struct {
		Properties map[string]struct {
			Items struct {
				Properties map[string]struct{ Description string }
			}
		}
	}
	if err := json.Unmarshal(format.Schema(), &strict); err != nil {
		return nil, err
	}
	finding := jsonSchema(reflect.TypeFor[review.Finding]())
	for key, s := range finding.Properties {
		s.Description = strict.Properties["findings"].Items.Properties[key].Description
		if key == "message" {
			continue
		}
		s.Type = append(s.Type, "null")
		if s.Enum != nil {
			s.Enum = append(s.Enum, nil)
		}
	}
	findings := &schema{Description: "Empty for a clean review.", Type: types{"array"}, Items: finding}
	return &schema{
		Type:       types{"object"},
		Properties: map[string]*schema{"findings": findings},
		Required:   []string{"findings"},
	}, nil
}

func (d jsonDocument) object(t reflect.Type) *schema {
	s := &schema{Type: types{"object"}, Properties: map[string]*schema{}}
	for field := range t.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && key == "":
			inner := d.object(field.Type)
			maps.Copy(s.Properties, inner.Properties)
			s.Required = append(s.Required, inner.Required...)
		case key != "-" && field.IsExported():
			s.Properties[key] = d.value(field.Type)
			if enum := field.Tag.Get("enum"); enum != "" {
				s.Properties[key].Enum = values(strings.Split(enum, ","))
			}
			if !strings.Contains(options, "omit") {
				s.Required = append(s.Required, key)
			}
		}
	}
	return s
}

func (d jsonDocument) value(t reflect.Type) *schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &schema{Type: types{"string"}, Format: "date-time"}
	case reflect.TypeFor[review.Severity]():
		s := &schema{Type: types{"string"}}
		for severity := review.Info; severity <= review.Critical; severity++ {
			s.Enum = append(s.Enum, severity.String())
		}
		return s
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.value(t.Elem())
	case reflect.Slice:
		return &schema{Type: types{"array"}, Items: d.value(t.Elem())}
	case reflect.Map:
		return &schema{Type: types{"object"}, Others: d.value(t.Elem())}
	case reflect.Struct:
		return d.definitions.ref(t, d.object)
	case reflect.Bool:
		return &schema{Type: types{"boolean"}}
	case reflect.Int:
		return &schema{Type: types{"integer"}}
	case reflect.Float64:
		return &schema{Type: types{"number"}}
	case reflect.String:
		return &schema{Type: types{"string"}}
	}
	panic("no schema for " + t.String())
}
