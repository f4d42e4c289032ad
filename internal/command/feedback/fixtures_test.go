package feedback_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub/hubtest"
)

func TestFixturesLintAndScore(t *testing.T) {
	const (
		injection = "The name is put into the SQL query unescaped, which allows SQL injection."
		docstring = "Add a docstring that explains the parameters of this function."
		leak      = "The file handle is never closed, so it leaks."
		unsafe    = `rows = db.run("select * from t where n = " + name)`
		paging    = "def last_page(items, size):\n    pages = len(items) // size\n    return pages\n"
	)
	w := newWorld(t, files{"db.py": code(), "io.py": code(), "log.py": code(), "web.py": code()})
	w.hub.SetTime(time.Now().AddDate(0, 0, -90))
	nextDay := func() { w.hub.SetTime(w.hub.Now().AddDate(0, 0, 1)) }

	pr := w.hub.Open("Add search", files{
		"db.py": code(3, unsafe, 10, "def f(a): pass"), "io.py": code(4, "f = open(p)"),
	})
	pr.Reply(author, pr.Comment(bot, "db.py", 3, 3, injection), "Good catch, fixed.")
	pr.Reply(author, pr.Comment(bot, "db.py", 10, 10, docstring), "This is intentional.")
	pr.Reply(author, pr.Comment("carol", "io.py", 4, 4, leak), "Done.")
	pr.Reply(author, pr.Comment("carol", "db.py", 3, 3, "The query needs a bound parameter."), "Done.")
	// Only GitHub still has the commit that was reviewed.
	pr.ForcePush("Add search", files{"db.py": code(3, "rows = db.run(query, name)", 10, "def f(a): pass")})
	pr.Merge("squash")

	nextDay()
	pr = w.hub.Open("Add paging", files{"page.py": paging})
	pr.Review(bot, "APPROVE", "")
	pr.Merge("squash")

	nextDay()
	pr = w.hub.Open("Log more", files{"log.py": code(2, "level = 3")})
	pr.Say(bot, "I reviewed the change and found no issues.")
	pr.Merge("merge")
	w.hub.Open("Not reviewed", files{"other.py": code()}).Merge("squash")

	nextDay()
	pr = w.hub.Open("Serve more", files{"web.py": code(2, "user = find(name)")})
	pr.Comment(bot, "web.py", 2, 2, remark)
	pr.Push("Go on", files{"web.py": code(2, "user = find(name) or guest")})
	pr.Merge("rebase")

	// This one is not clean, though only the merge of the later change calls that a fix.
	pr = w.hub.Open("Add limits", files{"[id].py": code()})
	pr.Review(bot, "APPROVE", "")
	pr.Merge("squash")
	nextDay()
	pr = w.hub.Open("Lower a limit", files{"[id].py": code(2, "value2 = 0")})
	w.hub.Do(author, "PATCH pulls/7", map[string]any{"title": "Fix a limit"}, nil)
	pr.Merge("merge")

	nextDay()
	w.hub.Commit("main", "Fix off-by-one error that dropped the last partial page", files{
		"page.py": strings.Replace(paging, "len(items)", "(len(items) + size - 1)", 1),
	})
	clone := w.hub.Clone()

	r, text := w.feedback(0, clone, "--add", "1")
	if len(r.Escaped) != 1 || len(r.Added) != 1 || r.Added[0].From != "escaped" || r.Added[0].Pull != 2 {
		t.Fatalf("the escaped bug is not first:\n%s", text)
	}
	contains(t, text, "#2 page.py:2 fixed by")
	_, text = w.feedback(0, clone, "--add", "20")
	contains(t, text, "sql-injection 1 100%", "documentation 1 0%", ", as a draft")
	r, _ = w.feedback(0, clone, "--add", "20")
	if len(r.Added) > 0 {
		t.Errorf("a third run added %v", r.Added)
	}
	fixtures, err := fixture.Load(w.suite, fixture.Options{})
	if err != nil {
		t.Fatal(err)
	}
	wantLabels(t, fixtures,
		"pr-1 must_flag db.py:3, known miss io.py:4, must_not_flag db.py:10", "pr-2 known miss page.py:2", "pr-3",
		"pr-5 draft, must_flag web.py:2")
	if !strings.Contains(fixtures[0].Diff, unsafe) || fixtures[0].Base == nil {
		t.Errorf("the change is not as the bot saw it, with its base:\n%s", fixtures[0].Diff)
	}

	w.write("reviewtest.yaml", "reviewer: {recorded: answers}\n")
	answer := func(f *fixture.Fixture, findings ...map[string]any) {
		text, _ := json.Marshal(map[string]any{"findings": append([]map[string]any{}, findings...)})
		w.write("answers/"+f.Name+".json", string(text))
	}
	for _, f := range fixtures {
		answer(f)
	}
	stdout, _ := w.command(0, "lint", "--json", "-")
	contains(t, stdout, `"errors": [], "warnings": []`)
	caught := map[string]any{"file": "db.py", "line": 3, "message": "SQL injection: name reaches the query unescaped."}
	noise := map[string]any{"file": "db.py", "line": 10, "message": docstring}
	w.command(1, "run", "--fresh")
	answer(fixtures[0], caught)
	w.command(0, "run", "--fresh")
	answer(fixtures[0], caught, noise)
	w.command(1, "run", "--fresh")

	// A saved list shows neither the dropped commit, nor that the bot's silence was a review.
	w.suite = t.TempDir()
	_, text = w.feedback(0, clone, "--comments", w.export(), "--add", "20")
	contains(t, text, "No fixture was made of #1")
	fixtures, _ = fixture.Load(w.suite, fixture.Options{})
	wantLabels(t, fixtures, "pr-2 draft, known miss page.py:2", "pr-3 draft", "pr-4 draft",
		"pr-5 draft, must_flag web.py:2")
}

