package carve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/repair"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
)

// A reviewable change has at most so many changed lines and files.
const (
	maxLines = 300
	maxFiles = 10
	// maxRun is the longest run of changed lines, and the longest function,
	// that trimming keeps whole.
	maxRun = 120
)

// size counts the changed lines, a very long one as several.
func (f file) size() int {
	n := 0
	for _, h := range f.Hunks {
		for _, l := range h.Lines {
			if l.Op != ' ' {
				n += 1 + len(l.Text)/200
			}
		}
	}
	return n
}

// trim makes the change reviewable. It keeps the files with the defect, then
// those that have most to do with the fix.
func (c *change) trim(fix *repair.Fix) {
	total := 0
	for _, f := range c.files {
		total += f.size()
	}
	if len(c.places) == 0 || total <= maxLines && len(c.files) <= maxFiles {
		return
	}
	c.trimmed = true
	var kept []file
	room := maxLines
	for _, p := range c.places {
		i := c.find(p.File)
		if i < 0 || room <= 0 {
			continue
		}
		f := c.files[i]
		if f.size() > room {
			f = f.around(c.spansIn(p.File), room)
		}
		kept, room, c.files = append(kept, f), room-f.size(), slices.Delete(c.files, i, i+1)
	}
	names := fix.Names()
	related := map[string]int{}
	for _, f := range c.files {
		related[f.Path()] = f.shared(names)
	}
	slices.SortStableFunc(c.files, func(a, b file) int { return cmp.Compare(related[b.Path()], related[a.Path()]) })
	for _, f := range c.files {
		if related[f.Path()] > 0 && f.size() <= room && len(kept) < maxFiles {
			kept, room = append(kept, f), room-f.size()
		}
	}
	// In the order of paths, so that the defect's place is no hint.
	slices.SortFunc(kept, func(a, b file) int { return strings.Compare(a.Path(), b.Path()) })
	c.files = kept
	c.dropUnshown()
}

func (c *change) spansIn(path string) []source.Span {
	var spans []source.Span
	for _, p := range c.places {
		if p.File == path {
			spans = append(spans, source.Span{From: p.Lines.Start - 1, To: p.Lines.End})
		}
	}
	return spans
}

// shared counts the names that the file's changed lines use.
func (f file) shared(names map[string]bool) int {
	seen := map[string]bool{}
	for _, h := range f.Hunks {
		for _, l := range h.Lines {
			for _, w := range source.Words(l.Text) {
				if l.Op != ' ' && names[w] && len(w) > 3 {
					seen[w] = true
				}
			}
		}
	}
	return len(seen)
}

// around returns the file with only the changes in the functions that hold the
// spans. The others move into the old version, so that the new one, and with it
// every line number, stays true.
func (f file) around(spans []source.Span, room int) file {
	code := source.Read(f.Path(), f.after)
	wanted := make([]bool, len(code.Lines)+1)
	for i, s := range spans {
		w := window(code, s)
		room -= w.Len()
		if room < 0 && i > 0 {
			break
		}
		for k := w.From; k < w.To; k++ {
			wanted[k] = true
		}
	}
	lines := diff.Between(f.before, f.after, len(f.before)+len(f.after))[0].Lines
	var before strings.Builder
	write := func(l diff.Line) {
		if before.Len() > 0 && !strings.HasSuffix(before.String(), "\n") {
			before.WriteByte('\n')
		}
		before.WriteString(l.Text)
		if !l.NoNewline {
			before.WriteByte('\n')
		}
	}
	at := 0 // in the new version
	for len(lines) > 0 {
		if lines[0].Op == ' ' {
			write(lines[0])
			lines, at = lines[1:], at+1
			continue
		}
		n := slices.IndexFunc(lines, func(l diff.Line) bool { return l.Op == ' ' })
		if n < 0 {
			n = len(lines)
		}
		run := lines[:n]
		added := len(slices.DeleteFunc(slices.Clone(run), func(l diff.Line) bool { return l.Op == '-' }))
		// A removal may lie just outside the lines that show it.
		near := slices.Contains(wanted[max(at-1, 0):at+added+1], true)
		for i, l := range run {
			whole := near && n <= maxRun
			if l.Op == '-' && (whole || near && added == 0 && i < maxRun) || l.Op == '+' && !whole && !wanted[l.New-1] {
				write(l)
			}
		}
		lines, at = lines[n:], at+added
	}
	if f.OldPath == "" && before.Len() > 0 {
		f.OldPath, f.OldMode = f.NewPath, f.NewMode
	}
	return newFile(f.File, before.String(), f.after)
}

// window returns the function around some lines with the comment above it or,
// if that is too long, their neighbourhood.
func window(code *source.File, s source.Span) source.Span {
	w := source.Span{From: min(s.From, code.Function(s.From).From), To: max(s.To, code.Function(s.To-1).To)}
	if w.Len() > maxRun {
		return source.Span{From: max(s.From-maxRun/4, 0), To: min(s.To+maxRun/4, len(code.Lines))}
	}
	for limit := w.From - maxRun/4; w.From > max(limit, 0) && !code.IsCode(w.From-1); {
		w.From--
	}
	return w
}
