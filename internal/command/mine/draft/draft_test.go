package draft

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/fixture"
)

const patch = "--- a/db.py\n+++ b/db.py\n@@ -1 +1 @@\n-a\n+b\n"

func sample() *Draft {
	d := &Draft{Name: "a/b", Diff: patch, Origin: []string{"two\nlines: x"}, Twin: &Draft{Diff: patch}}
	d.MustFlag = []fixture.Entry{{Place: fixture.Place{File: "db.py"}, Description: "Old words."}}
	d.Twin.MustNotFlag = []fixture.Entry{{Description: "Old words."}}
	return d
}

func TestWrite(t *testing.T) {
	suite := t.TempDir()
	if err := sample().Write(suite); err != nil {
		t.Fatal(err)
	}
	again := sample()
	if err := again.Write(suite); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("error = %v", err)
	}
	again.Rename(suite)
	if again.Name != "a/b-2" {
		t.Errorf("renamed to %s", again.Name)
	}
	loaded, err := fixture.Load(suite, fixture.Options{})
	if err != nil || len(loaded) != 2 || loaded[1].Name != "a/b-twin" || loaded[1].TwinOf != "a/b" {
		t.Errorf("loaded %+v, %v", loaded, err)
	}
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*Draft){
		"name leaves the suite": func(d *Draft) { d.Name = "../x" },
		"base leaves the suite": func(d *Draft) { d.Base = map[string]BaseFile{"../../../../../../x": {}} },
		"base has a repository": func(d *Draft) { d.Base = map[string]BaseFile{".git/config": {}} },
		"twin does not load":    func(d *Draft) { d.Twin.Diff = "text" },
	} {
		dir, d := t.TempDir(), sample()
		spoil(d)
		err := d.Write(filepath.Join(dir, "suite"))
		if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
			t.Errorf("%s: error %v, and left %v", name, err, left)
		}
	}
}

func TestSecretIn(t *testing.T) {
	// Put together here, so that scanners do not take this file for a leak.
	random := "q8Zr2" + "LmX4v" + "T9bKw" + "7Hd3N"
	for line, want := range map[string]string{
		"+key = AKIA" + strings.ToUpper(random[:16]): "an AWS access key",
		"+t = 'ghp" + "_" + random + random + "'":    "a GitHub token",
		"-----BEGIN RSA " + "PRIVATE KEY-----":       "a private key",
		"db = postgres://app:" + random + "@db/app":  "a password in a URL",
		`"apiKey": "` + random + `",`:                "a password or key",
		"SECRET_KEY=" + random + "\n":                "a password or key",
		`password = os.environ["DB_PASSWORD_2"]`:     "",
		"https://jo%40email.com:a%20secret@host":     "",
		`token = "your-token-here-123"`:              "",
		`secret = load_secret_from_the_vault`:        "",
	} {
		if got := secretIn(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestDescriber(t *testing.T) {
	answer := ""
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "json_schema") {
			http.Error(w, `{"error": {"message": "response_format is not supported"}}`, http.StatusBadRequest)
			return
		}
		content, _ := json.Marshal(answer)
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %s}}]}`, content)
	}))
	defer server.Close()
	suite := t.TempDir()
	settings := "reviewer: {builtin: patterns}\njudge: {model: openai/m, base_url: '" + server.URL + "'}\n"
	if err := os.WriteFile(filepath.Join(suite, "reviewtest.yaml"), []byte(settings), 0o666); err != nil {
		t.Fatal(err)
	}
	model, err := NewDescriber(suite, []string{"OPENAI_API_KEY=dummy-key"})
	if err != nil {
		t.Fatal(err)
	}
	defer model.Close()
	const race = `{"visible": true, "description": "A data race."}`
	for _, answer = range []string{race, "```json\n" + race + "\n```", "The block { n++ } has no lock.\n" + race,
		`<think>{"visible": false}</think>` + race, `{"description": "A data race."}`} {
		d := sample()
		d.Advise("Write one.")
		if _, err := model.Describe(t.Context(), d); err != nil {
			t.Fatal(err)
		}
		if text := string(d.labelsFile()); !strings.Contains(text, "model-labelled") ||
			strings.Contains(text, "Write one.") ||
			!strings.Contains(text, "race-condition") || d.Twin.MustNotFlag[0].Description != "A data race." ||
			len(d.Twin.MustNotFlag[0].Tags) != 1 {
			t.Errorf("from %q:\n%s", answer, text)
		}
	}
	d, known := sample(), sample().MustFlag[0].Description
	answer = "A data race."
	if _, err := model.Describe(t.Context(), d); err != nil || !d.Draft || d.MustFlag[0].Description != answer ||
		!strings.Contains(strings.Join(d.Checks, " "), strconv.Quote(known)) {
		t.Errorf("prose gave %v:\n%s", err, d.labelsFile())
	}
	d = sample()
	d.Doubt("Is it here?")
	d.MustFlag[0].AlsoAt = []fixture.Place{{File: "db.py", Lines: fixture.Lines{Start: 40, End: 40}}}
	answer = `{"visible": true, "description": "b is unbound.", "file": "db.py", "lines": 1}`
	rejected, err := model.Describe(t.Context(), d)
	if e := d.MustFlag[0]; rejected || err != nil || d.Draft || len(d.Checks) > 0 || e.String() != "db.py:1" {
		t.Errorf("a visible defect gave %v, %v:\n%s", rejected, err, d.labelsFile())
	}
	answer = `{"visible": true, "description": "b is unbound.", "file": "db.py", "lines": "70-90"}`
	if _, err := model.Describe(t.Context(), d); err != nil || d.MustFlag[0].String() != "db.py:1" {
		t.Errorf("lines outside the change gave %v:\n%s", err, d.labelsFile())
	}
	answer = `{"visible": false, "description": "It only renames."}`
	rejected, err = model.Describe(t.Context(), d)
	if !rejected || err != nil || !d.Draft || d.MustFlag[0].Description != "b is unbound." ||
		!strings.Contains(d.Checks[0], "only renames") {
		t.Errorf("no visible defect gave %v, %v:\n%s", rejected, err, d.labelsFile())
	}
	for _, answer = range []string{
		"503 Service Unavailable. Try again later.", "I see no defect in this change.",
		"I'm sorry, but I can't help with that.", `{"findings": []}`, `{"code": 503, "description": "Try later."}`,
		`{"visible": "no", "description": "It only renames."}`, `{"visible": true, "description": "A data`,
		`{"visible": true}`, describePrompt,
	} {
		d := sample()
		_, err := model.Describe(t.Context(), d)
		if err == nil || !strings.Contains(err.Error(), "not the JSON that was asked for") {
			t.Errorf("%q gave the error %v", answer, err)
		}
		if got := string(d.labelsFile()); got != string(sample().labelsFile()) {
			t.Errorf("%q changed the labels to\n%s", answer, got)
		}
	}
}
