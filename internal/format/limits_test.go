package format

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/call"
)

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s*a%d]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8), i-1)
	}
	rule := `{"id":"r","shortDescription":{"text":"` + strings.Repeat("x", 1<<20) + `"}}`
	results := strings.Repeat(`{"ruleId":"r"},`, 99) + `{}`
	sarif := `{"runs":[{"tool":{"driver":{"rules":[` + rule + `]}},"results":[` + results + `]}]}`
	for name, c := range map[string]struct{ answer, want string }{
		"size":          {strings.Repeat(" ", call.MaxAnswer+1), "16 MiB"},
		"findings":      {"[" + strings.Repeat(`{"message":"m"},`, MaxFindings) + `{"message":"m"}]`, "50000 findings"},
		"lines":         {strings.Repeat(`{"message":"m"}`+"\n", MaxFindings+1), "50000 findings"},
		"nesting":       {strings.Repeat("[", 1<<20), "100 levels"},
		"YAML nesting":  {"findings: " + strings.Repeat("[", 500) + strings.Repeat("]", 500), "100 levels"},
		"YAML aliases":  {bomb + "findings: *a11", "2000000 values"},
		"YAML cycle":    {"findings: &a [*a]", "100 levels"},
		"values":        {"[[" + strings.Repeat("0,", MaxValues) + "0]]", "2000000 values"},
		"braces":        {strings.Repeat("{", call.MaxAnswer), "brackets"},
		"prose":         {strings.Repeat("word ", MaxProse/4), "4 MiB"},
		"prose lines":   {strings.Repeat("- a\n", MaxProseLines+2), "200000 lines"},
		"comments":      {`{"issue_comments":[{"body":"` + strings.Repeat("x", MaxProse+1) + `"}]}`, "4 MiB"},
		"a shared rule": {sarif, "32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(c.answer, "")
			if _, ok := errors.AsType[*Invalid](err); !ok || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an Invalid that says %q", err, c.want)
			}
		})
	}
}

func TestManyFindings(t *testing.T) {
	const n = 5000
	for name, each := range map[string]string{
		"native":   `{"file":"a.py","line":%d,"message":"m"}` + "\n",
		"markdown": "### Leak in a.py:%d\n\nThe cursor stays open.\n```js\nf({a: 1})\n```\n",
		"github":   `[{"user":{},"path":"a.py","line":%d,"body":"m"}]`,
	} {
		var answer strings.Builder
		for i := range n {
			fmt.Fprintf(&answer, each, i+1)
		}
		r, err := Read(answer.String(), "")
		if err != nil || r.Format != name || len(r.Findings) != n || r.Findings[n-1].LineStart != n {
			t.Errorf("%s: read %d findings as %s, %v", name, len(r.Findings), r.Format, err)
		}
	}
}

const typical = `{"findings":[{"category":"security","file":"app/db.py","line_start":12,"line_end":14,` +
	`"message":"User input reaches the query.","severity":"high"},{"category":"bug","file":"app/api.py",` +
	`"line_start":3,"line_end":3,"message":"The \"save\" call is not awaited.","severity":"medium"}]}`

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"auto", "native"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(typical, name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkMarkdown reads a review of 2 KB with eight findings.
func BenchmarkMarkdown(b *testing.B) {
	var answer strings.Builder
	answer.WriteString("## Summary\n\nThe change adds paging, and is close to ready.\n\n## Issues\n\n")
	for i := range 8 {
		fmt.Fprintf(&answer, "%d. **The cursor is never closed** (`app/db.py`, line %d). When `fetch` raises, the "+
			"function returns early and the connection stays out of the pool. Under load this exhausts it. "+
			"Use a `with` block, and add a test for the failing path.\n", i+1, 10*i+1)
	}
	b.SetBytes(int64(answer.Len()))
	for b.Loop() {
		if r, err := Read(answer.String(), ""); err != nil || len(r.Findings) != 8 {
			b.Fatalf("%d findings, %v", len(r.Findings), err)
		}
	}
}

// BenchmarkRepetition shows a reader whose cost is not linear: each answer is
// one piece of markup, repeated up to the limit on prose.
func BenchmarkRepetition(b *testing.B) {
	for _, piece := range []string{
		"{", `x{"a":x`, "x{\"a\":1}\n", "{a: ", "[", "x[", "](", "[a](/", "`", "` ``", "```\n", "```js\n",
		"<details>", "<sub>", "<a ", "<!--", "<think></think>\n", "# a\n", "**a**\n", "- a\n", "a.py:1 bug\n",
		"a.py ", "line ", "a\n\n", "no ", "but ", "File: a.py\n", "|a|issue", "a: b\n", "&", "a/[", "> ",
		"http://a ", "\x1b[", "cwe", "looks good make sure ",
		"**a b.** c\n\n", "|a|b|\n", "### 1. a\n", "a.py:1, 2", "x<!--", "```\n<think>", "I'll check. ", "- #1 a\n",
		"Bug 1: a\n\n", "Bug 1: a\nFile: a.py\n", "- a.py\n  - Line 1: a leak\n  - Line 2: a leak\n",
		"|line|issue|\n|1|a|\n# 1. a\n",
	} {
		count := (MaxProse - 2) / len(piece)
		if lines := strings.Count(piece, "\n"); lines > 0 {
			count = min(count, (MaxProseLines-2)/lines)
		}
		answer := "x\n" + strings.Repeat(piece, count)
		b.Run(piece, func(b *testing.B) {
			for b.Loop() {
				_, _ = Read(answer, "")
			}
		})
	}
}
