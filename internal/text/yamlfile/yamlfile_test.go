package yamlfile

import (
	"reflect"
	"strings"
	"testing"
)

type doc struct {
	Name  string         `yaml:"name"`
	Words []string       `yaml:"words" alias:"word" null:"word"`
	Tags  []string       `yaml:"tags"`
	Count *int           `yaml:"count"`
	Share float64        `yaml:"share"`
	Mode  string         `yaml:"mode" enum:"fast,slow"`
	Items []doc          `yaml:"items"`
	Map   map[string]int `yaml:"map"`
}

func TestParseReadsWhatPeopleWrite(t *testing.T) {
	for text, want := range map[string]doc{
		"":                           {},
		"# nothing\n---\n":           {},
		"name: 1.10\r\ncount: 3\r\n": {Name: "1.10", Count: new(3)},
		"name: !!str 404":            {Name: "404"},
		"words: one":                 {Words: []string{"one"}},
		"word: [null, 404, no]":      {Words: []string{"null", "404", "no"}},
		"words: null\ntags: null":    {Words: []string{"null"}},
		"words:\ncount:":             {},
		"share: 80%\nmode: FAST":     {Share: 0.8, Mode: "fast"},
		"items: {name: a}\n---\n":    {Items: []doc{{Name: "a"}}},
		"items: [&a {name: a, mode: slow}, {<<: *a, name: b}]": {
			Items: []doc{{Name: "a", Mode: "slow"}, {Name: "b", Mode: "slow"}},
		},
	} {
		var got doc
		if d := Parse("f", text, &got); len(d.Problems) > 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, d.Problems, want)
		}
	}
}

func TestProblemsGivePositionAndRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"nmae: a\ncount: 3.7": "f:1:1: unknown key \"nmae\"; did you mean \"name\"?\n" +
			"f:2:8: count is \"3.7\"; write a whole number",
		"name: a\nname: b":           `f:2:1: "name" is given twice`,
		"word: a\nwords: b":          "f:2:1: words is given twice",
		"mode: fsat":                 `f:1:7: unknown value "fsat" in mode; did you mean "fast"?`,
		"words:\n  - a: b":           "f:2:5: expected a plain value in words, not keys and values; put text",
		"- a":                        "f:1:1: expected keys and values in the file, not a list",
		"name: !isAdmin is inverted": `f:1:7: YAML takes "!isAdmin" for a tag`,
		"words:\n  - != None":        `f:2:5: YAML takes "!=" for a tag`,
		"share: .nan":                "f:1:8: share is",
		"items:\n\t- name: a":        "indent with spaces",
		"name: a\n---\nname: b":      "f:3:1: a second YAML document",
		"name: a\n<<<<<<< HEAD\nx":   "f:2:1: a merge conflict",
	} {
		if got := Parse("f", text, &doc{}).Problems.Error(); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestHostileFilesAreRefused(t *testing.T) {
	bomb := "items:\n  - &a {name: x}\n"
	for c := 'a'; c < 'p'; c++ {
		bomb += "  - &" + string(c+1) + " {items: [" + strings.Repeat("*"+string(c)+",", 9) + "]}\n"
	}
	for name, text := range map[string]string{
		"alias bomb":  bomb,
		"nesting":     "items: " + strings.Repeat("[", 50_000),
		"alias cycle": "items: &a [{items: *a}]",
		"merge cycle": "map: &a {<<: [*a, *a]}",
	} {
		if d := Parse("f", text, &doc{}); len(d.Problems) == 0 || len(d.Problems) > 3 {
			t.Errorf("%s: got %d problems", name, len(d.Problems))
		}
	}
}
