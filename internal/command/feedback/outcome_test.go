package feedback_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/command/feedback"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

const (
	accepted  = feedback.Accepted
	dismissed = feedback.Dismissed
	unknown   = feedback.Unknown

	remark = "The result may be None, and is used unchecked."
)

func TestLinesAreFollowedThroughGit(t *testing.T) {
	initial := files{}
	for _, name := range strings.Fields("edit range move format undo rename delete left whole rebase base amend") {
		initial[name+".py"] = code(1, "# "+name)
	}
	w := newWorld(t, initial)
	wants := map[int]want{}
	risky := func(name string, edits ...any) string {
		return code(append([]any{1, "# " + name, 6, "user = find(name)"}, edits...)...)
	}
	const safe = "user = find(name) or guest"

	first := files{"left.py": strings.Replace(initial["left.py"], "value6 = read(6)\n", "", 1)}
	for _, name := range strings.Fields("edit range move format undo rename delete whole") {
		first[name+".py"] = risky(name)
	}
	pr := w.hub.Open("Look users up", first)
	on := func(name string, start, end int) int { return pr.Comment(bot, name+".py", start, end, remark) }
	wants[on("edit", 6, 6)] = want{accepted, "changed the lines"}
	wants[on("edit", 7, 8)] = want{unknown, "No later commit"}
	suggestion := remark + "\r\n```suggestion\r\n" + safe + "\r\n```"
	wants[pr.Comment(bot, "edit.py", 6, 6, suggestion)] = want{accepted, "suggestion was applied"}
	wants[on("range", 5, 7)] = want{accepted, "changed the lines"}
	wants[on("move", 6, 6)] = want{unknown, "No later commit"}
	wants[on("format", 6, 6)] = want{unknown, "No later commit"}
	wants[on("undo", 6, 6)] = want{unknown, "No later commit"}
	wants[on("rename", 6, 6)] = want{accepted, "changed the lines"}
	wants[on("rename", 8, 8)] = want{unknown, "No later commit"}
	wants[on("delete", 6, 6)] = want{unknown, "file was dropped"}
	wants[on("whole", 0, 0)] = want{unknown, "no particular lines"}
	var left struct{ ID int }
	w.hub.Do(bot, "POST pulls/1/comments", map[string]any{
		"path": "left.py", "side": "LEFT", "line": 6, "commit_id": pr.Head(), "body": "value6 is still read below.",
	}, &left)
	wants[left.ID] = want{accepted, "removed lines back"}
	wants[pr.Comment(bot, "edit.py", 6, 6, "LGTM!")] = want{unknown, "finds no fault"}
	pr.Push("Try this", files{"undo.py": risky("undo", 6, safe)})
	pr.Push("Go on", files{
		"edit.py": risky("edit", 6, safe), "range.py": risky("range", 6, "user = find(name)\nassert user"),
		"move.py": "import os\n\n" + risky("move"), "format.py": risky("format", 6, "user = find(\n    name\n)"),
		"undo.py": risky("undo"), "rename.py": "", "renamed.py": risky("rename", 6, safe), "delete.py": "",
		"left.py": initial["left.py"], "whole.py": risky("whole", 1, "# other", 6, safe),
	})
	pr.Merge("squash")

	// A rebase brings in the base branch's own change to a commented line.
	pr = w.hub.Open("Look more up", files{"rebase.py": risky("rebase"), "base.py": risky("base")})
	wants[on("rebase", 6, 6)] = want{unknown, "No later commit"}
	onContext := on("base", 8, 8)
	wants[onContext] = want{unknown, "by the base branch"}
	reviewed := pr.Head()
	w.hub.Commit("main", "Load, do not read", files{
		"rebase.py": "import os\n" + initial["rebase.py"], "base.py": code(1, "# base", 8, "value8 = load(8)"),
	})
	pr.ForcePush("Look more up", files{
		"rebase.py": "import os\n" + risky("rebase"), "base.py": risky("base", 8, "value8 = load(8)"),
	})
	w.hub.SetTime(w.hub.Now().Add(time.Hour))
	pr.Merge("rebase")

	pr = w.hub.Open("Look one more up", files{"amend.py": risky("amend")})
	wants[on("amend", 6, 6)] = want{accepted, "changed the lines"}
	pr.ForcePush("Look one more up", files{"amend.py": risky("amend", 6, safe)})
	pr.Merge("merge")

	// This commit stays in the clone, as in that of somebody who had fetched it.
	w.hub.Git("tag", "reviewed", reviewed)
	clone := w.hub.Clone()
	w.hub.SetPageSize(2)
	r, _ := w.feedback(0, clone)
	check(t, r, wants)

	sent := len(w.hub.Exchanges())
	saved := w.export()
	r, _ = w.feedback(0, clone, "--comments", saved)
	check(t, r, wants)
	if len(w.hub.Exchanges()) != sent || len(r.Notes) > 0 {
		t.Errorf("with a saved list, %d requests and the notes %q", len(w.hub.Exchanges())-sent, r.Notes)
	}

	w.hub.Git("tag", "-d", "reviewed")
	wants[onContext] = want{unknown, "lacks the code"}
	r, _ = w.feedback(0, w.hub.Clone(), "--comments", saved)
	check(t, r, wants)
}

