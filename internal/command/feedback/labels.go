package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/code/diff"
	"github.com/reviewtest/reviewtest/internal/command/mine/draft"
	"github.com/reviewtest/reviewtest/internal/command/mine/message"
	"github.com/reviewtest/reviewtest/internal/command/mine/source"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// settled is how long a change must go without a fix before it surely counts as clean.
const settled = 30 * 24 * time.Hour

// description returns the start of the message, without the bot's markup.
func (c *Comment) description() string {
	return cmp.Or(message.Remark(c.Message), plain.Clip(c.Message, 600))
}

// missed returns people's comments on places where the bot said nothing.
func (p *pull) missed() []*Comment {
	return slices.DeleteFunc(slices.Clone(p.others), func(c *Comment) bool {
		body := c.thread.Comment.Body
		return p.spokeAt(c.place()) || message.IsAside(body) || message.FindsNoFault(body)
	})
}

// A version is a commit of a pull request, with the comments on it that make labels.
type version struct {
	pull     *pull
	commit   string
	comments []*Comment
}

func (v version) doubts() (n int) {
	for _, c := range v.comments {
		if c.doubt != "" {
			n++
		}
	}
	return n
}

// versions returns those with a label, the surest first and then the newest.
func versions(all []*pull) []version {
	var found []version
	for _, p := range slices.Backward(all) {
		decided := slices.DeleteFunc(slices.Clone(p.own), func(c *Comment) bool { return c.Outcome == Unknown })
		actedOn := slices.DeleteFunc(p.missed(), func(c *Comment) bool { return c.Outcome != Accepted })
		for _, c := range slices.Concat(decided, actedOn) {
			i := slices.IndexFunc(found, func(v version) bool { return v.pull == p && v.commit == c.Commit })
			if i < 0 {
				i, found = len(found), append(found, version{pull: p, commit: c.Commit})
			}
			found[i].comments = append(found[i].comments, c)
		}
	}
	slices.SortStableFunc(found, func(a, b version) int { return cmp.Compare(min(a.doubts(), 1), min(b.doubts(), 1)) })
	return found
}

// label turns the comments into entries of a draft that has its diff.
func (v version) label(d *draft.Draft) {
	files := diff.Parse(d.Diff)
	for _, c := range v.comments {
		place, inChange := draft.Locate(files, c.File, c.place().Lines, c.thread.Comment.OnOld())
		if !inChange {
			d.Check("Comment %d is left out, since the change does not have %s.", c.ID, c.File)
			continue
		}
		e := fixture.Entry{ID: fmt.Sprintf("comment-%d", c.ID), Place: place}
		draft.Describe(&e, c.description())
		e.KnownMiss = !slices.Contains(v.pull.own, c)
		if c.Outcome == Accepted {
			d.MustFlag = append(d.MustFlag, e)
		} else {
			d.MustNotFlag = append(d.MustNotFlag, e)
		}
		d.Origin = append(d.Origin, fmt.Sprintf("%s was %s. %s", e.ID, c.Outcome, strings.Join(c.Evidence, " ")))
		v.checkEntry(d, c, e)
	}
	if d.Clean() && slices.ContainsFunc(slices.Concat(v.pull.own, v.pull.others), isAccepted) {
		d.Doubt("This counts as a clean change, but another comment on the pull request was accepted. " +
			"Is that defect here too?")
	}
}

func isAccepted(c *Comment) bool { return c.Outcome == Accepted }

func (v version) checkEntry(d *draft.Draft, c *Comment, e fixture.Entry) {
	if c.doubt != "" {
		d.Doubt("%s: %s. Is the label right?", e.ID, c.doubt)
	}
	if message.SaysNothing(e.Description) || strings.HasPrefix(strings.TrimSpace(c.thread.Comment.Body), "```") {
		d.Doubt("%s: the comment says little in words. Describe the defect as a reviewer would.", e.ID)
	}
	if e.KnownMiss {
		v.pull.checkSilence(d)
	}
	// A bot may say one thing twice, and get a different answer each time.
	for _, other := range v.comments {
		if c.Outcome == Dismissed && isAccepted(other) && near(c.place(), other.place()) &&
			len(alikeTo([]*Comment{c}, []*Comment{other})[0]) > 0 {
			d.Doubt("%s was dismissed, but comment-%d says much the same and was accepted. Keep one.", e.ID, other.ID)
		}
	}
}

// checkSilence doubts a label that rests on the bot's silence, where that is not certain.
func (p *pull) checkSilence(d *draft.Draft) {
	if p.InSummary {
		d.Doubt("The bot has findings in its summary of #%d. Is this defect among them?", p.Number)
	}
	if !p.Reviewed {
		d.Doubt("A saved list of comments cannot show that the bot reviewed #%d. Did it?", p.Number)
	}
}

// isClean reports whether a merged change to code drew no finding and no fix.
func (p *pull) isClean() bool {
	isCode := func(path string) bool { return source.RoleOf(path) == source.Code && source.IsProgram(path) }
	return len(p.own)+len(p.others) == 0 && !p.InSummary && !p.fixed && slices.ContainsFunc(p.files, isCode)
}

// labelClean makes a clean change of a draft that has its diff. The bot made no comment
// on it, so none is allowed.
func (p *pull) labelClean(d *draft.Draft, now time.Time) {
	d.MaxTotalComments = new(0)
	d.Origin = append(d.Origin, "It was merged with no finding, and no later fix in the clone has touched its files.")
	p.checkSilence(d)
	if now.Sub(p.lastActive()) < settled {
		d.Doubt("It was merged less than 30 days ago, so a fix may yet come. Is the change free of defects?")
	}
}

// label marks the fixture of an escaped bug as one that the bot is known to miss.
func (e *Escaped) label() *draft.Draft {
	d := e.draft
	d.Origin[0] = fmt.Sprintf("Made by reviewtest feedback from a bug that escaped in pull request #%d.", e.Pull)
	d.MustFlag[0].KnownMiss = true
	e.pull.checkSilence(d)
	if slices.ContainsFunc(e.pull.own, func(c *Comment) bool { return c.File == e.File }) {
		d.Doubt("The bot commented elsewhere in %s. Was that about this defect?", e.File)
	}
	return d
}
