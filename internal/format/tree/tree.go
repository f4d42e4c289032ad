// Package tree reads JSON and YAML into one tree, in which a key is found
// however it is spelled: line_start, lineStart and "Line Start" are the same.
//
// Reading is strict and repairs nothing. It costs time and memory in proportion
// to the text, up to MaxDepth and MaxValues.
package tree

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The limits on a text.
const (
	MaxDepth  = 100
	MaxValues = 2_000_000
)

// ErrLimit is in the chain of the error for a text that is over a limit.
var ErrLimit = errors.New("over the limit")

var (
	errDepth  = fmt.Errorf("its nesting is %w of %d levels", ErrLimit, MaxDepth)
	errValues = fmt.Errorf("it is %w of %d values", ErrLimit, MaxValues)
)

// A Kind is the type of a Value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// String names the kind for a message, with its article.
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// A Value is a node of the tree. Every method accepts nil, which stands for a
// value that is absent, so that look-ups can be chained.
type Value struct {
	kind  Kind
	key   string
	text  string
	items []*Value
}

// Kind returns v's kind, which is Null if v is absent.
func (v *Value) Kind() Kind {
	if v == nil {
		return Null
	}
	return v.kind
}

// Key returns the key under which v stands in its object, as it was written.
func (v *Value) Key() string {
	if v == nil {
		return ""
	}
	return v.key
}

// Items returns the elements of a list, or nil for any other kind.
func (v *Value) Items() []*Value {
	if v.Kind() != List {
		return nil
	}
	return v.items
}

// Members returns the values of an object in order, or nil for any other kind.
func (v *Value) Members() []*Value {
	if v.Kind() != Object {
		return nil
	}
	return v.items
}

// First returns the first element of a list, or nil.
func (v *Value) First() *Value {
	if items := v.Items(); len(items) > 0 {
		return items[0]
	}
	return nil
}

// Has reports whether v has one of the keys, even with a null value.
func (v *Value) Has(keys ...string) bool {
	for _, m := range v.Members() {
		for _, key := range keys {
			if sameKey(m.key, key) {
				return true
			}
		}
	}
	return false
}

// Get returns the value of the first of the keys that has one other than null.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		for _, m := range v.Members() {
			if m.kind != Null && sameKey(m.key, key) {
				return m
			}
		}
	}
	return nil
}

// At follows a path of keys.
func (v *Value) At(path ...string) *Value {
	for _, key := range path {
		v = v.Get(key)
	}
	return v
}

// Exact returns a string, or a number or a boolean as it was written. It is
// empty for any other kind.
func (v *Value) Exact() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Text is Exact without surrounding space.
func (v *Value) Text() string { return strings.TrimSpace(v.Exact()) }

// Str returns the Text of the first of the keys that holds a string which is
// not blank.
func (v *Value) Str(keys ...string) string {
	for _, key := range keys {
		if m := v.Get(key); m.Kind() == String && m.Text() != "" {
			return m.Text()
		}
	}
	return ""
}

// Strings returns the Text of a scalar, or of each scalar in a list.
func (v *Value) Strings() []string {
	if text := v.Text(); text != "" {
		return []string{text}
	}
	var texts []string
	for _, item := range v.Items() {
		if text := item.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Is reports whether v is the given boolean, bare or as a string. An absent
// value is neither true nor false.
func (v *Value) Is(b bool) bool { return strings.EqualFold(v.Text(), strconv.FormatBool(b)) }

// Float returns a finite number, bare or in a string, or else 0.
func (v *Value) Float() float64 {
	if v.Text() == "" {
		return 0
	}
	f, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	return f
}

// Int returns a whole number that fits 32 bits, bare or in a string, or else 0.
func (v *Value) Int() int {
	if f := v.Float(); f == math.Trunc(f) && math.Abs(f) <= math.MaxInt32 {
		return int(f)
	}
	return 0
}

// sameKey compares keys without regard to ASCII case and word separators. The
// first letters settle nearly every comparison, and that part is inlined.
func sameKey(a, b string) bool {
	return a != "" && a[0]|0x20 == b[0]|0x20 && sameLetters(a, b)
}

func sameLetters(a, b string) bool {
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(a) && isSeparator(a[i]) {
			i++
		}
		for j < len(b) && isSeparator(b[j]) {
			j++
		}
		if i == len(a) || j == len(b) {
			return i == len(a) && j == len(b)
		}
		if a[i]|0x20 != b[j]|0x20 {
			return false
		}
	}
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || c == ' ' }
