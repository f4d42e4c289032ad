package edits

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

const (
	// maxFile is the largest old file that is fetched, and maxSplit the largest that
	// is split into lines.
	maxFile  = 64 << 20
	maxSplit = 2 << 20
	// lookAhead is how many added lines are candidates for a removed one's new form.
	lookAhead = 12
)

const newEndings = "(a change of line endings)"

// A file is one that changed. Its edits are those from first up to end.
type file struct {
	name string
	// from is the old name of a renamed file, whose last edit is the renaming.
	from     string
	old, now mirror.File
	// prompt is set for a model's, whose line endings were not stored.
	prompt     bool
	first, end int
	rows       []row
	// endings is the edit that changed the line endings, or 0.
	endings int
}

// A row is a line of the old file, of today's, or of both.
type row struct {
	op byte
	// text has its line ending, if any.
	text string
	edit int
	// line is where it is, or would be, in today's file.
	line int
}

// addFile splits a watched file into lines where it can, and else takes it whole.
func (s *Set) addFile(f *file) {
	what := newEndings
	switch both := f.old.Text + f.now.Text; {
	case snapshot.NamedLikeSecret(f.name):
		what = "(a change that is not shown, since the file may hold secrets)"
	case !snapshot.IsText(both):
		what = "(a change to a binary file)"
	case len(both) > 2*maxSplit:
		what = "(a change to a large file)"
	case s.addLines(f):
		if f.old.Text != "" && f.now.Text != "" && ending(f.old.Text) != ending(f.now.Text) {
			f.endings = s.add(edit{file: f.name, text: what})
			f.end++
		}
		return
	case s.secrets.Text(both) != both:
		what = "(a change to a secret)"
	}
	if f.old.Absent {
		what = "(a new file)"
	} else if f.now.Absent {
		what = "(a deleted file)"
	}
	f.first = s.add(edit{file: f.name, text: what})
	f.end, f.rows, s.files = f.first+1, nil, append(s.files, f)
}

// addLines reports whether any line differs in more than its ending.
func (s *Set) addLines(f *file) bool {
	old, now := slices.Collect(strings.Lines(f.old.Text)), slices.Collect(strings.Lines(f.now.Text))
	keys := func(lines []string) []string {
		out := make([]string, len(lines))
		for i, line := range lines {
			out[i] = strings.TrimRight(line, "\r\n")
			// A stored prompt has no secret, and no invalid byte.
			if f.prompt {
				out[i] = s.secrets.Text(strings.ToValidUTF8(out[i], "\uFFFD"))
			}
		}
		return out
	}
	f.first = len(s.edits)
	i, j := 0, 0
	for _, same := range append(diff.Align(keys(old), keys(now)), diff.Pair{Old: len(old), New: len(now)}) {
		if i < same.Old || j < same.New {
			s.addHunk(f, old[i:same.Old], now[j:same.New], j+1)
		}
		if same.New < len(now) {
			f.rows = append(f.rows, row{op: ' ', text: now[same.New]})
		}
		i, j = same.Old+1, same.New+1
	}
	f.end = len(s.edits)
	if f.end > f.first {
		s.files = append(s.files, f)
	}
	return f.end > f.first
}

// addHunk makes an edit of each added, reworded or removed line, with the blank
// lines beside it. The removals come last, so that the search does not hold against
// one a loss that the added lines make good.
func (s *Set) addHunk(f *file, removed, added []string, line int) {
	var groups [][]row
	var blanks []row
	for _, rows := range pairUp(removed, added, line) {
		blanks = append(blanks, rows...)
		if !isBlank(rows[0].text) {
			groups, blanks = append(groups, blanks), nil
		}
	}
	if last := len(groups) - 1; last >= 0 {
		groups[last] = append(groups[last], blanks...)
	} else {
		groups = [][]row{blanks}
	}
	hunk := len(s.edits)
	for _, adding := range []bool{true, false} {
		for _, rows := range groups {
			if slices.ContainsFunc(rows, func(r row) bool { return r.op == '+' && !isBlank(r.text) }) != adding {
				continue
			}
			for i := range rows {
				rows[i].edit = len(s.edits)
			}
			at := max(slices.IndexFunc(rows, func(r row) bool { return !isBlank(r.text) }), 0)
			e := edit{hunk: hunk, file: f.name, line: rows[at].line}
			if f.now.Absent {
				e.line = 0
			}
			s.edits = append(s.edits, e)
		}
	}
	f.rows = append(f.rows, slices.Concat(groups...)...)
}

// pairUp returns a hunk's lines in order: each alone, or a removed one with the
// added one that rewords it.
func pairUp(removed, added []string, line int) (groups [][]row) {
	written := func(lines []string) int { return len(slices.DeleteFunc(slices.Clone(lines), isBlank)) }
	least := 0.5
	if written(removed) == 1 && written(added) == 1 {
		least = 0
	}
	next := 0
	addUpTo := func(end int) {
		for ; next < end; next++ {
			groups = append(groups, []row{{op: '+', text: added[next], line: line + next}})
		}
	}
	for _, text := range removed {
		best, score := -1, -1.0
		for j := next; j < min(len(added), next+lookAhead) && !isBlank(text); j++ {
			if alike := likeness(text, added[j]); alike >= least && alike > score && !isBlank(added[j]) {
				best, score = j, alike
			}
		}
		addUpTo(best)
		group := []row{{op: '-', text: text, line: line + next}}
		if best >= 0 {
			group, next = append(group, row{op: '+', text: added[best], line: line + best}), best+1
		}
		groups = append(groups, group)
	}
	addUpTo(len(added))
	return groups
}

// likeness is the share of two lines' words that both have.
func likeness(a, b string) float64 {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := func(s string) []string { return strings.FieldsFunc(strings.ToLower(s), separates) }
	x, y, unused, shared := words(a), words(b), map[string]int{}, 0
	for _, word := range x {
		unused[word]++
	}
	for _, word := range y {
		if unused[word] > 0 {
			unused[word]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(x)+len(y), 1))
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// ending returns the line ending that a text mostly uses.
func ending(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

// render returns the file without the reverted edits.
func (f *file) render(reverted []bool) mirror.File {
	if !f.prompt && !slices.Contains(reverted[f.first:f.end], false) {
		return f.old
	}
	eol := ending(f.now.Text)
	convert := f.now.Text == "" || f.endings > 0 && reverted[f.endings]
	if convert {
		eol = ending(f.old.Text)
	}
	absent := func(r row) bool { return r.op != ' ' && reverted[r.edit] != (r.op == '-') }
	rows := slices.DeleteFunc(slices.Clone(f.rows), absent)
	var b strings.Builder
	for i, r := range rows {
		ended := strings.HasSuffix(r.text, "\n")
		if ended && (convert || r.op == '-') || !ended && i < len(rows)-1 {
			r.text = strings.TrimRight(r.text, "\r\n") + eol
		}
		b.WriteString(r.text)
	}
	return mirror.File{Text: b.String()}
}
