//go:build integration

package action

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const blind = "Be nice.\n"

func TestOneCommentFollowsThePullRequest(t *testing.T) {
	w := newWorld(t)
	spy := filepath.Join(t.TempDir(), "env")
	first := w.push(nil, "SPY="+spy).ends(0, "reviewtest: PASS", "8 calls made, 0 answers replayed", "[Full report](")
	contains(t, w.comments(1)[0], "<!-- reviewtest-", first.summary)
	if seen := string(must(os.ReadFile(spy))); strings.Contains(seen+first.log, w.hub.Token) ||
		strings.Contains(seen, "GITHUB_OUTPUT") {
		t.Errorf("the token or the job's files are exposed:\n%s\n%s", seen, first.log)
	}
	if strings.Contains(first.summary, "WARNING") || first.outputs["verdict"] != "pass" {
		t.Errorf("verdict %s with:\n%s", first.outputs["verdict"], first.summary)
	}

	w.commit(vars{"prompt.md": blind})
	red := w.push(nil).ends(1, "reviewtest: FAIL", "recall fell from 100%", "gh run download 2 --name reviewtest-")
	contains(t, w.comments(1)[0], "reviewtest: FAIL")
	contains(t, red.log, "::error file=qa/my suite/prompt.md,line=1,",
		"::error file=qa/my suite/fixtures/f0/expected.yaml,line=3,")
	for line := range strings.Lines(red.log) {
		if line = strings.TrimSpace(line); strings.Contains(line, "##[") ||
			strings.HasPrefix(line, "::") && !strings.HasPrefix(line, "::error ") {
			t.Errorf("the reviewer has started a command: %s", line)
		}
	}
	name := red.context["steps.prepare.outputs.name"]
	for artifact, pattern := range (vars{"-report": "report.html", "-log-all": "*.jsonl"}) {
		if len(must(filepath.Glob(filepath.Join(w.artifacts[name+artifact].path, pattern)))) != 1 {
			t.Errorf("the artifact %s has no %s", artifact, pattern)
		}
	}

	// A red run's answers are kept too, and the suite is the same however it is spelt.
	again := w.push(vars{"dir": "./" + suiteDir + "/"}).ends(1, " 0 calls made")
	if runs := must(filepath.Glob(filepath.Join(again.dir, suiteDir, ".reviewtest/runs/*.jsonl"))); len(runs) != 3 {
		t.Errorf("the history has %d runs, want 3", len(runs))
	}
	w.push(vars{"args": "--fresh\n--max-calls 1"}).ends(3, "INCONCLUSIVE", "1 call made, 0 answers replayed")
	contains(t, w.comments(1)[0], "INCONCLUSIVE")
}

func TestOnlyItsOwnCommentIsEdited(t *testing.T) {
	w := newWorld(t)
	name := w.push(vars{"comment": "false"}).ends(0).context["steps.prepare.outputs.name"]
	w.comments(0)
	copied := fmt.Sprintf("%s<!-- %s -->\nAll is well.", foreign, name)
	w.post(copied)
	w.post(fmt.Sprintf("Another workflow quotes <!-- %s -->", name))
	for range 100 {
		w.post("chatter")
	}
	w.push(nil).ends(0)
	w.push(nil).ends(0)
	if texts := w.comments(103); texts[0] != copied || !strings.HasPrefix(texts[1], "Another") ||
		!strings.Contains(texts[102], "/actions/runs/3)") {
		t.Errorf("got %q, %q and %q", texts[0], texts[1], texts[102])
	}
	// Each reviewer has a comment of its own.
	w.push(vars{"reviewer": "default"}).ends(0)
	w.comments(104)
}

func TestReadOnlyTokenLeavesTheVerdict(t *testing.T) {
	w := newWorld(t)
	w.readOnly.Store(true)
	contains(t, w.push(nil).ends(0, "PASS").log, "::warning title=reviewtest::The comment was not written",
		"pull-requests: write")
	w.commit(vars{"prompt.md": blind})
	w.push(nil).ends(1, "FAIL")
	w.comments(0)
}

func TestFork(t *testing.T) {
	w := newWorld(t)
	w.headRepository = "contributor/app"
	w.readOnly.Store(true)
	w.push(nil).ends(0, "PASS") // this reviewer needs no key

	const why = "get no secrets"
	w.commit(vars{"review.sh": "echo 'no key' >&2; exit 1\n"})
	w.push(vars{"args": "--max-calls 2"}).ends(3, "INCONCLUSIVE", why)
	w.commit(vars{"reviewtest.yaml": "reviewer:\n  model: openai/x\n  base_url: http://127.0.0.1:9\n  " +
		"api_key_env: KEY\n  prompt: prompt.md\n"})
	j := w.push(nil, "KEY=").ends(2, "NOT RUN", "KEY is not set", why)
	if strings.Contains(j.summary, "PASS") || j.outputs["verdict"] != "error" {
		t.Errorf("verdict %s with:\n%s", j.outputs["verdict"], j.summary)
	}
}

