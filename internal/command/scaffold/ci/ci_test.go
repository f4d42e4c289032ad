package ci

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/command/scaffold"
)

type files = gittest.Files

func repository(t *testing.T, all files) *gittest.History {
	h := gittest.New(t)
	for name, text := range all {
		path := filepath.Join(h.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777),
			os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

func write(t *testing.T, h *gittest.History, dir, system string) (w *scaffold.Writer, todo string) {
	t.Helper()
	w = scaffold.NewWriter(filepath.Join(h.Dir, dir))
	steps, err := Write(t.Context(), w, Options{System: system}, h.Env)
	if err != nil {
		t.Fatal(err)
	}
	return w, strings.Join(steps, "\n")
}

func TestPipelineFollowsTheConfiguration(t *testing.T) {
	for name, c := range map[string]struct {
		config string
		files  files
		// Has and lacks are looked for in the workflow and the to-do list.
		has, lacks []string
	}{
		"model": {
			"reviewer: {model: azure/x, base_url: '${ENDPOINT}', prompt: ../prompts/a.md, user_prompt: b.md}\n" +
				"judge: {model: anthropic/y, api_key_env: JUDGE_KEY}",
			files{"prompts/a.md": "a", "qa/b.md": "{{diff}}"},
			[]string{`- "prompts/a.md"`, `- "qa/b.md"`, `- "qa/fixtures/**"`, `- "qa/baseline/**"`,
				`- "qa/reviewtest.yaml"`, `dir: "qa"`, "Record a baseline",
				"AZURE_OPENAI_API_KEY: ${{ secrets.AZURE_OPENAI_API_KEY }}", "JUDGE_KEY: ${{ secrets.JUDGE_KEY }}",
				"secrets.ENDPOINT || vars.ENDPOINT"},
			[]string{"ANTHROPIC", "setup-python", "matrix"},
		},
		"python package": {
			"reviewer: {python: 'bot.review:run', interpreter: ../.venv/bin/python}",
			files{"src/bot/review.py": "from anthropic import Anthropic\n", "pyproject.toml": "[project]\n",
				"prompts/a.md": "a"},
			[]string{`- "src/bot/**"`, `- "prompts/**"`, `- "pyproject.toml"`, "setup-python", "python -m venv .venv",
				`.venv/bin/python -m pip install --editable ."`, "secrets.ANTHROPIC_API_KEY", "under watch"},
			nil,
		},
		"script": {
			"reviewer: {command: python3 bot.py rules.txt, watch: [../lib, '../conf/*.{toml,ini}', ../../outside], " +
				"env: {A_API_KEY: '${OTHER_KEY}', T: '${GITHUB_TOKEN}', P: '${PATH}'}}",
			files{"qa/bot.py": "environ['A_API_KEY'], environ['B_API_KEY']", "qa/rules.txt": "a", "lib/a.py": "a",
				"pyproject.toml": "[tool.ruff]\n"},
			[]string{`- "qa/bot.py"`, `- "qa/rules.txt"`, `- "lib/**"`, `- "conf/*.**"`, "secrets.OTHER_KEY",
				"secrets.B_API_KEY", "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}", "no requirements.txt"},
			[]string{"outside", "A_API_KEY", "PATH", "pip install", "under watch"},
		},
		"keys that are named like a runner's variables": {
			"reviewer: {command: 'review $GITHUB_SHA $CI_JOB_ID $REVIEWTEST_OUTPUT $PR_AGENT_KEY " +
				"$GITHUB_MODELS_KEY'}\n" +
				"judge: {model: openai/x, api_key_env: CI_OPENAI_KEY}", nil,
			[]string{"secrets.CI_OPENAI_KEY", "secrets.PR_AGENT_KEY",
				"GITHUB_MODELS_KEY: ${{ secrets.REVIEWTEST_GITHUB_MODELS_KEY }}"},
			[]string{"GITHUB_SHA", "CI_JOB_ID", "REVIEWTEST_OUTPUT"},
		},
		"a bot gets the stand-in's token": {"reviewer: {github_bot: bot, env: {T: '${GITHUB_TOKEN}'}}", nil, nil,
			[]string{"GITHUB_TOKEN"}},
		"a hosted bot needs another token than the job's": {"reviewer: {hosted: o/r, bot: b}", nil,
			[]string{"GITHUB_TOKEN: ${{ secrets.REVIEWTEST_GITHUB_TOKEN }}", "add the secrets"}, nil},
		"a judge that is a program": {"reviewer: {builtin: patterns}\njudge: {command: [claude, --print]}", nil,
			[]string{"claude-code", "secrets.ANTHROPIC_API_KEY", "fetch-depth: 0"}, []string{"under watch"}},
		"priced": {"reviewer: {model: openai/x, price: {input: 1}}\njudge: {model: openrouter/y}", nil,
			[]string{"args: --max-calls 500 --max-cost 25 "}, nil},
		"not all priced": {"reviewer: {model: openai/x, price: {input: 1}}\njudge: {model: openai/y}", nil,
			[]string{"args: --max-calls 500 $"}, nil},
		"node": {"reviewer: {github_bot: node bot.js}", files{"qa/bot.js": "a", "package-lock.json": "{}"},
			[]string{"setup-node", "npm ci --prefix ."}, []string{"python"}},
		"unknown program": {"reviewer: {command: [mytool]}", nil, []string{"installs the reviewer's program"},
			[]string{"env:"}},
		"local server": {"reviewer: {model: ollama/x, prompt: p.md}", files{"qa/p.md": "a"}, []string{"starts it"},
			[]string{"env:", "add the secrets"}},
		"several": {
			"reviewers: {a: {recorded: answers}, b: {builtin: patterns}, draft: {url: " +
				"'http://127.0.0.1:1/${DRAFT_KEY}'}}",
			files{"qa/answers/x": "a", "qa/baseline/a/x": "a", "qa/baseline/b/x": "a"},
			[]string{`reviewer: ["a", "b"]`, "reviewer: ${{ matrix.reviewer }}", `- "qa/answers/**"`},
			[]string{"DRAFT_KEY", "Record a baseline"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := files{"qa/reviewtest.yaml": c.config}
			for name, text := range c.files {
				all[name] = text
			}
			h := repository(t, all)
			read := func(system, file string) string {
				_, todo := write(t, h, "qa", system)
				text, err := os.ReadFile(filepath.Join(h.Dir, file))
				if err := errors.Join(err, yaml.Unmarshal(text, new(map[string]any))); err != nil {
					t.Fatalf("%v in:\n%s", err, text)
				}
				return string(text) + todo
			}
			read("gitlab", gitlabMain)
			got := read("github", ".github/workflows/reviewtest.yml")
			for _, part := range slices.Concat(c.has, c.lacks) {
				if want := slices.Contains(c.has, part); strings.Contains(got, part) != want {
					t.Errorf("whether it has %q should be %t:\n%s", part, want, got)
				}
			}
		})
	}
}

func TestEachSuiteHasAFileAndNoneIsOverwritten(t *testing.T) {
	const config = "reviewer: {builtin: patterns}"
	h := repository(t, files{"reviewtest.yaml": config, "a/b/reviewtest.yaml": config, gitlabMain: "mine: {}"})
	for _, c := range [][3]string{
		{".", "github", ".github/workflows/reviewtest.yml"},
		{"a/b", "github", "../../.github/workflows/reviewtest-a-b.yml"},
		{".", "gitlab", ".gitlab/reviewtest.gitlab-ci.yml"},
		{"a/b", "gitlab", "../../.gitlab/reviewtest-a-b.gitlab-ci.yml"},
	} {
		first, todo := write(t, h, c[0], c[1])
		second, _ := write(t, h, c[0], c[1])
		if !slices.Equal(first.Written, c[2:]) || !slices.Equal(second.Kept, c[2:]) ||
			c[1] == "gitlab" && !strings.Contains(todo, "include") {
			t.Errorf("%q: got %+v, then %+v, and to do: %s", c, first.Result, second.Result, todo)
		}
	}
	if text, _ := os.ReadFile(filepath.Join(h.Dir, gitlabMain)); string(text) != "mine: {}" {
		t.Errorf("%s is now %s", gitlabMain, text)
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		trigger
		github, gitlab string
	}{
		{trigger{path: ".", folder: true}, "**", "**/*"},
		{trigger{path: "c++/[id]", folder: true}, `c\+\+/\[id\]/**`, `c++/\[id\]/**/*`},
		{trigger{path: "src/**/*.py", glob: true}, "src/**/*.py", "src/**/*.py"},
		{trigger{path: "src/**", glob: true}, "src/**", "src/**/*"},
		{trigger{path: "src/*", glob: true}, "src/**", "src/*{,/**/*}"},
		{trigger{path: "v?/[ab].md", glob: true}, "v*/*.md", "v?/[ab].md"},
		{trigger{path: "{a,b/c}/x.md", glob: true}, "**/x.md", "{a,b/c}/x.md"},
	} {
		if github, gitlab := githubPattern(c.trigger), gitlabPattern(c.trigger); github != c.github ||
			gitlab != c.gitlab {
			t.Errorf("%s: got %s and %s", c.path, github, gitlab)
		}
	}
}

func TestSource(t *testing.T) {
	const hash = "0123456789abcdef0123456789abcdef01234567"
	for _, c := range []struct {
		Options
		has, lacks string
	}{
		{Options{"github", ""}, "add the variables REVIEWTEST_REPOSITORY", "/reviewtest@"},
		{Options{"github", "acme/rt@" + hash}, "uses: acme/rt@" + hash, "full hash"},
		{Options{"github", "https://github.com/acme/rt.git@v1"}, "full hash in place of v1", "REVIEWTEST_REPOSITORY"},
		{Options{"gitlab", ""}, "add the unprotected variables REVIEWTEST_SOURCE", "github.com"},
		{Options{"gitlab", "acme/rt@v1"}, `REVIEWTEST_SOURCE: "https://github.com/acme/rt.git"`, "unprotected"},
		{Options{"gitlab", "git@git.invalid:a/rt.git@v1"}, `REVIEWTEST_SOURCE: "git@git.invalid:a/rt.git"`,
			"github.com"},
	} {
		h := repository(t, files{"reviewtest.yaml": "reviewer: {builtin: patterns}"})
		w := scaffold.NewWriter(h.Dir)
		todo, err := Write(t.Context(), w, c.Options, h.Env)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(filepath.Join(h.Dir, w.Written[0]))
		if got := string(text) + strings.Join(todo, "\n"); !strings.Contains(got, c.has) ||
			strings.Contains(got, c.lacks) {
			t.Errorf("%v should have %q and lack %q:\n%s", c.Options, c.has, c.lacks, got)
		}
	}
	for _, o := range []Options{
		{"", "acme/rt@v1"}, {"github", "acme/rt"}, {"github", "https://git.invalid/a/rt@v1"},
		{"github", "acme/rt@v1\n- run: x"}, {"gitlab", "--upload-pack=x@v1"}, {"gitlab", "git@git.invalid:a/rt.git"},
		{"gitlab", "https://me:made-up-1@git.invalid/rt@v1"},
	} {
		if o.Check() == nil {
			t.Errorf("%q was accepted", o)
		}
	}
}

func TestGitLabKeysAndSchedules(t *testing.T) {
	h := repository(t, files{"reviewtest.yaml": "reviewer: {model: openai/x}"})
	h.Env = append(h.Env, "OPENAI_BASE_URL=https://gateway.invalid")
	_, todo := write(t, h, ".", "gitlab")
	text, _ := os.ReadFile(filepath.Join(h.Dir, gitlabMain))
	for _, part := range []string{
		`OPENAI_API_KEY, OPENAI_BASE_URL. Clear "Protect variable"`, `"schedule" && $REVIEWTEST_NIGHTLY == "true"`,
		"\"schedule\"\n      when: never", "--max-calls 500",
	} {
		if !strings.Contains(string(text)+todo, part) {
			t.Errorf("there is no %q in:\n%s%s", part, text, todo)
		}
	}
}

func TestTheRootIsFoundThoughGitRefusesTheRepository(t *testing.T) {
	h := repository(t, files{"qa/reviewtest.yaml": "reviewer: {builtin: patterns}", ".git/config": "[broken"})
	w, todo := write(t, h, "qa", "github")
	if !slices.Equal(w.Written, []string{"../.github/workflows/reviewtest.yml"}) ||
		!strings.Contains(todo, "git could not say") {
		t.Errorf("wrote %q, with this to do: %s", w.Written, todo)
	}
}
