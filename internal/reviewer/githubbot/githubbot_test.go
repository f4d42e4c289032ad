package githubbot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/review"
)

// TestMain lets the test binary be a bot that follows the steps in its
// arguments. In a step, $NAME is a variable and $LAST the last output, as JSON.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "bot" {
		os.Exit(m.Run())
	}
	var last []byte
	for _, step := range os.Args[2:] {
		quoted, _ := json.Marshal(string(last))
		os.Setenv("LAST", string(quoted))
		verb, rest, _ := strings.Cut(os.ExpandEnv(step), " ")
		switch verb {
		case "say":
			last = []byte(rest)
		case "env":
			last = []byte(strings.Join(os.Environ(), "\n"))
		case "cat":
			last, _ = os.ReadFile(rest)
		case "write":
			_ = os.WriteFile(rest, []byte("overwritten"), 0o600)
		case "git":
			last, _ = exec.Command("git", strings.Fields(rest)...).CombinedOutput()
		case "out":
			fmt.Println(rest)
		case "err":
			fmt.Fprintln(os.Stderr, rest)
		case "exit":
			code, _ := strconv.Atoi(rest)
			os.Exit(code)
		case "hang":
			time.Sleep(time.Hour)
		default:
			path, body, _ := strings.Cut(rest, " ")
			req, _ := http.NewRequest(verb, os.ExpandEnv("$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/")+path,
				strings.NewReader(body))
			req.Header = http.Header{
				"Authorization": {"token " + os.Getenv("GITHUB_TOKEN")},
				"Accept":        {"application/vnd.github.raw"},
			}
			res, err := http.DefaultClient.Do(req)
			if err != nil {
				panic(err)
			}
			last, _ = io.ReadAll(res.Body)
			res.Body.Close()
		}
	}
}

const (
	read     = "GET pulls/1"
	postLast = `POST issues/1/comments {"body":$LAST}`
	outside  = `POST pulls/1/comments {"body":"Far","commit_id":"$GITHUB_SHA","path":"db.py","line":50}`
	silence  = `{"reviews":[],"review_comments":[],"issue_comments":[],"annotations":[]}` + "\n"
)

var request = reviewer.Request{
	Change: review.Change{
		Diff:  "--- a/db.py\n+++ b/db.py\n@@ -1,2 +1,2 @@\n one\n-two\n+TWO\n",
		Title: "Look up users",
	},
	Base:    fstest.MapFS{"db.py": {Data: []byte("one\ntwo\n")}, "lib/util.py": {Data: []byte("util\n")}},
	Fixture: "telltale_name",
}

type setup struct {
	config.Reviewer
	env environ.Env
}

func (s setup) bot(t *testing.T, steps ...string) reviewer.Reviewer {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	suite := t.TempDir()
	if err := os.WriteFile(filepath.Join(suite, "db.py"), []byte("the suite's"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.GitHubBot.Args = append([]string{self, "bot"}, steps...)
	env := append(s.env, "PATH="+os.Getenv("PATH"), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"), "GOCOVERDIR="+t.TempDir(),
		"GORACE=atexit_sleep_ms=0")
	r, err := New(suite, &s.Reviewer, env)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// comments returns the bodies of the issue comments that the steps post.
func (s setup) comments(t *testing.T, steps ...string) []string {
	t.Helper()
	answer, err := s.bot(t, steps...).Ask(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	var posted fakehub.Posted
	if err := json.Unmarshal([]byte(answer.Text), &posted); err != nil {
		t.Fatal(err)
	}
	var bodies []string
	for _, c := range posted.IssueComments {
		bodies = append(bodies, c.Body)
	}
	return bodies
}

func TestEqualReviewsAreEqualAnswers(t *testing.T) {
	r := setup{}.bot(t,
		"say See $GITHUB_SERVER_URL/x with $GITHUB_TOKEN in $GITHUB_WORKSPACE <b>",
		`POST pulls/1/reviews {"event":"COMMENT","comments":[{"path":"db.py","position":3,"body":$LAST}]}`)
	want := reviewer.Answer{Format: "github", Text: `{"reviews":[{"id":101,"state":"COMMENTED","body":""}],` +
		`"review_comments":[{"id":102,"path":"db.py","subject_type":"line","line":2,"side":"RIGHT","body":"See ` +
		`https://github.example/x with *** in . <b>"}],` +
		`"issue_comments":[],"annotations":[]}` + "\n"}
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			if got, err := r.Ask(t.Context(), request); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v\nwant %+v", got, err, want)
			}
		})
	}
	wg.Wait()
}

