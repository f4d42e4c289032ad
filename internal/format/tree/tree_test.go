package tree

import (
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"
)

// FuzzScan holds the Scanner to encoding/json.
func FuzzScan(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0.5e+3,true,false,null,"\u00e9\ud83d\ude00\n\/"]} `, `"a\"b"`, `[1,]`, `{"a":1,}`, `01`, `1.`,
		`"\u12"`, `"\x"`, "\"\t\"", `tru`, `{"a"`, "[\x00", ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, end, err := NewScanner(text).Scan(0)
		if errors.Is(err, ErrLimit) || !utf8.ValidString(text) {
			return
		}
		if whole := err == nil && end == len(text); whole != json.Valid([]byte(text)) {
			t.Fatalf("read to %d of %d, %v", end, len(text), err)
		}
		var want string
		if json.Unmarshal([]byte(text), &want) == nil && v.Exact() != want {
			t.Fatalf("got %q, want %q", v.Exact(), want)
		}
	})
}

func TestKeysMatchHoweverSpelled(t *testing.T) {
	v, err := YAML("Line Start: '12'\nfile: ~\nfilePath: ' a.py '\n")
	if err != nil {
		t.Fatal(err)
	}
	if v.Get("line_start").Int() != 12 || v.Str("file", "file_path") != "a.py" || !v.Has("file") || v.Has("line") ||
		v.At("a", "b") != nil {
		t.Errorf("misread %+v", v.Members())
	}
}
