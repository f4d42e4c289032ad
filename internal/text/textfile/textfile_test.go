package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\n\xff":             "a\r\n\xff",
		"\xef\xbb\xbfa":         "a",
		"\xff\xfea\x00\xe9\x00": "aé",
		"\xfe\xff\x00a":         "a",
		"a\x00b\x00":            "ab",
		"\x00a\x00b":            "ab",
	} {
		if got := Decode([]byte(data)); got != want {
			t.Errorf("Decode(%q) = %q, want %q", data, got, want)
		}
	}
}

func TestReplaceKeepsTheModeAndReadKeepsToItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), Replace(path, []byte("12345"))); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); info.Mode().Perm()&0o111 != 0 || info.Mode().Perm() == 0o644 {
		t.Errorf("the mode is now %v", info.Mode())
	}
	if text, err := Read(path, 5); text != "12345" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
	large := strings.Repeat("0123456789", smallFile)
	if err := Replace(path, []byte(large)); err != nil {
		t.Fatal(err)
	}
	if text, err := Read(path, len(large)); text != large || err != nil {
		t.Errorf("got %d bytes of %d, %v", len(text), len(large), err)
	}
	if _, err := Read(path, len(large)-1); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
