// Package diff reads, applies, computes and writes unified diffs. It reads them
// as people really save them, and so never fails: text that is no part of a
// patch is passed over.
package diff

// The modes that git records.
const (
	ModeFile       uint32 = 0o100644
	ModeExecutable uint32 = 0o100755
	ModeSymlink    uint32 = 0o120000
	ModeSubmodule  uint32 = 0o160000
)

// A File is the change to one file.
type File struct {
	// OldPath is "" for a created file and NewPath for a deleted one, never
	// both. They have no a/ or b/ prefix. They come from the patch and may
	// point anywhere: check them before using them on a disk.
	OldPath, NewPath string
	// OldMode and NewMode are git's modes, such as ModeFile, or 0 where the
	// patch gives none.
	OldMode, NewMode uint32
	// Copy says that OldPath still exists after the change. Otherwise two
	// different paths are a rename.
	Copy   bool
	Binary bool
	Hunks  []Hunk
	// Raw is this file's part of the patch, without colour codes.
	Raw string
}

// Path returns the file's name after the change, or the name of a deleted file.
func (f File) Path() string {
	if f.NewPath == "" {
		return f.OldPath
	}
	return f.NewPath
}

// A Hunk is a run of changed lines with their context.
type Hunk struct {
	// OldStart and NewStart are as in the header: the hunk's first line or, on
	// a side where it has no line, the line before it.
	OldStart, NewStart int
	// Section is the text after the second @@.
	Section string
	Lines   []Line
}

// Counts returns how many lines the hunk has in the old and in the new file.
func (h Hunk) Counts() (before, after int) {
	for _, l := range h.Lines {
		if l.Op != '+' {
			before++
		}
		if l.Op != '-' {
			after++
		}
	}
	return before, after
}

// A Line is one line of a hunk.
type Line struct {
	// Op is ' ', '+' or '-'.
	Op byte
	// Text has no final \n. It ends in \r where the file, and not the whole
	// patch, has CRLF line endings.
	Text string
	// Old and New count from 1, and are 0 on the side that lacks the line.
	Old, New int
	// NoNewline marks the last line of a file that does not end in a newline.
	NoNewline bool
}

// number fills in the line numbers from the hunk's starts.
func (h *Hunk) number() {
	before, after := max(h.OldStart, 1), max(h.NewStart, 1)
	for i := range h.Lines {
		l := &h.Lines[i]
		if l.Op != '+' {
			l.Old = before
			before++
		}
		if l.Op != '-' {
			l.New = after
			after++
		}
	}
}
