package edits

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/property"
)

func setOf(name, old, now string) *Set {
	s := &Set{today: &config.Reviewer{}, secrets: redact.New([]string{"API_KEY=sk-123456789"})}
	s.addFile(&file{name: name, old: mirror.File{Text: old}, now: mirror.File{Text: now}})
	return s
}

func TestEachEditAndItsReversal(t *testing.T) {
	for _, c := range []struct {
		name, old, now string
		// want holds each edit's line, its text, and the file without it.
		want []string
	}{
		{"p.md", "a\n", "a\n\nb\nc", []string{"3|+\n+b|a\nc", "4|+c|a\n\nb\n"}},
		{"p.md", "Find all bugs.\nBe kind.\n", "Intro\nFind some bugs.\n", []string{
			"1|+Intro|Find some bugs.\n", "2|-Find all bugs.\n+Find some bugs.|Intro\nFind all bugs.\n",
			"3|-Be kind.|Intro\nFind some bugs.\nBe kind.\n"}},
		{"p.md", "a\nb\n", "a\r\nc\r\n", []string{"2|-b\n+c|a\r\nb\r\n", "0|(a change of line endings)|a\nc\n"}},
		{"p.md", "a\n", "a\r\n", []string{"0|(a change of line endings)|a\n"}},
		{"p.sh", "", "key=sk-123456789\n", []string{"1|+key=[redacted]|"}},
		{"p.bin", "\x00a", "\x00b", []string{"0|(a change to a binary file)|\x00a"}},
		{".env", "A=1\n", "A=2\n", []string{"0|(a change that is not shown, since the file may hold secrets)|A=1\n"}},
	} {
		s := setOf(c.name, c.old, c.now)
		var got []string
		for _, e := range s.All() {
			hunk := s.Show([]int{e})[0]
			got = append(got, fmt.Sprintf("%d|%s|%s", hunk.Line, hunk.Text, s.Revert([]int{e}).Files[c.name].Text))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q to %q:\ngot  %q\nwant %q", c.old, c.now, got, c.want)
		}
	}
}

func TestRowsHoldBothFiles(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"\n", "a b\n", "a c\n", "d\n", "e f g\n"})),
		func(lines []string) string { return strings.Join(lines, "") })
	property.Check(t, func(t *rapid.T) {
		old, now := text.Draw(t, "old"), text.Draw(t, "now")
		s, f := &Set{
			secrets: &redact.Redactor{}}, &file{old: mirror.File{Text: old}, now: mirror.File{Text: now}, prompt: true}
		if s.addLines(f) != (old != now) || f.render(s.mark(nil)).Text != now || f.render(s.mark(s.All())).Text != old {
			t.Fatalf("rows are %v", f.rows)
		}
	})
}

func TestAKeyStaysWithItsHost(t *testing.T) {
	model := func(m config.Model) config.Reviewer { return config.Reviewer{Model: m} }
	today := model(config.Model{Model: "openai/b", APIKeyEnv: "B", MaxTokens: 9})
	for want, old := range map[string]config.Reviewer{
		"[[max_tokens] [model]]":             model(config.Model{Model: "openai/a", APIKeyEnv: "A"}),
		"[[max_tokens] [api_key_env model]]": model(config.Model{Model: "anthropic/a"}),
		"[[api_key_env base_url]]": model(config.Model{Model: "openai/b", BaseURL: "http://127.0.0.1:1",
			MaxTokens: 9}),
		"[[api_key_env builtin max_tokens model]]": {Builtin: "patterns"},
	} {
		s := &Set{today: &today, secrets: &redact.Redactor{}}
		if got := fmt.Sprint(s.changedKeys(&old, snapshot.Values(&old), snapshot.Values(&today))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
