// Package property runs property tests from a fixed seed, so that a commit which
// passes once passes always. To search further:
//
//	go test ./internal/gate -rapid.seed 0 -rapid.checks 10000
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// The default has to change before the test binary parses its flags.
func init() {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // it is a number
	}
}

// Check fails t if holds fails on any of the inputs that it draws.
func Check(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, holds)
}
