package reviewtest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest"
	"github.com/reviewtest/reviewtest/review"
)

// findInjection stands for a reviewer that asks a model.
func findInjection(_ context.Context, change review.Change) ([]review.Finding, error) {
	if !strings.Contains(change.Diff, `fmt.Sprintf("SELECT`) {
		return nil, nil
	}
	return []review.Finding{{
		Category: "sql-injection",
		File:     "store.go",
		Severity: review.High,
		Message:  "The name is formatted into the query; pass it as a parameter.",
	}}, nil
}

// A reviewer is any function from a change to findings.
func Example() {
	reviewer := review.Func(findInjection)
	findings, _ := reviewer.Review(context.Background(), review.Change{
		Diff: `+	query := fmt.Sprintf("SELECT id FROM users WHERE name = '%s'", name)`,
	})
	fmt.Println(findings[0].Severity, findings[0].Category)
	// Output: high sql-injection
}

// A test of a Go function. The suite needs only its fixtures folder.
func ExampleRun() {
	_ = func(t *testing.T) {
		reviewtest.Run(t, "testdata/suite", review.Func(findInjection))
	}
}

// A test of the reviewer that reviewtest.yaml names.
func ExampleRun_configured() {
	_ = func(t *testing.T) {
		reviewtest.Run(t, "testdata/suite", nil)
	}
}
