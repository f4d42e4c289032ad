package diff

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
)

// Apply returns the file after the change, given the file before it. A hunk
// with wrong line numbers goes to the nearest place where it fits. Line endings
// and trailing blanks need not agree; added lines take the file's endings if
// the patch has others.
func (f File) Apply(old string) (string, error) {
	if f.Binary {
		return "", fmt.Errorf("%s: the change is binary, and cannot be applied", f.Path())
	}
	src := source{lines: slices.Collect(strings.Lines(old))}
	var out strings.Builder
	out.Grow(len(old))
	// A line's newline waits for the next line, since the last may have none.
	open := false
	emit := func(line string) {
		if open {
			out.WriteByte('\n')
		}
		out.WriteString(line)
		open = !strings.HasSuffix(line, "\n")
	}
	at, drift := 0, 0
	for n, h := range f.Hunks {
		var want []string
		for _, l := range h.Lines {
			if l.Op != '+' {
				want = append(want, l.Text)
			}
		}
		stated := firstOf(h.OldStart, len(want)) - 1
		found, ok := src.find(want, at, stated+drift)
		if !ok {
			return "", fmt.Errorf("%s: hunk %d does not apply: the file does not have its lines, "+
				"at line %d or elsewhere", f.Path(), n+1, stated+1)
		}
		drift = found - stated
		for ; at < found; at++ {
			emit(src.lines[at])
		}
		fileCRLF := len(want) > 0 && strings.HasSuffix(src.lines[at], "\r\n")
		patchCRLF := len(want) > 0 && strings.HasSuffix(want[0], "\r")
		for _, l := range h.Lines {
			switch {
			case l.Op == ' ':
				emit(src.lines[at])
				at++
			case l.Op == '-':
				at++
			case l.NoNewline:
				emit(l.Text)
			case fileCRLF && !patchCRLF:
				emit(strings.TrimSuffix(l.Text, "\r") + "\r\n")
			case patchCRLF && !fileCRLF && !strings.Contains(src.lines[found], "\r"):
				emit(strings.TrimSuffix(l.Text, "\r") + "\n")
			default:
				emit(l.Text + "\n")
			}
		}
	}
	for _, line := range src.lines[at:] {
		emit(line)
	}
	return out.String(), nil
}

// A source is a file in which hunks are looked for.
type source struct {
	lines []string
	// sums[i] is a rolling hash of the first i lines, made on the first search.
	// It keeps a search linear in a file whose lines repeat.
	sums []uint64
	seed maphash.Seed
}

const hashBase = 1099511628211

func bare(line string) string { return strings.TrimRight(line, " \t\r\n") }

// find returns the index, from lowest on and nearest to hint, where want stands.
func (s *source) find(want []string, lowest, hint int) (int, bool) {
	highest := len(s.lines) - len(want)
	if highest < lowest {
		return 0, false
	}
	fits := func(at int) bool {
		return slices.EqualFunc(s.lines[at:at+len(want)], want, func(a, b string) bool { return bare(a) == bare(b) })
	}
	hint = min(max(hint, lowest), highest)
	if fits(hint) {
		return hint, true
	}
	if s.sums == nil {
		s.seed = maphash.MakeSeed()
		s.sums = make([]uint64, len(s.lines)+1)
		for i, line := range s.lines {
			s.sums[i+1] = s.sums[i]*hashBase + maphash.String(s.seed, bare(line))
		}
	}
	sum, power := uint64(0), uint64(1)
	for _, line := range want {
		sum, power = sum*hashBase+maphash.String(s.seed, bare(line)), power*hashBase
	}
	for d := 1; hint-d >= lowest || hint+d <= highest; d++ {
		for _, at := range [...]int{hint - d, hint + d} {
			if at >= lowest && at <= highest && s.sums[at+len(want)]-s.sums[at]*power == sum && fits(at) {
				return at, true
			}
		}
	}
	return 0, false
}