func TestCloneWithoutThePullRequests(t *testing.T) {
	w := newWorld(t, files{"app.py": code()})
	pr := w.hub.Open("Look users up", files{"app.py": code(5, "a = find(1)", 6, "b = find(2)")})
	wants := map[int]want{
		pr.Comment(bot, "app.py", 5, 5, remark): {unknown, "No later commit"},
		pr.Comment(bot, "app.py", 6, 6, remark): {accepted, "changed the lines"},
	}
	pr.Push("Go on", files{"app.py": code(5, "a = find(1)", 6, "b = find(2) or 0")})
	pr.Merge("squash")
	clone := filepath.Join(t.TempDir(), "clone")
	w.hub.Git("clone", "--quiet", "--no-local", ".", clone)

	_, stderr := w.command(2, "feedback", "--repo", clone, "--bot", bot)
	contains(t, stderr, "has no remote on GitHub")
	w.env = append(w.env, "GITHUB_REPOSITORY="+hubtest.Repository)
	r, text := w.feedback(0, clone, "--add", "1")
	check(t, r, wants)
	contains(t, text, "'+refs/pull/*/head:refs/pull/*/head'", "Wrote")
}

func TestPeopleHaveTheLastWord(t *testing.T) {
	w := newWorld(t, files{"app.py": code()})
	pr := w.hub.Open("Look users up", files{"app.py": code(5, "a = find(1)", 6, "b = find(2)")})
	wants := map[int]want{}
	const kept, changed = 5, 6
	thread := func(line int, result want, said ...string) int {
		id := pr.Comment(bot, "app.py", line, line, remark)
		for i := 0; i < len(said); i += 2 {
			if said[i+1] == "+1" || said[i+1] == "-1" {
				pr.React(said[i], id, said[i+1])
			} else {
				pr.Reply(said[i], id, said[i+1])
			}
		}
		wants[id] = result
		return id
	}
	thread(kept, want{accepted, "agreed"}, author, "Good catch, thanks!")
	thread(kept, want{dismissed, "rejected"}, "carol", "False positive: find never returns None.")
	thread(kept, want{dismissed, "thumbs-down"}, "carol", "-1")
	thread(changed, want{dismissed, "thumbs-down"}, author, "-1")
	thread(changed, want{dismissed, "declined"}, author, "Won't fix.", bot, "Agreed, you are right.")
	thread(changed, want{accepted, "changed"}, author, "Thanks!", "other[bot]", "False positive.")
	thread(changed, want{unknown, "unclear"}, author, "Good catch, but won't fix.")
	thread(kept, want{unknown, "No later"}, bot, "Fixed in 1234abc.")
	thread(kept, want{accepted, "agreed"}, author, "Not a bug.", author, "Oh, you're right. Fixed.")
	thread(kept, want{unknown, "unclear"}, author, "Not a bug.", "carol", "It crashed for me yesterday.")
	thread(kept, want{unknown, "both"}, author, "Done.", "carol", "This is intentional.")
	// A saved list says neither who the author is, nor who reacted.
	byOther := thread(kept, want{unknown, "not the author"}, "carol", "Good catch.")
	liked := thread(kept, want{accepted, "thumbs-up"}, author, "+1")
	seeded := thread(changed, want{accepted, "changed"}, bot, "+1", bot, "-1")
	pr.Push("Go on", files{"app.py": code(5, "a = find(1)", 6, "b = find(2) or 0")})
	pr.Merge("merge")
	abandoned := w.hub.Open("Try something", files{"new.py": code()})
	neverMerged := abandoned.Comment(bot, "new.py", 2, 2, remark)
	abandoned.Close()

	clone := w.hub.Clone()
	r, text := w.feedback(0, clone)
	check(t, r, wants)
	contains(t, text, "helper made 14 comments in 1 of 1 pull request.", "4 of 14 "+remark,
		"could not read the replies to 2 comments")
	if r.Total.Accepted.Count != 5 || r.ByMonth[0].Comments != 14 || r.ByCategory[0].Dismissed.Count != 4 {
		t.Errorf("total %+v, by month %+v, by category %+v", r.Total, r.ByMonth, r.ByCategory)
	}

	maps.Copy(wants, map[int]want{
		byOther: {accepted, "agreed"}, liked: {unknown, "thumbs-up"}, seeded: {dismissed, "thumbs-down"},
		neverMerged: {unknown, "No later"},
	})
	r, text = w.feedback(0, clone, "--comments", w.export())
	check(t, r, wants)
	contains(t, text, "no merge of #2")
}