func TestRepository(t *testing.T) {
	got := setup{}.comments(t,
		"cat db.py", postLast,
		"cat ${GITHUB_WORKSPACE}/db.py", postLast,
		"write $GITHUB_WORKSPACE/db.py",
		"GET contents/db.py?ref=$GITHUB_SHA", postLast,
		"GET contents/db.py", postLast,
		"GET contents/lib/util.py?ref=pr", postLast)
	if want := []string{"the suite's", "one\nTWO\n", "one\nTWO\n", "one\ntwo\n", "util\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	got = setup{Reviewer: config.Reviewer{Workspace: true}}.comments(t,
		"git diff --name-only origin/$GITHUB_BASE_REF...$GITHUB_SHA", postLast,
		"cat $REVIEWTEST_SUITE/db.py", postLast)
	if want := []string{"db.py\n", "the suite's"}; !slices.Equal(got, want) {
		t.Errorf("in the workspace: got %q, want %q", got, want)
	}
}

func TestEnvironment(t *testing.T) {
	s := setup{
		Reviewer: config.Reviewer{
			Env: map[string]string{
				"A": "${GITHUB_TOKEN}",
				"B": "${GITHUB_API_URL}/api/v3",
				"C": "${COPY}",
				"D": "${MODEL_KEY}",
			},
		},
		env: environ.Env{
			"GITHUB_TOKEN=real-token-1234", "COPY=real-token-1234", "REMOTE=https://x:real-token-1234@host/",
			"GH_ENTERPRISE_TOKEN=real", "INPUT_GITHUB-TOKEN=real-2", "REVIEWDOG_GITHUB_API_TOKEN=real-3",
			"OTHER=ghp_" + strings.Repeat("real", 9), "ACTIONS_RUNTIME_URL=real", "GITHUB_HEAD_REF=real",
			"GITHUB_NOVEL=real-4",
			"GIT_DIR=real-5", "MODEL_KEY=kept", "HF_TOKEN=also kept", "no_proxy=.corp",
		},
	}
	got := s.comments(t, "env", postLast, "cat $GITHUB_EVENT_PATH", postLast)
	for _, word := range []string{"real", request.Fixture} {
		if strings.Contains(got[0]+got[1], word) {
			t.Errorf("the bot was shown %q:\n%s", word, got)
		}
	}
	env := environ.Env(strings.Split(got[0], "\n"))
	for name, want := range map[string]string{
		"A": "***", "B": "https://github.example/api/v3", "C": "***", "COPY": "", "D": "kept", "HF_TOKEN": "also kept",
		"GH_TOKEN": "***", "GITHUB_EVENT_NAME": "pull_request", "GITHUB_REF": "refs/pull/1/merge",
		"NO_PROXY": ".corp,127.0.0.1",
	} {
		if env.Get(name) != want {
			t.Errorf("%s = %q, want %q", name, env.Get(name), want)
		}
	}
	var event struct {
		PullRequest struct {
			Title string
			Head  struct{ SHA string }
		} `json:"pull_request"`
	}
	if err := json.Unmarshal([]byte(got[1]), &event); err != nil || event.PullRequest.Title != request.Title ||
		event.PullRequest.Head.SHA != env.Get("GITHUB_SHA") {
		t.Errorf("the event does not describe the pull request: %+v, %v", event, err)
	}
}

func TestSilenceThatCounts(t *testing.T) {
	for name, tt := range map[string]struct {
		steps []string
		note  string
	}{
		"after reading":     {[]string{read, "err DeprecationWarning"}, ""},
		"after deleting":    {[]string{"say Working", postLast, "DELETE issues/comments/101"}, ""},
		"without a request": {nil, "made no request"},
		"with a summary":    {[]string{read, "write $GITHUB_STEP_SUMMARY"}, "$GITHUB_STEP_SUMMARY"},
		"unserved":          {[]string{read, "GET deployments"}, "GET /repos/example/app/deployments is not served"},
		"a second attempt":  {[]string{read, "err Error: 503", "err Retrying in 2s", "err Done"}, ""},
		"a fallback": {
			[]string{read, "out Error: 429 from the large model, falling back to the small one"}, "",
		},
		"a count of failures": {[]string{read, "out Done: 2 reviewed, 0 failed, 500 tokens"}, ""},
		"no settings file":    {[]string{read, "GET contents/bot.yml", "out Error reading bot.yml: Not Found"}, ""},
		"no local file": {
			[]string{read, "err error: open .env: no such file or directory", "out No issues found."}, "",
		},
		"comments lost": {[]string{outside, outside, "out ::error::422"}, "its line is not part of the diff"},
	} {
		t.Run(name, func(t *testing.T) {
			answer, err := setup{}.bot(t, tt.steps...).Ask(t.Context(), request)
			if err != nil || answer.Text != silence {
				t.Fatalf("got %+v, %v; want a clean review", answer, err)
			}
			if len(answer.Notes) != min(len(tt.note), 1) || !strings.Contains(strings.Join(answer.Notes, ""), tt.note) {
				t.Errorf("notes = %q, want %q", answer.Notes, tt.note)
			}
		})
	}
}

