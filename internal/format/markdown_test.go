package format

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestShortReviews(t *testing.T) { testOutcomes(t, "testdata/short_reviews.txt") }

func TestNotReviews(t *testing.T) { testOutcomes(t, "testdata/not_reviews.txt") }

// TestNotReviewsInWrappers gives the same outputs as the last message of an agent.
func TestNotReviewsInWrappers(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/not_reviews.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, wrapper := range []string{
		`{"type":"result","result":%s}`,
		`{"session_id":"s","response":%s}`,
		`{"type":"item.completed","item":{"type":"agent_message","text":%s}} {"type":"turn.completed"}`,
	} {
		for _, f := range archive.Files {
			for line := range strings.Lines(string(f.Data)) {
				quoted, _ := json.Marshal(strings.ReplaceAll(line, `\n`, "\n"))
				answer := fmt.Sprintf(wrapper, quoted)
				if r := Explain(answer, "auto"); r.Status == StatusOK {
					t.Errorf("%s\nwas read as a review:\n%s", answer, brief(r))
				}
			}
		}
	}
}

// testOutcomes reads each line of an archive, whose files are named for the outcome.
func testOutcomes(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		for line := range strings.Lines(string(f.Data)) {
			if r := Explain(strings.ReplaceAll(line, `\n`, "\n"), "auto"); outcome(r) != f.Name {
				t.Errorf("%sgot %s, want %s:\n%s", line, outcome(r), f.Name, brief(r))
			}
		}
	}
}

// TestRealComments measures how often a real review comment is known for a
// finding, when it is the whole answer and has no layout to go by. The comments
// are those of alibaba/aacr-bench, which are not part of this repository.
func TestRealComments(t *testing.T) {
	const path = "../../../shared/data/import/aacr/positive_samples.json"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Skipf("needs %s", path)
	}
	var pulls []struct{ Comments []struct{ Note string } }
	if err := json.Unmarshal(data, &pulls); err != nil {
		t.Fatal(err)
	}
	var total, clean, invalid, several, silently int
	for _, pull := range pulls {
		for _, c := range pull.Comments {
			total++
			if r, err := Read(c.Note, "auto"); err != nil {
				invalid++
			} else if len(r.Findings) == 0 {
				clean++
			} else if len(r.Findings) > 1 {
				several++
				if !r.Unsure {
					silently++
				}
			}
		}
	}
	t.Logf("%d comments: %d gave findings, %d were invalid, %d were clean", total, total-clean-invalid, invalid, clean)
	t.Logf("%d gave several findings, %d of them without being unsure", several, silently)
	if 100*clean > total || 20*invalid > total {
		t.Error("over 1% were read as clean, or over 5% as invalid")
	}
}
