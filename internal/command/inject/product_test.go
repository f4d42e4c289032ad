package inject

import "testing"

func TestIsProduct(t *testing.T) {
	for name, want := range map[string]bool{
		"context.go":                              true,
		"lib/core/settle.js":                      true,
		"agent/tools/search.py":                   true,
		"src/app.config.ts":                       true,
		"app/src/main/java/com/example/Shop.java": true,
		"bin/sponsors.js":                         false,
		"example/otel/main.go":                    false,
		"packages/ui/examples/src/app.ts":         false,
		"shrinker-test/src/main/java/Main.java":   false,
		".github/release.js":                      false,
		"rollup.config.mjs":                       false,
		"setup.py":                                false,
	} {
		if got := isProduct(name); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}
