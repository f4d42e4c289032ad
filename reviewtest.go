// Package reviewtest runs a suite for an AI code reviewer from go test, with the
// same gate as the command:
//
//	func TestReviewer(t *testing.T) {
//		reviewtest.Run(t, "testdata/suite", review.Func(myReviewer))
//	}
//
// To accept what the reviewer does now as the baseline, set REVIEWTEST_BASELINE:
//
//	REVIEWTEST_BASELINE=1 go test -run TestReviewer
package reviewtest

import (
	"os"
	"testing"

	"github.com/reviewtest/reviewtest/internal/gotest"
	"github.com/reviewtest/reviewtest/review"
)

// Run tests a reviewer on the suite in dir, and returns when that is done. The
// test passes only if "reviewtest run" would exit 0.
//
// A nil reviewer stands for the one in the suite's reviewtest.yaml. With any
// other, that file is optional: if it is there, its settings apply, and reviewer
// takes over the baseline, timeout and price of the reviewer that it names.
//
// Each fixture is a subtest, and only those that -run and -skip leave are
// reviewed. A regression of a category, a tag or the whole suite, a recall under
// its floor and an inconclusive run each fail a subtest below "suite".
//
// Run stops shortly before the test's deadline, and is then inconclusive. If dir
// is inside the module, go test does not cache the result.
func Run(t *testing.T, dir string, reviewer review.Reviewer) {
	t.Helper()
	gotest.Run(t, dir, reviewer, os.Environ())
}
