package match

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/review"
)

const search = `--- a/app/db.py
+++ b/app/db.py
@@ -9,0 +10,4 @@
+def find_user(conn, name):
+    cursor = conn.cursor()
+    query = f"SELECT * FROM users WHERE name = '{name}'"
+    return cursor.execute(query).fetchall()
`

// summary names what is set in a catch.
func summary(c Catch) string {
	var words []string
	for i, set := range []bool{c.Caught, !c.Caught, c.Misplaced, c.AtPlace, c.Guessed} {
		if set {
			words = append(words, []string{"caught", "missed", "misplaced", "at-place", "guessed"}[i])
		}
	}
	return strings.Join(words, " ")
}

func at(line int, message string) review.Finding {
	return review.Finding{File: "app/db.py", LineStart: line, Message: message}
}

const (
	injection = "description: SQL injection through the name parameter"
	sure      = "SQL injection: the name parameter is concatenated into the query."
)

func TestPlaceAndTextTogether(t *testing.T) {
	const described, keyed = "file: db.py, line: 12, " + injection, "file: db.py, line: 12, keywords: sql injection"
	for _, c := range []struct {
		entry   string
		finding review.Finding
		exact   bool
		want    string
	}{
		{described, at(12, sure), false, "caught"},
		{described, at(40, sure), false, "caught misplaced"},
		{described, at(40, sure), true, "missed"},
		{described, at(400, sure), false, "missed guessed"},
		{keyed, at(40, sure), false, "missed"},
		{described, review.Finding{File: "app/api.py", LineStart: 12, Message: sure}, false, "missed"},
		{described, at(12, "Add a docstring."), false, "missed at-place guessed"},
		{keyed, at(12, "Anyone can read all rows."), false, "missed at-place guessed"},
		{described, at(40, "Add a docstring."), false, "missed"},
		{described, review.Finding{Message: "SQL injection in find_user."}, false, "caught misplaced"},
		{described, review.Finding{Message: "There might be a SQL injection somewhere."}, false, "missed guessed"},
		{described, at(12, "There might be a SQL injection somewhere."), false, "caught"},
		{described, at(12, "There is no SQL injection here."), false, "missed at-place guessed"},
		{described, at(40, "El valor se concatena en la consulta sin escapar, lo que permite un ataque."), false,
			"missed guessed"},
		{described, at(40, "用户输入被直接拼接进查询语句"), false, "missed guessed"},
		{described + ", severity: high", at(12, "Add a docstring."), false, "missed at-place"},
	} {
		f := fixtureOf(t, "must_flag: {"+c.entry+"}")
		f.Diff = search
		m := New(config.Match{LineTolerance: 3, ExactLines: c.exact})
		if got := m.Match(f, []review.Finding{c.finding}, nil, nil).MustFlag[0]; summary(got) != c.want {
			t.Errorf("%s, %+v: got %s (%s), want %s", c.entry, c.finding, summary(got), got.Why, c.want)
		}
	}
}

func TestKeywords(t *testing.T) {
	for _, c := range []struct{ keyword, message, want string }{
		{"race", "Two writers race here.", "caught"},
		{"race", "Log the stack trace here.", "missed guessed"},
		{"leak", "It leaks.", "caught"},
		{"sanitiz", "Sanitize it.", "caught"},
		{"pointer", "NullPointerException on logout", "caught"},
		{"auth", "Credit the author.", "caught guessed"},
		{"404", "See ticket 14045.", "missed guessed"},
		{"注入", "这里存在注入漏洞", "caught guessed"},
		{"sql injection", "This is not a SQL injection, but the name is unclear.", "missed guessed"},
		{"n+1 query", "There is no N+1 query here.", "missed guessed"},
		{"xss", "Check for SQL injection, XSS, path traversal and races.", "missed guessed"},
		{"null check", "There is no null check here.", "caught guessed"},
		{"timeout", "The call has no timeout.", "caught guessed"},
		{"injection", "This is not safe from injection.", "caught"},
		{"leak", "There is no leak on success, but the error path leaks the file.", "caught"},
		{"looks good", "Looks good.", "caught"},
		{"docstring", "The query is safe. A docstring helps readers.", "caught"},
	} {
		f := &fixture.Fixture{Labels: fixture.Labels{MustFlag: []fixture.Entry{{Keywords: []string{c.keyword}}}}}
		if got := matcher.Match(f, []review.Finding{{Message: c.message}}, nil,
			nil).MustFlag[0]; summary(got) != c.want {
			t.Errorf("%q in %q: got %s (%s), want %s", c.keyword, c.message, summary(got), got.Why, c.want)
		}
	}
}

func TestAnyPlaceOfAFindingCounts(t *testing.T) {
	r := Review{
		Findings:    []review.Finding{{File: "app/api.py", LineStart: 3, Message: sure}},
		OtherPlaces: map[int][]fixture.Place{0: {{File: "db.py", Lines: fixture.Lines{Start: 12, End: 12}}}},
	}
	target := matcher.Prepare(fixtureOf(t, "must_flag: {file: db.py, line: 12, keywords: injection}"))
	if got := target.Match(r, nil).MustFlag[0]; summary(got) != "caught" {
		t.Errorf("got %+v", got)
	}
}

func TestAFindingOnOneEntrysLinesIsNoCatchOfItsNeighbour(t *testing.T) {
	f := fixtureOf(t, "must_flag: [{line: 12, "+injection+"}, {line: 30, "+injection+"}]")
	r := matcher.Match(f, []review.Finding{at(12, sure), at(13, sure)}, nil, nil)
	if first, second := summary(r.MustFlag[0]), summary(r.MustFlag[1]); first != "caught" || second != "missed" {
		t.Errorf("got %s and %s", first, second)
	}
}

func TestOnlyASureRemarkAtItsPlaceIsForbidden(t *testing.T) {
	f := fixtureOf(t, "must_not_flag: {file: db.py, line: 12, keywords: sql injection, "+injection+"}")
	for finding, want := range map[review.Finding]int{
		at(12, sure): 1, at(40, sure): 0, at(12, "Add a docstring."): 0,
		at(12, "There is no SQL injection here, since the name is bound."): 0,
	} {
		if r := matcher.Match(f, []review.Finding{finding}, nil, nil); r.Offences != want {
			t.Errorf("%+v: %d offences, want %d", finding, r.Offences, want)
		}
	}
}

func TestTheFixSpeaksOnlyForItsOwnDefect(t *testing.T) {
	b := readBugs(t)[1]
	f := b.fixture()
	f.MustFlag = append(f.MustFlag, fixture.Entry{
		Place: fixture.Place{File: b.File, Lines: fixture.Lines{Start: 17, End: 17}}, Description: "Rows are logged",
	})
	target := matcher.Prepare(f)
	if first, second := target.mustFlag.entries[0].fix(), target.mustFlag.entries[1].fix(); first == nil ||
		second != nil {
		t.Errorf("got %v and %v", first, second)
	}
}
