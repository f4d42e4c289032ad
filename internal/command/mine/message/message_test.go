package message

import (
	"slices"
	"testing"
)

func TestDescribe(t *testing.T) {
	for text, want := range map[string]string{
		"fix(api)!: fix the off-by-one in paging " +
			"(#12)": "Off-by-one in paging.",
		"net: core: Fix leak in probe\n\nThe buffer is lost.\n\n    trace\nCc: x\n": "Leak " +
			"in probe. The buffer is lost.",
		"[SHOP-1] getUser crashes on null\n\nFixes #3\nFixes: abcdef1 " +
			"(\"x\")": "getUser crashes on null.",
		"Merge pull request #4 from a/b\n\nFix a race in the cache": "Race " +
			"in the cache.",
		"Revert \"Cache\"\n\nThis reverts commit abcdef1.\n\nIt serves old data.": "It " +
			"serves old data.",
		"Revert \"Cache\"\n\nThis reverts commit " +
			"abcdef1.": `Revert "Cache".`,
		"fix: stale totals (#7)\n\n* fix: stale totals\n\n* wip\n* the cache outlives\n  the cart\n* lint": "Stale " +
			"totals. The cache outlives the cart.",
		"Fix totals\n\n## Why\n<!-- Say\nwhy. -->\nThey are stale.\n```\nlog\n```\n\n- [x] I have added tests\n- [ " +
			"] Docs": "Totals. They are stale.",
		"fix: totals overflow;": "Totals overflow.",
		"Fix totals\n\nIt began in https://example.com/c/1 last year. [`sum`](https://example.com) drops " +
			"cents.": "Totals. `sum` drops cents.",
		"Fix totals\n\nFix #339\n\nSee ann/the-shop#17\n\nIntroduced in abcdef1": "Totals.",
		"Fix totals\n\nCloses #4. They lose cents\n\nrefunds do too": "Totals. " +
			"They lose cents. Refunds do too.",
		"Fix totals\n\nIssue: the rounding of each line\nloses cents.": "Totals. Issue: " +
			"the rounding of each line loses cents.",
		"Fix totals of carts\n\nFix lint issues\n\n* Add a test for empty carts": "Totals of carts.",
		"Fix totals that lose ce… (#2)\n\n* Fix totals that lose cents":          "Totals that lose cents.",
		"Fixed SHOP-35 (#4)\n\nTotals lose cents.":                               "Totals lose cents.",
		"Fix #680 - totals lose cents\n\n> A quoted page":                        "Totals lose cents.",
		"": "",
	} {
		if got := Describe(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNamedCauses(t *testing.T) {
	for text, want := range map[string][]Reference{
		"x\n\nFixes: abcdef123456 (\"a (b)\")\nFixes: 1234abc": {{Hash: "abcdef123456", Subject: "a (b)"},
			{Hash: "1234abc"}},
		"Revert \"a\"\n\nThis reverts commit abcdef1.":                    {{Hash: "abcdef1", Subject: "a"}},
		"Regression from https://example.com/o/r/commit/abcdef1, I think": {{Hash: "abcdef1"}},
		"Commit abcdef1 (\"a\") accidentally broke paging":                {{Hash: "abcdef1", Subject: "a"}},
		"Fix a regression from #12 (#15)":                                 {{Pull: "12"}},
		"Fixes #12":                                                       nil,
		"See abcdef1":                                                     nil,
	} {
		if got := NamedCauses(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestKind(t *testing.T) {
	for text, want := range map[string]string{
		"Security: fix SQL injection in search": "sql-injection",
		"CVE-2024-1: bad parsing":               "security",
		"Fix CWE-79":                            "xss",
		"Avoid N+1 queries":                     "n-plus-one",
		"fix use-after-free on close":           "memory-safety",
		"Stop a secret leak":                    "hardcoded-secret",
		"Remove a hard-coded password":          "hardcoded-secret",
		"Off-by-one in paging":                  "off-by-one",
		"Skip parameterized types":              "",
		"Use a parameterized query":             "sql-injection",
		"Options leak across requests":          "",
		"Fix the format of 20 migration tests":  "",
	} {
		if got := Kind(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRemark(t *testing.T) {
	for comment, want := range map[string]string{
		"> quoted\n**Bug:** `x` is nil.\n```suggestion\nif x\n```\n<!-- id -->": "Bug: `x` is nil.",
		"_Potential issue_ | _Major_\n\n<details>a<details open>b</details>c</details>\nA " +
			"leak.<details>d</details>": "A leak.",
		"<b>This</b> breaks [the rule](https://example.com/a) for List<T>": "This breaks the rule for List<T>",
	} {
		if got := Remark(comment); got != want {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}

func TestAsidesAndPraise(t *testing.T) {
	type reading struct{ aside, praise bool }
	for want, comments := range map[reading][]string{
		{aside: true}: {"nit: rename", "(Nit) rename", "_🧹 Nitpick_ | _Trivial_\n\nx", "**Minor**: x",
			"Optional - x",
			"suggestion (non-blocking): log it"},
		{praise: true}: {"👍", "LGTM", "Good catch, thanks", "praise: a clean split of the two",
			"Nice, I really like how this reads now!"},
		{}: {"Optional.get() may throw", "Optional[str] is wrong", "Minor versions break this",
			"Not good, leaks", "Nice, but the file stays open", "Thanks! The file stays open. It leaks."},
	} {
		for _, comment := range comments {
			if got := (reading{IsAside(comment), FindsNoFault(comment)}); got != want {
				t.Errorf("%q: got %+v", comment, got)
			}
		}
	}
}

func TestIsRegression(t *testing.T) {
	for text, want := range map[string]bool{"Fix a regression": true, "Paging broke": true,
		"Fix paging\n\nAdd a regression test.": false, "Fix the broker": false} {
		if IsRegression(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestDescribeLeavesOutWhatASquashRepeatsOrAdds(t *testing.T) {
	got := Describe("fix: data race on the mode\n\n* fix data race on mode\n\n* remove unused imports everywhere\n\n" +
		"* read the mode through an atomic value")
	if want := "Data race on the mode. Read the mode through an atomic value."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
