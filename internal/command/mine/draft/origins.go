package draft

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

// These start the comments of expected.yaml in which a commit's hash follows.
const (
	// IntroducedLabel and SuspectedLabel name the commit that brought in a mined defect.
	IntroducedLabel = "Introduced by: "
	SuspectedLabel  = "Perhaps introduced by: "
	// RealLabel names the commit that the twin of an injected fixture shows.
	RealLabel = "Made by reviewtest inject: the real commit "
)

// Origins holds the Origin of each fixture of a suite, by its folder.
type Origins map[string][]string

// ReadOrigins reads the comments of a suite's fixtures, also of those that do not load.
// What cannot be read is for lint to report.
func ReadOrigins(suite string) Origins {
	origins := Origins{}
	root := filepath.Join(suite, fixture.Folder) + "/" // with the slash, a link is followed
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == fixture.LabelsFile && entry.Type().IsRegular() {
			origins[filepath.Dir(path)], _ = ReadComments(path)
		}
		return nil
	})
	return origins
}

// CommitAfter returns the hash that follows a label in an Origin, and the rest of that
// line. The hash is "" if there is none.
func CommitAfter(label string, origin []string) (hash, rest string) {
	for _, line := range origin {
		if text, ok := strings.CutPrefix(line, label); ok {
			hash, rest, _ = strings.Cut(text, " ")
			return strings.TrimSuffix(hash, ","), rest
		}
	}
	return "", ""
}

// Faulty returns the commits that brought in a mined defect or may have, each with the
// first folder that says so.
func (o Origins) Faulty() map[string]string {
	faulty := map[string]string{}
	for folder, origin := range o {
		for _, label := range []string{IntroducedLabel, SuspectedLabel} {
			if hash, _ := CommitAfter(label, origin); hash != "" && (faulty[hash] == "" || folder < faulty[hash]) {
				faulty[hash] = folder
			}
		}
	}
	return faulty
}

// An UncleanTwin is the twin of an injected fixture whose commit is a faulty one.
type UncleanTwin struct {
	// Folder is the twin's, and Mined that of the fixture with the commit's own defect.
	Folder, Mined string
}

// UncleanTwins returns those of the suite, in no order.
func (o Origins) UncleanTwins() []UncleanTwin {
	faulty := o.Faulty()
	var twins []UncleanTwin
	for folder, origin := range o {
		if hash, _ := CommitAfter(RealLabel, origin); faulty[hash] != "" {
			twins = append(twins, UncleanTwin{Folder: folder, Mined: faulty[hash]})
		}
	}
	return twins
}

// Note says what is wrong, and what to do.
func (t UncleanTwin) Note() string {
	return fmt.Sprintf("%s is taken as clean, but the defect of %s is traced to its commit; remove the twin's folder",
		t.Folder, t.Mined)
}
