package patterns

import "strings"

// A lexer follows strings, brackets and comments from line to line, roughly and
// for all languages alike. A hunk can begin anywhere, so it never fails.
type lexer struct {
	// comment begins a comment that runs to the end of the line.
	comment string
	// quote ends the string that is open, if one is.
	quote string
	// depth counts the round and square brackets that are open.
	depth int
}

func commentMark(language string) string {
	switch language {
	case "python", "ruby", "shell", "yaml", "config", "dockerfile":
		return "#"
	case "sql":
		return "--"
	default:
		return "//"
	}
}

// code reads a line without indentation, and returns it without its comment.
func (x *lexer) code(text string) string {
	if x.quote == "" && (text == "*" || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "*/")) {
		return ""
	}
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch c := text[i]; {
		case c == '\\' && x.quote != "`":
			i++
		case x.quote != "":
			if strings.HasPrefix(rest, x.quote) {
				i += len(x.quote) - 1
				x.quote = ""
			}
		case strings.HasPrefix(rest, x.comment) && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t'):
			return strings.TrimSpace(text[:i])
		case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
			x.quote = rest[:3]
			i += 2
		case c == '"', c == '\'', c == '`':
			x.quote = rest[:1]
		case c == '(', c == '[':
			x.depth++
		case c == ')', c == ']':
			x.depth--
		}
	}
	if x.quote == `"` || x.quote == "'" {
		x.quote = ""
	}
	return text
}

// continues reports whether the statement goes on after the line just read. A
// brace that opens a function's body ends it even inside a call, so that the
// body's statements stand alone.
func (x *lexer) continues(code string) bool {
	if x.quote != "" {
		return true
	}
	if head, ok := strings.CutSuffix(code, "{"); ok {
		head = strings.TrimSpace(head)
		return x.depth > 0 && (head == "" || strings.HasSuffix(head, ",") || strings.HasSuffix(head, "("))
	}
	return x.depth > 0 || strings.HasSuffix(code, " +") || strings.HasSuffix(code, " =") || strings.HasSuffix(code, `\`)
}
