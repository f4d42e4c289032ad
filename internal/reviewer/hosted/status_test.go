package hosted

import (
	"strings"
	"testing"

	"github.com/reviewtest/reviewtest/internal/format"
)

func TestStatus(t *testing.T) {
	posts := func(bodies ...string) []post {
		var all []post
		for _, body := range bodies {
			all = append(all, post{Body: body, State: "COMMENTED"})
		}
		return all
	}
	ended := func(conclusion, title string) []check {
		return []check{{name: "Review", conclusion: conclusion, title: title}}
	}
	const (
		mark          = "<!-- This is an auto-generated comment: "
		rabbitSummary = mark + "summarize by coderabbit.ai -->\n## Walkthrough\n"
		rabbitWorking = rabbitSummary + mark + "review in progress by coderabbit.ai -->"
		rabbitSkips   = rabbitSummary + mark + "skip review by coderabbit.ai -->"
		rabbitLimited = rabbitSummary + mark + "rate limited by coderabbit.ai -->"
		rabbitReplies = "<!-- This is an auto-generated reply by CodeRabbit -->\nReview triggered."
		rabbitReview  = "**Actionable comments posted: 1**"
		codexTable    = "<!-- codex-pull-request-review-summary -->\n| Code Review | "
		located       = "db.py:2: The query is open to SQL injection."
	)
	inline := []post{{Path: "db.py", Line: 2, Body: "The query is open to SQL injection."}}
	running := []check{{name: "Review"}}

	// findings is what the answer has to hold once the bot has finished.
	for name, test := range map[string]struct {
		a        activity
		want     phase
		short    bool
		findings int
	}{
		"silence":    {activity{}, unknown, false, 0},
		"a greeting": {activity{comments: posts("Thanks for the pull request!")}, unknown, false, 0},
		"a strange notice": {
			activity{comments: posts("Your team's plan has lapsed. Ask an admin.")}, unknown, false, 0,
		},
		"Gemini's summary": {
			activity{comments: posts("Hello, I'm Gemini Code Assist! A summary.")}, unknown, false, 0,
		},
		"a review that greets": {activity{reviews: posts("Hi there, welcome!")}, unknown, false, 0},
		"an empty wrapper":     {activity{reviews: posts("")}, unknown, false, 0},

		"a running check":    {activity{checks: running, reviews: posts(rabbitReview)}, working, false, 0},
		"CodeRabbit at work": {activity{comments: posts(rabbitWorking, rabbitReplies)}, working, false, 0},
		"PR-Agent at work":   {activity{comments: posts("Preparing review...")}, working, false, 0},
		"Codex at work":      {activity{comments: posts(codexTable + "**Running**")}, working, false, 0},
		"a check, but at work": {
			activity{checks: ended("success", ""), comments: posts(rabbitWorking)}, working, false, 0,
		},
		"an approval":           {activity{reviews: []post{{State: "APPROVED"}}}, finished, true, 0},
		"a review":              {activity{reviews: posts(rabbitReview), inline: inline}, finished, true, 1},
		"single comments":       {activity{reviews: posts(""), inline: inline}, finished, false, 1},
		"a clean summary":       {activity{comments: posts("No issues found.")}, finished, false, 0},
		"a summary":             {activity{comments: posts(located)}, finished, false, 1},
		"a check alone":         {activity{checks: ended("success", "Review completed")}, finished, true, 0},
		"a check without words": {activity{checks: ended("success", "")}, finished, true, 0},
		"a check's own words, and a summary": {
			activity{checks: ended("success", "Adds a rate limit"), comments: posts("No issues found.")},
			finished, false, 0,
		},
		"two checks": {
			activity{checks: append(ended("success", "Review completed"), ended("success", "Docs are fresh")...)},
			finished, true, 0,
		},
		"a review in new words, with a comment": {
			activity{reviews: posts("Voilà."), inline: inline}, finished, true, 1,
		},
		"Bugbot's clean check": {
			activity{checks: []check{{
				name: "Cursor Bugbot", conclusion: "success", title: "Bugbot Review",
				report: "✅ Read the change\n\n**Final Result:** Bugbot completed review - no issues found!",
			}}}, finished, true, 0,
		},
		"Greptile's clean check": {
			activity{checks: []check{{
				conclusion: "success", title: "Greptile Review", report: "8 files reviewed, 0 comments added.",
			}}}, finished, true, 0,
		},
		"a thumbs-up": {activity{thumbsUp: true}, finished, true, 0},
		"a check that objects": {
			activity{checks: ended("neutral", "1 issue"), inline: inline}, finished, true, 1,
		},
		"a check and a summary": {
			activity{checks: ended("failure", ""), comments: posts(located)}, finished, false, 1,
		},
		"a check's report": {
			activity{checks: []check{{conclusion: "failure", report: located}}}, finished, true, 1,
		},
		"a note left standing": {activity{comments: posts("Reviewing..."), inline: inline}, finished, false, 1},
		"a skip, then a review": {
			activity{comments: posts(rabbitSkips), reviews: posts("Done.")}, finished, true, 0,
		},

		"a skip": {activity{comments: posts(rabbitSkips, rabbitReplies)}, declined, false, 0},
		"a limit, and success": {
			activity{comments: posts(rabbitLimited), checks: ended("success", "")}, declined, false, 0,
		},
		"a check that is limited": {activity{checks: ended("success", "Review rate limited")}, declined, false, 0},
		"a check without credit": {
			activity{checks: ended("success", "You have run out of credits.")}, declined, false, 0,
		},
		"a check in new words": {activity{checks: ended("success", "No seat for this author")}, declined, false, 0},
		"a strange notice, and success": {
			activity{comments: posts("PR author is not on the list."), checks: ended("success", "Done")},
			declined, false, 0,
		},
		"a paused check, and a walkthrough": {
			activity{comments: posts(rabbitSummary), checks: ended("success", "Reviews paused")}, declined, false, 0,
		},
		"a check that skips": {activity{checks: ended("success", "Review skipped")}, declined, false, 0},
		"a walkthrough, no more": {
			activity{comments: posts(rabbitSummary), checks: ended("failure", "")}, declined, false, 0,
		},
		"a check that only fails": {activity{checks: ended("neutral", "Something else")}, declined, false, 0},
		"a check that is cut off": {activity{checks: ended("timed_out", ""), inline: inline}, declined, false, 0},
		"Codex has failed":        {activity{comments: posts(codexTable + "**Failed**")}, declined, false, 0},
		"Copilot cannot": {
			activity{reviews: posts("Copilot wasn't able to review any files.")}, declined, false, 0,
		},
	} {
		s := test.a.status()
		if short := s.quietTime(pace{short: 1, long: 2}) == 1; s.phase != test.want || short != test.short {
			t.Errorf("%s: got %+v, want phase %d and a short wait: %v", name, s, test.want, test.short)
		}
		if s.phase != finished {
			continue
		}
		if r, err := format.Read(test.a.answer(), "github"); err != nil || len(r.Findings) != test.findings {
			t.Errorf("%s: read %+v, %v", name, r.Findings, err)
		}
	}
}

func TestQuiet(t *testing.T) {
	for _, text := range []string{
		"@ann", "(@org/team)", "@@ann", "o/r#1", "gh-7", "https://github.com/o/r/pull/2/files", "&#64;ann", "&#x40;ann",
		"&commat;ann",
	} {
		got := quiet(text)
		if got == text || reference.MatchString(got) || strings.ReplaceAll(got, "\u200b", "") != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	got := quietTitle("Two\nlines " + strings.Repeat("é", 300))
	if len([]rune(got)) != maxTitle || got[:9] != "Two lines" {
		t.Errorf("the title became %q", got)
	}
}
