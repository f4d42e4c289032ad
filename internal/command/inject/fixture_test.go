package inject

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/diff"
)

func TestHunksNameTheirFunction(t *testing.T) {
	const body = "    a()\n    b()\n    c()\n    d()\n    end()\n"
	for head, want := range map[string]string{
		"import os\ndef save(row): \r\n# note\n": "def save(row):",
		"# note\n":                               "",
		"x" + strings.Repeat("é", 50) + "\n":     "x" + strings.Repeat("é", 39),
	} {
		hunks := withHunks(diff.File{}, head+body, head+strings.Replace(body, "end", "stop", 1)).Hunks
		if got := hunks[0].Section; got != want {
			t.Errorf("%q: got %q, want %q", head, got, want)
		}
	}
}
