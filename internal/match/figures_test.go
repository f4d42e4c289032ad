package match

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/review"
)

// A bug is an item of testdata/bugs.yaml.
type bug struct {
	File, Change, Fix, Description string
	Start                          int
	Lines                          fixture.Lines
	Hits, Others                   []struct {
		Line    int
		Message string
	}
}

func readBugs(t testing.TB) []bug {
	t.Helper()
	data, err := os.ReadFile("testdata/bugs.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var bugs []bug
	if err := yaml.Unmarshal(data, &bugs); err != nil {
		t.Fatal(err)
	}
	return bugs
}

func (b *bug) fixture() *fixture.Fixture {
	header := fmt.Sprintf("--- a/%[1]s\n+++ b/%[1]s\n@@ -%[2]d +%[2]d @@\n", b.File, b.Start)
	added := "+" + strings.ReplaceAll(strings.TrimSuffix(b.Change, "\n"), "\n", "\n+") + "\n"
	f := &fixture.Fixture{Files: []string{b.File}, Diff: header + added, Fix: header + b.Fix}
	f.MustFlag = []fixture.Entry{{ID: "1", Place: fixture.Place{File: b.File, Lines: b.Lines},
		Description: b.Description}}
	return f
}

// The bounds are just beyond what this set gives, so that a loss shows. Its messages are
// shorter than real ones, and score lower. tools/realbugs measures the real figures.
func TestFiguresOnSmallBugs(t *testing.T) {
	type count struct{ hits, credited, others, wrong int }
	var withLines, inProse count
	var verdicts, uncertain, sureAndWrong int
	for _, b := range readBugs(t) {
		target := matcher.Prepare(b.fixture())
		for k, comment := range append(b.Hits, b.Others...) {
			for _, c := range []*count{&withLines, &inProse} {
				r := Review{Findings: []review.Finding{{File: b.File, LineStart: comment.Line,
					Message: comment.Message}}}
				if c == &inProse {
					r.Findings[0].LineStart, r.Lacks = 0, []string{"lines"}
				}
				catch, hit := target.Match(r, nil).MustFlag[0], k < len(b.Hits)
				c.hits, c.credited = c.hits+one(hit), c.credited+one(hit && catch.Caught)
				c.others, c.wrong = c.others+one(!hit), c.wrong+one(!hit && catch.Caught)
				verdicts++
				uncertain += one(catch.Uncertain)
				sureAndWrong += one(catch.Caught != hit && !catch.Uncertain)
				if catch.Caught != hit {
					t.Logf("line %d, %q: %s", r.Findings[0].LineStart, comment.Message, catch.Why)
				}
			}
		}
	}
	for _, figure := range []struct {
		name               string
		n, of, least, most int
	}{
		{"credited, with lines", withLines.credited, withLines.hits, 80, 100},
		{"credited, without", inProse.credited, inProse.hits, 65, 100},
		{"other remarks credited", withLines.wrong + inProse.wrong, withLines.others + inProse.others, 0, 10},
		{"uncertain", uncertain, verdicts, 0, 50},
		{"wrong and sure", sureAndWrong, verdicts, 0, 4},
	} {
		if percent := 100 * figure.n / figure.of; percent < figure.least || percent > figure.most {
			t.Errorf("%s: %d of %d; want %d%% to %d%%", figure.name, figure.n, figure.of, figure.least, figure.most)
		} else {
			t.Logf("%s: %d of %d", figure.name, figure.n, figure.of)
		}
	}
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func TestAnEmptyDescriptionDoesNoWorseThanNone(t *testing.T) {
	for _, b := range readBugs(t) {
		for _, comment := range b.Hits {
			caught := func(description, fix string) bool {
				f := b.fixture()
				f.MustFlag[0].Description, f.Fix = description, fix
				findings := []review.Finding{{File: b.File, LineStart: comment.Line, Message: comment.Message}}
				return matcher.Match(f, findings, nil, nil).MustFlag[0].Caught
			}
			for _, fix := range []string{"", b.fixture().Fix} {
				if caught("", fix) && !caught("Security patch for CVE-2031-10001", fix) {
					t.Errorf("%q is lost", comment.Message)
				}
			}
			const thanks = "Applying the patch from PRJ-51, with thanks to everyone on the mailing list who " +
				"helped over the winter"
			if fix := b.fixture().Fix; caught("", fix) && !caught(thanks, fix) {
				t.Errorf("%q is lost to a long message", comment.Message)
			}
		}
	}
}

// BenchmarkReview scores an answer of about 2 KB against a fixture that has a fix.
func BenchmarkReview(b *testing.B) {
	bugs := readBugs(b)
	var r Review
	for _, bug := range bugs[:5] {
		for _, c := range append(bug.Hits, bug.Others...) {
			r.Findings = append(r.Findings, review.Finding{File: bugs[0].File, LineStart: c.Line, Message: c.Message})
		}
	}
	target := matcher.Prepare(bugs[0].fixture())
	for b.Loop() {
		target.Match(r, nil)
	}
}
