package githubbot

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fakehub"
	"github.com/reviewtest/reviewtest/internal/format/comment"
	"github.com/reviewtest/reviewtest/internal/format/prose"
	"github.com/reviewtest/reviewtest/internal/proc"
)

// prAgentFailures are the words with which PR-Agent, in its log and in a
// comment, gives up before it exits with 0.
var prAgentFailures = []string{"Failed to review PR", "Failed to generate code suggestions for PR", "Failed to process the command"}

// An outcome is all that is known of a bot that has ended.
type outcome struct {
	result proc.Result
	// err is why it did not exit well, or nil.
	err      error
	posted   fakehub.Posted
	activity fakehub.Activity
	log      jobLog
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
// "Posted 0 comments" and "Done" do.
const closingLines = 2

// endsOnOutage reports whether the bot's last words tell of one. Earlier lines
// may be about an attempt that it went on to repeat.
func (o outcome) endsOnOutage() bool {
	stdout := string(o.result.Stdout)
	return gaveUp(stdout) || gaveUp(o.result.Stderr) && !prose.Approves(lastLine(stdout))
}

func gaveUp(output string) bool {
	for range 1 + closingLines {
		output = strings.TrimSpace(output)
		line := lastLine(output)
		switch {
		case containsAny(strings.ToLower(line), []string{"retrying", "will retry", "succe"}):
			return false
		case prose.LogsOutage(line):
			return true
		case prose.Approves(line):
			return false
		}
		output = output[:strings.LastIndexByte(output, '\n')+1]
	}
	return false
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return excerpt(output[strings.LastIndexByte(output, '\n')+1:])
}

// check returns an error if there was no review. Bots often catch an outage and
// exit well, which must not pass for a clean review.
func (o outcome) check() error {
	if o.err != nil && (o.result.Code <= 0 || o.result.Overflow || call.KindOf(o.err) != call.Failed) {
		return o.err
	}
	if problem := o.problem(); problem != "" {
		return errors.New("the bot " + problem + o.lastWords())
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
	switch code, status := o.result.Code, o.result.Status; {
	case code != 0 && o.log.traced:
		// Even if the code is allowed: 1 can mean both findings and a crash.
		return "crashed with " + status
	case o.err != nil && o.silent():
		return "ended with " + status
	case o.err != nil:
		return fmt.Sprintf("posted, and ended with %s; if it does so after a review, add %d to ok_exit_codes", status, code)
	case !o.silent():
		return ""
	case o.activity.Rejected > 0:
		// It did review, and its comments are lost as they would be on GitHub.
		return ""
	case o.log.failure != "" || o.log.traced || o.endsOnOutage():
		return "posted nothing and logged an error" + notClean
	case o.activity.Requests > 0 && o.activity.Served == 0:
		return "posted nothing and none of its requests succeeded" + notClean
	case code != 0 && o.result.Stderr != "":
		return "posted nothing and ended with " + status + notClean
	}
	return ""
}

// lastWords quotes the output that is likeliest to say what went wrong.
func (o outcome) lastWords() string {
	var said string
	for _, line := range []string{o.log.failure, o.log.exception} {
		if line != "" && !strings.Contains(o.result.Stderr, line) {
			said += "\nlog: " + excerpt(line)
		}
	}
	if stdout := lastLine(string(o.result.Stdout)); said == "" && stdout != "" {
		said = "\nstdout: " + stdout
	}
	if o.result.Stderr != "" {
		said += "\nstderr: " + strings.ReplaceAll(o.result.Stderr, "\n", "\n  ")
	}
	return said
}

// excerpt is one line of bounded length. It is cut between words, since half of
// a key would escape the removal of keys.
func excerpt(text string) string {
	words := strings.Fields(string(proc.Head([]byte(text))))
	return strings.Join(words[:min(len(words), 60)], " ")
}
