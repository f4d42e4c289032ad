package fakehub

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	pullPath  = repoPath + "/pulls/1"
	issuePath = repoPath + "/issues/1"

	baseSHA = "1111111111111111111111111111111111111111"
	headSHA = "2222222222222222222222222222222222222222"
)

// The numbers at the right are positions.
const dbPatch = "@@ -1,3 +1,4 @@ def find():\n" +
	" one\n" + // 1
	"-two\n" + // 2
	"+TWO\n" + // 3
	"+extra\n" + // 4
	" three\n" + // 5
	"@@ -20 +21 @@\n" + // 6
	"-last\n" + // 7
	"\\ No newline at end of file\n" + // 8
	"+LAST" // 9

const sampleDiff = "diff --git a/src/db.py b/src/db.py\n--- a/src/db.py\n+++ b/src/db.py\n" + dbPatch + "\n" +
	"diff --git a/gone.txt b/gone.txt\ndeleted file mode 100644\n--- a/gone.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n" +
	"-caf\xe9\r\n" +
	"diff --git a/old.go b/new.go\nsimilarity index 100%\nrename from old.go\nrename to new.go\n" +
	"diff --git a/a b.md b/a b.md\nnew file mode 100644\n--- /dev/null\n+++ b/a b.md\n@@ -0,0 +1 @@\n+hello\n"

// sampleFiles makes a blob's content from its hash.
type sampleFiles map[string][]Entry

func (f sampleFiles) Tree(_ context.Context, commit string) ([]Entry, error) { return f[commit], nil }

func (sampleFiles) Blob(_ context.Context, sha string) ([]byte, error) {
	return []byte("content of " + sha), nil
}

func sample() PullRequest {
	blob := func(path, sha string) Entry { return Entry{path, "blob", "100644", sha, 14} }
	return PullRequest{Title: "Look up users", Diff: sampleDiff, BaseSHA: baseSHA, HeadSHA: headSHA, Files: sampleFiles{
		baseSHA: {blob("README.md", "doc"), blob("gone.txt", "bye"), {"src", "tree", "040000", "dir1", 0},
			blob("src/db.py", "old")},
		headSHA: {blob("a b.md", "new"), {"link", "blob", "120000", "lnk", 3}, {"src", "tree", "040000", "dir2", 0},
			blob("src/db.py", "now")},
	}}
}

type client struct {
	*Server
	t *testing.T
}

