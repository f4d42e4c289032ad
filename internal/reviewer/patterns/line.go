package patterns

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// A codeLine is a line of a hunk that has more than comments and space.
type codeLine struct {
	op byte
	// code is the line without indentation and comments.
	code string
	// number is the line's number in the new file.
	number, indent int
	// opens counts the round and square brackets that it opens, less those it closes.
	opens int
	// inString says that a string goes on into the next line.
	inString bool
}

// readSide returns the code of one side of a hunk: the context, and the lines whose
// Op is op. Reading a whole side tells which lines lie in a comment.
func readSide(hunk []diff.Line, op byte, language lang.Language) []codeLine {
	var (
		side  []diff.Line
		texts []string
		lines []codeLine
	)
	for _, l := range hunk {
		if (l.Op == op || l.Op == ' ') && len(l.Text) <= maxLineBytes {
			side, texts = append(side, l), append(texts, l.Text)
		}
	}
	scanner := language.ScannerFor(texts)
	for _, l := range side {
		code, opens := withoutComments(l.Text, scanner.Line(l.Text))
		if code == "" {
			continue
		}
		// The dash of a YAML list item counts as indentation.
		indent := len(l.Text) - len(strings.TrimLeft(l.Text, " \t-"))
		inString := scanner.Inside() == lang.String || scanner.Inside() == lang.Docstring
		lines = append(lines, codeLine{l.Op, code, l.New, indent, opens, inString})
	}
	return lines
}

// withoutComments returns a line's code and opens. It keeps docstrings, because in
// a hunk the argument of a call whose bracket is out of sight looks like one.
func withoutComments(text string, classes []lang.Class) (code string, opens int) {
	var kept []byte
	for i, class := range classes {
		c := text[i]
		switch {
		case class == lang.Comment:
			continue
		case class == lang.Code && (c == '(' || c == '['):
			opens++
		case class == lang.Code && (c == ')' || c == ']'):
			opens--
		}
		kept = append(kept, c)
	}
	return strings.TrimSpace(string(kept)), opens
}

// continues reports whether a statement that has depth brackets open goes on after
// the line. A brace that opens a function's body ends it even inside a call, so
// that the body's statements stand alone.
func (l codeLine) continues(depth int) bool {
	ends := func(suffix string) bool { return strings.HasSuffix(l.code, suffix) }
	if l.inString {
		return true
	}
	if head, ok := strings.CutSuffix(l.code, "{"); ok {
		head = strings.TrimSpace(head)
		return depth > 0 && (head == "" || strings.HasSuffix(head, ",") || strings.HasSuffix(head, "("))
	}
	return depth > 0 || ends(" +") || ends(" =") || ends(`\`)
}
