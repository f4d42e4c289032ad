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
		"\u009b2J \u202eevil \xff":   "\uFFFD2J ‹U+202E›evil \uFFFD",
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

func TestHiddenCharactersAreNamed(t *testing.T) {
	const persian, emoji = "می\u200cخواهم", "❤\ufe0f\u200d🔥"
	for in, want := range map[string]string{
		"x = 1\u200f + 2":      "x = 1‹U+200F› + 2",
		"is\u200bAdmin\ufeff":  "is‹U+200B›Admin‹U+FEFF›",
		"a\u200d\u200db":       "a‹U+200D›‹U+200D›b",
		"\u3164 = \U000e0041":  "‹U+3164› = ‹U+E0041›",
		"❤\ufe0f\ufe01\ufe02":  "❤\ufe0f‹U+FE01›‹U+FE02›",
		persian + " " + emoji:  persian + " " + emoji,
		"x**2 + z**2 src/**/a": "x**2 + z**2 src/**/a",
	} {
		if got := Text(in); got != want || Text(got) != got {
			t.Errorf("Text(%q) = %q, and then %q; want %q", in, got, Text(got), want)
		}
	}
}

func TestIsolate(t *testing.T) {
	marks := strings.NewReplacer("<", startRight, "{", startLeft, "}", endIsolate, ">", endIsolate)
	for _, marked := range []string{
		`größer "als"`,
		`a.py:3 [high] "<{open()} לא נסגר אחרי השימוש.>"`,
		`<SQL غير آمن هنا.>`,
		`<המשתנה "שם" לא נבדק.>`,
		`<בדיקת_קלט>: 3 of 10 trials were missed`,
	} {
		in := strings.NewReplacer("<", "", ">", "", "{", "", "}", "").Replace(marked)
		if got, want := Isolate(in), marks.Replace(marked); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCommandsToCopy(t *testing.T) {
	for _, c := range [][2]string{
		{Shell("a/b.jsonl"), "a/b.jsonl"},
		{Shell("it's $x"), `'it'\''s $x'`},
		{Shell("a  b\u200b"), `$'a\040\040b\342\200\213'`},
		{Command(".", "baseline", Operands("a", "b")...), "reviewtest baseline a b"},
		{Command("my suite", "baseline", Operands("a", "-rf")...), "reviewtest baseline -C 'my suite' -- a -rf"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
