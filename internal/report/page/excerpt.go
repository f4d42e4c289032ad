package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/report"
)

const (
	// mostLine is the most bytes that are kept of one line.
	mostLine = 1000
	// lineCost is added to each line's length, since it is lines that make a
	// browser slow.
	lineCost = 64
	// Of a diff that is too large, the lines this close to a defect or a comment
	// are kept, and of a longer range than mostRange only the end.
	nearby    = 8
	mostRange = 60
	// editsBudget is shared by the diffs of the reviewer's files, in bytes.
	editsBudget = 1 << 20
)

// An excerpt is a diff, or as much of it as fits.
type excerpt struct {
	Files []file `json:"files,omitempty"`
	// Text holds a patch in which no file was found.
	Text         string `json:"text,omitempty"`
	LinesLeftOut int    `json:"lines_left_out,omitempty"`
	FilesLeftOut int    `json:"files_left_out,omitempty"`
}

type file struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	// Note is such as "new file" or "binary".
	Note    string `json:"note,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Hunks   []hunk `json:"hunks,omitempty"`
	LeftOut int    `json:"left_out,omitempty"`
}

// A hunk's Old and New are the numbers of its next line on each side. Each of
// its lines starts with its operation.
type hunk struct {
	Old     int      `json:"old"`
	New     int      `json:"new"`
	Section string   `json:"section,omitempty"`
	Lines   []string `json:"lines"`
}

// excerptOf keeps about budget bytes from the top of a patch, and at most as many
// lines again from near the places, the earlier of them first.
func excerptOf(patch string, places []place, budget int) excerpt {
	files := diff.Parse(patch)
	if len(files) == 0 {
		return excerpt{Text: clip(patch, budget)}
	}
	near := map[string]map[int]bool{}
	room := budget / lineCost
	for _, p := range places {
		if near[p.File] == nil {
			near[p.File] = map[int]bool{}
		}
		lines, first := near[p.File], max(p.Start, p.End-mostRange)-nearby
		for n := 0; p.Start > 0 && room > 0 && n <= p.End-first+nearby; n++ {
			if !lines[first+n] {
				lines[first+n] = true
				room--
			}
		}
	}
	var e excerpt
	for _, f := range files {
		lines, named := near[f.Path()]
		shown := budget > 0 || named
		budget -= 4 * lineCost
		out := fileOf(f, mostLine, func(line int, text string) bool {
			budget -= min(len(text), mostLine) + lineCost
			return budget > 0 || lines[line]
		})
		e.LinesLeftOut += out.LeftOut
		if shown {
			e.Files = append(e.Files, out)
		} else {
			e.FilesLeftOut++
		}
	}
	return e
}

// editsOf returns the diffs of the reviewer's own files. Their lines are kept whole, since
// a prompt may have a paragraph on each.
func editsOf(r *report.Report) []file {
	if r.Diffs == nil {
		return nil
	}
	var edits []file
	diffs := r.Diffs()
	for _, d := range diffs {
		budget := max(editsBudget/len(diffs), leastShare)
		changed := diff.File{OldPath: d.File, NewPath: d.File, Hunks: d.Hunks}
		edit := fileOf(changed, budget, func(_ int, text string) bool {
			hasRoom := budget > 0
			budget -= len(text) + lineCost
			return hasRoom
		})
		edit.Note = cmp.Or(d.Note, edit.Note)
		edits = append(edits, edit)
	}
	return edits
}

// fileOf converts a file, and cuts its lines to width bytes. Keep is asked about each line
// in turn, with the number that it has, or that follows it, in the new file.
func fileOf(f diff.File, width int, keep func(line int, text string) bool) file {
	out := file{Path: f.Path(), Note: noteOf(f)}
	if f.OldPath != out.Path {
		out.OldPath = f.OldPath
	}
	for _, h := range f.Hunks {
		oldAt, newAt, open := h.OldStart, h.NewStart, false
		for _, line := range h.Lines {
			oldAt, newAt = max(oldAt, line.Old), max(newAt, line.New)
			if !keep(newAt, line.Text) {
				out.LeftOut, open = out.LeftOut+1, false
			} else {
				if !open {
					out.Hunks = append(out.Hunks, hunk{Old: oldAt, New: newAt, Section: clip(h.Section, mostLine)})
					open = true
				}
				last := &out.Hunks[len(out.Hunks)-1]
				last.Lines = append(last.Lines, string(line.Op)+clip(strings.TrimSuffix(line.Text, "\r"), width))
			}
			switch line.Op {
			case '+':
				newAt, out.Added = newAt+1, out.Added+1
			case '-':
				oldAt, out.Removed = oldAt+1, out.Removed+1
			default:
				oldAt, newAt = oldAt+1, newAt+1
			}
		}
	}
	return out
}

func noteOf(f diff.File) string {
	var notes []string
	switch {
	case f.OldPath == "":
		notes = append(notes, "new file")
	case f.NewPath == "":
		notes = append(notes, "deleted")
	case f.Copy:
		notes = append(notes, "copied from "+f.OldPath)
	case f.OldPath != f.NewPath:
		notes = append(notes, "renamed from "+f.OldPath)
	}
	if f.OldMode != 0 && f.NewMode != 0 && f.OldMode != f.NewMode {
		notes = append(notes, fmt.Sprintf("mode %o → %o", f.OldMode, f.NewMode))
	}
	if f.Binary {
		notes = append(notes, "binary")
	}
	hasCRLF := func(h diff.Hunk) bool { return len(h.Lines) > 0 && strings.HasSuffix(h.Lines[0].Text, "\r") }
	if slices.ContainsFunc(f.Hunks, hasCRLF) {
		notes = append(notes, "CRLF")
	}
	return strings.Join(notes, ", ")
}
