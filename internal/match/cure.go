package match

import (
	"maps"
	"math"
	"regexp"
	"strings"
)

// A piece is a bit of code as it is spelled: two neighbouring tokens of which one is a word,
// or an operator such as "||" alone. Pieces show the edits that terms cannot: another
// operator, or the same names in another order.
type piece [2]string

// The stop that ends a sentence keeps its space, so that it differs from the dot in a.b.
var codeToken = regexp.MustCompile("\\w+|\\.\\s|[-=!<>&|+*/%?:]+|[^\\w\\s`]")

// piecesOf returns the pieces of a line of code, or of a message that may quote some.
func piecesOf(text string) []piece {
	var pieces []piece
	tokens := codeToken.FindAllString(text+" ", -1)
	for i, token := range tokens {
		if len(token) > 1 && strings.Trim(token, "=!<>&|+?") == "" {
			pieces = append(pieces, piece{token})
		}
		if i > 0 && (isWord(tokens[i-1]) || isWord(token)) {
			pieces = append(pieces, piece{tokens[i-1], token})
		}
	}
	return pieces
}

func isWord(token string) bool {
	c := token[0]
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// A cure is the pieces that a fix adds. Those that it takes out are no part of it, since
// any remark on the line may quote them.
type cure map[piece]int

func cureOf(fix []codeLine) cure {
	c := cure{}
	for _, line := range fix {
		for _, p := range piecesOf(line.text) {
			c[p] += lineSigns[line.op]
		}
	}
	maps.DeleteFunc(c, func(_ piece, gain int) bool { return gain <= 0 })
	return c
}

// likeness returns the root of the share of the cure that a message spells out.
func (c cure) likeness(message []piece) float64 {
	spelled := map[piece]bool{}
	for _, p := range message {
		if c[p] > 0 {
			spelled[p] = true
		}
	}
	return math.Sqrt(float64(len(spelled)) / float64(max(1, len(c))))
}
