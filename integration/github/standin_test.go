//go:build integration

// Package github runs reviewtest against the stand-in for GitHub, with the real PR-Agent
// as a hosted bot, and checks both sides against GitHub's description of its API.
package github

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/integration/github/openapi"
	"github.com/reviewtest/reviewtest/integration/rig"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

func TestMain(m *testing.M) { rig.Main(m) }

type object = map[string]any

func TestStandInKeepsToTheDescription(t *testing.T) {
	t.Parallel()
	const bot = "helper[bot]"
	hub := hubtest.New(t, hubtest.Files{"README.md": "Hello\n", "src/db.py": "a\nb\nc\n"})
	pr := hub.Open("Change", hubtest.Files{"src/db.py": "a\nB\nC\nd\n", "README.md": ""})
	ids := pr.Review(bot, "REQUEST_CHANGES", "Two problems",
		hubtest.Note{Path: "src/db.py", Start: 2, End: 3, Body: "One"},
		hubtest.Note{Path: "src/db.py", End: 4, Body: "Two"})
	pr.Comment(bot, "src/db.py", 0, 0, "The file")
	pr.Reply(hubtest.Author, ids[0], "Yes")
	pr.React(hubtest.Author, ids[0], "+1")
	pr.React(bot, 0, "eyes")
	said := pr.Say(bot, "Hello")
	pr.Push("Fix", hubtest.Files{"src/db.py": "a\nB\nC\nD\n"})
	pr.Check(bot, "Review")("neutral", "Two problems")
	pr.Status(bot, "Review", "success", "Done")

	head, blob := pr.Head(), hub.Git("rev-parse", pr.Head()+":src/db.py")
	var run, pending, onCommit struct{ ID int }
	annotation := object{"path": "src/db.py", "start_line": 2, "end_line": 2,
		"annotation_level": "warning", "message": "M"}
	output := object{"title": "T", "summary": "S", "annotations": []object{annotation}}
	hub.Do(bot, "POST check-runs", object{"name": "More", "head_sha": head, "output": output}, &run)
	hub.Do(bot, "POST pulls/1/reviews", object{"body": "Later"}, &pending)
	hub.Do(bot, "POST commits/"+head+"/comments", object{"body": "On the commit"}, &onCommit)
	review, comment := fmt.Sprint("pulls/1/reviews/", ids[0]-1), fmt.Sprint("issues/comments/", said)
	for request, body := range map[string]object{
		fmt.Sprintf("POST pulls/1/reviews/%d/events", pending.ID): {"event": "COMMENT"},

		"PUT " + review + "/dismissals":    {"message": "Old"},
		"PUT " + review:                    {"body": "Edited"},
		"PATCH " + comment:                 {"body": "Edited"},
		"POST " + comment + "/reactions":   {"content": "heart"},
		"POST issues/1/labels":             {"labels": []string{"bug"}},
		"POST pulls/1/requested_reviewers": {"reviewers": []string{"someone"}},
	} {
		hub.Do(bot, request, body, nil)
	}
	hub.Open("Other", hubtest.Files{"other": "1\n"}).Close()
	pr.Merge("squash")

	reads := strings.Fields(fmt.Sprintf(`
		languages branches branches/main labels contents/src contents/src/db.py readme?ref=main~1
		commits commits/%[1]s commits/%[1]s/pulls commits/%[1]s/check-runs commits/%[1]s/status commits/%[1]s/statuses
		commits/%[1]s/comments compare/main~1...%[1]s
		git/commits/%[1]s git/ref/heads/main git/trees/%[1]s git/blobs/%[2]s
		pulls?state=all pulls/1 pulls/1/files pulls/1/commits pulls/1/requested_reviewers
		pulls/1/comments pulls/1/reviews
		pulls/comments pulls/comments/%[3]d pulls/comments/%[3]d/reactions %[4]s %[4]s/comments
		issues/1 issues/1/labels issues/1/comments issues/1/reactions issues/comments %[5]s
		check-runs/%[6]d check-runs/%[6]d/annotations comments comments/%[7]d`,
		head, blob, ids[0], review, comment, run.ID, onCommit.ID))
	for _, path := range append(reads, "") {
		hub.Do(bot, "GET "+path, nil, nil)
	}
	openapi.Check(t, hub.Seeded())
	t.Logf("%d operations", len(openapi.Operations(t, hub.Seeded())))
}

func TestTheCheckCanFail(t *testing.T) {
	t.Parallel()
	hub := hubtest.New(t, nil)
	hub.Open("Change", hubtest.Files{"a": "1\n"})
	for want, spoil := range map[string]func(*hubtest.Exchange){
		"is not in GitHub's API":  func(x *hubtest.Exchange) { x.Method = "PUT" },
		`no parameter "state"`:    func(x *hubtest.Exchange) { x.URL.RawQuery = "state=open" },
		`no field "reviewer"`:     func(x *hubtest.Exchange) { x.Body = []byte(`{"reviewer": "a"}`) },
		"missing property 'base'": func(x *hubtest.Exchange) { x.Body = []byte(`{"head": "a"}`) },
		"never answers 200":       func(x *hubtest.Exchange) { x.Status = 200 },
		"missing property 'merged'": func(x *hubtest.Exchange) {
			x.Reply = bytes.ReplaceAll(x.Reply, []byte(`"merged"`), []byte(`"m"`))
		},
	} {
		x := hub.Seeded()[0]
		x.URL = new(*x.URL)
		spoil(&x)
		if got := openapi.Problems(t, []hubtest.Exchange{x}); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
