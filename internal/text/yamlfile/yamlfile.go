// Package yamlfile reads YAML that people write into Go structs, and reports
// every problem with its position and a remedy.
//
// Struct tags drive it: yaml names the key (or ",inline"), alias gives a second
// name, enum lists the allowed values, and null:"word" reads null as a word.
package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// The limits of a file: its size in bytes, the items of a list, and the nesting of
// values, through aliases too.
const (
	MaxSize  = 4 << 20
	MaxItems = 10_000
	MaxDepth = 32

	maxProblems = 100
)

// A Problem is something wrong at a place in a file. Line and Column count from
// 1, and are 0 for the file as a whole.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	if p.Line == 0 {
		return plain.Line(p.File + ": " + p.Message)
	}
	return plain.Line(fmt.Sprintf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Message))
}

// Problems is an error that lists one Problem on each line.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Err returns the sorted problems, or nil if there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps.Sorted()
}

// Sorted returns the distinct problems in file order. It is never nil.
func (ps Problems) Sorted() Problems {
	ps = append(Problems{}, ps...)
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return slices.Compact(ps)
}

// Unreadable returns the problem of a file that could not be read.
func Unreadable(path string, err error) Problem {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return Problem{File: path, Message: "cannot be read: " + err.Error()}
}

// A Doc is a decoded file.
type Doc struct {
	File string
	// Root is nil if the file is empty or is not YAML.
	Root     *yaml.Node
	Problems Problems

	// broken holds the nodes in or below which decoding failed.
	broken map[*yaml.Node]bool
	// budget is what is left of the allowance that stops an alias bomb. Below
	// zero, decoding has been given up.
	budget, depth int
}

// Read decodes the file at path into the struct that v points to. Keys that the
// file lacks leave their fields as they are.
func Read(path string, v any) *Doc {
	text, err := textfile.Read(path, MaxSize)
	if err != nil {
		return &Doc{File: path, Problems: Problems{Unreadable(path, err)}}
	}
	return Parse(path, text, v)
}

// Parse is Read for text in memory.
func Parse(path, text string, v any) *Doc {
	d := &Doc{File: path, budget: 4*len(text) + 1<<20}
	d.parse(text)
	if d.Root != nil {
		d.decode(d.Root, reflect.ValueOf(v).Elem(), field{key: "the file"})
	}
	return d
}

// parse sets Root, or says why it cannot.
func (d *Doc) parse(text string) {
	loader, err := yaml.NewLoader(strings.NewReader(text))
	for err == nil {
		var doc yaml.Node
		err = loader.Load(&doc)
		if err != nil {
			break
		}
		root := &doc
		if doc.Kind == yaml.DocumentNode && len(doc.Content) > 0 {
			root = doc.Content[0]
		}
		switch {
		case absent(root):
		case d.Root != nil:
			d.fail(root, "a second YAML document starts here; remove the --- above it")
		default:
			d.Root = root
		}
	}
	if !errors.Is(err, io.EOF) {
		d.Root, d.Problems = nil, Problems{syntaxProblem(d.File, text, err)}
	}
}

func syntaxProblem(path, text string, err error) Problem {
	lines := strings.Split(text, "\n")
	if i := slices.IndexFunc(lines, func(l string) bool { return strings.HasPrefix(l, "<<<<<<< ") }); i >= 0 {
		return Problem{path, i + 1, 1, "a merge conflict starts here; resolve it"}
	}
	p := Problem{File: path, Line: 1, Column: 1, Message: err.Error()}
	if e, ok := errors.AsType[*yaml.LoadError](err); ok {
		p.Line, p.Column, p.Message = max(e.Mark.Line, 1), max(e.Mark.Column, 1), e.Message
	}
	remedy := "check the indentation, and quote any value that holds ': ' or starts with a symbol"
	switch {
	case strings.Contains(p.Message, "UTF-8"):
		remedy = "save the file as UTF-8"
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		remedy = "remove the Markdown fence around it"
	case strings.Contains(text, ":\u00a0") || strings.Contains(text, "\n\u00a0"):
		remedy = "replace its no-break spaces, which come from pasting, with plain ones"
	case p.Line <= len(lines) && strings.HasPrefix(strings.TrimLeft(lines[p.Line-1], " "), "\t"):
		remedy = "indent with spaces, not tabs"
	}
	p.Message = "not valid YAML: " + p.Message + "; " + remedy
	return p
}

// A Path leads from the top of a file to a value, by string keys and int
// indexes.
type Path []any

// With returns p followed by steps.
func (p Path) With(steps ...any) Path { return append(slices.Clip(p), steps...) }

// find returns the value at path, or else the last one on the way there.
func (d *Doc) find(path Path) (n *yaml.Node, found bool) {
	n = d.Root
	for _, step := range path {
		if n == nil {
			return nil, false
		}
		next := child(n, step)
		if next == nil {
			return n, false
		}
		n = next
	}
	return n, n != nil
}

func child(n *yaml.Node, step any) *yaml.Node {
	n = resolve(n)
	if i, ok := step.(int); ok {
		switch {
		case n.Kind == yaml.SequenceNode && i < len(n.Content):
			return n.Content[i]
		case n.Kind != yaml.SequenceNode && i == 0:
			return n // one value stands for a list of one
		}
		return nil
	}
	for i := 0; n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == step {
			return n.Content[i+1]
		}
	}
	return nil
}

// Has reports whether the file gives a value at path.
func (d *Doc) Has(path ...any) bool {
	n, found := d.find(path)
	return found && !absent(n)
}

// Quoted reports whether the value at path stands in quotes.
func (d *Doc) Quoted(path Path) bool {
	n, found := d.find(path)
	return found && resolve(n).Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
}

// Sound reports whether all that is at path was decoded, so that a check on its
// meaning would not merely repeat a problem.
func (d *Doc) Sound(path Path) bool {
	if d.Root == nil {
		return len(d.Problems) == 0
	}
	n, _ := d.find(path)
	return !d.broken[resolve(n)]
}

// At returns a problem placed at the value at path, or as near as there is one.
func (d *Doc) At(path Path, format string, args ...any) Problem {
	p := Problem{File: d.File, Line: 1, Column: 1, Message: fmt.Sprintf(format, args...)}
	if n, _ := d.find(path); n != nil {
		p.Line, p.Column = n.Line, n.Column
	}
	return p
}

// Errorf adds a problem, placed as by At.
func (d *Doc) Errorf(path Path, format string, args ...any) {
	d.Problems = append(d.Problems, d.At(path, format, args...))
}

func (d *Doc) fail(n *yaml.Node, format string, args ...any) {
	d.Problems = append(d.Problems, Problem{d.File, n.Line, n.Column, fmt.Sprintf(format, args...)})
}
