package variant

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

// A patch is the text of a change, cut up so that files can be moved, edited and
// added while the rest stays as it is.
type patch struct {
	parts []part
	// gaps holds the text before each part, such as a mail's message, and then
	// that after the last.
	gaps []string
}

// A part is one file of a patch.
type part struct {
	diff.File
	// lead is what diff -r or Subversion writes above the file's header.
	lead string
}

func split(text string) *patch {
	p := &patch{}
	files := diff.Parse(text)
	for _, file := range files {
		gap, rest, found := strings.Cut(text, file.Raw)
		if !found { // the patch has colour codes, which Raw lacks
			gap, rest = "", ""
		}
		text = rest
		if !strings.HasSuffix(file.Raw, "\n") {
			file.Raw += newline(file.Raw)
		}
		at := leadStart(gap)
		p.parts, p.gaps = append(p.parts, part{file, gap[at:]}), append(p.gaps, gap[:at])
	}
	p.gaps = append(p.gaps, text)
	return p
}

// leadStart returns where the lines begin that belong to the file after gap.
func leadStart(gap string) int {
	start, at := 0, 0
	for line := range strings.Lines(gap) {
		at += len(line)
		if !hasPrefix(line, "diff ", "Index: ", "====") {
			start = at
		}
	}
	return start
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// newline returns the ending of a text's first line.
func newline(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

func (p *patch) String() string {
	var b strings.Builder
	for i, part := range p.parts {
		b.WriteString(p.gaps[i])
		b.WriteString(part.lead)
		b.WriteString(part.Raw)
	}
	b.WriteString(p.gaps[len(p.parts)])
	return b.String()
}

// surround adds the text of more files, before the first and after the last.
func (p *patch) surround(before, after string) {
	n := len(p.parts)
	p.gaps[0] += before
	p.gaps[n] = after + p.gaps[n]
}

// A style is how a patch writes its files.
type style struct {
	git, prefixed bool
	newline       string
}

func (p *patch) style() style {
	s := style{prefixed: true, newline: newline(p.parts[0].Raw)}
	for _, part := range p.parts {
		s.git = s.git || hasPrefix(part.Raw, "diff --git ", "diff --cc ")
		for line := range strings.Lines(part.header()) {
			// A name is quoted if it holds odd characters.
			name := strings.TrimPrefix(strings.TrimPrefix(line[min(len("+++ "), len(line)):], `"`), "./")
			name, _, _ = strings.Cut(strings.TrimRight(name, "\"\r\n"), "\t")
			if hasPrefix(line, "--- ", "+++ ") && name != "" && (name == part.OldPath || name == part.NewPath) {
				s.prefixed = false
			}
		}
	}
	return s
}

// create returns the part of a patch that adds a file. Its name is plain, and its
// text ends in a newline.
func (s style) create(name, text string) string {
	file := diff.File{NewPath: name, Hunks: diff.Between("", text, 0)}
	oldName, newName := name, name
	if s.prefixed {
		oldName, newName = "a/"+name, "b/"+name
	}
	header := "--- /dev/null\n+++ " + newName + "\n"
	if s.git {
		header = "diff --git " + oldName + " " + newName + "\nnew file mode 100644\n" + header
	}
	return strings.ReplaceAll(header+hunksOf(file), "\n", s.newline)
}

// header returns the lines above the hunks.
func (p *part) header() string {
	end := 0
	for line := range strings.Lines(p.Raw) {
		if strings.HasPrefix(line, "@@") {
			break
		}
		end += len(line)
		if strings.HasPrefix(line, "+++ ") {
			break
		}
	}
	return p.Raw[:end]
}

// rewrite brings Raw into line with the hunks, under the same header.
func (p *part) rewrite() {
	p.Raw = p.header() + strings.ReplaceAll(hunksOf(p.File), "\n", newline(p.Raw))
}

func hunksOf(file diff.File) string {
	text := diff.Format(file)
	return text[strings.Index(text, "\n@@ ")+1:]
}
