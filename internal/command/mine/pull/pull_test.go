package pull

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

const (
	finalDiff = "--- a/db.py\n+++ b/db.py\n@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n"
	firstDiff = "--- a/db.py\n+++ b/db.py\n@@ -1,2 +1,2 @@\n a\n-b\n+bad\n"
	token     = "dummy-token"
)

// hub serves one pull request, with the given handler for its comments.
func hub(t *testing.T, comments http.HandlerFunc) *httptest.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/repos/o/r/pulls/7", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept") == github.AsDiff {
			fmt.Fprint(w, finalDiff)
			return
		}
		fmt.Fprint(w, `{"title": "Add search", "body": null, "user": {"login": "author"}, "base": {"sha": "base"}, `+
			`"head": {"sha": "head"}}`)
	})
	mux.HandleFunc("/repos/o/r/pulls/7/comments", comments)
	mux.HandleFunc("/repos/o/r/compare/base...first", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, firstDiff)
	})
	mux.HandleFunc("/repos/o/r/contents/db.py", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "a\nb\n")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func fetch(t *testing.T, server *httptest.Server) (*draft.Draft, error) {
	ref, err := ParseURL(server.URL + "/o/r/pull/7/files#diff")
	if err != nil {
		t.Fatal(err)
	}
	return Fetch(t.Context(), ref, environ.Env{"GITHUB_API_URL=" + server.URL, "GH_TOKEN=" + token}, func(string) {})
}

func outline(entries []fixture.Entry) string {
	var parts []string
	for _, e := range entries {
		parts = append(parts, fmt.Sprint(e.Place, " ", e.Description, e.Tags))
	}
	return strings.Join(parts, "; ")
}

func TestFetchPagesAndWaits(t *testing.T) {
	var limited atomic.Bool
	d, err := fetch(t, hub(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Query().Get("page") == "":
			w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=2>; rel="next", <x>; rel="last"`, r.Host, r.URL.Path))
			fmt.Fprint(w, `[{"body": "SQL injection here.", "path": "db.py", "start_line": 2, "line": 3},
				{"body": "Agreed, will change it", "path": "db.py", "line": 3, "in_reply_to_id": 1},
				{"body": "Nice!", "path": "db.py", "line": 3}]`)
		case !limited.Swap(true):
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusForbidden)
		default:
			fmt.Fprint(w, `[{"body": "Why drop this?", "path": "db.py", "line": 2, "side": "LEFT"},
				{"body": "nit: rename", "path": "db.py", "line": 2},
				{"body": "This is new.", "path": "db.py", "line": 2, "user": {"login": "author"}},
				{"body": "Old remark", "path": "db.py", "line": null,
					"original_line": 9, "original_commit_id": "gone"}]`)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(d.MustFlag), "db.py:2-3 SQL injection here.[sql-injection]; db.py:1-2 Why drop "+
		"this?[]"; got != want {
		t.Errorf("must_flag is %s", got)
	}
	if len(d.MayFlag) != 2 || d.Name != "r-7" || d.Title != "Add search" || d.Diff != finalDiff ||
		d.Base["db.py"].Text != "a\nb\n" {
		t.Errorf("got %+v", d)
	}
	if !strings.Contains(d.Checks[0], "1 comment") {
		t.Errorf("checks are %q", d.Checks)
	}
}

func TestFetchTakesTheReviewedVersion(t *testing.T) {
	d, err := fetch(t, hub(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"body": "This is wrong.", "path": "db.py", "original_line": 2, "original_commit_id": `+
			`"first"}]`)
	}))
	if err != nil || d.Diff != firstDiff || outline(d.MustFlag) != "db.py:2 This is wrong.[]" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestCommentOnAWholeFileHasNoLine(t *testing.T) {
	d, err := fetch(t, hub(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"body": "This is wrong.", "path": "db.py", "line": 1, "subject_type": "file"}]`)
	}))
	if err != nil || outline(d.MustFlag) != "db.py This is wrong.[]" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestFetchFails(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("a request went to the other server")
	}))
	defer elsewhere.Close()
	for want, handler := range map[string]http.HandlerFunc{
		"next page on another host": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+elsewhere.URL+`>; rel="next"`)
			fmt.Fprint(w, "[]")
		},
		"not sent on": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		},
		"try again in": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-RateLimit-Remaining", "0")
			w.Header().Set("X-RateLimit-Reset", "4000000000")
			w.WriteHeader(http.StatusForbidden)
		},
		"403": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusForbidden)
		},
		"not found":       http.NotFound,
		"does not answer": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
	} {
		if _, err := fetch(t, hub(t, handler)); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), token) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestLinkAloneGetsNoToken(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.URL.Path != "/api/v3/repos/o/r/pulls/7" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	ref, _ := ParseURL(server.URL + "/o/r/pull/7")
	if _, err := Fetch(t.Context(), ref, environ.Env{"GITHUB_TOKEN=" + token}, nil); err == nil ||
		!strings.Contains(err.Error(), "GITHUB_API_URL="+server.URL) {
		t.Errorf("error = %v", err)
	}
}
