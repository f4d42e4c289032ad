package audit

import (
	"slices"
	"strings"
	"testing"
)

func TestRemovals(t *testing.T) {
	for prompt, want := range map[string][]string{
		"intro\n# A\na\n# B\n```\n# no\n```\nb\n": {"# A\na\n# B\n```\n# no\n```\nb\n",
			"intro\n# B\n```\n# no\n```\nb\n", "intro\n# A\na\n"},
		"# Title\n\n## A\na\n## B\nb": {"# Title\n\n## B\nb", "# Title\n\n## A\na\n"},
		"A\n===\na\n\nB\n---\nb\n":    {"B\n---\nb\n", "A\n===\na\n\n"},
		"one\r\nmore\r\n\r\n- x\r\n  y\r\n- z\r\n": {"- x\r\n  y\r\n- z\r\n", "one\r\nmore\r\n\r\n- z\r\n",
			"one\r\nmore\r\n\r\n- x\r\n  y\r\n"},
		"one\ntwo\n":                       {"two\n", "one\n"},
		"---\nk: v\n---\none\n\ntwo\n":     {"---\nk: v\n---\ntwo\n", "---\nk: v\n---\none\n\n"},
		"# A\nLook:\n{{ diff }}\n# B\nb\n": {"{{ diff }}\n# B\nb\n", "# A\nLook:\n{{ diff }}\n"},
		"<a>\nx\n\ny\n</a>\n\nz\n<b>\n- w\n</b>\n": {"<a>\n</a>\nz\n<b>\n- w\n</b>\n",
			"<a>\nx\n\ny\n</a>\n\n<b>\n- w\n</b>\n", "<a>\nx\n\ny\n</a>\n\nz\n<b>\n</b>\n"},
		"<a>\n- x\n- y\n</a>\n": {"<a>\n- y\n</a>\n", "<a>\n- x\n</a>\n"},
		"{{diff}}\n":            nil,
		"":                      nil,
	} {
		lines := slices.Collect(strings.Lines(prompt))
		var got []string
		for _, s := range sections(lines) {
			got = append(got, without(lines, s))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q:\ngot  %q\nwant %q", prompt, got, want)
		}
	}
}