func TestNoReview(t *testing.T) {
	for name, tt := range map[string]struct {
		steps []string
		want  string
	}{
		"crash": {
			[]string{"err bad token $GITHUB_TOKEN", "exit 3"}, "exit status 3\nstderr: bad token ***",
		},
		"crash after a 422": {[]string{outside, "exit 1"}, "its line is not part of the diff"},
		"crash after a 404": {[]string{"GET deployments", "exit 1"}, "deployments is not served"},
		"failing the check": {[]string{"say Unsafe", postLast, "exit 1"}, "add 1 to ok_exit_codes"},
		"crash with ok code": {
			[]string{read, "err no model", "exit 7"}, "posted nothing and ended with exit status 7",
		},
		"crash after posting": {
			[]string{"say Working", postLast, "err Error: 503\n    at main (/bot.js:3:9)", "exit 7"},
			"crashed with exit status 7",
		},
		"words on stdout": {[]string{"out no key", "exit 1"}, "exit status 1\nstdout: no key"},
		"nothing served":  {[]string{"GET deployments"}, "none of its requests succeeded"},
		"caught in Python": {
			[]string{read, `err Traceback:` + "\n" + `  File "bot.py", line 3, in main`}, "logged an error",
		},
		"caught in Node":  {[]string{read, "err Error: 503\n    at main (/bot.js:3:9)"}, "Error: 503"},
		"a logged outage": {[]string{read, "err ERROR:root:request failed: Connection error."}, "logged an error"},
		"a log with times": {
			[]string{read, "err 2026-01-01 10:00:00 - bot - ERROR - request failed: 503"}, "logged an error",
		},
		"closing words": {
			[]string{read, "out Error reviewing a.py: Request timed out.", "out Posted 0 comments."}, "logged an error",
		},
		"an approval after it": {
			[]string{read, "err Error calling the model: 429", "out No issues found."}, "logged an error",
		},
		"success after it": {
			[]string{read, "out Error calling the model: 503", "out Finished successfully"}, "logged an error",
		},
		"no key":               {[]string{"out OPENAI_API_KEY not set, skipping review"}, "logged an error"},
		"only a progress note": {[]string{"say Reviewing...", "out Error calling the model: 503"}, "logged an error"},
		"error command":        {[]string{read, "out ::error::no model"}, "log: ::error::no model"},
		"PR-Agent's log": {
			[]string{read, "out \x1b[31mERROR\x1b[0m Failed to review PR: 500"}, "log: ERROR Failed to review PR: 500",
		},
		"PR-Agent's comment": {[]string{"say Failed to review PR", postLast}, "could not review"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := setup{Reviewer: config.Reviewer{OKExitCodes: []int{0, 7}}}.bot(t, tt.steps...).Ask(t.Context(),
				request)
			if err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("error = %v, want %q in it", err, tt.want)
			}
		})
	}
}

func TestLogThatRepeatsTheChange(t *testing.T) {
	req := request
	req.Title, req.Diff = "Fix timeout error in the client", "--- a/db.py\n+++ b/db.py\n@@ -1,2 +1,2 @@\n one\n-two\n"+
		"+log('error: timeout')\n"
	answer, err := setup{}.bot(t, read, "out Reviewing "+req.Title, "out +log('error: timeout')").Ask(t.Context(), req)
	if err != nil || answer.Text != silence {
		t.Errorf("got %+v, %v; want a clean review", answer, err)
	}
}

func TestTimeOut(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := (setup{}).bot(t, "say Unsafe", postLast, "hang").Ask(ctx, request); !errors.Is(err,
		context.DeadlineExceeded) {
		t.Errorf("error = %v, want the context's", err)
	}
}

func TestMissingProgram(t *testing.T) {
	cfg := &config.Reviewer{GitHubBot: config.Command{Args: []string{"${REVIEWTEST_SUITE}/bot"}}}
	if _, err := New(t.TempDir(), cfg, os.Environ()); err == nil ||
		!strings.Contains(err.Error(), "there is no program") {
		t.Errorf("error = %v, want one about the program", err)
	}
}

func TestAnnotationsInTheLog(t *testing.T) {
	log := readLog("::debug::x\n::warning title=A%2C b,file=db.py,line=2,endLine=3::one%0Atwo::three\r\n" +
		"::notice::no file\n" +
		strings.Repeat("::error file=db.py,line=1::bad\n", maxLogAnnotations+1))
	want := fakehub.Annotation{
		Path:      "db.py",
		StartLine: 2,
		EndLine:   3,
		Level:     "warning",
		Title:     "A, b",
		Message:   "one\ntwo::three",
	}
	if len(log.annotations) != 1+maxLogAnnotations || log.annotations[0] != want || !log.dropped || log.failure != "" {
		t.Errorf("got %+v", log)
	}
}
