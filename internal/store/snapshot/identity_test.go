package snapshot

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func shell(line string) config.Reviewer { return config.Reviewer{Command: config.Command{Shell: line}} }

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
}

func snap(t *testing.T, dir string, r config.Reviewer, env environ.Env) *Snapshot {
	t.Helper()
	r.Watch = []string{"prompt.md"}
	put(t, filepath.Join(dir, "prompt.md"), "Review.")
	s, err := Take(dir, &r, env, redact.New(env))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAnEditedProgramEndsItsCachedAnswers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command lines are for sh")
	}
	const script, binary = "#!/bin/sh\n", "\x7fELF"
	for _, c := range []struct {
		reviewer      config.Reviewer
		file, content string
		// stored is set if the baseline records the file, and cached if it counts at all.
		stored, cached bool
	}{
		{shell("bin/review"), "bin/review", script, true, true},
		{shell("MODE=x ./review|tail -1"), "review", script, true, true},
		{shell("sh review.sh; exit 0"), "review.sh", "", true, true},
		{shell(`sh "my tools/review.sh"`), "my tools/review.sh", "", true, true},
		{shell(`bash -c 'node bot.js --json'`), "bot.js", "", true, true},
		{shell(`sh "${REVIEWTEST_SUITE}"/review.sh`), "review.sh", "", true, true},
		{config.Reviewer{Command: config.Command{Args: []string{"sh", "${REVIEWTEST_SUITE}/a b.sh"}}}, "a b.sh", "",
			true, true},
		{shell("python3 -m bot.review"), "src/bot/review.py", "", true, true},
		{shell("../tools/review"), "../tools/review", script, true, true},
		{shell(`sh "$PWD/review.sh"`), "review.sh", "", true, true},
		{shell("cd bot && node main.js"), "bot/main.js", "", true, true},
		{shell("cd $BOT; python3 -m review"), "../bot/review.py", "", false, true},
		{config.Reviewer{Command: config.Command{Shell: "review"},
			Env: map[string]string{"PATH": "${REVIEWTEST_SUITE}/bin:${PATH}"}}, "bin/review", script, false, true},
		{config.Reviewer{Python: "bot:review", Env: map[string]string{"PYTHONPATH": "${REVIEWTEST_SUITE}/lib"}},
			"lib/bot.py", "", true, true},
		{shell("./review"), "review", binary, true, true},
		{shell(".venv/bin/python bot.py"), ".venv/bin/python", binary, false, true},
		{shell("java -jar bot.jar"), "bot.jar", binary, false, true},
		{shell("node_modules/.bin/bot"), "node_modules/.bin/bot", script, false, true},
		{shell("python3 $BOT/review.py"), "../bot/review.py", "", false, true},
		{shell("~/bot/review"), "../bot/review", script, false, true},
		{config.Reviewer{Python: "bot:review", Env: map[string]string{"PYTHONPATH": "../lib"}}, "../lib/bot.py", "",
			true, true},
		{shell("review prompts/a.md"), "prompts/a.md", "", true, true},
		{shell("review --config=bot.toml"), "bot.toml", "", true, true},
		{shell(`review "$(cat rules.txt)"`), "rules.txt", "", true, true},
		{shell("review --rules rules/"), "rules/sql/a.yaml", "", true, true},
		{shell("curl -d @body.json"), "body.json", "", true, true},
		{shell("cd bot && review < a.txt"), "bot/a.txt", "", true, true},
		{config.Reviewer{Python: "bot:review", Env: map[string]string{"RULES": "${REVIEWTEST_SUITE}/a.md"}}, "a.md", "",
			true, true},
		{shell("review $BOT/a.md"), "../bot/a.md", "", false, true},
		{shell("review --env-file .env"), ".env", "", false, true},
		{config.Reviewer{Command: config.Command{Shell: "review a.md"}, Workspace: true}, "a.md", "", false, false},
		{shell("review ."), "notes.md", "", false, false},
		{shell("review 2>>calls.txt"), "calls.txt", "", false, false},
		{shell("review calls.log"), "calls.log", "", false, false},
		{shell("review -o a.json && cat a.json"), "a.json", "", false, false},
		{shell("review --log-file=a.txt"), "a.txt", "", false, false},
		{shell("review | tee -a a.txt"), "a.txt", "", false, false},
		{shell(`sh -c 'review >a.txt; cat a.txt'`), "a.txt", "", false, false},
	} {
		home := t.TempDir()
		dir, env := filepath.Join(home, "suite"), environ.Env{"HOME=" + home, "BOT=" + home + "/bot"}
		put(t, filepath.Join(dir, c.file), c.content+"one")
		before := snap(t, dir, c.reviewer, env)
		put(t, filepath.Join(dir, c.file), c.content+"two")
		after := snap(t, dir, c.reviewer, env)
		if stored, cached := before.ID != after.ID, before.CacheKey != after.CacheKey; stored != c.stored ||
			cached != c.cached {
			t.Errorf("%s: the id changed: %v; the cache's key changed: %v", before.Label(), stored, cached)
		}
	}
}

