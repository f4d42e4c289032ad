package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// appendParts appends the lower-case parts of user_id, userID or HTTPServer.
func appendParts(parts []string, word string) []string {
	for piece := range strings.SplitSeq(word, "_") {
		start, last := 0, ' '
		for i, r := range piece {
			if unicode.IsUpper(r) {
				rest := piece[i+utf8.RuneLen(r):]
				next, _ := utf8.DecodeRuneInString(rest)
				// One letter after an acronym is no word: IDs, SQLi.
				afterAcronym := unicode.IsUpper(last) && unicode.IsLower(next) && len(rest) > 1 && i-start > 1
				if unicode.IsLower(last) || unicode.IsDigit(last) || afterAcronym {
					parts = append(parts, strings.ToLower(piece[start:i]))
					start = i
				}
			}
			last = r
		}
		if start < len(piece) {
			parts = append(parts, strings.ToLower(piece[start:]))
		}
	}
	return parts
}

// isNegated reports whether word is "not" and a participle, as "unchecked" is.
func isNegated(word string) bool {
	if word == "uncaught" {
		return true
	}
	return len(word) > 5 && strings.HasPrefix(word, "un") && strings.HasSuffix(word, "ed") &&
		!strings.HasPrefix(word, "under") && !isUndoing(word)
}

// maxStemmed is the length beyond which a word is a hash or the like.
const maxStemmed = 30

// maxStems is the most stems that a scanner remembers.
const maxStems = 50_000

func (s *scanner) stem(word string) string {
	if len(word) > maxStemmed {
		return word
	}
	stem, ok := s.stems[word]
	if !ok {
		if s.stems == nil || len(s.stems) == maxStems {
			s.stems = map[string]string{}
		}
		word = strings.Clone(word) // so that the text can be freed
		stem = findStem(word)
		s.stems[word] = stem
	}
	return stem
}

// findStem corrects the Snowball stemmer, which parts British spellings from
// American ones and joins some words that programmers keep apart.
func findStem(word string) string {
	if len(word) > 6 {
		for _, ending := range []string{"ise", "ised", "ises", "ising", "iser", "isation"} {
			if root, ok := strings.CutSuffix(word, ending); ok && len(root) > 4 {
				word = root + "iz" + ending[2:]
			}
		}
		word = strings.Replace(word, "iour", "ior", 1)
		if root, _, ok := strings.Cut(word, "ification"); ok {
			word = root + "ify"
		}
	}
	for _, root := range []string{"authoriz", "initializ", "serializ", "normaliz", "localiz", "organiz", "parameteriz",
		"generat", "generic", "exception", "production", "important", "useless", "negative",
		"invalidat", "accessibility"} {
		if strings.HasPrefix(word, root) {
			return root
		}
	}
	switch word {
	case "ids", "apis", "urls":
		return strings.TrimSuffix(word, "s")
	case "missing", "naming", "casing", "aliasing", "narrowing", "formatter", "atomically":
		return word
	}
	if strings.HasPrefix(word, "parametriz") {
		return "parameteriz"
	}
	return english.Stem(word, true)
}

// Stem returns the stem of a word.
func Stem(word string) string { return new(scanner).stem(strings.ToLower(word)) }
