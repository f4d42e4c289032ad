package yamlfile

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// maxSimpleLine is below the length at which YAML stops looking for a key's colon.
const maxSimpleLine = 1000

// parseSimple returns the tree that the YAML library would, less comments and all
// tags but null's, for the YAML that most labels are written in: keys and lists in block
// style, whose values each fit on one line. For all else, errors too, it returns nil.
//
// It exists because the library is the largest cost of loading a suite.
// FuzzSimpleAgreesWithTheLibrary holds the two together.
func parseSimple(text string, nodes *arena) *yaml.Node {
	if !printable(text) {
		return nil
	}
	p := simpleParser{rest: text, nodes: nodes}
	if p.nextLine(); p.at != 0 {
		return nil
	}
	if root := p.mapping(0); p.at == atEnd {
		return root
	}
	return nil
}

// printable reports whether text has only short lines, and no character that YAML
// treats specially: tabs, controls, byte order marks and unusual line breaks.
func printable(text string) bool {
	start := 0
	for i, r := range text {
		switch {
		case i-start > maxSimpleLine:
			return false
		case ' ' <= r && r <= '~':
		case r == '\n':
			start = i
		case r == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case r < 0xA0, r == '\u2028', r == '\u2029', r == '\uFEFF', utf8.RuneError <= r && r <= 0xFFFF:
			return false
		}
	}
	return true
}

// A simpleParser's methods return nil to give up.
type simpleParser struct {
	// line is the current one, number counts from 1, and rest is what follows it.
	line, rest string
	number     int
	// at is the offset in line of what comes next, or atEnd.
	at    int
	nodes *arena
}

const atEnd = -1

// nextLine moves to the first character of the next line that has content.
func (p *simpleParser) nextLine() {
	for p.rest != "" {
		p.line, p.rest, _ = strings.Cut(p.rest, "\n")
		p.line, p.at = strings.TrimSuffix(p.line, "\r"), 0
		if p.number++; p.more() {
			return
		}
	}
	p.at = atEnd
}

// more skips spaces, and reports whether the line holds anything else but a comment.
func (p *simpleParser) more() bool {
	for p.at < len(p.line) && p.line[p.at] == ' ' {
		p.at++
	}
	return p.at < len(p.line) && (p.line[p.at] != '#' || p.at > 0 && p.line[p.at-1] != ' ')
}

func (p *simpleParser) looksAt(prefix string) bool { return strings.HasPrefix(p.line[p.at:], prefix) }

// node returns a node that starts here, and moves on by width bytes.
func (p *simpleParser) node(kind yaml.Kind, style yaml.Style, value string, width int) *yaml.Node {
	n := p.nodes.next()
	n.Kind, n.Style, n.Value, n.Line, n.Column = kind, style, value, p.number, utf8.RuneCountInString(p.line[:p.at])+1
	if style == 0 && (value == "null" || value == "Null" || value == "NULL") {
		n.Tag = "!!null"
	}
	p.at += width
	return n
}

// key returns the word that stands here before a colon, or "".
func (p *simpleParser) key() string {
	text, end := p.line[p.at:], 0
	for end < len(text) && startsWord(text[end]) {
		end++
	}
	if after := text[end:]; after == ":" || strings.HasPrefix(after, ": ") {
		return text[:end]
	}
	return ""
}

func startsWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
}

// mapping reads keys for as long as they stand in this column.
func (p *simpleParser) mapping(depth int) *yaml.Node {
	indent, n := p.at, p.node(yaml.MappingNode, 0, "", 0)
	n.Content = make([]*yaml.Node, 0, 8)
	for p.at == indent {
		word := p.key()
		if word == "" || depth > MaxDepth {
			return nil
		}
		key := p.node(yaml.ScalarNode, 0, word, len(word)+1)
		var value *yaml.Node
		if p.more() {
			value = p.lastOnLine()
		} else if p.nextLine(); p.at >= indent && p.looksAt("- ") {
			value = p.sequence(depth + 1)
		} else if p.at > indent {
			value = p.mapping(depth + 1)
		}
		if value == nil || p.at > indent {
			return nil
		}
		n.Content = append(n.Content, key, value)
	}
	return n
}

func (p *simpleParser) sequence(depth int) *yaml.Node {
	indent, n := p.at, p.node(yaml.SequenceNode, 0, "", 0)
	for p.at == indent && p.looksAt("- ") {
		var item *yaml.Node
		switch p.at++; {
		case !p.more():
		case p.key() != "":
			item = p.mapping(depth + 1)
		default:
			item = p.lastOnLine()
		}
		if item == nil || p.at > indent {
			return nil
		}
		n.Content = append(n.Content, item)
	}
	return n
}

// lastOnLine reads a value that ends its line.
func (p *simpleParser) lastOnLine() (n *yaml.Node) {
	if p.looksAt("[") {
		n = p.brackets()
	} else {
		n = p.scalar(false)
	}
	if n == nil || p.more() {
		return nil
	}
	p.nextLine()
	return n
}

func (p *simpleParser) brackets() *yaml.Node {
	n := p.node(yaml.SequenceNode, yaml.FlowStyle, "", 1)
	for p.more() && !p.looksAt("]") {
		item := p.scalar(true)
		if item == nil || !p.more() {
			return nil
		}
		if n.Content = append(n.Content, item); !p.looksAt(",") {
			break
		}
		p.at++
	}
	if !p.looksAt("]") {
		return nil
	}
	p.at++
	return n
}

func (p *simpleParser) scalar(inBrackets bool) *yaml.Node {
	text := p.line[p.at:]
	switch c := text[0]; {
	case c == '"':
		return p.doubleQuoted(text)
	case c == '\'':
		if value, _, closed := strings.Cut(text[1:], "'"); closed {
			return p.node(yaml.ScalarNode, yaml.SingleQuotedStyle, value, len(value)+2)
		}
		return nil
	case !startsWord(c) && c != '.' && c != '/':
		return nil
	}
	text, _, _ = strings.Cut(text, " #")
	if inBrackets {
		if end := strings.IndexAny(text, ",]:?[{}"); end >= 0 {
			text = text[:end] // brackets gives up at all but the first two
		}
	}
	if text = strings.TrimRight(text, " "); strings.Contains(text, ": ") || strings.HasSuffix(text, ":") {
		return nil
	}
	return p.node(yaml.ScalarNode, 0, text, len(text))
}

// doubleQuoted reads a string whose escapes mean the same in Go.
func (p *simpleParser) doubleQuoted(text string) *yaml.Node {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			if i++; i == len(text) || strings.IndexByte(`"\nt`, text[i]) < 0 {
				return nil
			}
		case '"':
			value, _ := strconv.Unquote(text[:i+1]) // the loop has checked it
			return p.node(yaml.ScalarNode, yaml.DoubleQuotedStyle, value, i+1)
		}
	}
	return nil
}
