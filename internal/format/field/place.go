package field

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/review"
)

// A Place is a file, lines, or both.
type Place struct {
	File       string
	Start, End int
}

// Fill gives f the parts of p that it does not have yet. Lines in one file are
// never given to a finding in another.
func (p Place) Fill(f *review.Finding) {
	if f.File == "" {
		f.File = p.File
	}
	if f.LineStart == 0 && (p.File == "" || strings.HasSuffix(f.File, p.File) || strings.HasSuffix(p.File, f.File)) {
		f.LineStart, f.LineEnd = p.Start, p.End
	}
}

// SplitPlace reads text that is known to be a path, and may end in ":12",
// ":12-14", ":12:5" or "#L12-L14".
func SplitPlace(text string) Place {
	for i := 1; i < len(text); i++ {
		if text[i] != ':' && text[i] != '#' {
			continue
		}
		if start, end, rest := cutLines(text[i+1:]); start > 0 && (rest == "" || rest[0] == ':') {
			return Place{text[:i], start, end}
		}
	}
	return Place{File: text}
}

// maxPath is longer than any path, and bounds the look at each word.
const maxPath = 400

// Find returns the place that a piece of prose is about: the first path that
// comes with a line, or else the first path and the first mention of a line.
func Find(text string) Place {
	var first Place
	for i := 0; i < len(text); {
		p, n := placeAt(text, i)
		switch {
		case p.File != "" && p.Start > 0:
			return p
		case p.File != "" && first.File == "":
			first.File = p.File
		case p.Start > 0 && first.Start == 0:
			first.Start, first.End = p.Start, p.End
		}
		i += n
	}
	return first
}

// MaxPlaces is the most places that one finding can have.
const MaxPlaces = 16

// FindAll returns the places that a piece of prose names, each once and in
// order. Lines with no path of their own are in the last file named before
// them, and have no file if there is none.
func FindAll(text string) []Place {
	var all []Place
	add := func(p Place) {
		if len(all) < MaxPlaces && !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	file := ""
	for i := 0; i < len(text); {
		p, n := placeAt(text, i)
		i += n
		if p == (Place{}) {
			continue
		}
		file = cmp.Or(p.File, file)
		add(Place{file, p.Start, p.End})
		for p.Start > 0 {
			var rest string
			p.Start, p.End, rest = cutMoreLines(text[i:])
			if p.Start > 0 {
				add(Place{file, p.Start, p.End})
				i = len(text) - len(rest)
			}
		}
	}
	return all
}

// Others returns those of the places that f does not have already. A place with
// no file is in f's. Beside lines, a file with none is only mentioned in passing.
func Others(f review.Finding, places []Place) []Place {
	var others []Place
	for _, p := range places {
		sameFile := p.File == "" || p.File == f.File || strings.HasSuffix(f.File, "/"+p.File) ||
			strings.HasSuffix(f.File, " "+p.File)
		if sameFile {
			p.File = f.File
		}
		within := f.LineStart <= p.Start && max(p.Start, p.End) <= max(f.LineStart, f.LineEnd)
		if sameFile && within || p.Start == 0 && f.LineStart > 0 || slices.Contains(others, p) {
			continue
		}
		if len(others) < MaxPlaces-1 {
			others = append(others, p)
		}
	}
	return others
}

// Leading returns the place with which text opens, markup apart, and the text
// that follows it.
func Leading(text string) (Place, string) {
	i := strings.IndexFunc(text, func(r rune) bool { return isPathRune(r) && r != '_' && r != '-' || r == '`' })
	if i < 0 {
		return Place{}, text
	}
	p, n := placeAt(text, i)
	if p == (Place{}) && text[i] == '`' {
		i++
		p, n = placeAt(text, i)
	}
	if p == (Place{}) {
		return p, text
	}
	return p, text[i+n:]
}

// placeAt reads the word at offset i, and returns its length with any lines
// that follow it.
func placeAt(text string, i int) (Place, int) {
	text = text[i:]
	if p, n := quotedPlace(text); n > 0 {
		return p, n
	}
	if strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
		n := strings.IndexAny(text, " \n\t)>\"'")
		if n < 0 {
			n = len(text)
		}
		return Link(text[:n]), n
	}
	n := wordLength(text)
	if n == 0 {
		_, size := utf8.DecodeRuneInString(text)
		return Place{}, size
	}
	word := strings.TrimRight(text[:n], ".")
	isLineWord := strings.EqualFold(word, "line") || strings.EqualFold(word, "lines")
	if isLineWord || len(word) > 2 && word[0] == 'L' && isDigit(word[1]) {
		start, end, rest := cutMention(text)
		return Place{Start: start, End: end}, max(n, len(text)-len(rest))
	}
	// The names that have no dot, such as Makefile, have a capital.
	if n > maxPath || !strings.Contains(word, ".") && (!hasCapital(word) || !files().names[baseName(word)]) {
		return Place{}, n
	}
	if strings.HasSuffix(word, "_") {
		word = strings.Trim(word, "_")
	}
	start, end, rest := cutSuffix(text[n:])
	isCall := start == 0 && strings.HasPrefix(text[n:], "(")
	if isCall || !isPath(word, start > 0 && text[n] == ':') {
		return Place{}, n
	}
	return Place{strings.TrimPrefix(word, "@"), start, end}, len(text) - len(rest)
}

