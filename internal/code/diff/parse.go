package diff

import (
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Parse returns the files of a patch, in order. A series of commits may change
// one path several times. Hunks are measured by their lines where the counts in
// their headers are wrong.
func Parse(patch string) []File {
	return newParser(patch, true).files()
}

// Paths returns each path that the patch touches once, in order, with the old
// names of renames.
func Paths(patch string) []string {
	var paths []string
	seen := map[string]bool{"": true}
	for _, f := range newParser(patch, false).files() {
		if f.Copy {
			f.OldPath = ""
		}
		for _, path := range [...]string{f.NewPath, f.OldPath} {
			if !seen[path] {
				seen[path] = true
				paths = append(paths, path)
			}
		}
	}
	return paths
}

type parser struct {
	text string
	// starts holds the offset of each line, then the length of text.
	starts []int
	// n is the number of lines, and at the next one to read.
	n, at int
	// hunks is false when only names are wanted.
	hunks bool
	// roots are the folders that the last file with two names was compared in.
	roots [2]string
}

func newParser(patch string, hunks bool) *parser {
	text := uncolour(strings.TrimPrefix(patch, "\ufeff"))
	starts := make([]int, 1, strings.Count(text, "\n")+2)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return &parser{text: text, starts: starts, n: len(starts) - 1, hunks: hunks}
}

// exact returns line i without its \n, or "" past the end.
func (p *parser) exact(i int) string {
	if i >= p.n {
		return ""
	}
	return strings.TrimSuffix(p.text[p.starts[i]:p.starts[i+1]], "\n")
}

// line returns line i without its line ending.
func (p *parser) line(i int) string { return strings.TrimRight(p.exact(i), "\r") }

func (p *parser) files() []File {
	var files []File
	for p.at < p.n {
		switch line := p.line(p.at); {
		case isMailStart(line), p.at == 0 && strings.HasPrefix(line, "From: "):
			p.skipMessage()
		case isGitHeader(line), p.isNamePair(p.at), isBinaryNote(line):
			if f := p.file(); f.Path() != "" {
				files = append(files, f)
			}
		default:
			p.at++
		}
	}
	return files
}

func isGitHeader(line string) bool {
	return strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "diff --cc ") ||
		strings.HasPrefix(line, "diff --combined ")
}

func isBinaryNote(line string) bool {
	return strings.HasPrefix(line, "Binary files ") && strings.HasSuffix(line, " differ")
}

func (p *parser) isNamePair(i int) bool {
	return strings.HasPrefix(p.line(i), "--- ") && strings.HasPrefix(p.line(i+1), "+++ ")
}

func isMailStart(line string) bool { return startsWithHash(line, "From ") }

func startsWithHash(line, prefix string) bool {
	rest, ok := strings.CutPrefix(line, prefix)
	return ok && len(rest) >= 40 && strings.Trim(rest[:40], "0123456789abcdef") == ""
}

// skipMessage moves past a mail's headers and message, which may quote a diff.
// The patch follows the diffstat or, without one, starts at the first header.
func (p *parser) skipMessage() {
	p.at++
	header, pair, ruled := 0, 0, false
	end := p.at
	for ; end < p.n && !isMailStart(p.line(end)); end++ {
		switch line := p.line(end); {
		case line == "---":
			ruled = true
		case ruled && isStatTotal(line):
			p.at = end + 1
			return
		case isGitHeader(line):
			ruled = false
			if header == 0 {
				header = end
			}
		case p.isNamePair(end):
			ruled = false
			if pair == 0 {
				pair = end
			}
		}
	}
	switch {
	case header > 0:
		p.at = header
	case pair > 0:
		p.at = pair
	default:
		p.at = end
	}
}

func isStatTotal(line string) bool {
	rest, ok := strings.CutPrefix(line, " ")
	words := strings.TrimLeft(rest, "0123456789")
	return ok && words != rest &&
		(strings.HasPrefix(words, " file changed") || strings.HasPrefix(words, " files changed"))
}

// file reads one file from its first header line. The result has no path if
// the lines turn out to be no patch.
func (p *parser) file() File {
	var f File
	var h header
	start := p.at
	crlf := strings.HasSuffix(p.exact(start), "\r")
	if line := p.line(p.at); isGitHeader(line) {
		h.gitLine(line)
		p.at++
		for p.at < p.n && h.extended(&f, p.line(p.at)) {
			p.at++
		}
	}
	switch line := p.line(p.at); {
	case p.isNamePair(p.at):
		h.namePair(line[4:], p.line(p.at + 1)[4:])
		p.at += 2
	case isBinaryNote(line):
		f.Binary = true
		h.binaryNote(line)
		p.at++
	case line == "GIT binary patch":
		f.Binary = true
		p.skipBinary()
	}
	sawHunk := p.readHunks(&f, h.git, crlf)
	if !h.git && !sawHunk && !f.Binary {
		return File{}
	}
	f.OldPath, f.NewPath = h.paths(&p.roots)
	f.Raw = p.text[p.starts[start]:p.starts[p.at]]
	return f
}

// skipBinary moves past the blocks of a binary patch. Each is a line with its
// size, lines of data and a blank line.
func (p *parser) skipBinary() {
	p.at++
	for strings.HasPrefix(p.line(p.at), "literal ") || strings.HasPrefix(p.line(p.at), "delta ") {
		for p.at++; p.line(p.at) != "" && !strings.Contains(p.line(p.at), " "); {
			p.at++
		}
		if p.at < p.n && p.line(p.at) == "" {
			p.at++
		}
	}
}

// extended reads one of the lines between "diff --git" and the names, and
// reports whether it was one.
func (h *header) extended(f *File, line string) bool {
	var rest string
	has := func(prefix string) (ok bool) {
		rest, ok = strings.CutPrefix(line, prefix)
		return ok
	}
	switch {
	case has("index "):
		if _, m, ok := strings.Cut(rest, " "); ok {
			f.OldMode, f.NewMode = mode(m), mode(m)
		}
	case has("old mode "):
		f.OldMode = mode(rest)
	case has("new mode "):
		f.NewMode = mode(rest)
	case has("new file"):
		h.created, f.NewMode = true, mode(strings.TrimPrefix(rest, " mode "))
	case has("deleted file"):
		h.deleted, f.OldMode = true, mode(strings.TrimPrefix(rest, " mode "))
	case has("rename from "), has("copy from "):
		h.from, f.Copy = unquote(rest), line[0] == 'c'
	case has("rename to "), has("copy to "):
		h.to = unquote(rest)
	case has("similarity index "), has("dissimilarity index "), has("mode "):
	default:
		return false
	}
	return true
}

func mode(s string) uint32 {
	m, err := strconv.ParseUint(strings.TrimSpace(s), 8, 32)
	if err != nil {
		return 0
	}
	return uint32(m)
}

// uncolour removes the colour codes of a patch that was saved with them. No
// line of a plain patch starts with one, so codes in its content stay.
func uncolour(s string) string {
	if !strings.HasPrefix(s, "\x1b[") && !strings.Contains(s, "\n\x1b[") {
		return s
	}
	return plain.StripColours(s)
}
