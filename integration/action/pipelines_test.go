//go:build integration

package action

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/command/scaffold"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	const source = "OWNER/reviewtest@COMMIT"
	root, shellcheck := t.TempDir(), rig.Tool(t, "lint/bin/shellcheck")
	run(t, root, nil, "git", "init", "--quiet")
	writeFile(t, filepath.Join(root, "requirements.txt"), "anthropic\n")
	writeFile(t, filepath.Join(root, "it's [odd]+/reviewtest.yaml"),
		"reviewers:\n  a: {builtin: patterns}\n  b: {python: 'a:b', interpreter: .venv/bin/python, env: {URL: "+
			"'${ENDPOINT}'}, watch: ['src/**/*.{py,md}', 'p?[a-z]']}\n")
	inits := [][]string{{"-C", "."}, {"-C", "it's [odd]+"}}
	for _, recipe := range scaffold.Recipes() {
		inits = append(inits, []string{"-C", "suites/" + recipe.Name, "--reviewer", recipe.Name})
	}
	for _, args := range inits {
		// The first suite's workflow takes its source from variables.
		if args[1] != "." {
			args = append(args, "--source", source)
		}
		run(t, root, nil, append([]string{rig.Binary(t), "init", "--ci", "github", "--starter", "none"}, args...)...)
	}
	workflows := must(filepath.Glob(filepath.Join(root, ".github/workflows/*.yml")))
	if len(workflows) != len(inits) {
		t.Fatalf("%d suites have %d workflows", len(inits), len(workflows))
	}

	// Only for a local action does actionlint check the definition and the inputs.
	writeFile(t, filepath.Join(root, ".reviewtest-action/action.yml"),
		string(must(os.ReadFile(filepath.Join(checkout(), "action.yml")))))
	for _, path := range append(workflows, must(filepath.Glob(filepath.Join(checkout(), "examples/ci/*.yml")))...) {
		text := string(must(os.ReadFile(path)))
		local := strings.ReplaceAll(text, source, "./.reviewtest-action")
		contains(t, local, "uses: ./.reviewtest-action")
		writeFile(t, filepath.Join(root, ".github/workflows", filepath.Base(path)), text)
		writeFile(t, filepath.Join(root, ".github/workflows", "local-"+filepath.Base(path)), local)
	}

	// Nor does it check an action's steps, unless they are a workflow's.
	_, steps, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(checkout(), "action.yml")))), "\n  steps:\n")
	workflow := "on:\n  workflow_call:\n    inputs:\n"
	for name := range readAction(t).Inputs {
		workflow += "      " + name + ": {type: string}\n"
	}
	writeFile(t, filepath.Join(root, ".github/workflows/steps.yml"),
		workflow+"jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n"+steps)

	run(t, root, nil, rig.Tool(t, "lint/bin/actionlint"), "-shellcheck", shellcheck)
	run(t, root, nil, append([]string{shellcheck}, must(filepath.Glob(filepath.Join(checkout(), "action/*.sh")))...)...)
}

func TestGitLabScriptGatesAMergeRequest(t *testing.T) {
	w := newWorld(t)
	w.reviewtest("init", "--ci", "gitlab")
	w.commit(vars{"prompt.md": blind, "fixtures/f1/expected.yaml": "must_flag:\n  - category: security\n"})
	var pipeline map[string]struct {
		Script    []string
		Cache     struct{ Paths []string }
		Artifacts struct{ Reports vars }
	}
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(w.origin, ".gitlab-ci.yml"))), &pipeline); err != nil {
		t.Fatal(err)
	}
	job := pipeline["reviewtest"]
	w.command(w.origin, "install", "-D", rig.Binary(t), ".reviewtest-bin/reviewtest")
	script := "(set -e\n" + strings.Join(job.Script, "\n") + "); echo exit $?"
	contains(t, run(t, w.origin, []string{"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + w.git("rev-parse", "main")}, "sh", "-c",
		script), "keywords removed", "exit 1")
	contains(t, run(t, w.origin, []string{"REVIEWTEST_ARGS=--fresh"}, "sh", "-c", script), "0 answers replayed",
		"exit 1")
	w.command(w.origin, "ls", job.Artifacts.Reports["junit"], job.Cache.Paths[0])
}
