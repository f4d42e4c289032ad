package githubbot

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/reviewer/workspace"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// A job is one trial, laid out like a job of GitHub Actions that a pull request
// has started.
type job struct {
	hub       *fakehub.Server
	workspace *workspace.Workspace
	// scratch is an empty folder outside the workspace.
	scratch string
	given   given
}

const summaryFile = "summary.md"

// prepare writes the job's files and returns its variables.
func (j job) prepare() (environ.Env, error) {
	ref := fmt.Sprintf("%d/merge", fakehub.Number)
	env := environ.Env{
		"CI=true",
		"GITHUB_ACTION=__run",
		"GITHUB_ACTIONS=true",
		"GITHUB_ACTOR=" + fakehub.Author,
		"GITHUB_API_URL=" + j.hub.URL,
		"GITHUB_BASE_REF=" + fakehub.BaseBranch,
		"GITHUB_EVENT_NAME=pull_request",
		"GITHUB_GRAPHQL_URL=" + j.hub.URL + "/graphql",
		"GITHUB_HEAD_REF=" + fakehub.HeadBranch,
		"GITHUB_JOB=review",
		"GITHUB_REF=refs/pull/" + ref,
		"GITHUB_REF_NAME=" + ref,
		"GITHUB_REF_PROTECTED=false",
		"GITHUB_REF_TYPE=branch",
		"GITHUB_REPOSITORY=" + fakehub.Repository,
		"GITHUB_REPOSITORY_ID=1",
		"GITHUB_REPOSITORY_OWNER=" + fakehub.Owner,
		"GITHUB_RUN_ATTEMPT=1",
		"GITHUB_RUN_ID=1",
		"GITHUB_RUN_NUMBER=1",
		"GITHUB_SERVER_URL=" + j.hub.URL,
		"GITHUB_SHA=" + j.workspace.HeadSHA,
		"GITHUB_TRIGGERING_ACTOR=" + fakehub.Author,
		"GITHUB_WORKFLOW=Review",
		"GITHUB_WORKSPACE=" + j.workspace.Dir,
		"RUNNER_OS=" + runnerOS(),
		"RUNNER_TEMP=" + j.scratch,

		// Nearly every workflow passes these to its bot.
		"GITHUB_TOKEN=" + j.hub.Token,
		"GH_TOKEN=" + j.hub.Token,
		fmt.Sprintf("PR_NUMBER=%d", fakehub.Number),
		// This keeps the login that gh has stored out of use.
		"GH_CONFIG_DIR=" + filepath.Join(j.scratch, "gh"),
	}
	for _, file := range []struct {
		variable, name string
		content        []byte
	}{
		{"GITHUB_EVENT_PATH", "event.json", j.hub.Event()},
		{"GITHUB_STEP_SUMMARY", summaryFile, nil},
		{"GITHUB_OUTPUT", "output", nil},
		{"GITHUB_ENV", "env", nil},
		{"GITHUB_PATH", "path", nil},
		{"GITHUB_STATE", "state", nil},
	} {
		path := filepath.Join(j.scratch, file.name)
		if err := os.WriteFile(path, file.content, 0o600); err != nil {
			return nil, err
		}
		env = append(env, file.variable+"="+path)
	}
	return env, nil
}

func runnerOS() string {
	switch runtime.GOOS {
	case "darwin":
		return "macOS"
	case "windows":
		return "Windows"
	}
	return "Linux"
}

func (j job) wroteSummary() bool {
	info, err := os.Stat(filepath.Join(j.scratch, summaryFile))
	return err == nil && info.Size() > 0
}
