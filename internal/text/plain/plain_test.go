package plain

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"a\tb\r\nc":                  "a\tb\nc",
		"\x1b[31mred\x1b[0m":         "red",
		"\x1b]0;title\a":             "\uFFFD]0;title\uFFFD",
		"\u009b2J \u202eevil \xff":   "\uFFFD2J \uFFFDevil \uFFFD",
		"ok\n  ::error::forged":      "ok\n  : :error::forged",
		"see ##[error]x, std::cout":  "see ## [error]x, std::cout",
		"\x1b[1m::add-mask::\x1b[0m": ": :add-mask::",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestPhrases(t *testing.T) {
	for _, c := range [][2]string{
		{Clip("one\n two", 7), "one two"},
		{Clip("größer als", 5), "größ…"},
		{Percent(0.001), "1%"},
		{Percent(0.999), "99%"},
		{Percent(1), "100%"},
		{List([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{Count(1, "trial"), "1 trial"},
		{Shell("a/b.jsonl"), "a/b.jsonl"},
		{Shell("it's $x"), `'it'\''s $x'`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestLineIsTextOnOneLine(t *testing.T) {
	for _, s := range []string{
		"", "a b: c #1", " a", "a ", "a  b", "a\tb", "::error", "a ##[b]", "a\x7f", "a\u00a0b", "\x1b[1ma",
	} {
		if got, want := Line(s), Text(strings.Join(strings.Fields(s), " ")); got != want {
			t.Errorf("Line(%q) = %q, want %q", s, got, want)
		}
	}
}
