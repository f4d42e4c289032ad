package mine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// rejectedFile, in the fixtures folder, lists the fixes that a person has refused.
// Each line has a full hash, and then any text.
const rejectedFile = "rejected.txt"

const rejectedHeading = "# Fixes that reviewtest mine does not offer again. Remove a line to have it offered.\n"

func rejectedPath(suite string) string { return filepath.Join(suite, fixture.Folder, rejectedFile) }

func readRejected(suite string) (string, error) {
	text, err := textfile.Read(rejectedPath(suite), fixture.MaxDiff)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the rejected fixes: %w", err)
	}
	return text, nil
}

// rememberRejected adds a fix to the rejected ones, and returns what takes that back.
func rememberRejected(suite, hash, subject string) (undo func() error, err error) {
	path := rejectedPath(suite)
	before, err := readRejected(suite)
	if err != nil {
		return nil, err
	}
	text := rejectedHeading
	undo = func() error { return os.Remove(path) }
	if before != "" {
		text = strings.TrimSuffix(before, "\n") + "\n"
		undo = func() error { return textfile.Replace(path, []byte(before)) }
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return undo, textfile.Replace(path, []byte(text+hash+" "+plain.Line(subject)+"\n"))
}

// KnownFixes returns the hashes of the rejected fixes, and those that the comments of
// the suite's fixtures give as their fixes.
func KnownFixes(suite string) (map[string]bool, error) {
	rejected, err := readRejected(suite)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for line := range strings.Lines(rejected) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
			known[words[0]] = true
		}
	}
	for _, origin := range draft.ReadOrigins(suite) {
		if hash, _ := fixOf(origin); hash != "" {
			known[hash] = true
		}
	}
	return known, nil
}

// fixOf returns the fix that a fixture's comments name. The hash is "" if they name none.
func fixOf(origin []string) (hash, subject string) {
	return draft.CommitAfter(carve.FixLabel, origin)
}
