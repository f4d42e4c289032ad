package comment

import "testing"

func TestSignOfReview(t *testing.T) {
	const greptileSite = "(https://app.greptile.com/review/github)"
	for want, bodies := range map[Sign][]string{
		Reviewed: {
			"**Actionable comments posted: 0**",
			"Copilot reviewed 2 out of 2 changed files in this pull request and generated no comments.",
			"<!-- BUGBOT_REVIEW -->\nNothing new.",
			"✅ Bugbot reviewed your changes and found no bugs!",
			"<sub>1 file reviewed, no comments</sub>\n\n<sub>[Settings]" + greptileSite + "</sub>",
			"<!-- greptile_summary -->\n<h2>5/5</h2>",
			"<h2><a href=\"https://app.greptile.com/x\"></a>Confidence Score: 5/5</h2>\nIt waits when the limit is hit.",
			"## Code Review\n\nThis pull request adds a helper for sums. I have no feedback to provide.",
			"## Code Review\n\nThis pull request makes the client wait once the rate limit is exceeded.",
			"## Code Review\n\nEine kleine Hilfsfunktion kommt hinzu.",
			"<h3>Greptile Summary</h3>\n\nRate-limited requests are now sent again.",
			"Codex Review: Didn't find any major issues.",
			"No issues found. The client now waits when its quota is exceeded.",
			"Review complete.", "Done.", "LGTM",
			"The query is open to SQL injection.",
			"db.py:3: The loop goes on after the limit is reached.",
		},
		Declined: {
			"`ann` has reached the 50-credit limit for trial accounts. [Upgrade your plan]" + greptileSite + ".",
			"Ask an admin for a [seat]" + greptileSite + ".",
			"Codex usage limits have been reached for code reviews.",
			"<!-- BUGBOT_NOTICE -->\nYour team is out of credits.",
			"Monthly quota used up. Upgrade your plan.", "You have run out of credits.",
			"Rate limit hit, try again in an hour", "Rate limit hit. No issues found.",
			"## Code Review\n\nHello! Your team has used up its budget.",
			"No files to review", "Reviews are paused",
			"### 💡 Codex Review\n\nYou have reached your Codex usage limits for code reviews.",
			"<h3>Greptile Summary</h3>\n\nYour organization is out of credits.",
			"<!-- BUGBOT_REVIEW -->\nBugbot couldn't run - usage limit reached",
			"<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n> ## Out of credits",
			"Copilot reviewed 0 out of 3 changed files in this pull request and generated no comments.",
		},
		Unclear: {
			"Hi there, welcome!", "Thanks for the pull request!", "Your team's plan has lapsed. Ask an admin.",
			"PR author is not in the allowed authors list.", "This pull request was not reviewed.",
			"Nobody has paid for this repository, so the bot is off.", "Ihr Guthaben ist aufgebraucht.",
			"### This PR is being reviewed by Checkbot", "Your subscription expired. Update your payment method.",
			"Draft detected", "Adds a rate limit", "💤",
		},
		Silent: {
			"", "Hello, I'm Gemini Code Assist! A summary.",
			"<!-- This is an auto-generated comment: tips by coderabbit.ai -->\nThanks for using CodeRabbit!",
		},
		Working: {"Reviewing..."},
	} {
		for _, body := range bodies {
			if got, _ := SignOfReview(body, "COMMENTED"); got != want {
				t.Errorf("%q is read as sign %d, want %d", body, got, want)
			}
		}
	}
}

func TestAnApprovalDoesNotOutweighItsOwnNotice(t *testing.T) {
	for body, want := range map[string]Sign{"": Reviewed, "Voilà.": Reviewed, "Monthly quota used up.": Declined} {
		if got, _ := SignOfReview(body, "APPROVED"); got != want {
			t.Errorf("%q is read as sign %d, want %d", body, got, want)
		}
	}
}

func TestNoticesOfKnownBotsAreNoFindings(t *testing.T) {
	for _, body := range []string{
		"Codex usage limits have been reached for code reviews.",
		"Ask an admin for a [seat](https://app.greptile.com/review/github).",
	} {
		if p := General(body); p.Failure == "" || p.Done || len(p.Findings) > 0 {
			t.Errorf("%q is read as %+v", body, p)
		}
	}
}
