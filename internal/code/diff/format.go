package diff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Format writes files as git would, with true counts. It does not use Raw.
func Format(files ...File) string {
	var b strings.Builder
	for _, f := range files {
		f.writeHeader(&b)
		for _, h := range f.Hunks {
			h.write(&b)
		}
	}
	return b.String()
}

func (f File) writeHeader(b *strings.Builder) {
	before, after := quote("a/"+cmp.Or(f.OldPath, f.NewPath)), quote("b/"+f.Path())
	fmt.Fprintf(b, "diff --git %s %s\n", before, after)
	switch {
	case f.OldPath == "":
		before = devNull
		fmt.Fprintf(b, "new file mode %06o\n", cmp.Or(f.NewMode, ModeFile))
	case f.NewPath == "":
		after = devNull
		fmt.Fprintf(b, "deleted file mode %06o\n", cmp.Or(f.OldMode, ModeFile))
	default:
		if f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode {
			fmt.Fprintf(b, "old mode %06o\nnew mode %06o\n", f.OldMode, f.NewMode)
		}
		if f.OldPath != f.NewPath {
			verb := "rename"
			if f.Copy {
				verb = "copy"
			}
			fmt.Fprintf(b, "%s from %s\n%[1]s to %[3]s\n", verb, quote(f.OldPath), quote(f.NewPath))
		}
	}
	switch {
	case f.Binary:
		fmt.Fprintf(b, "Binary files %s and %s differ\n", before, after)
	case len(f.Hunks) > 0:
		fmt.Fprintf(b, "--- %s\n+++ %s\n", delimit(before), delimit(after))
	}
}

// delimit ends a name that holds a space with a tab, as patch expects.
func delimit(name string) string {
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// quote quotes a path as git does, but leaves non-ASCII letters readable.
func quote(path string) string {
	special := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == 0x7f }
	if !strings.ContainsFunc(path, special) {
		return path
	}
	out := []byte{'"'}
	for _, c := range []byte(path) {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ' || c >= 0x7f:
			out = fmt.Appendf(out, `\%03o`, c)
		default:
			out = append(out, c)
		}
	}
	return string(out) + `"`
}

func (h Hunk) write(b *strings.Builder) {
	before, after := h.Counts()
	fmt.Fprintf(b, "@@ -%s +%s @@", span{h.OldStart, before}, span{h.NewStart, after})
	if h.Section != "" {
		b.WriteString(" " + h.Section)
	}
	b.WriteByte('\n')
	for _, l := range h.Lines {
		b.WriteByte(l.Op)
		b.WriteString(l.Text)
		b.WriteByte('\n')
		if l.NoNewline {
			b.WriteString("\\ No newline at end of file\n")
		}
	}
}

func (s span) String() string {
	if s.count == 1 {
		return strconv.Itoa(s.start)
	}
	return fmt.Sprintf("%d,%d", s.start, s.count)
}
