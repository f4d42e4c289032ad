package githubbot

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/proc"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/reviewer/githubbot/fakehub"
)

// prAgentFailures are the words with which PR-Agent, in its log and in a
// comment, gives up before it exits with 0.
var prAgentFailures = []string{
	"Failed to review PR", "Failed to generate code suggestions for PR", "Failed to process the command",
}

// An outcome is all that is known of a bot that has ended.
type outcome struct {
	result proc.Result
	// err is why it did not exit well, or nil.
	err      error
	posted   fakehub.Posted
	activity fakehub.Activity
	log      jobLog
	given    given
}

// silent reports whether the bot left nothing but word that it was at work.
func (o outcome) silent() bool {
	p := o.posted
	for _, c := range p.IssueComments {
		if !comment.IsProgress(c.Body) {
			return false
		}
	}
	return len(p.Reviews)+len(p.ReviewComments)+len(p.Annotations) == 0
}

// closingLines is how many lines may follow a bot's word of an outage, as
// "No issues found" and "Done" do: a bot that has caught one goes on as if the
// model had found nothing.
const closingLines = 2

// endsOnOutage reports whether the bot's last words tell of one. Earlier lines
// may be about an attempt that it went on to repeat.
func (o outcome) endsOnOutage() bool {
	stdout := string(o.result.Stdout)
	approved := prose.Approves(lastLine(stdout)) || prose.Approves(lastLine(o.result.Exit.Stderr))
	return o.gaveUp(stdout, approved) || o.gaveUp(o.result.Exit.Stderr, approved)
}

func (o outcome) gaveUp(output string, approved bool) bool {
	for range 1 + closingLines {
		output = strings.TrimSpace(output)
		start := strings.LastIndexByte(output, '\n') + 1
		line := excerpt(o.given.without(output[start:]))
		if recovers(line) {
			return false
		}
		if prose.LogsOutage(line) && !o.isAbsence(line) && (!approved || !isLocal(line)) {
			return true
		}
		output = output[:start]
	}
	return false
}

// isLocal accepts an error about a file or a permission, which a healthy bot may
// log in every run.
func isLocal(line string) bool {
	line = strings.ToLower(line)
	return containsAny(line, []string{"no such file", "not found", "permission denied", "forbidden", "403"}) &&
		!strings.Contains(line, "model")
}

// recovers accepts a bot's word that it got past an error.
func recovers(line string) bool {
	return containsAny(strings.ToLower(line),
		[]string{"retrying", "will retry", "trying again", "succeeded", "falling back", "using default"})
}

// isAbsence accepts a line about the stand-in's word that there is no such file,
// as a bot's settings or the old version of a new file.
func (o outcome) isAbsence(line string) bool {
	return o.activity.Served < o.activity.Requests && len(o.activity.Notes) == 0 &&
		strings.Contains(line, "Not Found") && !strings.Contains(strings.ToLower(line), "model")
}

// given is what the bot was given to review. Where its log repeats that, the
// words are not its own.
type given struct{ title, body, diff string }

func (g given) without(line string) string {
	if strings.Contains(g.diff, "\n"+line+"\n") || strings.Contains("\n"+g.body+"\n", "\n"+line+"\n") {
		return ""
	}
	if strings.Contains(g.title, " ") {
		return strings.ReplaceAll(line, g.title, "")
	}
	return line
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return excerpt(output[strings.LastIndexByte(output, '\n')+1:])
}

// check returns an error if there was no review. Bots often catch an outage and
// exit well, which must not pass for a clean review.
func (o outcome) check() error {
	if o.err != nil && (o.result.Exit.Code <= 0 || o.result.Overflow || call.KindOf(o.err) != call.Failed) {
		return o.err
	}
	if problem := o.problem(); problem != "" {
		return errors.New("the bot " + problem + o.failureExcerpt())
	}
	return nil
}

func (o outcome) problem() string {
	for _, c := range o.posted.IssueComments {
		if hasAnyPrefix(c.Body, prAgentFailures...) {
			return "could not review, and posted: " + excerpt(c.Body)
		}
	}
	const notClean = ", so its silence is not a clean review"
	switch code, status := o.result.Exit.Code, o.result.Exit.Status; {
	case code != 0 && o.log.traced:
		// Even if the code is allowed: 1 can mean both findings and a crash.
		return "crashed with " + status
	case o.err != nil && o.silent():
		return "ended with " + status
	case o.err != nil:
		return fmt.Sprintf("posted, and ended with %s; if it does so after a review, add %d to ok_exit_codes", status,
			code)
	case !o.silent():
		return ""
	case o.activity.Rejected > 0:
		// It did review, and its comments are lost as they would be on GitHub.
		return ""
	case o.log.failure != "" || o.log.traced || o.endsOnOutage():
		return "posted nothing and logged an error" + notClean
	case o.activity.Requests > 0 && o.activity.Served == 0:
		return "posted nothing and none of its requests succeeded" + notClean
	case code != 0 && o.result.Exit.Stderr != "":
		return "posted nothing and ended with " + status + notClean
	}
	return ""
}

// failureExcerpt quotes the output that is likeliest to say what went wrong.
func (o outcome) failureExcerpt() string {
	var said string
	for _, line := range []string{o.log.failure, o.log.exception} {
		if line != "" && !strings.Contains(o.result.Exit.Stderr, line) {
			said += "\nlog: " + excerpt(line)
		}
	}
	if stdout := lastLine(string(o.result.Stdout)); said == "" && stdout != "" {
		said = "\nstdout: " + stdout
	}
	if o.result.Exit.Stderr != "" {
		said += "\nstderr: " + strings.ReplaceAll(o.result.Exit.Stderr, "\n", "\n  ")
	}
	return said
}

// excerpt is one line of bounded length. It is cut between words, since half of
// a key would escape the removal of keys.
func excerpt(text string) string {
	words := strings.Fields(string(proc.Head([]byte(text))))
	return strings.Join(words[:min(len(words), 60)], " ")
}
