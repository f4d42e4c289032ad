package diff

import (
	"regexp"
	"strings"
)

// startsSection and maxSection are git's defaults.
var startsSection = regexp.MustCompile(`^[A-Za-z_$]`)

const maxSection = 80

// NameSections sets the Section of each hunk as git does: to the last line above the hunk
// that starts with a letter, "_" or "$". The hunks are in order, and before is the old text.
func NameSections(hunks []Hunk, before string) {
	lines := strings.Split(before, "\n")
	next, section := 0, ""
	for i := range hunks {
		for ; next < hunks[i].OldStart-1; next++ {
			if line := lines[next]; startsSection.MatchString(line) {
				section = strings.TrimSpace(strings.ToValidUTF8(line[:min(len(line), maxSection)], ""))
			}
		}
		hunks[i].Section = section
	}
}
