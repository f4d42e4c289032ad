package diff

import (
	"strings"
	"testing"
)

func TestNameSections(t *testing.T) {
	const body = "    a()\n    b()\n    c()\n    d()\n    end()\n"
	for head, want := range map[string]string{
		"import os\ndef save(row): \r\n# note\n": "def save(row):",
		"# note\n":                               "",
		"x" + strings.Repeat("é", 50) + "\n":     "x" + strings.Repeat("é", 39),
	} {
		hunks := Between(head+body, head+strings.Replace(body, "end", "stop", 1), 3)
		NameSections(hunks, head+body)
		if got := hunks[0].Section; got != want {
			t.Errorf("%q: got %q, want %q", head, got, want)
		}
	}
}
