package format

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/sys/property"
	"github.com/reviewtest/reviewtest/review"
)

func findings() *rapid.Generator[[]review.Finding] {
	pieces := rapid.SampledFrom([]string{"a", " ", "\n", "```", "```json\n", "{", "}", "[]", `"`, `\`, "<think>",
		"</think>", "é", `{"findings":[]}`, "\nfindings: []\n"})
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) review.Finding {
		start := rapid.IntRange(0, 99).Draw(t, "line")
		return review.Finding{
			Category:  rapid.SampledFrom([]string{"", "security", "CWE-89"}).Draw(t, "category"),
			File:      rapid.SampledFrom([]string{"", "a.py", `C:\my dir\é.cs`}).Draw(t, "file"),
			LineStart: start, LineEnd: 2 * start,
			Message:  "m" + strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "message"), "") + ".",
			Severity: review.Severity(rapid.IntRange(0, 5).Draw(t, "severity")),
		}
	}), 0, 4)
}

var surroundings = [][2]string{
	{"", ""},
	{"```json\n", "\n```"},
	{"Looks good overall, see {this} and [that].\n\n```\n", "\n```\nThanks!"},
	{"<think>\n{\"findings\":[]}\n</think>\n", ""},
	{"No issues besides these:\n", "\nDone."},
}

func TestWrittenFindingsReadBack(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		want, around := findings().Draw(t, "findings"), rapid.SampledFrom(surroundings).Draw(t, "around")
		r, err := Read(around[0]+Write(want)+around[1], rapid.SampledFrom([]string{"", "native"}).Draw(t, "format"))
		if err != nil || !slices.Equal(r.Findings, want) || r.Prose || r.Lacks != nil {
			t.Fatalf("got %+v, %v", r, err)
		}
	})
}

func TestCutOffAnywhereIsInvalid(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		whole, around := Write(findings().Draw(t, "findings")), rapid.SampledFrom(surroundings).Draw(t, "around")
		for n := 1; n < len(whole); n++ {
			r, err := Read(around[0]+whole[:n], "")
			if _, ok := errors.AsType[*Invalid](err); !ok {
				t.Fatalf("%q: got %+v, %v", around[0]+whole[:n], r, err)
			}
		}
	})
}

func TestSchema(t *testing.T) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema()))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("native.json", doc); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("native.json")
	for answer, valid := range map[string]bool{
		typical: true, Write(nil): true, `{}`: false, `{"findings":[{"message":"m"}]}`: false,
	} {
		v, _ := jsonschema.UnmarshalJSON(strings.NewReader(answer))
		if err := compiled.Validate(v); (err == nil) != valid {
			t.Errorf("%s: %v", answer, err)
		}
	}
}

func TestEncodings(t *testing.T) {
	utf16 := "\xff\xfe"
	for _, c := range []byte(typical) {
		utf16 += string([]byte{c, 0})
	}
	coloured := "\x1b]0;title\a\x1b[1;32m" + strings.ReplaceAll(typical, `"file"`,
		"\x1b[34m\"file\"\x1b[0m") + "\x1b(B\x1b[m"
	for _, answer := range []string{utf16, coloured} {
		if r, err := Read(answer, ""); err != nil || Write(r.Findings) != typical {
			t.Errorf("%q: got %+v, %v", answer, r, err)
		}
	}
}

func TestProse(t *testing.T) {
	for answer, want := range map[string]bool{
		"LGTM":                              true,
		`{"type":"result","result":"LGTM"}`: true,
		`{"type":"result","result":"[]"}`:   false,
		`[{"user":{},"body":"LGTM"}]`:       false,
	} {
		if r, err := Read(answer, ""); err != nil || r.Prose != want {
			t.Errorf("%s: got %+v, %v", answer, r, err)
		}
	}
}

func TestLocate(t *testing.T) {
	r, err := Read(fmt.Sprintf("## PR Reviewer Guide\n<table><td>Recommended focus areas for review\n"+
		"<a href='https://x/files#diff-%xR3-R4'><strong>Leak</strong></a></td></table>", sha256.Sum256([]byte("b.py"))),
		"")
	r.Locate([]string{"a.py", "b.py"})
	want := []review.Finding{{File: "b.py", LineStart: 3, LineEnd: 4, Message: "Leak"}}
	if err != nil || !slices.Equal(r.Findings, want) {
		t.Errorf("got %+v, %v", r.Findings, err)
	}
}
