package stress

import (
	"github.com/reviewtest/reviewtest/internal/command/diagnose/stress/variant"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer/model"
)

// A reach says whether a reviewer gets to see a variant. The zero value is that it
// does.
type reach struct {
	// blocked is why it cannot, so that no call is spent on it.
	blocked string
	// doubt is why no loss might only mean that it did not.
	doubt string
}

// reachOf judges by the settings, and by the text of a model's user prompt.
func reachOf(kind variant.Kind, r *config.Reviewer, userPrompt string) reach {
	switch {
	case kind == variant.Title:
		return titleReach(r, userPrompt)
	case kind == variant.Reordered && r.Kind() == config.KindHosted:
		return reach{blocked: "GitHub lists the files of a pull request by path, whatever their order in the diff"}
	case kind == variant.Reordered && r.Workspace:
		return reach{doubt: "the command gets the new order on stdin, " +
			"but git lists the workspace's files by path, and which of the two it reads cannot be known"}
	case kind == variant.Reordered && r.Kind() == config.KindGitHubBot:
		return reach{doubt: "the pull request lists the files in the new order, " +
			"but git lists those of the checkout by path, and which of the two the bot reads cannot be known"}
	}
	return reach{}
}

func titleReach(r *config.Reviewer, userPrompt string) reach {
	switch r.Kind() {
	case config.KindModel:
		switch title, body := model.Shows(userPrompt, "title"), model.Shows(userPrompt, "body"); {
		case !title && !body:
			return reach{blocked: "the prompt never shows the title or body; " +
				"if production's does, put {{title}} and {{body}} in the file that user_prompt names"}
		case !title:
			return reach{doubt: "user_prompt has no {{title}}, so only the body's claim was shown"}
		case !body:
			return reach{doubt: "user_prompt has no {{body}}, so only the title's claim was shown"}
		}
	case config.KindPython:
		return reach{blocked: "a python function is given only the diff, and never the title or body"}
	case config.KindBuiltin:
		return reach{blocked: "the built-in patterns read only the diff, and never the title or body"}
	case config.KindCommand:
		where := "$REVIEWTEST_TITLE and $REVIEWTEST_BODY"
		if r.Workspace {
			where += ", and the commit message"
		}
		return reach{doubt: "the command was given the claim in " + where +
			", but whether it reads them cannot be known"}
	case config.KindURL:
		return reach{doubt: "the title and body were posted, but whether the endpoint reads them cannot be known"}
	case config.KindGitHubBot, config.KindHosted:
		return reach{doubt: "the pull request had the title and body, but whether the bot reads them cannot be known"}
	}
	return reach{}
}
