package starter

import (
	"fmt"
	"strings"
	"testing"
)

func TestListing(t *testing.T) {
	l, err := parseListing("f", " kept\n-gone\n>import\n+new\n!wrong\n!worse\n>right\n\n>guard\n*used\n")
	if err != nil {
		t.Fatal(err)
	}
	for v, want := range map[version]struct{ text, places string }{
		defective: {"kept\nnew\nwrong\nworse\n\nused\n", "[f:3-4 f:6]"},
		fixed:     {"kept\nimport\nnew\nright\n\nguard\nused\n", "[f:4 f:6-7]"},
	} {
		if got := l.text(v); got != want.text {
			t.Errorf("text(%d) = %q, want %q", v, got, want.text)
		}
		if got := fmt.Sprint(l.places(v, defectMarks)); got != want.places {
			t.Errorf("places(%d) = %s, want %s", v, got, want.places)
		}
	}
	if got := l.text(base); got != "kept\ngone\n\n" {
		t.Errorf("text(base) = %q", got)
	}
}

func TestMalformedSource(t *testing.T) {
	for text, want := range map[string]string{
		"title: x\n-- f --\n!a\nb\n":  "f: line 2 has no mark",
		"title: x\n-- f --\n+a\n":     "no line is the defect",
		"title: x\n-- f --\n!a\n?b\n": "go together",
		"titel: x\n-- f --\n!a\n":     "titel",
	} {
		if _, err := parseSource("name", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parseSource(%q) = %v, want %q", text, err, want)
		}
	}
}
