package message

import (
	"slices"
	"testing"
)

func TestDescribe(t *testing.T) {
	for text, want := range map[string]string{
		"fix(api)!: fix the off-by-one in paging (#12)":                             "Off-by-one in paging.",
		"net: core: Fix leak in probe\n\nThe buffer is lost.\n\n    trace\nCc: x\n": "Leak in probe. The buffer is lost.",
		"[SHOP-1] getUser crashes on null\n\nFixes #3\nFixes: abcdef1 (\"x\")":      "getUser crashes on null.",
		"Merge pull request #4 from a/b\n\nFix a race in the cache":                 "Race in the cache.",
		"Revert \"Cache\"\n\nThis reverts commit abcdef1.\n\nIt serves old data.":   "It serves old data.",
		"Revert \"Cache\"\n\nThis reverts commit abcdef1.":                          `Revert "Cache".`,
		"": "",
	} {
		if got := Describe(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAccused(t *testing.T) {
	for text, want := range map[string][]Reference{
		"x\n\nFixes: abcdef123456 (\"a (b)\")\nFixes: 1234abc":            {{Hash: "abcdef123456", Subject: "a (b)"}, {Hash: "1234abc"}},
		"Revert \"a\"\n\nThis reverts commit abcdef1.":                    {{Hash: "abcdef1", Subject: "a"}},
		"Regression from https://example.com/o/r/commit/abcdef1, I think": {{Hash: "abcdef1"}},
		"Commit abcdef1 (\"a\") accidentally broke paging":                {{Hash: "abcdef1", Subject: "a"}},
		"Fix a regression from #12 (#15)":                                 {{Pull: "12"}},
		"Fixes #12":                                                       nil,
		"See abcdef1":                                                     nil,
	} {
		if got := Accused(text); !slices.Equal(got, want) {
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
		"Fix the format of 20 migration tests":  "",
	} {
		if got := Kind(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRemark(t *testing.T) {
	got := Remark("> quoted\n**Bug:** `x` is nil.\n```suggestion\nif x\n```\n<!-- id -->")
	if want := "Bug: `x` is nil."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIsRegression(t *testing.T) {
	for text, want := range map[string]bool{"Fix a regression": true, "Paging broke": true, "Fix paging\n\nAdd a regression test.": false, "Fix the broker": false} {
		if IsRegression(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
