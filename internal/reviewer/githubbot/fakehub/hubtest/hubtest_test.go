package hubtest_test

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/code/github"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

const (
	bot  = "helper[bot]"
	repo = "/repos/" + hubtest.Repository
)

func client(t *testing.T, hub *hubtest.Hub, env ...string) *github.Client {
	c, err := github.New(nil, append(hub.Env(), env...), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func lines(words string) hubtest.Files {
	return hubtest.Files{"f.txt": strings.ReplaceAll(words, " ", "\n") + "\n"}
}

func TestCommentsFollowTheirLines(t *testing.T) {
	hub := hubtest.New(t, lines("a"))
	pr := hub.Open("Add", lines("a b c d e"))
	first := pr.Head()
	ids := pr.Review(bot, "COMMENT", "", hubtest.Note{Path: "f.txt", Start: 2, End: 3, Body: "bc"},
		hubtest.Note{Path: "f.txt", End: 4, Body: "d"})
	pr.Comment(bot, "f.txt", 0, 0, "file")
	pr.React("someone", ids[0], "-1")
	pr.Reply(hubtest.Author, ids[1], "reply")

	for _, step := range []struct {
		push func(string, hubtest.Files) string
		text string
		want string
	}{
		{pr.Push, "a new b c D e", "bc 3-4 -1; d 0-0 -0; file 0-1 -0; reply 0-0 -0"},
		{pr.ForcePush, "a b c d e f", "bc 2-3 -1; d 0-0 -0; file 0-1 -0; reply 0-0 -0"},
		{pr.Push, "a b between c", "bc 0-0 -1; d 0-0 -0; file 0-1 -0; reply 0-0 -0"},
	} {
		step.push("Change", lines(step.text))
		comments, err := github.List[struct {
			Body      string
			Line      int
			Start     int    `json:"start_line"`
			Original  string `json:"original_commit_id"`
			Reactions struct {
				Down int `json:"-1"`
			}
		}](t.Context(), client(t, hub), repo+"/pulls/1/comments")
		var got []string
		for _, c := range comments {
			got = append(got, fmt.Sprintf("%s %d-%d -%d", c.Body, c.Start, c.Line, c.Reactions.Down))
		}
		if err != nil || strings.Join(got, "; ") != step.want || comments[0].Original != first {
			t.Errorf("after %q: got %q, %v", step.text, got, err)
		}
	}
	if exec.Command("git", "-C", hub.Clone(), "cat-file", "-e", first).Run() == nil {
		t.Error("a clone has the commit that was dropped")
	}
}

func TestMerges(t *testing.T) {
	hub := hubtest.New(t, lines("a b c d e f g h"))
	pulls := []*hubtest.Pull{
		hub.Open("One", lines("A b c d e f g h")), hub.Open("Two", lines("a b c d e f g H")),
		hub.Open("Three", hubtest.Files{"g": "1\n"}), hub.Open("Four", hubtest.Files{"h": "1\n"}),
	}
	pulls[2].Push("More", hubtest.Files{"g": "2\n"})
	for i, method := range []string{"merge", "squash", "rebase"} {
		hub.SetTime(time.Date(2026, time.Month(3-i), 1, 0, 0, 0, 0, time.UTC))
		pulls[i].Merge(method)
	}
	out, err := exec.Command("git", "-C", hub.Clone(), "log", "--first-parent", "--format=%s", "main",
		"refs/pull/4/head", "--topo-order").Output()
	for _, want := range []string{"More\nThree\nTwo (#2)\nMerge pull request #1 from example/topic-1\n", "Four"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Errorf("the log is %s, %v", out, err)
		}
	}
	if got := strings.Fields(hub.Git("show", "main:f.txt")); got[0] != "A" || got[7] != "H" {
		t.Errorf("merged to %q", got)
	}

	hub.SetPageSize(2)
	type pull struct {
		Number int
		Merged time.Time `json:"merged_at"`
	}
	got, err := github.List[pull](t.Context(), client(t, hub), repo+"/pulls?state=closed&sort=updated")
	if err != nil || len(got) != 3 || got[0].Number != 3 || got[0].Merged.Month() != 1 || len(hub.Exchanges()) != 2 {
		t.Errorf("got %v, %v in %d requests", got, err, len(hub.Exchanges()))
	}
	if !slices.Equal(hub.Branches(), []string{"main", "topic-4"}) {
		t.Errorf("the branches are %v", hub.Branches())
	}
}

func TestLimitsAndBadToken(t *testing.T) {
	hub := hubtest.New(t, lines("a"))
	c := client(t, hub)
	get := func(c *github.Client) error { return c.Get(t.Context(), repo, new(any)) }

	hub.Limit(2, time.Hour)
	polling := c.Polling()
	if err := errors.Join(get(polling), get(polling), get(polling), get(c)); err != nil {
		t.Errorf("replies without change were counted: %v", err)
	}
	if err := get(c); !errors.Is(err, github.ErrRateLimit) || !strings.Contains(err.Error(), "try again in 1h0m") &&
		!strings.Contains(err.Error(), "try again in 59m") {
		t.Errorf("past the primary limit: %v", err)
	}

	hub.Limit(100, time.Hour)
	hub.Throttle(1, time.Second)
	if err := get(c); err != nil {
		t.Errorf("a short secondary limit: %v", err)
	}
	if err := get(client(t, hub, "GITHUB_TOKEN=wrong")); call.KindOf(err) != call.Fatal {
		t.Errorf("a bad token: %v", err)
	}
}

// A page that is full keeps its ETag when the list grows.
func TestPollingSeesANewPage(t *testing.T) {
	hub := hubtest.New(t, lines("a"))
	pr := hub.Open("Add", lines("b"))
	for range 98 {
		pr.Say(bot, "Hello")
	}
	c := client(t, hub).Polling()
	for want := 99; want <= 102; want++ {
		pr.Say(bot, "Hello")
		if got, err := github.List[any](t.Context(), c, repo+"/issues/1/comments"); err != nil || len(got) != want {
			t.Errorf("got %d comments, want %d: %v", len(got), want, err)
		}
	}
}