// wordLength measures the run of characters that a path may hold. That takes
// in a drive letter, and folders such as [id] and (group).
func wordLength(text string) int {
	n := 0
	if len(text) > 2 && text[1] == ':' && text[2] == '\\' {
		n = 2
	}
	previous := ' '
	for n < len(text) {
		r, size := utf8.DecodeRuneInString(text[n:])
		if ScriptChanges(previous, r) {
			break
		}
		previous = r
		if (r == '[' || r == '(') && n > 0 && text[n-1] == '/' {
			size = strings.IndexAny(Head(text[n:], 40), "]) ") + 1
			if size == 0 || text[n+size-1] == ' ' {
				break
			}
		} else if !isPathRune(r) {
			break
		}
		n += size
	}
	return n
}

// quotedPlace reads a path with spaces, which only backticks can delimit.
func quotedPlace(text string) (Place, int) {
	if !strings.HasPrefix(text, "`") {
		return Place{}, 0
	}
	span, _, closed := strings.Cut(Head(text[1:], maxPath), "`")
	if !closed || !strings.Contains(span, " ") || span[0] == ' ' {
		return Place{}, 0
	}
	p := SplitPlace(span)
	foreign := strings.ContainsFunc(p.File, func(r rune) bool { return r != ' ' && !isPathRune(r) })
	if foreign || p.Start == 0 || !isPath(p.File, false) {
		return Place{}, 0
	}
	return p, len(span) + 2
}

// Link reads a link to lines of a file at one commit, as GitHub, GitLab and
// Gitea write it.
func Link(address string) Place {
	address, fragment, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	_, rest, ok := strings.Cut(address, "/blob/")
	if !ok {
		_, rest, _ = strings.Cut(address, "/src/commit/")
	}
	_, path, _ := strings.Cut(rest, "/")
	path, err := url.PathUnescape(path)
	start, end, _ := cutLines(fragment)
	if err != nil || path == "" || start == 0 {
		return Place{}
	}
	return Place{path, start, end}
}

func isPathRune(r rune) bool {
	switch r {
	case ' ':
		return false
	case '.', '_', '-', '/', '\\', '@', '+', '$':
		return true
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && r < 0xFE00 && unicode.IsMark(r)
}

// ScriptChanges reports whether a word ends between two characters because one
// is an ASCII letter or digit and the other is Chinese, Japanese or Korean. Those
// languages put no space around a Latin word.
func ScriptChanges(a, b rune) bool {
	const firstCJK = 0x2E80
	low, high := min(a, b), max(a, b)
	return high >= firstCJK && low < utf8.RuneSelf && (unicode.IsLetter(low) || unicode.IsDigit(low))
}
