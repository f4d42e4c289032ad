package feedback

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/command/feedback/clone"
	"github.com/reviewtest/reviewtest/internal/command/feedback/pulls"
	"github.com/reviewtest/reviewtest/internal/command/feedback/reply"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/review"
)

// An Outcome is what became of a comment.
type Outcome string

// The outcomes.
const (
	Accepted  Outcome = "accepted"
	Dismissed Outcome = "dismissed"
	Unknown   Outcome = "unknown"
)

// A Comment is a review comment with its outcome. Its JSON names are public.
type Comment struct {
	ID      int64   `json:"id"`
	Outcome Outcome `json:"outcome"`
	// Evidence holds a sentence for each fact that the outcome rests on.
	Evidence []string `json:"evidence"`
	// Judged says that the judge read a reply, so the outcome is model-labelled.
	Judged bool   `json:"judged"`
	Pull   int    `json:"pull_request"`
	URL    string `json:"url"`
	// Commit, File and the lines are where it was written. The lines are 0 for a whole file.
	Commit    string    `json:"commit"`
	File      string    `json:"file"`
	LineStart int       `json:"line_start"`
	LineEnd   int       `json:"line_end"`
	Created   time.Time `json:"created_at"`
	Category  string    `json:"category"`
	Message   string    `json:"message"`

	thread *pulls.Thread
	fate   clone.Fate
	// voices holds the replies in order, and then the thumbs.
	voices []*voice
	// doubt says why the outcome is too weak for a label that counts, or is "".
	doubt string
}

// A voice is one reply or one thumb.
type voice struct {
	// login is "" for a thumb in a saved list.
	login  string
	stance reply.Stance
	// weak marks an agreement that neither the rest of the reply nor the lines bear out.
	weak bool
	// ofAuthor says that its agreement is the author's, as far as is known.
	ofAuthor bool
	// index is its place among the thread's replies, or -1 for a thumb.
	index int
	// ruling is the judge's reason, if the judge gave the stance.
	ruling string
}

func newComment(p *pulls.Pull, t *pulls.Thread, finding review.Finding, fate clone.Fate, bot string) *Comment {
	commit, lines := t.Comment.Written()
	c := &Comment{
		ID: t.Comment.ID, Pull: p.Number, URL: t.Comment.URL, Created: t.Comment.Created,
		Commit: commit, File: t.Comment.Path, LineStart: lines.Start, LineEnd: lines.End,
		Category: categoryOf(finding), Message: finding.Message, thread: t, fate: fate,
	}
	opposed := false
	for i, r := range t.Replies {
		byOther := func(earlier pulls.Comment) bool { return earlier.User.Login != r.User.Login }
		setting := reply.Setting{
			Contested: opposed && slices.ContainsFunc(t.Replies[:i], byOther),
			Changed:   fate.ActedOn(), Kept: fate == clone.Kept || fate == clone.BaseChanged,
		}
		if i == 0 {
			setting.Follows = t.Comment.Body
		}
		stance, weak := reply.Read(r.Body, setting)
		opposed = opposed || stance.Objects() || stance == reply.Unclear
		// An app may be the author, as a coding agent is. Whoever wrote a comment cannot accept it.
		isAuthor := r.User.Is(p.Author.Login)
		if r.User.Is(bot) || r.User.Is(t.Comment.User.Login) || pulls.IsApp(r.User) && !isAuthor {
			continue
		}
		c.voices = append(c.voices, &voice{
			login: cmp.Or(r.User.Login, "ghost"), stance: stance, weak: weak, index: i,
			ofAuthor: isAuthor || p.Author.Login == "",
		})
	}
	for _, thumb := range t.Thumbs {
		v := &voice{login: thumb.Login, stance: reply.Rejects, index: -1}
		if thumb.Up {
			v.stance, v.ofAuthor = reply.Agrees, thumb.Login != "" && strings.EqualFold(thumb.Login, p.Author.Login)
		}
		c.voices = append(c.voices, v)
	}
	return c
}

