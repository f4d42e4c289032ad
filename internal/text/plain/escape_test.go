package plain

import "testing"

func TestStrip(t *testing.T) {
	const link = "\x1b]8;;https://example.com\x1b\\a.go\x1b]8;;\x1b\\"
	for _, c := range []struct{ name, in, noEscapes, noColours string }{
		{"plain text", "a [1m é", "a [1m é", "a [1m é"},
		{"colours", "\x1b[1;31ma\x1b[m\x1b[K\x1b[38:5:2mb", "ab", "ab"},
		{"the cursor", "\x1b7\x1b[?25la\x1b[2J\x1b8", "a", "\x1b7\x1b[?25la\x1b[2J\x1b8"},
		{"a title", "\x1b]0;title\aa", "a", "\x1b]0;title\aa"},
		{"a link", link, "a.go", link},
		{"tput sgr0", "a\x1b(B\x1b[m", "a", "a\x1b(B"},
		{"a title that is cut off", "\x1b]0;ti\na", "\na", "\x1b]0;ti\na"},
		{"a colour that is cut off", "\x1b[\nmore", "\nmore", "\x1b[\nmore"},
		{"escape alone", "\x1bé\x1b(é\x1b\x1b[ma\x1b", "ééa", "\x1bé\x1b(é\x1ba\x1b"},
	} {
		if got := StripEscapes(c.in); got != c.noEscapes {
			t.Errorf("%s: StripEscapes gives %q, want %q", c.name, got, c.noEscapes)
		}
		if got := StripColours(c.in); got != c.noColours {
			t.Errorf("%s: StripColours gives %q, want %q", c.name, got, c.noColours)
		}
	}
}
