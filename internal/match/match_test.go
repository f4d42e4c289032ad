package match

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/internal/text/yamlfile"
	"github.com/reviewtest/reviewtest/review"
)

func fixtureOf(t testing.TB, labels string) *fixture.Fixture {
	t.Helper()
	f := &fixture.Fixture{Files: []string{"app/db.py", "app/api.py"}}
	if doc := yamlfile.Parse("labels", labels, &f.Labels); len(doc.Problems) > 0 {
		t.Fatal(doc.Problems)
	}
	return f
}

var matcher = New(config.Match{LineTolerance: 3})

func TestOneEntry(t *testing.T) {
	full := review.Finding{Category: "security", File: "b/app/db.py", LineStart: 12, LineEnd: 14, Severity: review.Low,
		Message: "SQL\nInjection here"}
	bare := review.Finding{Message: "SQL injection here"}
	long := review.Finding{LineStart: 1, LineEnd: 102, Message: "x"}
	for _, c := range []struct {
		entry         string
		finding       review.Finding
		lacks, ignore string
		caught        bool
		why           string
	}{
		{"{file: db.py, line: 17, keywords: sql injection}", full, "", "", true,
			`right file and lines; has the keyword "sql injection"`},
		{"{file: db.py, line: 18}", full, "", "", false, "right file, but line 12-14; expected 18, give or take 3"},
		{"{file: db.py, severity: high}", full, "", "", false, "right file, but severity low; expected at least high"},
		{"{file: db.py, severity: high}", full, "", "severity", true, "right file"},
		{"{file: db.py, severity: high}", full, "severity", "", false, "severity low"},
		{"{file: api.py, line: 12}", full, "", "", false, "file b/app/db.py; expected app/api.py"},
		{"{file: api.py, line: 1, also_at: {file: db.py, line: 12}}", full, "", "", true, "right file and lines"},
		{"{category: sql-injection}", full, "", "", false, "category security is broader"},
		{"{category: sql-injection, keywords: injection}", full, "", "", true, "right category"},
		{"{category: style, keywords: injection}", full, "", "", false,
			"right message, but category security; expected style"},
		{"{keywords: [\"it's off-by-one in f\"]}", review.Finding{Message: "It’s off\u2011by\u2011one in\u202ff"}, "",
			"", true, "keyword"},
		{"{keywords: [xss]}", full, "", "", false, `none of the keywords "xss"`},
		{"{keywords: sql, severity: low}", bare, "", "", false, "add severity to match.ignore"},
		{"{keywords: sql, severity: low}", bare, "severity", "", true, "keyword"},
		{"{file: db.py}", bare, "file", "", false, "nothing is left to check"},
		{"{line: 50}", long, "", "", false, "too many to point at anything"},
		{"{lines: 50-51}", long, "", "", true, "right lines"},
		{"{keywords: sql, counterexamples: SQL injection here}", bare, "", "", false, "counterexamples"},
		{"{keywords: xss, examples: SQL injection here}", bare, "", "", true, "one of the examples"},
	} {
		m := New(config.Match{LineTolerance: 3, Ignore: strings.Fields(c.ignore)})
		got := m.Match(fixtureOf(t, "must_flag: "+c.entry), []review.Finding{c.finding}, strings.Fields(c.lacks),
			nil).MustFlag[0]
		if got.Caught != c.caught || !strings.Contains(got.Why, c.why) {
			t.Errorf("%s: got %t, %q; want %t, %q", c.entry, got.Caught, got.Why, c.caught, c.why)
		}
	}
}

func TestRoles(t *testing.T) {
	f := fixtureOf(t, `
must_flag: [{keywords: leak}, {keywords: race}]
must_not_flag: {keywords: naming}
may_flag: {keywords: [test, leak]}
max_total_comments: 4`)
	var findings []review.Finding
	for _, message := range []string{"leak", "leak again", "race, and naming", "add a test", "hm"} {
		findings = append(findings, review.Finding{Message: message})
	}
	r := matcher.Match(f, findings, nil, nil)
	for j, want := range []Role{Hit, Duplicate, Forbidden, Allowed, Unlabelled} {
		if r.Findings[j].Role != want {
			t.Errorf("%q is %s, want %s", findings[j].Message, r.Findings[j].Role, want)
		}
	}
	if !r.MustFlag[1].Caught || r.MustNotFlag[0] != 2 || !r.OverLimit {
		t.Errorf("got %+v", r)
	}
}