func TestDoubtfulRepliesMakeNoSureLabel(t *testing.T) {
	w := newWorld(t, files{"app.py": code()})
	const kept, changed = 5, 6
	const objection = "The caller never passes such a name."
	tests := []struct {
		line  int
		said  []string
		want  feedback.Outcome
		draft bool
	}{
		{kept, []string{"carol", objection, author, "Agreed."}, unknown, false},
		{kept, []string{"carol", "False positive.", author, "I disagree."}, unknown, false},
		{kept, []string{author, "Not a bug.", bot, "You are right.", author, "+1"}, unknown, false},
		{kept, []string{author, "Done. I looked, and there is nothing to change."}, unknown, false},
		{changed, []string{author, "No, it was not escaped. I have switched to a bound name."}, unknown, false},
		{kept, []string{author, "Done."}, accepted, true},
		{kept, []string{author, "Agreed, nothing to change."}, accepted, true},
		{changed, []string{"carol", objection, author, "Fixed."}, accepted, true},
		{changed, []string{"carol", "Good catch.", author, "Agreed."}, accepted, false},
		{changed, []string{author, "Done. It has a default now."}, accepted, false},
	}
	for i, tt := range tests {
		name := fmt.Sprintf("app%d.py", i)
		pr := w.hub.Open("Look users up", files{name: code()})
		id := pr.Comment(bot, name, tt.line, tt.line, remark)
		for said := range slices.Chunk(tt.said, 2) {
			pr.Reply(said[0], id, said[1])
		}
		pr.Push("Go on", files{name: code(changed, "b = find(2) or 0")})
		pr.Merge("squash")
	}
	r, _ := w.feedback(0, w.hub.Clone(), "--add", "20")
	for i, tt := range tests {
		draft := slices.ContainsFunc(r.Added, func(a feedback.Added) bool { return a.Pull == i+1 && a.Draft })
		if got := r.Comments[i].Outcome; got != tt.want || draft != tt.draft {
			t.Errorf("%q is %s, and draft is %v; want %s and %v", tt.said, got, draft, tt.want, tt.draft)
		}
	}
}

func TestJudgeReadsAnUnclearReplyOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the judge is a shell script")
	}
	w := newWorld(t, files{"app.py": code()})
	pr := w.hub.Open("Look users up", files{"app.py": code(6, "b = find(2)")})
	var ids []int
	for _, said := range []string{"The caller checks that.", "Das stimmt, danke.", "False positive."} {
		ids = append(ids, pr.Comment(bot, "app.py", 6, 6, remark))
		pr.Reply(author, ids[len(ids)-1], said)
	}
	pr.Merge("squash")
	clone := w.hub.Clone()
	w.write("reviewtest.yaml", "reviewer: {command: sh review.sh}\njudge: {command: sh judge.sh}\n")
	w.write("judge.sh", `echo >> calls
case "$(cat)" in
*'"reply":"The caller'*) echo '{"reason": "It is checked elsewhere.", "stance": "rejects"}' ;;
*'"reply":"Das stimmt'*) echo '{"reason": "It grants the point.", "stance": "agrees"}' ;;
esac`)

	wants := map[int]want{ids[0]: {unknown, "unclear"}, ids[1]: {unknown, "unclear"}, ids[2]: {dismissed, "rejected"}}
	r, text := w.feedback(3, clone, "--max-calls", "0")
	check(t, r, wants)
	contains(t, text, "The judge left replies to 2 comments unread")

	wants[ids[0]], wants[ids[1]] = want{dismissed, "model-labelled: It is checked"}, want{accepted, "model-labelled"}
	for range 2 {
		r, text = w.feedback(0, clone)
		check(t, r, wants)
		contains(t, text, "The outcome of 2 comments is model-labelled")
	}
	if calls, _ := os.ReadFile(filepath.Join(w.suite, "calls")); len(calls) != 2 {
		t.Errorf("the judge was asked %d times, want 2", len(calls))
	}
}

func TestGitHubIsReadOnceAndNeverWritten(t *testing.T) {
	w := newWorld(t, files{"app.py": code()})
	w.hub.SetTime(time.Date(2024, 1, 15, 0, 0, 0, 0, time.UTC))
	var last int
	for _, name := range []string{"a.py", "b.py", "c.py"} {
		w.hub.SetTime(w.hub.Now().AddDate(0, 1, 0))
		pr := w.hub.Open("Add "+name, files{name: code()})
		last = pr.Comment(bot, name, 2, 2, remark)
		pr.Merge("squash")
	}
	clone := w.hub.Clone()
	args := []string{"feedback", "--repo", clone, "--bot", bot}

	w.env = append(w.hub.Env(), "GITHUB_TOKEN=wrong-token")
	_, stderr := w.command(2, args...)
	contains(t, stderr, "wrong, expired or revoked")
	w.env = w.hub.Env()

	w.hub.Limit(3, time.Hour)
	_, stderr = w.command(3, args...)
	contains(t, stderr, "rate limit", "after the 2 pull requests")
	w.hub.Limit(0, 0)
	w.hub.Throttle(1, time.Second)
	if r, _ := w.feedback(0, clone, "--bot", bot); r.Pulls.Fetched != 1 || len(r.ByMonth) != 3 {
		t.Errorf("after the limit: %+v, by month %+v", r.Pulls, r.ByMonth)
	}

	before := len(w.hub.Exchanges())
	if r, _ := w.feedback(0, clone, "--bot", bot); len(r.Comments) != 3 || len(w.hub.Exchanges()) != before+1 {
		t.Errorf("a second run has %d comments, and made %d requests", len(r.Comments), len(w.hub.Exchanges())-before)
	}
	w.hub.SetTime(w.hub.Now().Add(time.Hour))
	w.hub.Pull(3).Reply(author, last, "Not a bug.")
	r, _ := w.feedback(0, clone, "--bot", bot, "--since", "2024-03-01")
	if r.Pulls.Fetched != 1 || r.Pulls.Read != 2 || r.Total.Dismissed.Count != 1 {
		t.Errorf("after a reply: %+v, total %+v", r.Pulls, r.Total)
	}

	_, text := w.feedback(0, clone, "--bot", "helpr")
	contains(t, text, "Check --bot: the comments are by helper[bot]")
	for _, x := range w.hub.Exchanges() {
		if x.Method != http.MethodGet {
			t.Errorf("sent %s %s", x.Method, x.URL)
		}
	}
}
