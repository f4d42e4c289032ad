// Package draft holds fixtures that a program has made and a person has yet to
// check, and writes them into a suite.
package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// A Draft is a fixture that is not written yet.
type Draft struct {
	// Name is the wanted name, below the fixtures folder.
	Name string
	// Diff is "" for a fixture that only a recorded reviewer can use.
	Diff string
	// Fix is the patch that repaired the defect, or "".
	Fix string
	// Base holds the files before the change, by path.
	Base map[string]BaseFile
	fixture.Labels
	// Origin says where the fixture came from, and Checks what a person should
	// look at. Both go into expected.yaml as comments, a line for each.
	Origin, Checks []string
	// Twin is the same change without the defect, or nil. It is named after
	// this fixture.
	Twin *Draft

	// doubts are those of Checks that a look at the labels answers.
	doubts []string
	// stored is the fixture of a suite that the draft was read from, or nil.
	stored *fixture.Fixture
}

// A BaseFile is a file of a fixture's base folder.
type BaseFile struct {
	Text       string
	Executable bool
}

// AddBase puts a file's old version into the base, unless the change creates it.
func (d *Draft) AddBase(f diff.File, text string) {
	if f.OldPath == "" {
		return
	}
	if d.Base == nil {
		d.Base = map[string]BaseFile{}
	}
	d.Base[f.OldPath] = BaseFile{text, f.OldMode == diff.ModeExecutable}
}

// Check adds something for a person to look at.
func (d *Draft) Check(format string, args ...any) {
	if check := fmt.Sprintf(format, args...); !slices.Contains(d.Checks, check) {
		d.Checks = append(d.Checks, check)
	}
}

// Doubt adds a check that must be settled before the fixture counts.
func (d *Draft) Doubt(format string, args ...any) {
	d.Check(format, args...)
	d.doubts = append(d.doubts, fmt.Sprintf(format, args...))
	d.Draft = true
}

// Settle takes back the doubts, as someone has looked at the labels. Other checks,
// such as a warning of a secret, stay.
func (d *Draft) Settle() {
	d.Checks = slices.DeleteFunc(d.Checks, func(check string) bool { return slices.Contains(d.doubts, check) })
	d.Draft, d.doubts = false, nil
}

// Advise adds a check that does not make a draft, and that settling takes back too.
func (d *Draft) Advise(check string) {
	d.Checks, d.doubts = append(d.Checks, check), append(d.doubts, check)
}

// Describe gives an entry its description, and the kind that it tells of.
func Describe(e *fixture.Entry, description string) {
	e.Description = description
	if kind := message.Kind(description); kind != "" {
		e.Tags = []string{kind}
	}
}

// checksHeading starts the checks among the comments of expected.yaml.
const checksHeading = "#\n# To check:\n"

// labelsFile returns the text of expected.yaml.
func (d *Draft) labelsFile() []byte {
	return append([]byte(comments(d.Origin, d.Checks)), fixture.Marshal(d.Labels)...)
}

func comments(origin, checks []string) string {
	var b strings.Builder
	for _, line := range origin {
		b.WriteString("# " + plain.Line(line) + "\n")
	}
	if len(checks) > 0 {
		b.WriteString(checksHeading)
	}
	for _, line := range checks {
		b.WriteString("# - " + plain.Line(line) + "\n")
	}
	return b.String()
}

// firstSentence does not end at an initial, as in "J. Doe".
var firstSentence = regexp.MustCompile(`(?s)^.*?(?:\S\S\. |$)`)

// Slug makes a folder's name from the first words of text, or returns "".
func Slug(text string) string {
	const maxLength = 40
	first := firstSentence.FindString(text)
	words := strings.FieldsFunc(strings.ToLower(first), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	slug := ""
	for _, w := range words {
		if w == "a" || w == "an" || w == "the" {
			continue
		}
		if len(slug)+len(w) > maxLength {
			break
		}
		slug += w + "-"
	}
	return strings.TrimSuffix(slug, "-")
}

// Shown returns the ranges of a new file's lines that its hunks show.
func Shown(f diff.File) []fixture.Lines {
	var ranges []fixture.Lines
	for _, h := range f.Hunks {
		if _, n := h.Counts(); n > 0 {
			ranges = append(ranges, fixture.Lines{Start: h.NewStart, End: h.NewStart + n - 1})
		}
	}
	return ranges
}

// Within cuts lines down to the part that the first fitting hunk of the file
// shows. The result is zero if none does.
func Within(f diff.File, lines fixture.Lines) fixture.Lines {
	ranges := Shown(f)
	i := slices.IndexFunc(ranges, func(r fixture.Lines) bool { return r.Start <= lines.End && lines.Start <= r.End })
	if i < 0 {
		return fixture.Lines{}
	}
	return fixture.Lines{Start: max(lines.Start, ranges[i].Start), End: min(lines.End, ranges[i].End)}
}

// Locate returns the place in a change of a comment on some lines of a file,
// which are those of the old version if onOld is set. The place has no lines if
// the hunks do not show them. ok is false if the file is not in the change.
func Locate(files []diff.File, path string, lines fixture.Lines, onOld bool) (place fixture.Place, ok bool) {
	i := slices.IndexFunc(files, func(f diff.File) bool { return f.NewPath == path || f.OldPath == path })
	if i < 0 {
		return place, false
	}
	lines = fixture.Lines{Start: min(lines.Start, lines.End), End: max(lines.Start, lines.End)}
	if onOld {
		lines = inPlaceOf(files[i], lines.End)
	}
	return fixture.Place{File: files[i].Path(), Lines: Within(files[i], lines)}, true
}

// inPlaceOf returns the new lines on either side of where an old line stood.
func inPlaceOf(f diff.File, old int) fixture.Lines {
	for _, h := range f.Hunks {
		next := h.NewStart
		for _, l := range h.Lines {
			if l.Old == old && old > 0 {
				return fixture.Lines{Start: max(next-1, 1), End: next}
			}
			if l.Op != '-' {
				next++
			}
		}
	}
	return fixture.Lines{}
}