func TestVariables(t *testing.T) {
	r := shell(`review --model "$MODEL" --key ${API_KEY} --job $CI_JOB_ID --home $BOT_HOME`)
	r.Env = map[string]string{"TOKEN_BUDGET": "${BUDGET}", "PROMPT_KEY": "${PROMPT_KEY}", "LLM_URL": "${LLM_URL}"}
	dir := t.TempDir()
	with := func(vars string) *Snapshot {
		return snap(t, dir, r, strings.Fields("MODEL=large API_KEY=sk-11111111 BUDGET=8000 PROMPT_KEY=strict "+
			"LLM_URL=https://bot:first-word-1@a.invalid "+vars))
	}
	first := with("")
	for _, c := range []struct{ vars, changes, notResumed string }{
		{"API_KEY=sk-22222222 OTHER=2", "", ""},
		{"LLM_URL=https://bot:second-word-2@a.invalid", "", ""},
		{"LLM_URL=https://bot:first-word-1@b.invalid", "env: changed LLM_URL (values are not stored)", "LLM_URL"},
		{"MODEL=small", "env: changed $MODEL (values are not stored)", "$MODEL"},
		{"BUDGET=200", "env: changed TOKEN_BUDGET (values are not stored)", "TOKEN_BUDGET"},
		{"PROMPT_KEY=lax", "", "$PROMPT_KEY"},
		{"CI_JOB_ID=2", "", "$CI_JOB_ID"},
		{"BOT_HOME=" + dir, "", "$BOT_HOME"},
	} {
		s := with(c.vars)
		if got := strings.Join(Changes(first, s), "; "); got != c.changes || s.Is(first) != (got == "") {
			t.Errorf("%s: the changes are %q, and Is says %v", c.vars, got, s.Is(first))
		}
		why := s.CannotResume(first, first.Local)
		if same := c.notResumed == ""; !strings.Contains(why, c.notResumed) || same != (why == "") ||
			same != (s.CacheKey == first.CacheKey) {
			t.Errorf("%s: not resumed for %q; the keys are %s and %s", c.vars, why, first.CacheKey, s.CacheKey)
		}
		// What is committed must not confirm a guess at a value that may be secret.
		if c.changes == "" && digest(s) != digest(first) {
			t.Errorf("%s: the stored snapshot depends on it", c.vars)
		}
	}
}

