package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, rows string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "catches.tsv")
	if err := os.WriteFile(path, []byte("scanner\trepo\tdefect\trun1\trun2\trun3\n"+rows), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRealNoise(t *testing.T) {
	var rows strings.Builder
	for repo := range 10 {
		fmt.Fprintf(&rows, "strong\tr%d\td\t1\t1\t1\nweak\tr%[1]d\td\t0\t0\t0\n", repo)
	}
	table, err := realNoise(write(t, rows.String()))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| One set-up, 1 run against another | 6 | 0 (0.0%) | 0 (0.0%) | 0 |",
		"| Set-ups at least 20 points apart, 1 run a side | 3 | 3 (100.0%) | 3 (100.0%) | 0 |",
	} {
		if !strings.Contains(table, want) {
			t.Errorf("no line %q in\n%s", want, table)
		}
	}
}

func TestBadRowsGiveTheirLine(t *testing.T) {
	for _, row := range []string{"a\tr\td\t1\n", "a\tr\td\t1\tyes\t0\n"} {
		if _, err := realNoise(write(t, row)); err == nil || !strings.Contains(err.Error(), "catches.tsv:2: ") {
			t.Errorf("%q: got %v", row, err)
		}
	}
}
