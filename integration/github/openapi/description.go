//go:build integration

package openapi

import (
	"bufio"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

const resource = "mem:///github.json"

type description struct {
	root node
	// operations has the most specific paths first.
	operations []operation

	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

var (
	loading sync.Mutex
	loaded  *description
)

// load reads the description once, since it has 13 MB.
func load(t testing.TB) *description {
	t.Helper()
	loading.Lock()
	defer loading.Unlock()
	if loaded != nil {
		return loaded
	}
	f, err := os.Open(rig.Tool(t, "github/api.github.com.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	document, err := jsonschema.UnmarshalJSON(bufio.NewReader(f))
	if err != nil {
		t.Fatal(err)
	}
	d := &description{root: node{document: document, value: document}, compiler: jsonschema.NewCompiler()}
	// The one correction: GitHub sends null for the place of an outdated comment, as public
	// pull requests show, though its description does not allow that.
	for _, schema := range []string{"pull-request-review-comment", "review-comment"} {
		for _, field := range []string{"line", "position"} {
			d.root.at("components", "schemas", schema, "properties", field).value.(map[string]any)["nullable"] = true
		}
	}
	allowNull(document)
	d.compiler.DefaultDraft(jsonschema.Draft4)
	if err := d.compiler.AddResource(resource, document); err != nil {
		t.Fatal(err)
	}
	d.listOperations()
	loaded = d
	return d
}

// allowNull rewrites OpenAPI's "nullable" in the terms of JSON Schema.
func allowNull(v any) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			allowNull(item)
		}
	case map[string]any:
		for _, child := range v {
			allowNull(child)
		}
		if v["nullable"] != true {
			return
		}
		if kind, ok := v["type"].(string); ok {
			v["type"] = []any{kind, "null"}
		}
		if all, ok := v["allOf"]; ok {
			delete(v, "allOf")
			v["anyOf"] = []any{map[string]any{"type": "null"}, map[string]any{"allOf": all}}
		}
		if values, ok := v["enum"].([]any); ok && !slices.Contains(values, nil) {
			v["enum"] = append(values, nil)
		}
	}
}

func (d *description) validate(schema node, value any) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	compiled, err := d.compiler.Compile(resource + "#" + schema.pointer)
	if err != nil {
		return err
	}
	return compiled.Validate(value)
}

// A node is a place in the description. Its value is nil if there is no such place.
type node struct {
	document, value any
	pointer         string
}

// at steps down by keys or indexes, and follows references.
func (n node) at(steps ...string) node {
	for _, step := range steps {
		n.pointer += "/" + url.PathEscape(strings.ReplaceAll(step, "/", "~1"))
		switch parent := n.value.(type) {
		case map[string]any:
			n.value = parent[step]
		case []any:
			i, _ := strconv.Atoi(step)
			n.value = parent[i]
		}
		if fields, ok := n.value.(map[string]any); ok {
			if ref, ok := fields["$ref"].(string); ok {
				n = node{document: n.document, value: n.document}.at(strings.Split(ref, "/")[1:]...)
			}
		}
	}
	return n
}

type operation struct {
	name string
	node node
	// request matches a method and an escaped path.
	request *regexp.Regexp
	// fixed counts the segments of the path that are no parameter.
	fixed int
}

func (op operation) parameters() []node {
	list, _ := op.node.at("parameters").value.([]any)
	var parameters []node
	for i := range list {
		parameters = append(parameters, op.node.at("parameters", strconv.Itoa(i)))
	}
	return parameters
}

func (d *description) listOperations() {
	for path, methods := range d.root.at("paths").value.(map[string]any) {
		for method := range methods.(map[string]any) {
			op := operation{name: strings.ToUpper(method) + " " + path, node: d.root.at("paths", path, method)}
			op.fixed = strings.Count(path, "/") - strings.Count(path, "{")
			pattern := regexp.QuoteMeta(op.name)
			for _, p := range op.parameters() {
				value := `[^/]+`
				switch {
				case p.at("x-multi-segment").value == true:
					value = `.*`
				case p.at("schema", "type").value == "integer":
					value = `\d+`
				}
				pattern = strings.ReplaceAll(pattern, `\{`+p.at("name").value.(string)+`\}`, value)
			}
			op.request = regexp.MustCompile("^" + pattern + "$")
			d.operations = append(d.operations, op)
		}
	}
	slices.SortFunc(d.operations, func(a, b operation) int { return b.fixed - a.fixed })
}

func (d *description) operationOf(x hubtest.Exchange) (operation, bool) {
	request := x.Method + " " + strings.TrimPrefix(x.URL.EscapedPath(), "/api/v3")
	i := slices.IndexFunc(d.operations, func(op operation) bool { return op.request.MatchString(request) })
	if i < 0 {
		return operation{}, false
	}
	return d.operations[i], true
}
