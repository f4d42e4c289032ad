package format

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// A realReview is a review in Markdown with the findings that a model read in it.
type realReview struct {
	Repo     string
	Markdown struct {
		Text     string
		Findings []struct {
			File string
			Line int
		}
	}
}

// A readingTally counts how a set of reviews was read.
type readingTally struct {
	reviews, exact, withinOne  int
	findings, lost, added      int
	files, filesRead           int
	unsureRight, unsureMisread int
	sureOffByMore              int
}

func (t *readingTally) add(want realReview, got Review) {
	gap := len(got.Findings) - len(want.Markdown.Findings)
	t.reviews++
	t.findings += len(want.Markdown.Findings)
	t.lost += max(-gap, 0)
	t.added += max(gap, 0)
	near := -1 <= gap && gap <= 1
	if near {
		t.withinOne++
	}
	switch {
	case got.Unsure && gap == 0:
		t.unsureRight++
	case got.Unsure:
		t.unsureMisread++
	case !near:
		t.sureOffByMore++
	}
	if gap != 0 {
		return
	}
	t.exact++
	for i, f := range want.Markdown.Findings {
		if f.File == "" {
			continue
		}
		t.files++
		if slices.ContainsFunc(got.Places(i), func(p Place) bool { return path.Base(p.File) == path.Base(f.File) }) {
			t.filesRead++
		}
	}
}

// TestRealReviews measures the reading of 96 model-written reviews of changes to
// six public projects, which are not part of this repository. The rules were
// developed on three of the projects.
func TestRealReviews(t *testing.T) {
	const source = "../../../shared/data/real-bugs/cases.jsonl"
	data, err := os.ReadFile(source)
	if err != nil {
		t.Skipf("needs %s", source)
	}
	var developed, heldOut readingTally
	for line := range strings.Lines(string(data)) {
		var want realReview
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		got, _ := Read(want.Markdown.Text, "auto") // an error counts as no findings
		if slices.Contains([]string{"axios/axios", "gin-gonic/gin", "pallets/werkzeug"}, want.Repo) {
			developed.add(want, got)
		} else {
			heldOut.add(want, got)
		}
	}
	t.Logf("developed on: %+v", developed)
	t.Logf("held out:     %+v", heldOut)
	if n := developed.sureOffByMore + heldOut.sureOffByMore; 20*n > developed.reviews+heldOut.reviews {
		t.Errorf("%d reviews were read as sure with a count that is off by more than one; want at most 5%%", n)
	}
}