func TestPythonImports(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		".git/HEAD": "", "src/shared.py": "", "suite/unused.py": "", "suite/bot/unused.py": "",
		"suite/bot/__init__.py": "", "suite/bot/a.py": "", "suite/bot/b.py": "", "suite/top.py": "import shared\n",
		"suite/bot/review.py": "import os, top as unused\nfrom . import (\n  a,  # (not unused)\n  b,\n)\n" +
			"def f():\n    from .rules.sql import check\n",
		"suite/bot/rules/__init__.py": "importlib.import_module(name)\n",
		"suite/bot/rules/sql.py":      "from ..a import x\n", "suite/bot/rules/xss.py": "",
	} {
		put(t, filepath.Join(root, name), text)
	}
	got := strings.Join(Files(filepath.Join(root, "suite"), &config.Reviewer{Python: "bot.review:f"}), " ")
	if want := "../src/shared.py bot/__init__.py bot/a.py bot/b.py bot/review.py bot/rules/__init__.py " +
		"bot/rules/sql.py bot/rules/xss.py top.py"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAFileThatRunsWriteIsLearned(t *testing.T) {
	dir, r := t.TempDir(), shell("review calls.txt rules.txt")
	put(t, filepath.Join(dir, store.Folder, ".gitignore"), "*")
	put(t, filepath.Join(dir, "rules.txt"), "strict")
	r.Watch = []string{"prompt.md"}
	text := ""
	run := func(writes ...string) (*Snapshot, string) {
		s := snap(t, dir, r, nil)
		text += "x"
		for _, name := range writes {
			put(t, filepath.Join(dir, name), text)
		}
		return s, s.Recheck(dir, &r, nil, &redact.Redactor{})
	}
	first, changed := run("calls.txt")
	if second, _ := run("calls.txt"); changed != "" || first.CacheKey != second.CacheKey {
		t.Errorf("a new file changed %q, and the key from %s to %s", changed, first.CacheKey, second.CacheKey)
	}
	if _, changed := run("calls.txt", "rules.txt"); changed != "rules.txt: edited" {
		t.Errorf("an edit during a run changed %q", changed)
	}
	if s, _ := run("calls.txt"); s.Files["rules.txt"] == "" || !strings.Contains(s.Unseen(), "calls.txt") {
		t.Errorf("after one edit the files are %v, and %s", s.Files, s.Unseen())
	}
}

