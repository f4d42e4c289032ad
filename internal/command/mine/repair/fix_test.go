package repair

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
)

func TestReadRefuses(t *testing.T) {
	h := gittest.New(t, gittest.Step{Message: "Start",
		Files: gittest.Files{"users.py": "a = 1\n", "test_users.py": "def test_a():\n    run()\n"}},
		gittest.Step{Message: "Docs",
			Files: gittest.Files{"README.md": "Text\n", "users.py": "a = 1\n# note\n", "test_teams.py": "assert 1\n",
				"test_users.py": "def test_a():\n    run()\n\n\ndef test_b():\n    walk()\n"}})
	for rev, want := range map[string]string{"HEAD": "fixes no code", "HEAD^": "root commit", "nope": "no such commit",
		"--all": "no such commit", "HEAD^..HEAD": "no such commit"} {
		if _, err := Read(t.Context(), h.Repo, rev); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", rev, err, want)
		}
	}
}