func TestOneCommentCountsForOnePlace(t *testing.T) {
	at12 := []review.Finding{{LineStart: 12, Message: "leak and race"}}
	for labels, want := range map[string][2]bool{
		"[{line: 10}, {line: 12}]":                   {false, true},
		"[{line: 10}, {line: 12, known_miss: true}]": {true, false},
		"[{keywords: leak}, {keywords: race}]":       {true, true},
		"[{line: 12}, {keywords: race}]":             {true, true},
	} {
		r := matcher.Match(fixtureOf(t, "must_flag: "+labels), at12, nil, nil)
		if got := [2]bool{r.MustFlag[0].Caught, r.MustFlag[1].Caught}; got != want {
			t.Errorf("%s: caught %v, want %v", labels, got, want)
		}
	}
}

func TestAJudgeIsAskedWhereTheSureMatchIsTaken(t *testing.T) {
	const await = "description: missing await on save()"
	findings := []review.Finding{{LineStart: 10, Message: "save() is not awaited."},
		{LineStart: 12, Message: "Missing await on store()."}}
	if r := matcher.Match(fixtureOf(t, "must_flag: {line: 12, "+await+"}"), findings, nil, nil); len(r.Doubts) > 0 {
		t.Errorf("doubts beside a sure match: %+v", r.Doubts)
	}
	f := fixtureOf(t, "must_flag: [{line: 10, "+await+"}, {line: 12, "+await+"}]")
	for _, says := range []bool{true, false} {
		r := matcher.Match(f, findings, nil, func(Pair) (Ruling, bool) { return Ruling{Match: says}, true })
		if first, second := r.MustFlag[0], r.MustFlag[1]; !first.Caught || second.Caught != says || !second.Uncertain {
			t.Errorf("the judge says %t: got %+v", says, r.MustFlag)
		}
	}
}

func TestPairingIsMaximumInAnyOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.IntRange(1, 20), 0, 6)
		wanted, found := lines.Draw(t, "entries"), lines.Draw(t, "findings")
		var most func(i int, used uint) int
		most = func(i int, used uint) int {
			if i == len(wanted) {
				return 0
			}
			best := most(i+1, used)
			for j, line := range found {
				if used&(1<<j) == 0 && max(line-wanted[i], wanted[i]-line) <= 3 {
					best = max(best, 1+most(i+1, used|1<<j))
				}
			}
			return best
		}
		f := &fixture.Fixture{}
		for _, line := range wanted {
			f.MustFlag = append(f.MustFlag,
				fixture.Entry{Place: fixture.Place{Lines: fixture.Lines{Start: line, End: line}}})
		}
		var findings []review.Finding
		for _, line := range found {
			findings = append(findings, review.Finding{LineStart: line})
		}
		used, caught := map[int]bool{}, 0
		for _, c := range matcher.Match(f, findings, nil, nil).MustFlag {
			if c.Caught {
				used[c.Finding] = true
				caught++
			}
		}
		if caught != most(0, 0) || len(used) != caught {
			t.Fatalf("caught %d with %d findings; the most is %d", caught, len(used), most(0, 0))
		}
	})
}

func BenchmarkMatch(b *testing.B) {
	for _, size := range []int{50, 500} {
		for name, text := range map[string]string{"keywords": "keywords: leak of h%d",
			"description": "description: The handle h%d is never closed"} {
			labels := "must_flag:\n"
			for i := range size {
				labels += fmt.Sprintf("  - {file: db.py, line: %d, "+text+"}\n", 10*i+1, i)
			}
			f, findings := fixtureOf(b, labels), make([]review.Finding, 5000)
			for j := range findings {
				findings[j] = review.Finding{File: "app/db.py", LineStart: j + 1,
					Message: fmt.Sprintf("Leak of h%d, which is not closed on error.", j/10)}
			}
			b.Run(fmt.Sprintf("%s/%dx5000", name, size), func(b *testing.B) {
				for b.Loop() {
					matcher.Match(f, findings, nil, nil)
				}
			})
		}
	}
}
