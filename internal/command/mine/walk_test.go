package mine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/command/mine/carve"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/console"
)

// shop returns an adder for a history with two fixes. The second says nothing, and so
// makes a draft.
func shop(t *testing.T) Adder {
	const find, last = "def find(db, name):\n    return db.run('SELECT %s' % name)\n",
		"def last(rows):\n    return rows[9]\n"
	h := gittest.New(t,
		gittest.Step{Message: "Start", Files: gittest.Files{"README.md": "Shop\n"}},
		gittest.Step{Message: "Search", Files: gittest.Files{"find.py": find}},
		gittest.Step{Message: "Rows", Files: gittest.Files{"last.py": last}},
		gittest.Step{Message: "Fix SQL injection in the search",
			Files: gittest.Files{"find.py": strings.Replace(find, "%s' % name", "?', name", 1)}},
		gittest.Step{Message: "Fix it", Files: gittest.Files{"last.py": strings.Replace(last, "9", "-1", 1)}})
	return Adder{Suite: t.TempDir(), Repo: h.Dir, Env: h.Env, Options: carve.Options{Twin: true}}
}

// press runs mine for a person who types the keys, and returns what they are shown.
func press(t *testing.T, a Adder, top int, keys string) string {
	t.Helper()
	var out strings.Builder
	c := console.New(&out, nil)
	// One byte a read, as a person types.
	user := Dialogue{Out: c, In: iotest.OneByteReader(strings.NewReader(keys)), Status: &out, Person: true}
	if _, err := a.Mine(t.Context(), Search{Top: top}, user); err != nil {
		t.Fatal(err)
	}
	if err := c.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// summary gives a line for each fixture: whether it is a draft, and its description.
func summary(suite string) string {
	var lines []string
	for _, f := range loadSound(suite) {
		line := slices.Concat(f.MustFlag, f.MustNotFlag)[0].Description
		if f.Draft {
			line = "draft: " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

const injection = "SQL injection in the search.\nSQL injection in the search."

func TestWalkKeepsAndRemembersRejections(t *testing.T) {
	a := shop(t)
	shown := press(t, a, 0, "rukr")
	for _, want := range []string{">   2 +    return db.run('SELECT %s' % name)", "Fix SQL injection in the search"} {
		if !strings.Contains(shown, want) {
			t.Errorf("%q is not shown in\n%s", want, shown)
		}
	}
	rejected, _ := readRejected(a.Suite)
	if got := summary(a.Suite); got != injection || strings.Contains(rejected, "SQL") {
		t.Errorf("the suite has\n%s\nand rejects\n%s", got, rejected)
	}
	if shown := press(t, a, 0, "k"); !strings.Contains(shown, "no new bug fix") {
		t.Errorf("mining again shows\n%s", shown)
	}
}

func TestWalkSettlesADraftWithItsTwin(t *testing.T) {
	a := shop(t)
	if shown := press(t, a, 2, ""); !strings.Contains(shown, "2 drafts left out") {
		t.Errorf("--top shows\n%s", shown)
	}
	press(t, a, 0, "wThe index is fixéx\x7f\x7fed.\r")
	if got := summary(a.Suite); got != "The index is fixed.\nThe index is fixed.\n"+injection {
		t.Errorf("the suite has\n%s", got)
	}
	labels, _ := os.ReadFile(filepath.Join(loadSound(a.Suite)[0].Dir, fixture.LabelsFile))
	if text := string(labels); strings.Contains(text, "To check") || !strings.Contains(text, "# Fix: ") {
		t.Errorf("the labels are\n%s", text)
	}
}

func TestWalkRemovesARejectedDraft(t *testing.T) {
	a := shop(t)
	if _, err := a.Fix(t.Context(), "HEAD"); err != nil {
		t.Fatal(err)
	}
	press(t, a, 0, "ruq")
	if got := summary(a.Suite); got != "draft: \ndraft: " {
		t.Errorf("after undo, the suite has\n%s", got)
	}
	press(t, a, 0, "rfk")
	left, _ := os.ReadDir(filepath.Join(a.Suite, fixture.Folder))
	if got := summary(a.Suite); got != injection || len(left) != 3 || loadSound(a.Suite)[0].Title != "Update find.py" {
		t.Errorf("the suite has %v:\n%s", left, got)
	}
}

func TestOfferFitsTheScreen(t *testing.T) {
	patch := "--- /dev/null\n+++ b/src/main/java/org/example/shop/Cart.java\n@@ -0,0 +1,60 @@\n"
	for i := range 60 {
		patch += fmt.Sprintf("+int line%d;\n", i+1)
	}
	fix := strings.Replace(patch, "+int", "+// int", 29)
	long := strings.Repeat("The total is wrong. ", 16)
	entry := fixture.Entry{Place: fixture.Place{File: "Cart.java", Lines: fixture.Lines{Start: 40, End: 40}},
		Description: long}
	for _, size := range [][2]int{{80, 24}, {60, 20}, {100, 50}, {160, 24}} {
		for _, notes := range []int{1, 9} {
			d := &draft.Draft{Name: "total", Diff: patch, Fix: fix, Checks: slices.Repeat([]string{long}, notes)}
			d.MustFlag = slices.Repeat([]fixture.Entry{entry}, notes)
			var out strings.Builder
			c := console.NewScreen(&out, size[0], size[1])
			(&offer{made: d}).show(c, "1/1", false)
			if err := c.Flush(); err != nil {
				t.Fatal(err)
			}
			shown := out.String()
			lacks := func(text string) bool { return !strings.Contains(shown, text) }
			if lines := strings.Count(shown, "\n"); lines >= size[1] || lines < size[1]-3 ||
				slices.ContainsFunc([]string{">  40 +int line40;", "+int line30;", "is wrong", "[q] quit"}, lacks) {
				t.Errorf("%d notes on a screen of %v take %d lines:\n%s", notes, size, lines, shown)
			}
		}
	}
}

func TestSkippedNamesTheCommit(t *testing.T) {
	a := shop(t)
	repo, err := a.open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	fix, err := repo.Commit(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	m := &Mined{repo: repo}
	if err := os.RemoveAll(filepath.Join(repo.Dir, ".git", "objects")); err != nil {
		t.Fatal(err)
	}
	if r, err := a.prepare(t.Context(), m, nil, fix.Hash); r != nil || err != nil ||
		!strings.HasPrefix(m.Skipped[0], fix.Short()+": ") {
		t.Errorf("got %v, and skipped %q", err, m.Skipped)
	}
}
