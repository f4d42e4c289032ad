package prose

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A gap is the strongest punctuation before a token.
type gap uint8

const (
	noGap       gap = iota
	itemGap         // a comma or a bracket
	reasonGap       // a colon or a dash
	clauseGap       // a semicolon, or a word such as "but"
	sentenceGap     // a full stop or a new line
)

// A Token is a word, or one part of an identifier.
type Token struct {
	Word  string // as written; for a part, the whole identifier
	lower string
	Stem  string
	// Whole is set on the first part of an identifier that has several: all of
	// them, joined in lower case.
	Whole string
	// Called is set for a name that is written as a call, and is what its sentence is about.
	Called bool
	gap    gap
	Name   bool // written as code: save(), user_id, `limit`
	Quoted bool // on a line of code
}

// IsStop reports whether t is a word of no content, such as "the".
func (t Token) IsStop() bool { return isStop(t.lower) }

// IsPart reports whether t is less than the identifier that it comes from.
func (t Token) IsPart() bool { return len(t.lower) != len(t.Word) }

// AfterPause reports whether punctuation comes before t.
func (t Token) AfterPause() bool { return t.gap > noGap }

// A scanner splits texts into tokens. It remembers stems, which are slow to
// find, so it is not safe for concurrent use.
type scanner struct {
	stems  map[string]string
	tokens []Token
	gap    gap
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// scan returns the tokens of text.
func (s *scanner) scan(text string) []Token {
	s.tokens = make([]Token, 0, len(text)/5)
	for _, l := range splitLines(text) {
		if !l.wrapped {
			s.gap = sentenceGap
		}
		s.line(l.text, l.code)
	}
	s.markConcessions()
	return s.tokens
}

func (s *scanner) line(text string, code bool) {
	ticks := false
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case isIdeograph(r):
			// These scripts have no spaces; pairs of characters stand in for words.
			if next, n := utf8.DecodeRuneInString(text[i+size:]); isIdeograph(next) {
				pair := text[i : i+size+n]
				s.emit(Token{Word: pair, lower: pair, Stem: pair, Quoted: code})
			}
		case isWordRune(r):
			size = wordLen(text[i:])
			first := len(s.tokens)
			s.word(text[i:i+size], code || ticks || looksNamed(text[:i], text[i+size:]), code)
			// "In f()" gives the place of a defect, and not its subject.
			if strings.HasPrefix(text[i+size:], "(") && first < len(s.tokens) && !follows(s.tokens[:first], isWithin) {
				s.tokens[first].Called = true
			}
			if rest := text[i+size:]; !code && !ticks && strings.HasPrefix(rest, "://") {
				address, _, _ := strings.Cut(rest, " ")
				size += len(address)
			}
		case r == '`':
			ticks = !ticks && strings.Contains(text[i+1:], "`")
		case !ticks && !code:
			s.gap = max(s.gap, gapAt(text[:i], r, text[i+size:]))
		}
		i += size
	}
}

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsMark(r) || unicode.IsLetter(r) && !isIdeograph(r)
}

func isIdeograph(r rune) bool {
	return r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// wordLen returns the length of the word that starts text, with its "n't" or "'s".
func wordLen(text string) int {
	n := strings.IndexFunc(text, func(r rune) bool { return !isWordRune(r) })
	if n < 0 {
		return len(text)
	}
	for _, ending := range []string{"'t", "’t", "'s", "’s"} {
		if rest, ok := strings.CutPrefix(text[n:], ending); ok && !startsWord(rest) {
			return n + len(ending)
		}
	}
	return n
}

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r)
}

func endsWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return isWordRune(r) || r == ')'
}

// looksNamed reports whether the word between before and after is punctuated
// as code.
func looksNamed(before, after string) bool {
	if strings.HasPrefix(after, "(") || strings.HasPrefix(after, "[") || strings.HasSuffix(before, "@") ||
		strings.HasSuffix(before, "$") {
		return true
	}
	for _, join := range []string{".", "::", "#", "->"} {
		if rest, ok := strings.CutPrefix(after, join); ok && startsWord(rest) {
			return true
		}
		if rest, ok := strings.CutSuffix(before, join); ok && endsWord(rest) {
			return true
		}
	}
	return false
}

func gapAt(before string, r rune, after string) gap {
	spaced := after == "" || after[0] == ' ' || after[0] == '*'
	switch {
	case r == '。', (r == '.' || r == '!' || r == '?') && spaced && !strings.HasSuffix(before, "e.g") &&
		!strings.HasSuffix(before, "i.e"):
		return sentenceGap
	case r == ';':
		return clauseGap
	case r == '—', r == ':' && spaced, (r == '-' || r == '–') && spaced && strings.HasSuffix(before, " "):
		return reasonGap
	case r == ',', r == '，', r == '(' && strings.HasSuffix(before, " "):
		return itemGap
	}
	return noGap
}

const maxIdentifier = 200

// word emits the tokens of one word or identifier.
func (s *scanner) word(word string, name, quoted bool) {
	t := Token{Word: word, Name: name, Quoted: quoted}
	if len(word) > maxIdentifier {
		return // encoded data
	}
	if i := strings.IndexAny(word, "'’"); i >= 0 {
		if strings.HasSuffix(word, "s") {
			s.word(word[:i], name, quoted)
			if isPronoun(strings.ToLower(word[:i])) {
				s.part(t, "is")
			}
			return
		}
		verb := strings.ToLower(word[:i])
		if verb != "can" {
			verb = strings.TrimSuffix(verb, "n")
		}
		s.part(t, verb)
		s.part(t, "not")
		return
	}
	parts := appendParts(make([]string, 0, 4), word)
	if len(parts) > 1 {
		t.Name, t.Whole = true, strings.Join(parts, "")
	}
	for _, part := range parts {
		switch {
		case part == "cannot":
			s.part(t, "can")
			s.part(t, "not")
		case !t.Name && isNegated(part):
			s.part(t, "not")
			s.part(t, part[len("un"):])
		default:
			s.part(t, part)
		}
		t.Whole = ""
	}
}

func (s *scanner) part(t Token, lower string) {
	if !t.Name && isContrast(lower) {
		s.gap = max(s.gap, clauseGap)
	}
	t.lower, t.Stem = lower, s.stem(lower)
	s.emit(t)
}

func (s *scanner) emit(t Token) {
	t.gap, s.gap = s.gap, noGap
	s.tokens = append(s.tokens, t)
}

// follows reports whether the last word of prose, if it is close, is one of a list.
func follows(tokens []Token, is func(string) bool) bool {
	for i := len(tokens) - 1; i >= max(0, len(tokens)-5); i-- {
		if !tokens[i].Name && !isFiller(tokens[i].lower) {
			return is(tokens[i].lower)
		}
	}
	return false
}

// markConcessions ends the clause of "While this is fine, ..." at its comma.
func (s *scanner) markConcessions() {
	conceding := false
	for i := range s.tokens {
		t := &s.tokens[i]
		if conceding && t.gap >= itemGap {
			t.gap, conceding = max(t.gap, clauseGap), false
		}
		if t.gap >= itemGap && (t.lower == "while" || t.lower == "although" || t.lower == "though") {
			t.gap, conceding = max(t.gap, clauseGap), true
		}
	}
}
