package judge

import (
	"fmt"
	"strings"
	"testing"
)

const answer = "Thanks, nice change.\n\n### app/db.py\n\n1. **[High] `save()` isn't awaited** (line 12), so the " +
	"order is lost.\n\n" +
	"   ```py\n   await save(order)\n   ```\n2. 连接没有关闭。Also, `n` is a poor name.\n\nPlease fix the await."

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct{ findings, want string }{
		"marks need not be quoted": {
			`{"first": "[High] save() isn’t awaited", "last": "await save(order)", "severity": "high",
			  "places": [{"file": "app/db.py", "line_start": 12}]}`,
			"app/db.py:12-12 high  **[High] `save()` isn't awaited** (line 12), so the order is lost.\n\n" +
				"   ```py\n   await save(order)\n   ```|",
		},
		"two in one item": {
			`{"first": "连接没有", "last": "没有关闭"}, {"first": "n is a poor", "last": "poor name"}`,
			":0-0   连接没有关闭。|:0-0   `n` is a poor name.|",
		},
		"what the answer does not say is dropped": {
			`{"first": "n is a poor", "last": "rename it", "category": "security", "severity": "dire",
			  "places": [{"file": "api.py", "line_start": 40, "line_end": 41}]}`,
			":0-0   `n` is a poor name.|",
		},
		"a repeat counts once": {
			`{"first": "n is a poor", "last": "name"}, {"first": "n is a poor", "last": "name"}`,
			":0-0   `n` is a poor name.|",
		},
		"clean": {"", ""},
		"invented": {`{"first": "SQL injection", "last": "name"}`,
			`it quotes "SQL injection", which is not in the review`},
		"no quotation": {`{"message": "save() is not awaited"}`, `it quotes "", which is not in the review`},
	} {
		var got strings.Builder
		reading, err := readSplit(`{"findings": [`+c.findings+`]}`, answer)
		r, ok := applyReading(reading, answer)
		if ok != (err == nil) {
			t.Errorf("%s: %q does not read back", name, reading)
		}
		if err != nil {
			got.WriteString(err.Error())
		}
		for _, f := range r.Findings {
			fmt.Fprintf(&got, "%s:%d-%d %s %s %s|", f.File, f.LineStart, f.LineEnd, f.Severity, f.Category, f.Message)
		}
		if got.String() != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, &got, c.want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`{"findings": [{"first": "İa", "last": "b"}]}`, "\xffİa ```b", `[{"start": 2, "end": 99}]`)
	f.Fuzz(func(t *testing.T, reply, answer, stored string) {
		applyReading(stored, answer)
		reading, err := readSplit(reply, answer)
		if _, ok := applyReading(reading, answer); ok != (err == nil) {
			t.Errorf("%q does not read back: %v", reading, err)
		}
	})
}
