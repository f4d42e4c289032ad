package tree

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxMarks bounds the nodes that the YAML library is asked to build, at some
// hundred bytes each, before they can be counted.
const maxMarks = 500_000

// YAML reads one YAML document. What an alias stands for counts towards
// MaxValues each time that it is used.
func YAML(text string) (*Value, error) {
	marks := 0
	for _, mark := range []string{"- ", "-\n", ": ", ":\n", "? ", "?\n", ",", "[", "{"} {
		marks += strings.Count(text, mark)
	}
	if marks > maxMarks {
		return nil, fmt.Errorf("its YAML is %w of %d entries", ErrLimit, maxMarks)
	}
	var doc yaml.Node
	if err := yaml.Load([]byte(text), &doc); err != nil {
		return nil, fmt.Errorf("the YAML is broken: %w", err)
	}
	values := 0
	return fromYAML(&doc, 0, &values)
}

func fromYAML(n *yaml.Node, depth int, values *int) (*Value, error) {
	*values++
	if *values > MaxValues {
		return nil, errValues
	}
	if depth > MaxDepth {
		return nil, errDepth
	}
	v, step := &Value{kind: List}, 1
	switch n.Kind {
	case yaml.AliasNode:
		return fromYAML(n.Alias, depth+1, values)
	case yaml.DocumentNode:
		if len(n.Content) == 0 {
			return &Value{}, nil
		}
		return fromYAML(n.Content[0], depth, values)
	case yaml.MappingNode:
		v.kind, step = Object, 2
	case yaml.SequenceNode:
	default:
		return fromScalar(n), nil
	}
	for i := step - 1; i < len(n.Content); i += step {
		item, err := fromYAML(n.Content[i], depth+1, values)
		if err != nil {
			return nil, err
		}
		if v.kind == Object {
			item.key = n.Content[i-1].Value
			*values += len(item.key) / bytesPerValue
		}
		*values += len(item.text) / bytesPerValue
		v.items = append(v.items, item)
	}
	return v, nil
}

// bytesPerValue makes long text count as many values, so that aliases cannot
// multiply it without bound.
const bytesPerValue = 16

func fromScalar(n *yaml.Node) *Value {
	switch n.ShortTag() {
	case "!!null":
		return &Value{}
	case "!!bool":
		return &Value{kind: Bool, text: n.Value}
	case "!!int", "!!float":
		return &Value{kind: Number, text: n.Value}
	}
	return &Value{kind: String, text: n.Value}
}
