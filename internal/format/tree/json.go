package tree

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A SyntaxError is where a text stops being JSON.
type SyntaxError struct {
	// Offset is that of the first byte that does not fit. It is the length of
	// the text if the JSON is cut off.
	Offset int
	text   string
	want   string
}

// CutOff reports whether the text ended before the value did.
func (e *SyntaxError) CutOff() bool { return e.Offset >= len(e.text) }

func (e *SyntaxError) Error() string {
	before := e.text[:e.Offset]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	if e.CutOff() {
		return fmt.Sprintf("the JSON is cut off at line %d, column %d", line, column)
	}
	found, _ := utf8.DecodeRuneInString(e.text[e.Offset:])
	return fmt.Sprintf("the JSON is broken at line %d, column %d: expected %s, found %q", line, column, e.want, found)
}

// A Scanner reads JSON values from any places in one text. Unlike the decoder
// of encoding/json it can be pointed into prose, it keeps the order of keys, and
// it copies only those strings that hold escapes.
type Scanner struct {
	text   string
	pos    int
	values int
	slab   []Value  // values are allocated in batches
	stack  []*Value // the items of the lists and objects that are open
}

// NewScanner returns a Scanner of text.
func NewScanner(text string) *Scanner { return &Scanner{text: text} }

// Scan reads the value at offset start, and returns it with the offset of the
// next byte that is not space. An error is a *SyntaxError or wraps ErrLimit.
func (s *Scanner) Scan(start int) (*Value, int, error) {
	s.pos, s.stack = start, s.stack[:0]
	v, err := s.value(0)
	if err != nil {
		return nil, 0, err
	}
	s.peek()
	return v, s.pos, nil
}

// peek skips space and returns the next byte, or 0 at the end.
func (s *Scanner) peek() byte {
	for ; s.pos < len(s.text); s.pos++ {
		if c := s.text[s.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *Scanner) expected(want string) error {
	return &SyntaxError{Offset: min(s.pos, len(s.text)), text: s.text, want: want}
}

func (s *Scanner) value(depth int) (v *Value, err error) {
	s.values++
	if s.values > MaxValues {
		return nil, errValues
	}
	if len(s.slab) == 0 {
		s.slab = make([]Value, min(s.values+8, 1024))
	}
	v, s.slab = &s.slab[0], s.slab[1:]
	switch s.peek() {
	case '{':
		v.kind = Object
		v.items, err = s.items('}', depth)
	case '[':
		v.kind = List
		v.items, err = s.items(']', depth)
	case '"':
		v.kind = String
		v.text, err = s.string()
	case 't':
		v.kind, v.text, err = Bool, "true", s.literal("true")
	case 'f':
		v.kind, v.text, err = Bool, "false", s.literal("false")
	case 'n':
		err = s.literal("null")
	default:
		v.kind = Number
		v.text, err = s.number()
	}
	return v, err
}

func (s *Scanner) items(closer byte, depth int) ([]*Value, error) {
	if depth == MaxDepth {
		return nil, errDepth
	}
	s.pos++
	base := len(s.stack)
	for s.peek() != closer {
		if len(s.stack) > base {
			if s.peek() != ',' {
				return nil, s.expected("a comma or " + string(closer))
			}
			s.pos++
		}
		var key string
		var err error
		if closer == '}' {
			key, err = s.key()
			if err != nil {
				return nil, err
			}
		}
		item, err := s.value(depth + 1)
		if err != nil {
			return nil, err
		}
		item.key = key
		s.stack = append(s.stack, item)
	}
	s.pos++
	items := slices.Clone(s.stack[base:])
	s.stack = s.stack[:base]
	return items, nil
}

func (s *Scanner) key() (string, error) {
	if s.peek() != '"' {
		return "", s.expected("a key in double quotes")
	}
	key, err := s.string()
	if err != nil {
		return "", err
	}
	if s.peek() != ':' {
		return "", s.expected("a colon")
	}
	s.pos++
	return key, nil
}

func (s *Scanner) string() (string, error) {
	start, escaped := s.pos, false
	for s.pos++; s.pos < len(s.text) && s.text[s.pos] >= ' '; s.pos++ {
		switch s.text[s.pos] {
		case '\\':
			escaped = true
			s.pos++
			if s.pos == len(s.text) || !strings.Contains(`"\/bfnrtu`, s.text[s.pos:s.pos+1]) {
				return "", s.expected("an escape that JSON knows")
			}
		case '"':
			s.pos++
			if !escaped {
				return s.text[start+1 : s.pos-1], nil
			}
			var text string
			if json.Unmarshal([]byte(s.text[start:s.pos]), &text) != nil {
				s.pos--
				return "", s.expected(`four hexadecimal digits after each \u`)
			}
			return text, nil
		}
	}
	return "", s.expected("the end of the string")
}

func (s *Scanner) literal(word string) error {
	for i := range len(word) {
		if !s.accept(word[i : i+1]) {
			return s.expected(word)
		}
	}
	return nil
}

func (s *Scanner) number() (string, error) {
	start := s.pos
	s.accept("-")
	ok := s.accept("0") || s.digits()
	if ok && s.accept(".") {
		ok = s.digits()
	}
	if ok && s.accept("eE") {
		s.accept("+-")
		ok = s.digits()
	}
	if !ok {
		return "", s.expected("a value")
	}
	return s.text[start:s.pos], nil
}

func (s *Scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.text) && '0' <= s.text[s.pos] && s.text[s.pos] <= '9' {
		s.pos++
	}
	return s.pos > start
}

// accept moves past the next byte if it is in set.
func (s *Scanner) accept(set string) bool {
	if s.pos < len(s.text) && strings.IndexByte(set, s.text[s.pos]) >= 0 {
		s.pos++
		return true
	}
	return false
}
