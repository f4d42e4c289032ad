package edits

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// joinRenames makes one file of a deleted one and the new one that is most like
// it. Taken apart, every line of both would be an edit, and the removal of any
// line that the reviewer needs a culprit.
func joinRenames(files []*file) []*file {
	canJoin := func(f *file) bool {
		text := f.old.Text + f.now.Text
		return len(text) <= maxSplit && snapshot.IsText(text) && !snapshot.NamedLikeSecret(f.name)
	}
	for _, gone := range slices.Clone(files) {
		if !gone.now.Absent || !canJoin(gone) {
			continue
		}
		var best *file
		most := 0.5
		for _, f := range files {
			if !f.old.Absent || !canJoin(f) {
				continue
			}
			if alike := likeness(gone.old.Text, f.now.Text); alike > most {
				best, most = f, alike
			}
		}
		if best != nil {
			best.from, best.old = gone.name, gone.old
			files = slices.DeleteFunc(files, func(f *file) bool { return f == gone })
		}
	}
	return files
}

// addRenamed adds the edits within a renamed file, and its new name as one more.
func (s *Set) addRenamed(f *file) {
	if !s.addLines(f) {
		s.files = append(s.files, f)
	}
	if ending(f.old.Text) != ending(f.now.Text) {
		f.endings = s.add(edit{file: f.name, text: newEndings})
	}
	f.end = s.add(edit{file: f.name, text: "(renamed from " + f.from + ")"}) + 1
}

// place puts a file without the reverted edits among a variant's files.
func (f *file) place(files map[string]mirror.File, reverted []bool) {
	files[f.name] = f.render(reverted)
	if f.from != "" && reverted[f.end-1] {
		files[f.from], files[f.name] = files[f.name], mirror.File{Absent: true}
	}
}
