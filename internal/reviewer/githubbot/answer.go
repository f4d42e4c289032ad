package githubbot

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/reviewtest/reviewtest/internal/fakehub"
	"github.com/reviewtest/reviewtest/internal/proc"
	"github.com/reviewtest/reviewtest/internal/reviewer"
)

// prAgentFailures are the words with which PR-Agent, in its log and in a
// comment, gives up before it exits with 0.
var prAgentFailures = []string{"Failed to review PR", "Failed to generate code suggestions for PR", "Failed to process the command"}

// answer turns what a bot left behind into its answer. runErr is why it did not
// exit well, if it did not.
func (j job) answer(result proc.Result, runErr error) (reviewer.Answer, error) {
	posted, activity := j.hub.Posted(), j.hub.Activity()
	log := readLog(string(result.Stdout) + "\n" + result.Stderr)
	posted.Annotations = append(posted.Annotations, log.annotations...)
	silent := len(posted.Reviews)+len(posted.ReviewComments)+len(posted.IssueComments)+len(posted.Annotations) == 0
	neutral := j.neutralizer()

	err := runErr
	switch {
	case activity.Flooded:
		return reviewer.Answer{Invalid: "the bot posted more than the stand-in for GitHub accepts"}, nil
	case err != nil && !silent && result.Code > 0 && !strings.Contains(err.Error(), "ok_exit_codes"):
		err = fmt.Errorf("%w\nthe bot had posted; if it exits so after a review, add %d to ok_exit_codes", err, result.Code)
	case err == nil && silent:
		err = checkSilence(result, activity, log)
	case err == nil:
		err = checkGivingUp(posted, log)
	}
	if err != nil {
		text := strings.Join(append([]string{err.Error()}, activity.Notes...), "\n")
		return reviewer.Answer{}, &reworded{neutral.Replace(text), err}
	}

	notes := activity.Notes
	switch {
	case log.dropped:
		notes = append(notes, "annotations in the log were dropped, as by GitHub Actions: it shows 10 of each level for a step")
	case silent && j.wroteSummary():
		notes = append(notes, "the bot posted nothing, and what it wrote to $GITHUB_STEP_SUMMARY is no part of the answer")
	case silent && activity.Requests == 0:
		notes = append(notes, "the bot made no request to $GITHUB_API_URL, and its silence counts as a clean review; "+
			"check that it does not call api.github.com, and use command for a program that prints its findings")
	}
	return reviewer.Answer{Text: encode(posted, neutral), Format: "github", Notes: notes}, nil
}

// checkSilence returns an error if a bot that exited well and posted nothing
// shows signs of not having reviewed.
func checkSilence(result proc.Result, activity fakehub.Activity, log jobLog) error {
	switch {
	case activity.Rejected > 0:
		// It did review, and its comments are lost as they would be on GitHub.
		return nil
	case log.failure != "":
		return fmt.Errorf("the bot posted nothing and logged an error, so its silence is not a clean review\nlog: %s%s", excerpt(log.failure), lastWords(result))
	case activity.Requests > 0 && activity.Served == 0:
		return errors.New("the bot posted nothing and none of its requests succeeded, so its silence is not a clean review" + lastWords(result))
	case result.Code != 0 && result.Stderr != "":
		// Many tools exit 1 both when they find something and when they crash.
		return fmt.Errorf("the bot posted nothing and ended with %s%s", result.Status, lastWords(result))
	}
	return nil
}

// checkGivingUp returns an error if a comment says that there is no review.
func checkGivingUp(posted fakehub.Posted, log jobLog) error {
	for _, c := range posted.IssueComments {
		if !hasAnyPrefix(c.Body, prAgentFailures...) {
			continue
		}
		said := "comment: " + excerpt(c.Body)
		if log.failure != "" {
			said += "\nlog: " + excerpt(log.failure)
		}
		return fmt.Errorf("the bot reported that it could not review\n%s", said)
	}
	return nil
}

// excerpt is one line of bounded length. It is cut between words, since half of
// a key would escape the removal of keys.
func excerpt(text string) string {
	words := strings.Fields(string(proc.Head([]byte(text))))
	return strings.Join(words[:min(len(words), 60)], " ")
}

func lastWords(result proc.Result) string {
	if result.Stderr == "" {
		return ""
	}
	return "\nstderr: " + strings.ReplaceAll(result.Stderr, "\n", "\n  ")
}

// A reworded error has a new text and the old causes.
type reworded struct {
	text  string
	cause error
}

func (e *reworded) Error() string { return e.text }
func (e *reworded) Unwrap() error { return e.cause }

// neutralizer replaces what is random in a trial, so that equal reviews are
// equal answers and the token is never stored.
func (j job) neutralizer() *strings.Replacer {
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
