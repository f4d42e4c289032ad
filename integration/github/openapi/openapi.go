//go:build integration

// Package openapi checks requests to the stand-in for GitHub, and its replies, against
// GitHub's own OpenAPI description.
//
//	hub := hubtest.New(t, files)
//	// Run the code under test.
//	openapi.Check(t, hub.Exchanges())
package openapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

// Check fails the test for each way in which an exchange departs from the description,
// and if there is no exchange.
func Check(t testing.TB, exchanges []hubtest.Exchange) {
	t.Helper()
	if len(exchanges) == 0 {
		t.Error("there are no requests to check")
	}
	for _, problem := range Problems(t, exchanges) {
		t.Error(problem)
	}
}

// Problems returns each departure once. It is stricter than the description in that a
// request may have no query parameter or top-level field that is not described.
func Problems(t testing.TB, exchanges []hubtest.Exchange) []string {
	t.Helper()
	d := load(t)
	found := map[string]bool{}
	for _, x := range exchanges {
		op, ok := d.operationOf(x)
		if !ok {
			found[fmt.Sprintf("%s %s is not in GitHub's API", x.Method, x.URL.Path)] = true
			continue
		}
		for part, err := range map[string]error{
			"query": d.checkQuery(op, x), "request": d.checkRequest(op, x), "reply": d.checkReply(op, x),
		} {
			if err != nil {
				found[fmt.Sprintf("the %s of %s: %v", part, op.name, err)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// Operations returns the distinct operations among the exchanges, such as
// "GET /repos/{owner}/{repo}/pulls".
func Operations(t testing.TB, exchanges []hubtest.Exchange) []string {
	t.Helper()
	names := map[string]bool{}
	for _, x := range exchanges {
		if op, ok := load(t).operationOf(x); ok {
			names[op.name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (d *description) checkQuery(op operation, x hubtest.Exchange) error {
	schemas := map[string]node{}
	for _, p := range op.parameters() {
		if p.at("in").value == "query" {
			schemas[fmt.Sprint(p.at("name").value)] = p.at("schema")
		}
	}
	for name, values := range x.URL.Query() {
		schema, known := schemas[name]
		if !known {
			return fmt.Errorf("it has no parameter %q", name)
		}
		var value any = values[0]
		if schema.at("type").value == "integer" {
			value = json.Number(values[0])
		}
		if err := d.validate(schema, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (d *description) checkRequest(op operation, x hubtest.Exchange) error {
	body := op.node.at("requestBody")
	schema := body.at("content", "application/json", "schema")
	switch {
	case len(x.Body) == 0 && body.at("required").value == true:
		return fmt.Errorf("it needs a body")
	case len(x.Body) == 0:
		return nil
	case schema.value == nil:
		return fmt.Errorf("it takes no body")
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(x.Body))
	if err != nil {
		return err
	}
	fields, _ := value.(map[string]any)
	for name := range fields {
		if described := schema.at("properties"); described.value != nil && described.at(name).value == nil {
			return fmt.Errorf("it has no field %q", name)
		}
	}
	return d.validate(schema, value)
}

// anywhere lists the statuses that any operation can give, though few describe them.
var anywhere = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}

func (d *description) checkReply(op operation, x hubtest.Exchange) error {
	response := op.node.at("responses", strconv.Itoa(x.Status))
	schema := response.at("content", "application/json", "schema")
	switch {
	case x.Status == http.StatusNotModified:
		return nil
	case response.value == nil && slices.Contains(anywhere, x.Status):
		schema = d.root.at("components", "schemas", "basic-error")
	case response.value == nil:
		return fmt.Errorf("it never answers %d", x.Status)
	}
	if !strings.HasPrefix(x.ReplyHeader.Get("Content-Type"), "application/json") || schema.value == nil {
		return nil // a diff, a file, or nothing
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(x.Reply))
	if err != nil {
		return err
	}
	return d.validate(schema, value)
}
