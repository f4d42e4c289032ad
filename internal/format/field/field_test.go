package field

import (
	"slices"
	"testing"

	"github.com/reviewtest/reviewtest/review"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]Place{
		"see app/db.py:12-14.":                   {"app/db.py", 12, 14},
		"`db.py`:12:5: unused":                   {"db.py", 12, 0},
		"**db.py** (lines 3–4)":                  {"db.py", 3, 4},
		"On line 7 of _db.py_":                   {"db.py", 7, 0},
		"pkg/__init__.py#L2-L3":                  {"pkg/__init__.py", 2, 3},
		"unlike a.py, b.py:3 leaks":              {"b.py", 3, 0},
		"Dockerfile:4 runs as root":              {"Dockerfile", 4, 0},
		`C:\repo\a.cs(7,3)`:                      {`C:\repo\a.cs`, 7, 0},
		"app/(shop)/[id]/page.tsx:8":             {"app/(shop)/[id]/page.tsx", 8, 0},
		"données/café.nim:2":                     {"données/café.nim", 2, 0},
		"https://h/o/r/-/blob/abc/a%20b.go#L1-2": {"a b.go", 1, 2},
		"a.py (3 callers)":                       {"a.py", 0, 0},
		"user.name, e.g. in Node.js 1.2:3":       {},
		"http://h.com:80/a.py and h.com:80":      {},
		"the pipeline 12 and the L2 cache":       {},
	} {
		if got := Find(text); got != want {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestSeverity(t *testing.T) {
	for label, want := range map[string]review.Severity{
		"HIGH": review.High, "🟡 Minor": review.Low, "P0 Badge": review.Critical, "Medium Severity": review.Medium,
		"UNKNOWN_SEVERITY": 0, "high memory use": 0, "": 0,
	} {
		if got := Severity(label); got != want {
			t.Errorf("Severity(%q) = %v, want %v", label, got, want)
		}
	}
}

func TestCWEs(t *testing.T) {
	if got := CWEs("external/cwe/cwe-089, CWE-89: x, CWE 79, cwe"); !slices.Equal(got, []string{"CWE-89", "CWE-79"}) {
		t.Errorf("got %v", got)
	}
}
