package category

import (
	"strings"
	"testing"
)

func TestRelate(t *testing.T) {
	table := New(map[string][]string{"sql-injection": {"B608"}, "billing": {"Money"}})
	for _, c := range []struct {
		has, wanted string
		want        Relation
	}{
		{"Security", "security", Within},
		{"SQL Injection", "security", Within},
		{"CWE-89", "security", Within},
		{"CWE-089", "sql_injection", Within},
		{"CWE-99999", "security", Within},
		{"CWE-89: Improper Neutralization", "sql-injection", Within},
		{"Potential SQL injection vulnerability", "sqli", Within},
		{"N+1", "performance", Within},
		{"bug", "correctness", Within},
		{"b608", "security", Within},
		{"money", "Billing", Within},
		{"My_Own", "my own", Within},
		{"Security - SQL Injection", "sql-injection", Within},
		{"A03:2021 – Injection", "security", Within},
		{"security.sql_injection", "sql-injection", Within},
		{"security-sql-injection", "sql-injection", Within},
		{"Security and Privacy", "security", Within},
		{"Critical Security Issues", "security", Within},
		{"sqli", "SQL Injection (CWE-89)", Within},
		{"xss", "security/sql-injection", Unrelated},
		{"xss", "security/billing", Unrelated},
		{"non-security", "security", Unknown},
		{"security-typo", "security", Unknown},
		{"security", "sql-injection", Broader},
		{"xss", "sql-injection", Unrelated},
		{"style", "security", Unrelated},
		{"billing", "money", Unknown},
		{"🔥", "⚠", Unknown},
	} {
		if got := table.Relate(c.has, c.wanted); got != c.want {
			t.Errorf("Relate(%q, %q) = %d, want %d", c.has, c.wanted, got, c.want)
		}
	}
}

func TestEachNameHasOneKindAndEachParentExists(t *testing.T) {
	table := builtin()
	for line := range strings.Lines(source) {
		head, names, ok := strings.Cut(line, ":")
		if !ok || line[0] == '#' {
			continue
		}
		kind := strings.Fields(head)[0]
		for name := range strings.SplitSeq(names, ",") {
			name = strings.TrimSpace(name)
			if name != "" && name[0] > '9' && Kind(name) != kind {
				t.Errorf("%q is listed under %s, but is %s", name, kind, Kind(name))
			}
		}
		for _, parent := range table.parents[kind] {
			if _, ok := table.parents[parent]; !ok {
				t.Errorf("%s is under %s, which is no kind", kind, parent)
			}
		}
	}
}
