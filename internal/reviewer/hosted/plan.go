package hosted

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Plan says in sentences what so many trials would create. Each entry of cfg.Watch has to
// name one file. It makes no request.
func Plan(cfg *config.Reviewer, trials int) []string {
	if trials == 0 {
		return []string{fmt.Sprintf("Nothing would be created in %s.", cfg.Hosted)}
	}
	lines := []string{fmt.Sprintf("In %s it would open %s, and push %d branches below %s.",
		cfg.Hosted, plain.Count(trials, "pull request"), 2*trials, branchPrefix)}

	content := "a fixture's files"
	for _, name := range slices.Sorted(slices.Values(cfg.Watch)) {
		content += ", " + pathInSandbox(name)
	}
	if i := strings.LastIndex(content, ", "); i >= 0 {
		content = content[:i] + " and" + content[i+1:]
	}
	lines = append(lines, "Each branch would hold "+content+".")

	switch {
	case cfg.Trigger != "":
		lines = append(lines, fmt.Sprintf("Each pull request would get the comment %q.", cfg.Trigger))
	case copilot.Is(cfg.Bot):
		lines = append(lines, "Each pull request would get a request for Copilot's review.")
	}
	condition := "is private and has"
	if cfg.AllowPublic {
		condition = "has"
	}
	return append(lines,
		"It would close the pull requests and delete the branches, but GitHub keeps closed ones with their code.",
		fmt.Sprintf("It writes only if the repository %s the file %s, which was not checked.", condition, marker))
}
