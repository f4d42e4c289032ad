package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

const (
	hostedBot    = "helper[bot]"
	hostedRules  = "# Rules\n\nBe brief.\n\nFlag SQL injection.\n"
	hostedConfig = "concurrency: 5\ngate: {control: true}\n" +
		"reviewer:\n  hosted: example/app\n  bot: helper\n  trigger: /review\n  watch: [../.helper/]\n  timeout: 60s\n"
)

// A hostedSuite is in a subfolder of a repository, at whose root the bot's rules are.
type hostedSuite struct {
	t    *testing.T
	hub  *hubtest.Hub
	root string
	env  []string
	// blind makes the bot miss the defect whatever its rules say.
	blind atomic.Bool
}

func newHostedSuite(t *testing.T) *hostedSuite {
	t.Parallel()
	s := &hostedSuite{t: t, hub: hubtest.New(t, hubtest.Files{".reviewtest-sandbox": "\n"}), root: t.TempDir()}
	s.env = append(s.hub.Env(), "TMPDIR="+t.TempDir(), "HOME="+t.TempDir(), "GORACE=atexit_sleep_ms=0")
	s.write(".helper/rules.md", hostedRules)
	s.write("suite/reviewtest.yaml", hostedConfig)
	s.write("suite/fixtures/injection/diff.patch", "--- a/db.py\n+++ b/db.py\n@@ -1 +1,2 @@\n a\n+run(f\"{name}\")\n")
	s.write("suite/fixtures/injection/expected.yaml", "must_flag:\n  - file: db.py\n    lines: 2\n")
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message", "Start"}} {
		s.hub.Git(append([]string{"-C", s.root, "-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	}
	s.hub.On(s.review)
	return s
}

// review plays a bot that reads its rules from the base branch.
func (s *hostedSuite) review(e hubtest.Event) {
	if e.Text != "/review" {
		return
	}
	rules := s.hub.Git("show", e.Pull.Head()+"^:.helper/rules.md")
	if s.blind.Load() || !strings.Contains(rules, "SQL") {
		e.Pull.Review(hostedBot, "APPROVE", "")
		return
	}
	e.Pull.Review(hostedBot, "REQUEST_CHANGES", "",
		hubtest.Note{Path: "db.py", End: 2, Body: "SQL injection by name."})
}

func (s *hostedSuite) write(name, text string) {
	path := filepath.Join(s.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *hostedSuite) command(line string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), "reviewtest", strings.Fields(line)...)
	cmd.Dir, cmd.Env = filepath.Join(s.root, "suite"), s.env
	return cmd
}

// run checks the exit code and the output, and that the sandbox is left as it was.
func (s *hostedSuite) run(line string, code int, phrases ...string) {
	s.t.Helper()
	cmd := s.command(line)
	out, _ := cmd.CombinedOutput()
	s.t.Logf("reviewtest %s\n%s", line, out)
	said := strings.Join(strings.Fields(string(out)), " ")
	lacks := func(phrase string) bool { return !strings.Contains(said, phrase) }
	if cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(phrases, lacks) || !lacks(s.hub.Token) {
		s.t.Fatalf("exit code %d; want %d, and %q", cmd.ProcessState.ExitCode(), code, phrases)
	}
	if branches := s.hub.Branches(); len(branches) != 1 || len(s.hub.Pulls("open")) != 0 {
		s.t.Fatalf("left the branches %v", branches)
	}
}

func TestHostedGateAndBlame(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens dozens of pull requests")
	}
	s := newHostedSuite(t)
	s.run("baseline --dry-run", 0, "In example/app it would open 10 pull requests", ".helper/rules.md", `"/review"`)
	if n := len(s.hub.Exchanges()); n > 0 {
		t.Errorf("a dry run made %d requests", n)
	}
	s.run("baseline", 0, "helper on example/app")
	s.run("run", 0)
	before := len(s.hub.Exchanges())
	s.run("run", 0)
	if n := len(s.hub.Exchanges()) - before; n > 0 {
		t.Errorf("a run with cached answers made %d requests", n)
	}

	s.write(".helper/rules.md", "# Rules\n\nBe very brief.\n")
	s.run("run", 1, "injection")
	s.run("blame", 0, "Flag SQL injection.")

	err := filepath.WalkDir(s.root, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), s.hub.Token) {
			t.Errorf("%s holds the token", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestHostedControlTellsTheVendorsLossFromOurs(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens dozens of pull requests")
	}
	s := newHostedSuite(t)
	// Leave to use a public sandbox is no part of a baseline, and has to hold for its reviewer too.
	s.hub.SetPublic(true)
	s.write("suite/reviewtest.yaml", hostedConfig+"  allow_public: true\n")
	s.run("baseline", 0)
	s.write(".helper/rules.md", hostedRules+"Be kind.\n")
	s.blind.Store(true)
	before := len(s.hub.Pulls("all"))
	s.run("run", 0, "upstream")

	versions := map[string]bool{}
	for _, p := range s.hub.Pulls("all")[before:] {
		versions[s.hub.Git("rev-parse", p.Head()+":.helper/rules.md")] = true
	}
	if len(versions) != 2 {
		t.Errorf("the run pushed %d versions of the rules, want the old and the new", len(versions))
	}
}

// signalRun starts a run to which the bot stays silent, and signals it once it has a pull request.
func (s *hostedSuite) signalRun(signal os.Signal) {
	opened := make(chan struct{}, 2)
	s.hub.On(func(hubtest.Event) { opened <- struct{}{} })
	cmd := s.command("run --trials 1 --fresh")
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		s.t.Fatalf("it ended without a pull request: %v", err)
	case <-opened:
	}
	if err := cmd.Process.Signal(signal); err != nil {
		s.t.Skipf("this system cannot send %v: %v", signal, err)
	}
	<-ended
}

func TestHostedRunAfterAKill(t *testing.T) {
	s := newHostedSuite(t)
	s.signalRun(os.Kill)
	if len(s.hub.Pulls("open")) != 1 {
		t.Fatal("the kill left nothing to clear")
	}
	s.hub.On(s.review)
	s.run("run --trials 1", 0, "closed 1 pull request")

	s.signalRun(os.Kill)
	env := s.env
	s.env = append(slices.Clone(env), "GITHUB_TOKEN=expired")
	out, err := s.command("run --trials 1").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "revoked") {
		t.Errorf("a cached run that cannot clear up gave %v:\n%s", err, out)
	}
	s.env = env
	s.run("run --trials 1", 0, "0 calls made", "closed 1 pull request")
	before := len(s.hub.Exchanges())
	s.run("run --trials 1", 0)
	if n := len(s.hub.Exchanges()) - before; n > 0 {
		t.Errorf("with nothing left to clear, a cached run made %d requests", n)
	}
}

func TestHostedRunThatIsInterruptedClearsUp(t *testing.T) {
	s := newHostedSuite(t)
	s.signalRun(os.Interrupt)
	if branches := s.hub.Branches(); len(branches) != 1 || len(s.hub.Pulls("closed")) != 1 {
		t.Errorf("left the branches %v", branches)
	}
}

func TestHostedRunWithoutAReviewNeverPasses(t *testing.T) {
	s := newHostedSuite(t)
	s.hub.SetPublic(true)
	s.run("run", 3, "example/app is public", "0 calls made")
	s.env = append(s.env, "GITHUB_TOKEN=expired")
	s.run("run", 3, "wrong, expired or revoked", "0 calls made")
	s.env = append(s.env, "GITHUB_TOKEN=")
	s.run("run", 2, "set GITHUB_TOKEN")
}