func start(t *testing.T, pr PullRequest) client {
	t.Helper()
	s, err := Start(pr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return client{s, t}
}

type response struct {
	status int
	header http.Header
	text   string
}

// do sends "METHOD path". A path without a leading slash is below the
// repository, unless it is a whole address. HEAD_SHA in body is replaced.
func (c client) do(request, body string, header ...string) response {
	c.t.Helper()
	method, url, _ := strings.Cut(request, " ")
	switch {
	case strings.HasPrefix(url, "/"):
		url = c.URL + url
	case !strings.HasPrefix(url, c.URL):
		url = c.URL + repoPath + "/" + url
	}
	req, err := http.NewRequestWithContext(c.t.Context(), method, url,
		strings.NewReader(strings.ReplaceAll(body, "HEAD_SHA", headSHA)))
	if err != nil {
		c.t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+c.Token)
	for pair := range slices.Chunk(header, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		c.t.Error(err)
		return response{}
	}
	defer res.Body.Close()
	text, _ := io.ReadAll(res.Body)
	return response{res.StatusCode, res.Header, string(text)}
}

func (c client) must(status int, request, body string, header ...string) response {
	c.t.Helper()
	r := c.do(request, body, header...)
	if r.status != status {
		c.t.Errorf("%s: status %d, want %d: %.300s", request, r.status, status, r.text)
	}
	return r
}

// at prints the JSON value at a dotted path, in which "#" is a list's length.
func (r response) at(path string) string {
	var v any
	_ = json.Unmarshal([]byte(r.text), &v)
	for key := range strings.SplitSeq(path, ".") {
		switch node := v.(type) {
		case map[string]any:
			v = node[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(node) {
				v = node[i]
			} else {
				v = len(node)
			}
		default:
			return "no " + key
		}
	}
	return fmt.Sprint(v)
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestToken(t *testing.T) {
	c, other := start(t, sample()), start(t, sample())
	basic := func(user, password string) string {
		req := http.Request{Header: http.Header{}}
		req.SetBasicAuth(user, password)
		return req.Header.Get("Authorization")
	}
	for authorization, status := range map[string]int{
		"token " + c.Token:               200,
		"bearer " + c.Token:              200,
		basic("x-access-token", c.Token): 200,
		basic(c.Token, "x-oauth-basic"):  200,
		"":                               401,
		"Bearer ":                        401,
		basic("", ""):                    401,
		"token " + other.Token:           401,
	} {
		c.must(status, "GET pulls/1", "", "Authorization", authorization)
	}
	c.must(401, "POST issues/1/comments", `{"body":"x"}`, "Authorization", "")
	c.must(401, "GET /example/app/pull/1.diff", "", "Authorization", "")
	equal(t, "comments", len(c.Posted().IssueComments), 0)
	equal(t, "served", c.Activity().Served, 4)
	if !strings.HasPrefix(c.URL, "http://127.0.0.1:") {
		t.Errorf("URL = %s, want loopback", c.URL)
	}
}

func TestReads(t *testing.T) {
	c := start(t, sample())
	for _, tt := range []struct{ path, field, want string }{
		{"/user", "login", Bot},
		{"/rate_limit", "resources.core.remaining", "5000"},
		{repoPath, "default_branch", "main"},
		{"languages", "Python", "14"},
		{"pulls?state=open&head=example:pr", "0.number", "1"},
		{"pulls?state=closed", "#", "0"},
		{"pulls/1", "title", "Look up users"},
		{"pulls/1", "body", "<nil>"},
		{"pulls/1", "head.sha", headSHA},
		{"pulls/1", "additions", "4"},
		{"pulls/1", "_links.self.href", c.URL + pullPath},
		{"/api/v3" + pullPath, "issue_url", c.URL + "/api/v3" + issuePath},
		{"issues/1", "pull_request.url", c.URL + pullPath},
		{"pulls/1/files", "0.patch", dbPatch},
		{"pulls/1/files", "0.sha", "now"},
		{"pulls/1/files", "0.changes", "5"},
		{"pulls/1/files", "1.status", "removed"},
		{"pulls/1/files", "1.sha", "bye"},
		{"pulls/1/files", "2.previous_filename", "old.go"},
		{"pulls/1/files", "2.patch", "<nil>"},
		{"pulls/1/files", "3.patch", "@@ -0,0 +1 @@\n+hello"},
		{"pulls/1/commits", "0.parents.0.sha", baseSHA},
		{"commits?sha=pr", "#", "2"},
		{"commits/2222222", "files.#", "4"},
		{"commits/main", "files.#", "0"},
		{"commits/" + headSHA + "/pulls", "0.number", "1"},
		{"branches/pr", "commit.sha", headSHA},
		{"git/ref/heads/main", "object.sha", baseSHA},
		{"git/commits/" + headSHA, "message", "Look up users"},
		{"compare/main..." + headSHA, "files.0.filename", "src/db.py"},
		{"compare/pr~1...example:pr", "merge_base_commit.sha", baseSHA},
		{"compare/pr...main", "status", "behind"},
		{"compare/pr...pr", "files.#", "0"},
		{"contents/src/db.py", "sha", "old"},
		{"contents/src%2Fdb.py?ref=refs/pull/1/head", "content", "Y29udGVudCBvZiBub3c=\n"},
		{"contents/link?ref=pr", "type", "symlink"},
		{"contents/src", "0.path", "src/db.py"},
		{"contents/", "#", "3"},
		{"readme", "path", "README.md"},
		{"git/trees/pr", "tree.#", "3"},
		{"git/trees/pr?recursive=1", "tree.3.path", "src/db.py"},
		{"git/trees/dir1", "tree.0.path", "db.py"},
		{"git/blobs/bye", "size", "14"},
	} {
		equal(t, tt.path+" "+tt.field, c.must(200, "GET "+tt.path, "").at(tt.field), tt.want)
	}
	for _, path := range []string{
		"contents/a%20b.md", "contents/src?ref=other", "contents/..%2F..%2Fetc", "git/blobs/none", "git/trees/none",
		"commits/3333333", "compare/main", "issues/7", "issues/comments/7", "/repos/example/settings",
	} {
		c.must(404, "GET "+path, "")
	}
	equal(t, "notes", c.Activity().Notes, nil)
}

func TestMediaTypes(t *testing.T) {
	c := start(t, sample())
	for _, path := range []string{"pulls/1", "commits/pr", "compare/main...pr"} {
		for _, accept := range []string{"application/vnd.github.diff", "application/vnd.github.v3.diff"} {
			equal(t, path, c.must(200, "GET "+path, "", "Accept", accept).text, sampleDiff)
		}
	}
	patch := c.must(200, "GET pulls/1", "", "Accept", "application/vnd.github.patch").text
	if !strings.HasPrefix(patch, "From "+headSHA) || !strings.HasSuffix(patch, "---\n"+sampleDiff) {
		t.Errorf("the patch is not a mail that holds the diff:\n%s", patch)
	}
	equal(t, "raw", c.must(200, "GET contents/src/db.py?ref=pr", "", "Accept", "application/vnd.github.raw+json").text,
		"content of now")

	download := func(url string) string { return c.must(200, "GET "+url, "", "Authorization", "").text }
	equal(t, "diff_url", download(response{text: string(c.Event())}.at("pull_request.diff_url")), sampleDiff)
	equal(t, "raw_url", download(c.do("GET pulls/1/files", "").at("3.raw_url")), "content of new")
}

func TestEmptyPullRequest(t *testing.T) {
	c := start(t, PullRequest{})
	for _, path := range []string{"pulls/1/files", "contents", "pulls/1/comments", "issues/1/labels"} {
		equal(t, path, c.must(200, "GET "+path, "").text, "[]\n")
	}
	equal(t, "posted", string(encode(c.Posted())),
		`{"reviews":[],"review_comments":[],"issue_comments":[],"annotations":[]}`+"\n")
}

func TestPaging(t *testing.T) {
	var patch strings.Builder
	for i := range 250 {
		fmt.Fprintf(&patch, "--- /dev/null\n+++ b/f%d\n@@ -0,0 +1 @@\n+x\n", i)
	}
	c := start(t, PullRequest{Diff: patch.String()})
	for query, want := range map[string]string{
		"":                          "30 30 30 30 30 30 30 30 10",
		"?per_page=1000":            "100 100 50",
		"?per_page=-1&page=9":       "10",
		"?page=9223372036854775807": "0",
	} {
		var sizes []string
		for url := c.URL + "/api/v3" + pullPath + "/files" + query; url != ""; {
			r := c.must(200, "GET "+url, "")
			sizes, url = append(sizes, r.at("#")), ""
			for link := range strings.SplitSeq(r.header.Get("Link"), ", ") {
				if next, ok := strings.CutSuffix(link, `>; rel="next"`); ok {
					url = next[1:]
				}
			}
		}
		equal(t, "pages of "+query, strings.Join(sizes, " "), want)
	}
	r, files := c.do("GET pulls/1/files?per_page=100&page=3", ""), c.URL+pullPath+"/files"
	equal(t, "first of page 3", r.at("0.filename"), "f200")
	equal(t, "Link", r.header.Get("Link"),
		"<"+files+`?page=2&per_page=100>; rel="prev", <`+files+`?page=1&per_page=100>; rel="first"`)
}

func TestNotesNameWhatIsNotServed(t *testing.T) {
	c := start(t, sample())
	for _, request := range []string{
		"POST /graphql", "GET actions/runs/12", "GET /api/v3" + repoPath + "/actions/runs/34?x=1",
		"GET commits/" + headSHA + "/check-suites", "PUT pulls/1/merge", "GET pulls/42",
	} {
		equal(t, request, c.must(404, request, "").at("message"), "Not Found")
	}
	equal(t, "notes", c.Activity().Notes, []string{
		"GET /repos/example/app/actions/runs/{id} is not served by the stand-in for GitHub",
		"GET /repos/example/app/commits/{sha}/check-suites is not served by the stand-in for GitHub",
		"GET /repos/example/app/pulls/{id} was not found: the only pull request is example/app#1",
		"POST /graphql is not served by the stand-in for GitHub",
		"PUT /repos/example/app/pulls/1/merge is not served by the stand-in for GitHub",
	})
}

func TestServersShareNothing(t *testing.T) {
	clients := []client{start(t, sample()), start(t, sample())}
	var wg sync.WaitGroup
	for i := range 40 {
		wg.Go(func() { clients[i%2].must(201, "POST issues/1/comments", fmt.Sprintf(`{"body":"%d"}`, i%2)) })
	}
	wg.Wait()
	for i, c := range clients {
		var bodies string
		for _, comment := range c.Posted().IssueComments {
			bodies += comment.Body
		}
		equal(t, "bodies", bodies, strings.Repeat(strconv.Itoa(i), 20))
	}
}

func TestFlood(t *testing.T) {
	c := start(t, sample())
	c.must(403, "POST issues/1/comments", strings.Repeat(" ", maxWritten+1))
	equal(t, "flooded", c.Activity().Flooded, true)
}
