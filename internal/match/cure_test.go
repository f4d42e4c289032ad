package match

import (
	"testing"

	"github.com/reviewtest/reviewtest/review"
)

// The fixes here leave the words of their line as they are.
func TestSpellingOutTheCure(t *testing.T) {
	for _, c := range []struct{ bad, good, hit, other string }{
		{
			"if user == nil && !user.active:", "if user == nil || !user.active:",
			"&& should be ||. Blocked accounts get in, and a nil one is dereferenced.",
			"`nil && !user.active` is hard to read; extract a helper.",
		},
		{
			"connect(host=host, port=host)", "connect(host=host, port=port)",
			"This dials a name where a number belongs, so every call fails. Pass `port=port`.",
			"`connect(host=host, ...)` deserves a docstring.",
		},
	} {
		const header = "--- a/app/db.py\n+++ b/app/db.py\n"
		f := fixtureOf(t, "must_flag: {file: db.py, line: 12, description: Wrong call}")
		f.Diff = header + "@@ -11,0 +12,2 @@\n+" + c.bad + "\n+done()\n"
		f.Fix = header + "@@ -12 +12 @@\n-" + c.bad + "\n+" + c.good + "\n"
		r := Review{Findings: []review.Finding{at(12, c.hit), at(12, c.other)}}
		features := matcher.Prepare(f).Features(r)
		if hit, other := features[0][likeFix], features[1][likeFix]; hit < 0.5 || other != 0 {
			t.Errorf("%s: the hit is like the fix by %.2f and the other remark by %.2f; want 0.5 or more, and 0",
				c.good, hit, other)
		}
	}
}

func TestAFixThatOnlyTakesBackTheChangeAddsNoLikeness(t *testing.T) {
	const header, guard = "--- a/app/db.py\n+++ b/app/db.py\n", "cursor.close()\n"
	likeness := func(change string) float64 {
		f := fixtureOf(t, "must_flag: {file: db.py, line: 12, description: Fix a leak}")
		f.Diff, f.Fix = change, header+"@@ -11,0 +12 @@\n+"+guard
		r := Review{Findings: []review.Finding{at(12, "The changelog still says that we close the cursor.")}}
		return matcher.Prepare(f).Features(r)[0][likeFix]
	}
	if original, reversed := likeness(search), likeness(header+"@@ -12 +11,0 @@\n-"+guard); original < 0.5 ||
		reversed != 0 {
		t.Errorf("got %.2f on the original change and %.2f on the reversed fix; want 0.5 or more, and 0",
			original, reversed)
	}
}
