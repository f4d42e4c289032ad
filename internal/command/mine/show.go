package mine

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Show says what was written, and what to check.
func (a *Added) Show(c *console.Console) {
	c.Item(console.Green, "Wrote ", a.Path)
	row := func(label, text string) { c.Item(console.Faint, "  "+label+strings.Repeat(" ", 15-len(label)), text) }
	if a.fix != nil {
		row("fix", a.fix.Short()+" "+a.fix.Subject())
	}
	if a.cause != nil {
		row("introduced by", a.cause.Short()+" "+a.cause.Subject())
	}
	if a.From == "reversed" {
		row("change", "the fix, reversed")
	}
	for _, e := range a.draft.MustFlag {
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

func (m *Mined) showOutcome(c *console.Console) {
	for _, reason := range m.Skipped {
		c.Item(console.Yellow, "Skipped ", reason)
	}
	switch {
	case len(m.Added) > 0:
		c.Say("Added %s from %s. Check each expected.yaml, then try them with reviewtest run.",
			plain.Count(len(m.Added), "fixture"), plain.Count(m.Scanned, "commit"))
	case len(m.Candidates) > 0:
		c.Say("Nothing was added. Add one with reviewtest add COMMIT, or the best five with reviewtest mine --top 5.")
	default:
		c.Say("Found no new bug fix among %s. reviewtest add takes any commit that you know to be one.",
			plain.Count(m.Scanned, "commit"))
	}
	if m.repo.Shallow() {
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