func TestBrokenSuiteReplacesAnOldPass(t *testing.T) {
	w := newWorld(t)
	w.push(nil).ends(0)
	w.push(vars{"args": "--dry-run"}).ends(2, "NOT RUN")
	w.commit(vars{"fixtures/f0/expected.yaml": "'@everyone': 1\n"})
	j := w.push(nil).ends(2, "NOT RUN", "\n    qa/my suite/fixtures/f0/expected.yaml:1:1: ")
	contains(t, w.comments(1)[0], "NOT RUN")
	if strings.Contains(j.summary, "secrets") {
		t.Errorf("this is no fork:\n%s", j.summary)
	}
}

func TestEditsToTheSuiteAreCalledOut(t *testing.T) {
	w := newWorld(t)
	w.write(vars{"prompt.md": blind, "fixtures/f1/expected.yaml": "max_total_comments: 9\nmust_flag:\n  - " +
		"category: security\n    keywords: [injection]\n"})
	w.reviewtest("baseline", "--trials", "6")
	w.commit(nil)
	// What main has gained meanwhile is not the pull request's doing.
	w.git("checkout", "--quiet", "main")
	w.commit(vars{"fixtures/f2/expected.yaml": "must_flag:\n  - category: security\n"})
	for _, depth := range []int{2, 1} {
		j := w.start(w.clone(depth), nil).ends(0, "[!WARNING]", "accepted recall fell from 100% (24/24) to 0% (0/24)",
			"max_total_comments raised from 3 to 9")
		if strings.Contains(j.summary, "f2/expected.yaml") {
			t.Errorf("main's edit is called out:\n%s", j.summary)
		}
	}
	cutOff := w.clone(1)
	w.command(cutOff, "git", "remote", "remove", "origin")
	w.start(cutOff, nil).ends(0, "too shallow")
}

func TestNightlyRunHasNoComment(t *testing.T) {
	w := newWorld(t)
	w.eventName = "schedule"
	w.push(nil).ends(0)
	w.push(vars{"args": "--fresh"}).ends(0, "8 calls made, 0 answers replayed")
	w.comments(0)
}

func TestShards(t *testing.T) {
	w := newWorld(t)
	w.commit(vars{"prompt.md": blind})
	w.push(vars{"merge": "true"}).ends(2, "NOT RUN")
	w.push(vars{"shard": "1/2"}).ends(0, "shard 1/2")
	w.push(vars{"merge": "true"}).ends(3, "shard 2/2 is missing")
	w.push(vars{"shard": "2/2"}).ends(0)
	contains(t, w.comments(1)[0], "INCONCLUSIVE")
	w.push(vars{"merge": "true"}).ends(1, "recall fell")
	contains(t, w.comments(1)[0], "FAIL")
}

func TestInputsAreNotCode(t *testing.T) {
	w := newWorld(t)
	for _, s := range readAction(t).Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("%s has an expression in its script", s.Name)
		}
	}
	dir := w.clone(2)
	for _, inputs := range []vars{
		{"reviewer": "$(touch ran)"}, {"args": "; touch ran"}, {"args": "`touch ran`"}, {"dir": "$(touch ran)"},
		{"shard": "1/2; touch ran"}, {"shard": "1/2", "merge": "true"}, {"comment": "no"}, {"binary": "x\nname=y"},
	} {
		contains(t, w.start(dir, inputs).ends(2).log, "::error title=reviewtest::")
	}
	if changed := w.command(dir, "git", "status", "--porcelain"); changed != "" {
		t.Errorf("the checkout has changed:\n%s", changed)
	}
}

// A folder that the key leaves out could change without the binary being built again.
func TestBinaryKeyCoversTheSource(t *testing.T) {
	const module = "github.com/reviewtest/reviewtest"
	_, hashed, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(checkout(), "action/prepare.sh")))),
		"find go.mod")
	hashed, _, _ = strings.Cut(hashed, "-type")
	for name := range strings.FieldsSeq(string(must(exec.Command("go", "list", "-deps",
		module+"/cmd/reviewtest").Output()))) {
		rest, ours := strings.CutPrefix(name, module+"/")
		if top, _, _ := strings.Cut(rest, "/"); name == module ||
			ours && !slices.Contains(strings.Fields(hashed), top) {
			t.Errorf("action/prepare.sh does not hash %s", name)
		}
	}
}

func TestBinaryIsBuiltOnce(t *testing.T) {
	w := newWorld(t)
	goEnv := func(name string) string {
		return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
	}
	env := []string{"PATH=" + goEnv("GOROOT") + "/bin:" + os.Getenv("PATH"), "GOCACHE=" + goEnv("GOCACHE"),
		"GOMODCACHE=" + goEnv("GOMODCACHE"), "GOPROXY=off"}
	for _, want := range []bool{true, false} {
		if j := w.push(vars{"binary": ""}, env...).ends(0, "PASS"); slices.Contains(j.ran, "Build the binary") != want {
			t.Errorf("ran %q", j.ran)
		}
	}
}
