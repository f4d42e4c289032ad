package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/lang"
	"github.com/reviewtest/reviewtest/internal/command/inject/syntax"
	"github.com/reviewtest/reviewtest/internal/fixture"
)

// A Broken is the new version of a file with a defect in it.
type Broken struct {
	Text string
	// Lines are where the defect is, the likeliest place first. RealLines are the
	// same places in the version without the defect.
	Lines, RealLines []fixture.Lines
}

// Apply puts a defect that Find returned into the file. It returns nil if the
// result would not compile, would leave a name unused, or has a diff that does not
// show the defect.
func (c *Change) Apply(d *Defect) *Broken {
	edits := sorted(d.edits)
	for i := 1; i < len(edits); i++ {
		if edits[i].start < edits[i-1].end {
			return nil
		}
	}
	broken := syntax.Parse(c.file.Path, apply(c.file.Text, edits))
	if broken == nil {
		return nil
	}
	imports, ok := c.unusedImports(broken, edits)
	if !ok {
		return nil
	}
	if len(imports) > 0 {
		edits = sorted(slices.Concat(edits, imports))
		broken = syntax.Parse(c.file.Path, apply(c.file.Text, edits))
	}
	if broken == nil {
		return nil
	}
	text := broken.Text
	if broken.Is(lang.Go) {
		text, ok = c.finishGo(broken)
		if !ok {
			return nil
		}
	}
	linesOf := func(s syntax.Span) fixture.Lines {
		return fixture.Lines{Start: broken.LineAt(moved(s.Start(), edits)), End: broken.LineAt(moved(s.End()-1, edits))}
	}
	v := viewOf(c.before, text)
	for _, span := range slices.Concat(d.at, d.proof) {
		if span.Len() > 0 && !v.shows(linesOf(span)) {
			return nil
		}
	}
	b := &Broken{Text: text}
	for _, span := range d.at {
		if lines := linesOf(span); !slices.Contains(b.Lines, lines) {
			b.Lines = append(b.Lines, lines)
			b.RealLines = append(b.RealLines, fixture.Lines{Start: span.FirstLine(), End: span.LastLine()})
		}
	}
	// A defect that undoes the commit's own change is in no added line.
	for line := b.Lines[0].Start; line <= b.Lines[0].End; line++ {
		if v.ops[line] == '+' {
			return b
		}
	}
	return nil
}

// Key returns the same text for defects that break the same code in the same
// way, as in a commit and its cherry-pick.
func (c *Change) Key(d *Defect) string {
	var b strings.Builder
	for line := d.at[0].FirstLine(); line <= d.at[0].LastLine(); line++ {
		b.WriteString(squeeze(c.file.Line(line)))
	}
	return d.Kind + " " + b.String()
}

func sorted(edits []edit) []edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b edit) int { return cmp.Compare(a.start, b.start) })
}