func (c *Comment) place() fixture.Place {
	return fixture.Place{File: c.File, Lines: fixture.Lines{Start: c.LineStart, End: c.LineEnd}}
}

// standing returns the voices that count: every thumb, and each person's last reply that
// is not neutral, since people change their minds.
func (c *Comment) standing() []*voice {
	last := map[string]*voice{}
	for _, v := range c.voices {
		if v.index >= 0 && v.stance != reply.Neutral {
			last[v.login] = v
		}
	}
	replies := slices.Collect(maps.Values(last))
	return slices.DeleteFunc(slices.Clone(c.voices), func(v *voice) bool {
		return v.index >= 0 && !slices.Contains(replies, v)
	})
}

// decide sets the outcome and its evidence.
func (c *Comment) decide() {
	var agreed, objected, unclear, plainly, saidWrong bool
	for _, v := range c.standing() {
		c.Evidence = append(c.Evidence, c.tell(v))
		agrees := v.stance == reply.Agrees && v.ofAuthor
		agreed, objected = agreed || agrees, objected || v.stance.Objects()
		unclear = unclear || v.stance == reply.Unclear
		plainly = plainly || agrees && v.ruling == "" && !v.weak
		saidWrong = saidWrong || v.stance == reply.Rejects && v.ruling == ""
	}
	c.Judged = slices.ContainsFunc(c.voices, func(v *voice) bool { return v.ruling != "" })
	c.Evidence = append(c.Evidence, string(c.fate))
	switch {
	case agreed && objected:
		c.Outcome = Unknown
		c.Evidence = append(c.Evidence, "It was both agreed to and turned down.")
	case objected && !c.takenBack():
		c.Outcome = Dismissed
		if c.fate.ActedOn() {
			c.doubt = "it was turned down, but its lines were changed"
		} else if !saidWrong {
			c.doubt = "nobody plainly said that it is wrong"
		}
	case objected:
		c.Outcome = Unknown
	case agreed && !c.takenBack(), c.fate.ActedOn() && !unclear:
		c.Outcome = Accepted
		if !plainly && !c.fate.ActedOn() {
			c.doubt = "nobody plainly agreed, and no change to the lines shows it"
		} else if !plainly && c.fate != clone.Applied {
			c.doubt = "nobody plainly agreed, and the lines may have changed for another reason"
		}
	default:
		c.Outcome = Unknown
	}
	if unclear {
		c.doubt = cmp.Or(c.doubt, "an unclear reply may say otherwise")
	}
}

// takenBack reports whether the thread ends in an unclear reply, which may overturn the
// replies before it. A thumb has no place in that order, and stands.
func (c *Comment) takenBack() bool {
	standing := c.standing()
	if slices.ContainsFunc(standing, func(v *voice) bool { return v.index < 0 && v.stance.Objects() }) {
		return false
	}
	standing = slices.DeleteFunc(standing, func(v *voice) bool { return v.index < 0 })
	return len(standing) > 0 && standing[len(standing)-1].stance == reply.Unclear
}

// tell returns the sentence of evidence for a voice.
func (c *Comment) tell(v *voice) string {
	who := cmp.Or(v.login, "Somebody")
	switch {
	case v.index < 0 && v.stance == reply.Agrees:
		return who + " gave a thumbs-up."
	case v.index < 0:
		return who + " gave a thumbs-down."
	}
	did := map[reply.Stance]string{
		reply.Agrees: "agreed", reply.Rejects: "rejected it", reply.Declines: "declined",
		reply.Unclear: "gave an unclear reply",
	}[v.stance]
	if v.stance == reply.Agrees && !v.ofAuthor {
		did += ", but is not the author"
	}
	words := reply.OwnWords(c.thread.Replies[v.index].Body)
	text := fmt.Sprintf("%s %s: \"%s\"", who, did, plain.Clip(words, 120))
	if v.ruling != "" {
		text += " (model-labelled: " + v.ruling + ")"
	}
	return text
}