func TestCleanChangeThatIsFixedLater(t *testing.T) {
	const paging = "def last_page(items, size):\n    pages = len(items) // size\n    return pages\n"
	w := newWorld(t, files{"db.py": code()})
	pr := w.hub.Open("Add paging", files{"page.py": paging})
	pr.Review(bot, "APPROVE", "")
	pr.Merge("squash")
	_, text := w.feedback(0, w.hub.Clone(), "--add", "5")
	contains(t, text, "pr-1-clean, as a draft", "less than 30 days ago")

	fix := w.hub.Commit("main", "Fix off-by-one error that dropped the last partial page", files{
		"page.py": strings.Replace(paging, "len(items)", "(len(items) + size - 1)", 1),
	})
	clone := w.hub.Clone()
	_, text = w.feedback(0, clone, "--add", "5")
	contains(t, text, "feedback/pr-1-clean lacks the escaped bug at page.py:2", "no new fixture")

	w.suite = t.TempDir()
	w.write("fixtures/rejected.txt", fix+"\n")
	if r, text := w.feedback(0, clone, "--add", "5"); len(r.Escaped)+len(r.Added) > 0 {
		t.Errorf("a rejected fix made a fixture:\n%s", text)
	}
}

func TestCloneThatIsBehindMakesNoSureCleanChange(t *testing.T) {
	const paging = "def last_page(items, size):\n    pages = len(items) // size\n    return pages\n"
	w := newWorld(t, files{"db.py": code()})
	w.hub.SetTime(time.Now().AddDate(0, 0, -90))
	pr := w.hub.Open("Add paging", files{"page.py": paging})
	pr.Review(bot, "APPROVE", "")
	pr.Merge("squash")
	pr = w.hub.Open("Load more", files{"db.py": code(2, "value2 = load(2)")})
	pr.Reply(author, pr.Comment(bot, "db.py", 2, 2, remark), "False positive.")
	pr.Merge("squash")
	dir := w.hub.Clone()
	w.hub.SetTime(w.hub.Now().AddDate(0, 0, 1))
	w.hub.Commit("main", "Fix off-by-one error that dropped the last partial page", files{
		"page.py": strings.Replace(paging, "len(items)", "(len(items) + size - 1)", 1),
	})
	w.hub.Commit("main", "Fix a wrong index", files{"db.py": code(2, "value2 = load(2)", 11, "value11 = read(0)")})
	wantFixtures := func(want ...string) string {
		t.Helper()
		w.suite = t.TempDir()
		_, text := w.feedback(0, dir, "--add", "5")
		fixtures, _ := fixture.Load(w.suite, fixture.Options{})
		wantLabels(t, fixtures, want...)
		return text
	}
	text := wantFixtures("pr-1 draft", "pr-2 draft, must_not_flag db.py:2")
	contains(t, text, "The clone is behind the branch main", clone.FetchCommand)

	// The command is enough, even if nothing in the clone names the default branch.
	w.hub.Git("-C", dir, "remote", "set-head", "origin", "--delete")
	w.hub.Git("-C", dir, "remote", "set-url", "origin", w.hub.Git("rev-parse", "--absolute-git-dir"))
	fetch := strings.Fields(strings.ReplaceAll(clone.FetchCommand, "'", ""))[1:]
	w.hub.Git(append([]string{"-C", dir}, fetch...)...)
	w.env = append(w.env, "GITHUB_REPOSITORY="+hubtest.Repository)
	text = wantFixtures("pr-1 known miss page.py:2", "pr-2 draft, must_not_flag db.py:2")
	if strings.Contains(text, "is behind") {
		t.Errorf("after the fetch:\n%s", text)
	}
}

func TestANoticeIsNoReview(t *testing.T) {
	w := newWorld(t, files{"db.py": code()})
	for i, notice := range []string{
		"You are out of credits. [Add more](https://app.greptile.com/billing).",
		"Codex usage limits have been reached for code reviews.",
		"Monthly quota used up. Upgrade your plan.",
		"Ask an admin for a seat.",
	} {
		pr := w.hub.Open("Add more", files{fmt.Sprintf("more%d.py", i): code()})
		pr.Say(bot, notice)
		pr.Review(bot, "COMMENT", notice)
		w.hub.Do(bot, fmt.Sprintf("POST issues/%d/reactions", pr.Number), map[string]any{"content": "+1"}, nil)
		pr.Merge("squash")
	}
	if r, text := w.feedback(0, w.hub.Clone(), "--add", "5"); r.Pulls.Reviewed+len(r.Added) > 0 {
		t.Errorf("a notice counts as a review:\n%s", text)
	}
}

func wantLabels(t *testing.T, fixtures []*fixture.Fixture, want ...string) {
	t.Helper()
	var got []string
	for _, f := range fixtures {
		var parts []string
		if f.Draft {
			parts = append(parts, "draft")
		}
		for _, list := range f.Lists() {
			for _, e := range list.Entries {
				key := list.Key
				if e.KnownMiss {
					key = "known miss"
				}
				parts = append(parts, fmt.Sprint(key, " ", e.Place))
			}
		}
		name := strings.TrimPrefix(f.Name, "feedback/")[:len("pr-1")]
		got = append(got, strings.TrimSpace(name+" "+strings.Join(parts, ", ")))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}
