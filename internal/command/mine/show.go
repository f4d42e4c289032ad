package mine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Show says what was written, and what to check.
func (a *Added) Show(c *console.Console) {
	verb := "Wrote "
	if a.From == "fixture" {
		verb = "Redid "
	}
	path := a.Path
	if a.Draft {
		path += ", as a draft"
	}
	c.Item(console.Green, verb, path)
	row := func(label, text string) { c.Item(console.Faint, "  "+label+strings.Repeat(" ", 15-len(label)), text) }
	if a.fix != nil {
		row("fix", a.fix.Short()+" "+a.fix.Subject())
	}
	if a.cause != nil && a.From == "introducing" {
		row("introduced by", a.cause.Short()+" "+a.cause.Subject())
	}
	if a.From == "reversed" {
		row("change", "the fix, reversed")
	}
	for _, e := range a.made.MustFlag {
		text := strings.TrimSpace(fmt.Sprint(e.Place, " ", plain.Clip(e.Description, 200)))
		if len(e.Tags) > 0 {
			text += " [" + strings.Join(e.Tags, ", ") + "]"
		}
		row("defect", text)
	}
	if a.Twin != nil {
		row("twin", *a.Twin)
	}
	for _, check := range a.Checks {
		c.Item(console.Yellow, "  check          ", check)
	}
	c.Gap()
}

// showCandidates lists the candidates by the numbers that rank.Pick reads.
func (m *Mined) showCandidates(c *console.Console) {
	if len(m.Candidates) == 0 {
		return
	}
	c.Say("The likeliest bug fixes among %s:", plain.Count(m.Scanned, "commit"))
	var rows []console.Row
	for i, k := range m.Candidates {
		rows = append(rows, console.Row{Cells: []string{strconv.Itoa(i + 1), k.Hash[:10], k.Date,
			plain.Clip(k.Subject, 60), strings.Join(k.Reasons, ", ")}})
	}
	c.Table(5, rows)
	c.Gap()
}

// showOutcome sums up. narrowed says that only a part of the history was searched.
func (m *Mined) showOutcome(c *console.Console, suiteDir string, narrowed bool) {
	c.Gap()
	for _, reason := range m.Skipped {
		c.Item(console.Yellow, "Skipped ", reason)
	}
	scanned := plain.Count(m.Scanned, "commit")
	switch {
	case len(m.Added) > 0:
		c.Say("Added %s from %s. Try them with %s.", plain.Count(len(m.Added), "fixture"), scanned,
			plain.Command(suiteDir, "run"))
	case m.settled > 0 || m.rejected > 0:
	case len(m.Candidates) > 0:
		c.Say("Nothing was added. Add one with reviewtest add COMMIT, or run again with --top 5 for the best five.")
	case narrowed:
		c.Say("Found no new bug fix among %s. Try an earlier --since, or a wider --path.", scanned)
	case m.Scanned == 0:
		c.Say("Found no new bug fix, since there is no commit to read. Check --repo, and any range that you named.")
	default:
		c.Say("Found no new bug fix among %s. reviewtest add takes any commit that you know to be one, and "+
			"reviewtest inject needs no fixes.", scanned)
	}
	if m.settled > 0 {
		c.Say("Settled %s.", plain.Count(m.settled, "draft"))
	}
	if m.rejected > 0 {
		c.Say("Rejected %s, which mine will not offer again.", plain.Count(m.rejected, "change"))
	}
	if note := suite.DraftsNote(suiteDir, loadSound(suiteDir)); note != "" {
		c.Say("%s.", note)
	}
	if m.repo != nil && m.repo.Shallow() {
		c.Say("This is a shallow clone; git fetch --unshallow brings the rest of the history.")
	}
}

// Show sums up an import.
func (r *Imported) Show(c *console.Console) {
	c.Say("Imported %s, with %d must_flag and %d must_not_flag entries.", plain.Count(len(r.Fixtures), "fixture"),
		r.required, r.forbidden)
	if len(r.Existing) > 0 {
		c.Item(console.Faint, "Already in the suite, and left as they are: ", plain.List(r.Existing, 3))
	}
	if len(r.Missing) > 0 {
		c.Item(console.Yellow, "Skipped, as no clone has their change: ", plain.List(r.Missing, 3))
		c.Say("A clone gets the commits of its pull requests with:")
		c.Command("  ", fetchPulls)
	}
	for _, check := range r.Checks {
		c.Item(console.Yellow, "check ", check)
	}
	if !r.withDiffs && len(r.Fixtures) > 0 {
		c.Say("These fixtures have no diffs, so only a recorded reviewer can run them. For any other, remove them " +
			"and import with --repo CLONE.")
	}
}
