package pulls

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

func saved(id int, more string) string {
	return fmt.Sprintf(`{"id": %d, "path": "é.py", "line": null, "original_line": 3, `+
		`"user": {"login": "helper[bot]"}, "pull_request_url": "https://example.com/repos/o/r/pulls/7"%s}`, id, more)
}

func readText(t *testing.T, text string) ([]*Pull, error) {
	path := filepath.Join(t.TempDir(), "comments.json")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadExport(path, "helper")
}

func TestExportInEveryForm(t *testing.T) {
	root, answer := saved(1, ""), saved(2, `, "in_reply_to_id": 1, "user": null`)
	list := "[" + root + "," + answer + "]"
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+list+"\r\n")))
	for name, text := range map[string]string{
		"one list":      list,
		"pages":         "[" + answer + "][" + root + "]\n[]",
		"slurped":       "[[" + root + "],[" + answer + "]]",
		"lines":         root + "\r\n" + answer + "\r\n",
		"overlap":       list + "[" + answer + "]",
		"deleted start": list + saved(4, `, "in_reply_to_id": 3`),
		"BOM":           "\ufeff" + list,
		"UTF-16":        string(wide),
	} {
		all, err := readText(t, text)
		if err != nil || len(all) != 1 || all[0].Number != 7 || len(all[0].Threads) != 1 {
			t.Fatalf("%s: %v, %v", name, all, err)
		}
		thread := all[0].Threads[0]
		_, lines := thread.Comment.Written()
		if len(thread.Replies) != 1 || lines.Start != 3 || thread.Comment.Path != "é.py" {
			t.Errorf("%s: %+v", name, thread)
		}
	}
}

func TestExportThatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                         "is empty",
		"[]\n[" + saved(1, ""):                     "from line 2 on: the JSON is cut off",
		`[]{"message": "API rate limit"}`:          `error "API rate limit"`,
		`[{"id": 1, "body": "On the issue"}]`:      "no review comment",
		`[null, 3]`:                                "no review comment",
		`[{"id": "IC_kwDO"}]`:                      "id is a string",
		saved(5, `, "created_at": "yesterday"`):    `comment 5: created_at is "yesterday", and not a time such as`,
		saved(5, `, "updated_at": 17`):             `comment 5: updated_at is 17, and not`,
		`{"created_at": "", "id": 5, "path": "a"}`: `comment 5: created_at is ""`,
		`[{"id": 1, "path": "a"}]`:                 "no pull_request_url",
		saved(1, "") + strings.Replace(saved(2, ""), "o/r", "o/other", 1): "both o/r and o/other",
	} {
		if _, err := readText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestThumbsThatTheBotPutThereDoNotCount(t *testing.T) {
	const pair = `, "reactions": {"+1": 1, "-1": 1}`
	all, err := readText(t, saved(1, pair)+saved(2, pair)+saved(3, `, "reactions": {"+1": 1, "-1": 2}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(all[0].Threads[0].Thumbs, all[0].Threads[2].Thumbs); got != "[] [{false }]" {
		t.Errorf("got %s", got)
	}
}

func TestParseRemote(t *testing.T) {
	for address, want := range map[string]string{
		"https://github.com/o/r.git":            "https://github.com o/r",
		"https://me:secret@git.example/o/r/":    "https://git.example o/r",
		"git@github.com:o/r.js.git":             "https://github.com o/r.js",
		"ssh://git@ssh.github.com:443/o/r.git":  "https://github.com o/r",
		"https://git.example/group/sub/project": "",
		"/srv/r":                                "",
		`C:\code\r`:                             "",
	} {
		got := ""
		if page, repo, ok := parseRemote(address); ok {
			got = fmt.Sprint(page, " ", repo)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
