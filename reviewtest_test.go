package reviewtest_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest"
	"github.com/reviewtest/reviewtest/review"
)

// suite returns a copy of the examples' suite, since a run leaves its log there.
func suite(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/suite")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFunction(t *testing.T) {
	reviewtest.Run(t, suite(t), review.Func(func(ctx context.Context, change review.Change) ([]review.Finding, error) {
		t.Log("called")
		return findInjection(ctx, change)
	}))
}

func TestConfigured(t *testing.T) { reviewtest.Run(t, suite(t), nil) }

func TestOnlyChosenFixturesAreReviewed(t *testing.T) {
	for _, tt := range []struct {
		flags string
		calls int
	}{
		{"-test.run=TestFunction", 2},
		{"-test.run=TestFunction/sql", 1},
		{"-test.run=TestFunction -test.skip=TestFunction/sql", 1},
		{"-test.run=TestFunction/suite", 2},
		{"-test.run=TestFunction/nothing", 0},
	} {
		out, err := exec.Command(os.Args[0], append(strings.Fields(tt.flags), "-test.v")...).CombinedOutput()
		if got := strings.Count(string(out), ": called\n"); err != nil || got != tt.calls {
			t.Errorf("%s: %d calls, want %d; error %v\n%s", tt.flags, got, tt.calls, err, out)
		}
	}
}
