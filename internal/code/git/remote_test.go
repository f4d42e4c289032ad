package git_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/git"
	"github.com/reviewtest/reviewtest/internal/code/git/gittest"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

func remoteOf(t *testing.T, hub *hubtest.Hub, env environ.Env) (r git.Remote, secret string) {
	secret = base64.StdEncoding.EncodeToString([]byte("x-access-token:" + hub.Token))
	r, err := git.NewRemote(hub.URL+"/"+hubtest.Repository+".git", "Basic "+secret, env, strings.Clone)
	if err != nil {
		t.Fatal(err)
	}
	return r, secret
}

func TestPushMovesNoBranchThatExists(t *testing.T) {
	hub := hubtest.New(t, hubtest.Files{"a": "1\n"})
	clone, before := hub.Clone(), hub.Git("rev-parse", "main")
	hub.Git("-C", clone, "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-m", "More")
	r, _ := remoteOf(t, hub, hub.Env())
	err := r.Push(t.Context(), clone, map[string]string{"main": "HEAD", "new": "HEAD"})
	if err == nil || hub.Git("rev-parse", "main") != before || len(hub.Branches()) != 1 {
		t.Errorf("got %v, and the branches %v", err, hub.Branches())
	}
}

func TestPushFollowsNoRedirect(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a request went to the other server")
	}))
	defer elsewhere.Close()
	hub := hubtest.New(t, nil)
	hub.Intercept(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, elsewhere.URL+r.URL.RequestURI(), http.StatusFound)
	})
	r, _ := remoteOf(t, hub, hub.Env())
	if err := r.Delete(t.Context(), "some"); err == nil {
		t.Error("a redirect passed for a deletion")
	}
}

func TestTheTokenIsOnNoCommandLine(t *testing.T) {
	program, err := exec.LookPath("git")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs a shell script in place of git")
	}
	bin := t.TempDir()
	log := filepath.Join(bin, "log")
	// The trace has the command lines of git's own helpers too.
	script := "#!/bin/sh\necho \"$@\" >>'" + log + "'\nGIT_TRACE='" + log + "' exec '" + program + "' \"$@\"\n"
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	hub := hubtest.New(t, nil)
	local := gittest.New(t, gittest.Step{Message: "Start", Files: gittest.Files{"a": "1\n"}})
	r, secret := remoteOf(t, hub, environ.Env{"PATH=" + bin + ":" + os.Getenv("PATH")})
	if err := r.Push(t.Context(), local.Dir, map[string]string{"new": local.Hashes[0]}); err != nil {
		t.Fatal(err)
	}
	lines, err := os.ReadFile(log)
	has := func(text string) bool { return strings.Contains(string(lines), text) }
	if err != nil || !has("remote-http") || has(secret) || has(hub.Token) || len(hub.Branches()) != 2 {
		t.Errorf("the command lines were %s, %v", lines, err)
	}
}
