package yamlfile

import (
	"encoding"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/text/suggest"
)

// A field is one key of a struct.
type field struct {
	key   string
	index []int
	enum  []string
	// literal makes an unquoted null the word "null".
	literal bool
}

var fieldsByType sync.Map // reflect.Type to map[string]field

func fieldsOf(t reflect.Type) map[string]field {
	if known, ok := fieldsByType.Load(t); ok {
		return known.(map[string]field)
	}
	fields := map[string]field{}
	for _, sf := range reflect.VisibleFields(t) {
		if len(sf.Index) > 1 {
			continue
		}
		key, options, _ := strings.Cut(sf.Tag.Get("yaml"), ",")
		if options == "inline" {
			for name, f := range fieldsOf(sf.Type) {
				f.index = slices.Concat(sf.Index, f.index)
				fields[name] = f
			}
		}
		if key == "" || key == "-" {
			continue
		}
		f := field{key: key, index: sf.Index, literal: sf.Tag.Get("null") == "word"}
		if enum := sf.Tag.Get("enum"); enum != "" {
			f.enum = strings.Split(enum, ",")
		}
		fields[key] = f
		if alias := sf.Tag.Get("alias"); alias != "" {
			fields[alias] = f
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode && n.Alias != nil {
		return n.Alias
	}
	return n
}

func absent(n *yaml.Node) bool {
	return n.Kind == 0 || n.Kind == yaml.DocumentNode || n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}

// spend charges a visit of n to the budget, and reports whether it may go on.
func (d *Doc) spend(n *yaml.Node, cost int) bool {
	if d.budget < 0 {
		return false
	}
	d.budget -= cost
	if d.budget < 0 {
		d.giveUp(n, "aliases make this file too large; write the values out")
	} else if len(d.Problems) >= maxProblems {
		d.giveUp(n, "the rest of this file was not checked; mend the problems above first")
	}
	return d.budget >= 0
}

// giveUp reports a problem that ends the decoding.
func (d *Doc) giveUp(n *yaml.Node, format string, args ...any) {
	d.fail(n, format, args...)
	d.budget = -1
}

func (d *Doc) decode(n *yaml.Node, v reflect.Value, f field) {
	n = resolve(n)
	before := len(d.Problems)
	d.depth++
	if d.depth > MaxDepth && d.budget >= 0 {
		d.giveUp(n, "values nest more than %d deep; write them out", MaxDepth)
	}
	defer func() { d.depth-- }()
	switch {
	case !d.spend(n, 4+len(n.Value)):
	case strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!"):
		d.fail(n, "YAML takes %.40q for a tag, and drops it; put text that starts with ! in quotes", n.Tag)
	case !absent(n) || f.literal && strings.EqualFold(n.Value, "null"):
		d.value(n, v, f)
	}
	if len(d.Problems) > before || d.budget < 0 {
		if d.broken == nil {
			d.broken = map[*yaml.Node]bool{}
		}
		d.broken[n] = true
	}
}

func (d *Doc) value(n *yaml.Node, v reflect.Value, f field) {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if u, ok := v.Addr().Interface().(yaml.Unmarshaler); ok {
		if err := u.UnmarshalYAML(n); err != nil {
			d.fail(n, "%v", err)
		}
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		d.object(n, v, f)
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		d.pairs(n, f, map[string]bool{}, 0, func(key, value *yaml.Node) {
			elem := reflect.New(v.Type().Elem()).Elem()
			d.decode(value, elem, field{key: key.Value})
			v.SetMapIndex(reflect.ValueOf(key.Value), elem)
		})
	case reflect.Slice:
		items := []*yaml.Node{n}
		if n.Kind == yaml.SequenceNode {
			items = n.Content
		}
		if len(items) > MaxItems {
			d.giveUp(n, "%s has more than %d items; split it up", f.key, MaxItems)
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		f.literal = v.Type().Elem().Kind() == reflect.String
		for i, item := range items {
			d.decode(item, v.Index(i), f)
		}
	default:
		d.scalar(n, v, f)
	}
}

func (d *Doc) object(n *yaml.Node, v reflect.Value, outer field) {
	fields := fieldsOf(v.Type())
	var given []string
	d.pairs(n, outer, map[string]bool{}, 0, func(key, value *yaml.Node) {
		f, known := fields[key.Value]
		switch {
		case !known:
			d.fail(key, "unknown key %q; %s", key.Value, suggest.Remedy(key.Value, slices.Sorted(maps.Keys(fields))))
		case slices.Contains(given, f.key):
			d.fail(key, "%s is given twice, under two names; keep one", f.key)
		default:
			given = append(given, f.key)
			d.decode(value, v.FieldByIndex(f.index), f)
		}
	})
}

// pairs visits the keys of a mapping that are not yet seen, then those that it
// merges in with "<<".
func (d *Doc) pairs(n *yaml.Node, f field, seen map[string]bool, depth int, visit func(key, value *yaml.Node)) {
	if n.Kind != yaml.MappingNode {
		d.fail(n, "expected keys and values in %s, not %s; write them as \"key: value\"", f.key, describe(n))
		return
	}
	if depth > MaxDepth && d.budget >= 0 {
		d.giveUp(n, "merges nest more than %d deep; write the values out", MaxDepth)
	}
	if !d.spend(n, 1+len(n.Content)) {
		return
	}
	var merged []*yaml.Node
	for i := 0; i+1 < len(n.Content) && d.spend(n, 0); i += 2 {
		key, value := resolve(n.Content[i]), resolve(n.Content[i+1])
		switch {
		case key.Value == "<<" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Value == "<<":
			merged = append(merged, value)
		case !seen[key.Value]:
			seen[key.Value] = true
			visit(key, value)
		case depth == 0:
			d.fail(key, "%q is given twice; keep one", key.Value)
		}
	}
	for _, m := range merged {
		d.pairs(resolve(m), f, seen, depth+1, visit)
	}
}

func (d *Doc) scalar(n *yaml.Node, v reflect.Value, f field) {
	if n.Kind != yaml.ScalarNode {
		remedy := "give one value"
		if n.Kind == yaml.MappingNode {
			remedy = "put text that holds ': ' or braces in quotes"
		}
		d.fail(n, "expected a plain value in %s, not %s; %s", f.key, describe(n), remedy)
		return
	}
	text := n.Value
	if f.enum != nil {
		text = strings.ToLower(strings.TrimSpace(text))
		if !slices.Contains(f.enum, text) {
			d.fail(n, "unknown value %q in %s; %s", n.Value, f.key, suggest.Remedy(text, f.enum))
			return
		}
	}
	if u, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := u.UnmarshalText([]byte(text)); err != nil {
			d.fail(n, "%v", err)
		}
		return
	}
	if want := set(v, text); want != "" {
		d.fail(n, "%s is %s; write %s", f.key, describe(n), want)
	}
}

// set stores text in v, or returns what should have been written.
func set(v reflect.Value, text string) (want string) {
	word := strings.ToLower(strings.TrimSpace(text))
	switch v.Kind() {
	case reflect.Bool:
		i := slices.Index([]string{"true", "yes", "on", "false", "no", "off"}, word)
		if i < 0 {
			return "true or false"
		}
		v.SetBool(i < 3)
	case reflect.Int:
		i, err := strconv.ParseInt(strings.TrimSuffix(word, ".0"), 10, 32)
		if err != nil {
			return "a whole number"
		}
		v.SetInt(i)
	case reflect.Float64:
		number, percent := strings.CutSuffix(word, "%")
		x, err := strconv.ParseFloat(number, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return "a number, such as 0.5"
		}
		if percent {
			x /= 100
		}
		v.SetFloat(x)
	default:
		v.SetString(text)
	}
	return ""
}

func describe(n *yaml.Node) string {
	switch n.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys and values"
	}
	return strconv.Quote(n.Value[:min(len(n.Value), 60)])
}
