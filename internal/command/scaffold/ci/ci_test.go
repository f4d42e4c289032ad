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
	steps, err := Write(t.Context(), w, system, h.Env)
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
				"secrets.B_API_KEY", "no requirements.txt"},
			[]string{"outside", "A_API_KEY", "GITHUB_TOKEN", "PATH", "pip install", "under watch"},
		},
		"node": {"reviewer: {github_bot: node bot.js}", files{"qa/bot.js": "a", "package-lock.json": "{}"},
			[]string{"setup-node", "npm ci --prefix ."}, []string{"python"}},
		"unknown program": {"reviewer: {command: [mytool]}", nil, []string{"installs the reviewer's program"},
			[]string{"env:"}},
		"local server": {"reviewer: {model: ollama/x, prompt: p.md}", files{"qa/p.md": "a"}, []string{"starts it"},
			[]string{"secrets"}},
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
