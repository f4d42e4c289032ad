package githubbot

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
)

// answer turns what a bot left behind into its answer. runErr is why it did not
// exit well, if it did not.
func (j job) answer(result proc.Result, runErr error) (reviewer.Answer, error) {
	o := outcome{result: result, err: runErr, given: j.given, posted: j.hub.Posted(), activity: j.hub.Activity()}
	if o.activity.Flooded {
		return reviewer.Answer{Invalid: "the bot posted more than the stand-in for GitHub accepts"}, nil
	}
	o.log = readLog(string(result.Stdout) + "\n" + result.Exit.Stderr)
	o.posted.Annotations = append(o.posted.Annotations, o.log.annotations...)

	neutral, notes := j.normalizer(), o.activity.Notes
	if err := o.check(); err != nil {
		// The notes go before the bot's output, which a report may cut short.
		lines := strings.SplitN(err.Error(), "\n", 2)
		lines[0] = strings.Join(append([]string{lines[0]}, notes...), "; ")
		return reviewer.Answer{}, &reworded{neutral.Replace(strings.Join(lines, "\n")), err}
	}
	switch {
	case o.log.dropped:
		notes = append(notes,
			"annotations in the log were dropped, as by GitHub Actions: it shows 10 of each level for a step")
	case o.silent() && j.wroteSummary():
		notes = append(notes,
			"the bot posted nothing, and what it wrote to $GITHUB_STEP_SUMMARY is no part of the answer")
	case o.silent() && o.activity.Requests == 0:
		notes = append(notes, "the bot made no request to $GITHUB_API_URL, and its silence counts as a clean review; "+
			"check that it does not call api.github.com, and use command for a program that prints its findings")
	}
	return reviewer.Answer{Text: encode(o.posted, neutral), Format: "github", Notes: notes}, nil
}

// A reworded error has a new text and the old causes.
type reworded struct {
	text  string
	cause error
}

func (e *reworded) Error() string { return e.text }
func (e *reworded) Unwrap() error { return e.cause }

// normalizer replaces what is random in a trial, so that equal reviews are
// equal answers and the token is never stored.
func (j job) normalizer() *strings.Replacer {
	const host = "github.example"
	port := j.hub.URL[strings.LastIndexByte(j.hub.URL, ':'):]
	return strings.NewReplacer(
		j.hub.Token, "***",
		j.hub.URL, "https://"+host,
		"http://localhost"+port, "https://"+host,
		"127.0.0.1"+port, host,
		j.workspace.Dir+string(filepath.Separator), "",
		j.workspace.Dir, ".",
		j.scratch, "$RUNNER_TEMP",
	)
}

// encode writes posted as the format "github" reads it.
func encode(posted fakehub.Posted, neutral *strings.Replacer) string {
	for i := range posted.Reviews {
		posted.Reviews[i].Body = neutral.Replace(posted.Reviews[i].Body)
	}
	for _, comments := range [][]fakehub.Comment{posted.ReviewComments, posted.IssueComments} {
		for i, c := range comments {
			comments[i].Path, comments[i].Body = neutral.Replace(c.Path), neutral.Replace(c.Body)
		}
	}
	for i := range posted.Annotations {
		a := &posted.Annotations[i]
		a.Path, a.Title, a.Message = neutral.Replace(a.Path), neutral.Replace(a.Title), neutral.Replace(a.Message)
	}
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	_ = e.Encode(posted) // strings and numbers always encode
	return b.String()
}
