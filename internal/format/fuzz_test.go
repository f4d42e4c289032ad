package format

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// check holds any answer to what callers rely on.
func check(t *testing.T, answer, name string) {
	t.Helper()
	r, err := Read(answer, name)
	if err != nil {
		_, invalid := errors.AsType[*Invalid](err)
		_, failed := errors.AsType[*Failure](err)
		if !invalid && !failed || len(r.Findings) > 0 || len(err.Error()) > 4000 {
			t.Fatalf("%T %v, with %d findings", err, err, len(r.Findings))
		}
		return
	}
	if !slices.Contains(Names(), r.Format) {
		t.Fatalf("format %q", r.Format)
	}
	for _, f := range r.Findings {
		if strings.TrimSpace(f.Message) == "" || f.LineStart < 0 || f.LineEnd < f.LineStart ||
			!utf8.ValidString(f.Message+f.File+f.Category) {
			t.Fatalf("finding %#v", f)
		}
	}
	if r.Unsure != (r.Source != "") {
		t.Fatalf("unsure is %v, with the source %q", r.Unsure, r.Source)
	}
	for i, places := range r.OtherPlaces {
		for _, p := range places {
			if i >= len(r.Findings) || p.LineStart < 0 || p.LineEnd < p.LineStart || !utf8.ValidString(p.File) {
				t.Fatalf("place %#v of finding %d of %d", p, i, len(r.Findings))
			}
		}
	}
	if again, err := Read(Write(r.Findings), "native"); err != nil || len(again.Findings) != len(r.Findings) {
		t.Fatalf("%d findings came back from the native format as %d, %v", len(r.Findings), len(again.Findings), err)
	}
}

var only = flag.String("format", "", "have FuzzRead start from this format's examples and stay with its reader")

func FuzzRead(f *testing.F) {
	for _, archive := range archives(f) {
		for i, file := range archive.Files {
			if e := parseExample(file); *only == "" || Explain(e.answer, e.format).Format == *only {
				f.Add(e.answer, uint8(i))
			}
		}
	}
	f.Fuzz(func(t *testing.T, answer string, n uint8) {
		check(t, answer, "auto")
		check(t, answer, cmp.Or(*only, Names()[int(n)%len(Names())]))
	})
}

// FuzzComment reaches the readers of comments without having to keep JSON whole.
func FuzzComment(f *testing.F) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			answer := parseExample(file).answer
			if strings.HasPrefix(string(archive.Comment), "Reviews in prose") {
				f.Add(answer)
			}
			for _, rest := range strings.Split(answer, `"body": `)[1:] {
				var body string
				if json.NewDecoder(strings.NewReader(rest)).Decode(&body) == nil {
					f.Add(body)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		quoted, _ := json.Marshal(body)
		check(t, `[{"body":`+string(quoted)+`}]`, "github")
		check(t, `[{"path":"a.py","body":`+string(quoted)+`}]`, "github")
	})
}
