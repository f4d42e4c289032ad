package snapshot

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/config"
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

func take(t *testing.T, dir string, r config.Reviewer, env environ.Env) *Snapshot {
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
			"lib/bot.py", "", false, true},
		{shell("./review"), "review", binary, true, true},
		{shell(".venv/bin/python bot.py"), ".venv/bin/python", binary, false, true},
		{shell("java -jar bot.jar"), "bot.jar", binary, false, true},
		{shell("node_modules/.bin/bot"), "node_modules/.bin/bot", script, false, true},
		{shell("python3 $BOT/review.py"), "../bot/review.py", "", false, true},
		{shell("~/bot/review"), "../bot/review", script, false, true},
		{config.Reviewer{Python: "bot:review", Env: map[string]string{"PYTHONPATH": "../lib"}}, "../lib/bot.py", "",
			false, true},
		{shell("review 2>>calls.log"), "calls.log", "", false, false},
	} {
		home := t.TempDir()
		dir, env := filepath.Join(home, "suite"), environ.Env{"HOME=" + home, "BOT=" + home + "/bot"}
		put(t, filepath.Join(dir, c.file), c.content+"one")
		before := take(t, dir, c.reviewer, env)
		put(t, filepath.Join(dir, c.file), c.content+"two")
		after := take(t, dir, c.reviewer, env)
		if stored, cached := before.ID != after.ID, before.CacheKey != after.CacheKey; stored != c.stored ||
			cached != c.cached {
			t.Errorf("%s: the id changed: %v; the cache's key changed: %v", before.Label(), stored, cached)
		}
	}
}

func TestAVariableOnTheCommandLineKeysOnlyTheCache(t *testing.T) {
	dir, r := t.TempDir(), shell(`review --model "$MODEL" --key ${API_KEY}`)
	with := func(vars string) *Snapshot { return take(t, dir, r, strings.Fields(vars)) }
	first := with("MODEL=large API_KEY=sk-11111111")
	if other := with("MODEL=small API_KEY=sk-11111111"); other.CacheKey == first.CacheKey || other.ID != first.ID {
		t.Errorf("another model has the id %s and the key %s; the first, %s and %s", other.ID, other.CacheKey, first.ID,
			first.CacheKey)
	}
	if with("MODEL=large API_KEY=sk-22222222 JOB=2").CacheKey != first.CacheKey {
		t.Error("a new key, or a variable that the command does not name, made a new reviewer")
	}
}

func TestAnotherMachineIsTheSameReviewer(t *testing.T) {
	dir, r := t.TempDir(), shell("review")
	r.Env = map[string]string{"PATH": "${HOME}/bin:${PATH}", "MODEL": "${MODEL}"}
	with := func(vars string) *Snapshot { return take(t, dir, r, strings.Fields(vars)) }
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
	laptop, job := take(t, dir, r, nil), take(t, dir, r,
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
