package syntax

import (
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
)

// A TokenKind is a sort of token.
type TokenKind uint8

// The kinds of token. A string with expressions in it is several Strings, with
// the tokens of the expressions between them.
const (
	Name TokenKind = iota + 1
	Keyword
	Number
	String
	Operator
)

// A Token is a word, a literal or an operator.
type Token struct {
	Text string
	// Norm is one spelling for what the languages spell differently: null, true,
	// false, throw, catch, &&, ||, !, == and !=. Python's "is not" is one token,
	// with the Norm !=, and so is "not in", with !in. The Norm of a String is a
	// quotation mark, and that of any other token is its Text.
	Norm string
	// Start is the offset of the first byte.
	Start int
	Kind  TokenKind

	startsLine bool
	// partner is the index of the bracket that closes this one, or 0.
	partner int
}

// End returns the offset after the last byte.
func (t Token) End() int { return t.Start + len(t.Text) }

func (t Token) closes() bool { return t.Norm == ")" || t.Norm == "]" || t.Norm == "}" }

// Literal returns what stands between the quotes of a plain string of one line.
// It reports false for any other token, and for a string with a prefix.
func (t Token) Literal() (string, bool) {
	n := len(t.Text)
	if t.Kind != String || n < 2 || t.Text[0] != t.Text[n-1] || !strings.Contains("\"'`", t.Text[:1]) {
		return "", false
	}
	inside := t.Text[1 : n-1]
	return inside, !strings.Contains(inside, "\n") && !strings.HasPrefix(inside, t.Text[:1])
}

const (
	sharedKeywords = "if else for return break continue "
	braceKeywords  = sharedKeywords + "while do switch case default try catch finally throw new class instanceof " +
		"import null true false "
	scriptKeywords = braceKeywords + "function const let var await async yield typeof delete in as undefined=null"
)

// keywords gives the Norm of each language's keywords.
var keywords = map[lang.Language]map[string]string{
	lang.Go: norms(sharedKeywords + "switch select case default defer go goto func range var const type struct " +
		"interface map chan import fallthrough true false nil=null"),
	lang.Python: norms(sharedKeywords + "elif while try finally with def class lambda await async yield in as from " +
		"import pass assert del global nonlocal raise=throw except=catch None=null True=true False=false " +
		"and=&& or=|| not=! is==="),
	lang.JavaScript: norms(scriptKeywords),
	lang.TypeScript: norms(scriptKeywords),
	lang.Java:       norms(braceKeywords + "synchronized throws final assert"),
}

func norms(list string) map[string]string {
	byWord := map[string]string{}
	for entry := range strings.FieldsSeq(list) {
		word, norm, renamed := strings.Cut(entry, "=")
		if !renamed {
			norm = word
		}
		byWord[word] = norm
	}
	return byWord
}

// operators are those of several bytes, the longest first. Shifts are left as
// two tokens, since >> may also close two lists of types.
var operators = strings.Fields("=== !== ... == != <= >= && || ?? ?. := => -> <- ++ -- += -= *= /= %= |= &= ^= ** ::")

// tokenize sets Tokens, and reports whether the brackets are balanced.
func (f *File) tokenize() bool {
	classes := f.Language.Classify(f.Text)
	f.Tokens = make([]Token, 0, len(f.Text)/6)
	var open []int
	startsLine := true
	for i := 0; i < len(f.Text); {
		if c := f.Text[i]; classes[i] == lang.Comment || classes[i] == lang.Code && c <= ' ' {
			startsLine = startsLine || c == '\n'
			i++
			continue
		}
		t := f.tokenAt(i, classes)
		t.startsLine, startsLine, i = startsLine, false, t.End()
		switch {
		case t.Norm == "(" || t.Norm == "[" || t.Norm == "{":
			open = append(open, len(f.Tokens))
		case t.closes() && len(open) == 0:
			return false
		case t.closes():
			f.Tokens[open[len(open)-1]].partner = len(f.Tokens)
			open = open[:len(open)-1]
		}
		f.add(t)
	}
	return len(open) == 0
}

// add appends a token, or joins it to the last as "is not" or "not in".
func (f *File) add(t Token) {
	if n := len(f.Tokens); n > 0 && t.Kind == Keyword {
		last := &f.Tokens[n-1]
		switch {
		case last.Text == "is" && t.Text == "not":
			last.Text, last.Norm = f.Text[last.Start:t.End()], "!="
			return
		case last.Text == "not" && t.Text == "in":
			last.Text, last.Norm = f.Text[last.Start:t.End()], "!in"
			return
		}
	}
	f.Tokens = append(f.Tokens, t)
}

func (f *File) tokenAt(start int, classes []lang.Class) Token {
	run := func(kind TokenKind, goesOn func(i int) bool) Token {
		end := start + 1
		for end < len(f.Text) && classes[end] == classes[start] && goesOn(end) {
			end++
		}
		return Token{Text: f.Text[start:end], Norm: f.Text[start:end], Start: start, Kind: kind}
	}
	switch c := f.Text[start]; {
	case classes[start] != lang.Code:
		t := run(String, func(int) bool { return true })
		t.Norm = `"`
		return t
	case '0' <= c && c <= '9':
		return run(Number, func(i int) bool { return isWordByte(f.Text[i]) || f.Text[i] == '.' })
	case isWordByte(c):
		t := run(Name, func(i int) bool { return isWordByte(f.Text[i]) })
		member := len(f.Tokens) > 0 && isDot(f.Tokens[len(f.Tokens)-1].Norm)
		if norm, ok := keywords[f.Language][t.Text]; ok && !member {
			t.Norm, t.Kind = norm, Keyword
		}
		return t
	}
	text := f.Text[start : start+1]
	for _, operator := range operators {
		if operator[0] == text[0] && strings.HasPrefix(f.Text[start:], operator) {
			text = operator
			break
		}
	}
	t := Token{Text: text, Norm: text, Start: start, Kind: Operator}
	if text == "===" || text == "!==" {
		t.Norm = text[:2]
	}
	return t
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