func TestAVariantHasTheIdentityOfTheSameReviewerInPlace(t *testing.T) {
	dir, copied := t.TempDir(), t.TempDir()
	for _, name := range []string{"prompt.md", "old.md", "new.md", "calls.txt", "bot/review.sh"} {
		put(t, filepath.Join(dir, name), "Review.")
		put(t, filepath.Join(copied, name), "Review.")
	}
	put(t, writtenFile(dir), `{"calls.txt": 2}`)
	env := environ.Env{"BOT=" + filepath.Join(dir, "bot")}
	takeOf := func(original *Snapshot, dir, line string, watch ...string) *Snapshot {
		r := shell("sh $BOT/review.sh calls.txt " + line)
		r.Watch = watch
		s, err := take(original, dir, &r, env, &redact.Redactor{})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	inPlace, today := takeOf(&Snapshot{}, dir, "old.md", "bot"), takeOf(&Snapshot{}, dir, "new.md", "bot")
	if s := takeOf(today, copied, "old.md", slices.Collect(maps.Keys(today.Files))...); s.CacheKey != inPlace.CacheKey {
		t.Errorf("the variant has %v and %v; in place it has %v and %v", s.Files, s.Local, inPlace.Files, inPlace.Local)
	}
}

func TestASnapshotOfTheFirstRelease(t *testing.T) {
	var stored Snapshot
	if err := json.Unmarshal([]byte(firstRelease), &stored); err != nil {
		t.Fatal(err)
	}
	dir, r := t.TempDir(), shell("sh review.sh rules.md $MODEL --token made-up-123")
	r.Env = map[string]string{"LLM_URL": "${LLM_URL}", "TOKEN_LIMIT": "128000", "MODE": "${MODE}"}
	r.Watch = []string{"prompt.md"}
	for _, name := range []string{"review.sh", "rules.md", "prompt.md"} {
		put(t, filepath.Join(dir, name), "Review.")
	}
	with := func(mode string) *Snapshot {
		env := environ.Env{"MODEL=large", "LLM_URL=https://bot:made-up-1@llm.invalid", "MODE=" + mode}
		s, err := Take(dir, &r, env, redact.New(env, &r))
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	s := with("careful")
	if changes := Changes(&stored, s); len(changes) > 0 || !s.Is(&stored) || Edited([]*Snapshot{&stored}, s) != nil {
		t.Errorf("the same reviewer has changed: %q", changes)
	}
	if got := strings.Join(stored.FilesToday(dir), " "); got != "prompt.md review.sh" {
		t.Errorf("it could have recorded %s", got)
	}
	if why := s.CannotResume(&stored, nil); !strings.Contains(why, "rules.md") {
		t.Errorf("its run is not resumed for %q", why)
	}
	if got := strings.Join(s.UnknownTo(&stored), " "); got != "rules.md MODEL" {
		t.Errorf("it does not know %s", got)
	}
	if with("hasty").Is(&stored) {
		t.Error("another value in env is the same reviewer")
	}
}

// firstRelease was written by that release for the suite of the test above.
const firstRelease = `{
  "version": 1,
  "id": "04c96eb1d2990c9b",
  "settings": {
    "command": {
      "shell": "sh review.sh rules.md $MODEL --token made-up-123"
    },
    "watch": [
      "prompt.md"
    ]
  },
  "files": {
    "prompt.md": "584293424e4fed70540a5971b0dce651ecf9b9db",
    "review.sh": "584293424e4fed70540a5971b0dce651ecf9b9db"
  },
  "env": [
    "LLM_URL",
    "MODE",
    "TOKEN_LIMIT"
  ],
  "env_digest": "024f981a93963980"
}`

func TestAnotherMachineIsTheSameReviewer(t *testing.T) {
	dir, r := t.TempDir(), shell("review")
	r.Env = map[string]string{"PATH": "${HOME}/bin:${PATH}", "MODEL": "${MODEL}"}
	with := func(vars string) *Snapshot { return snap(t, dir, r, strings.Fields(vars)) }
	laptop, runner := with("HOME=/a PATH=/bin MODEL=large"), with("HOME=/b PATH=/usr/bin MODEL=large")
	if changes := Changes(laptop, runner); laptop.ID != runner.ID || len(changes) > 0 ||
		laptop.CacheKey == runner.CacheKey {
		t.Errorf("the keys are %s and %s, and the changes %q", laptop.CacheKey, runner.CacheKey, changes)
	}
	if with("HOME=/a PATH=/bin MODEL=small").ID == laptop.ID {
		t.Error("another model is the same reviewer")
	}
}

func TestTheRealJobIsNoPartOfAGitHubBot(t *testing.T) {
	dir := t.TempDir()
	r := config.Reviewer{GitHubBot: config.Command{Shell: "bot $GITHUB_SHA $PR_NUMBER"},
		Env: map[string]string{"API": "${GITHUB_API_URL}"}}
	laptop, job := snap(t, dir, r, nil), snap(t, dir, r,
		environ.Env{"GITHUB_SHA=abc", "PR_NUMBER=7", "GITHUB_API_URL=https://api.example"})
	if laptop.CacheKey != job.CacheKey {
		t.Errorf("the key is %s outside a job, and %s in one", laptop.CacheKey, job.CacheKey)
	}
}

func TestAWidePatternWatchesOnlyTheReviewer(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"bot/fixtures/a.py", "bot/.DS_Store", "fixtures/a/base/app.py", "venv/lib/b.py"} {
		put(t, filepath.Join(dir, name), "")
	}
	for pattern, want := range map[string]string{".": "bot/fixtures/a.py", "**/*.py": "bot/fixtures/a.py",
		"fixtures/**": "fixtures/a/base/app.py"} {
		if got, err := Watched(dir, &config.Reviewer{Watch: []string{pattern}}); err != nil ||
			strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, %v; want %s", pattern, got, err, want)
		}
	}
}

func TestAGatewayInTheEnvironmentIsPartOfAModel(t *testing.T) {
	dir, r := t.TempDir(), config.Reviewer{Model: config.Model{Model: "openai/m"}}
	direct, gateway := snap(t, dir, r, nil), snap(t, dir, r, environ.Env{"OPENAI_BASE_URL=https://gateway.invalid"})
	if got := strings.Join(Changes(direct, gateway), ""); !strings.Contains(got, "$OPENAI_BASE_URL") {
		t.Errorf("the changes are %q", got)
	}
}
