package stress

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reviewtest/reviewtest/internal/command/diagnose"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/text/console"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// listed is how many lost defects a document shows. The JSON has them all.
const listed = 20

// conclude gives the verdict, and says it in words.
func (p *plan) conclude(r *Result) {
	var doubted, weak []string
	measured, lost := 0, false
	for _, o := range r.Variants {
		// Where nothing was caught unchanged, no loss could have shown.
		if o.Status != Measured || o.Before.Count == 0 {
			continue
		}
		measured, lost = measured+1, lost || len(o.Lost) > 0
		switch {
		case o.Proven:
			r.Headlines = append(r.Headlines, fmt.Sprintf("%s: recall fell from %s to %s across %s, with %s.",
				o.Name, o.Before, o.After, plain.Count(o.Fixtures, "fixture"), o.What))
		case len(o.Lost) > 0:
			doubted = append(doubted, o.Name)
		}
		if !o.Proven && !provable(o.Fixtures, p.trials, p.alarm()) {
			weak = append(weak, o.Name)
		}
	}
	if measured > 0 && len(r.Headlines) == 0 {
		r.Headlines = append(r.Headlines, "No loss of recall is proven in "+plain.Count(measured, "variant")+".")
	}
	if len(doubted) > 0 {
		names := plain.List(doubted, 8)
		r.Headlines = append(r.Headlines, "Defects were lost under "+names+", but too few to rule out chance.")
	}
	if len(weak) > 0 {
		r.Notes = append(r.Notes, "with so few trials, not even a total loss could be proven for "+plain.List(weak, 8))
	}
	if n := len(r.NeverCaught); n > 0 {
		const note = "spent nothing on variants of %s that the reviewer never caught unchanged: %s"
		r.Notes = append(r.Notes, fmt.Sprintf(note, plain.Count(n, "fixture"), plain.List(r.NeverCaught, 8)))
	}
	if note := p.invalidUnchanged(); note != "" {
		r.Notes = append(r.Notes, note)
	}
	p.judge(r, measured)

	if len(doubted) > 0 && r.Conclusive() && 3*p.trials <= runlog.MaxTrials {
		r.Next = append(r.Next, report.Step{Why: "To settle it", Command: p.again(doubted, 3*p.trials)})
	}
	if lost && !p.options.Save {
		r.suggest("To keep the failing variants as fixtures", p.again(p.options.Variants, p.options.Trials, "--save"))
	}
	if len(r.Saved) > 0 {
		r.suggest("To see the saved variants fail", p.session.Suite.Command("run", p.reviewer.Name, "--tag", savedTag))
	}
}

func (r *Result) suggest(why, command string) {
	r.Next = append(r.Next, report.Step{Why: why, Command: command})
}

// invalidUnchanged tells of the invalid answers to unchanged fixtures, or returns "".
func (p *plan) invalidUnchanged() string {
	count, why := 0, ""
	for _, s := range p.subjects {
		count += s.screen.Tally.Invalid.Trials + s.control.Tally.Invalid.Trials
		why = cmp.Or(why, s.screen.Tally.Invalid.Why, s.control.Tally.Invalid.Why)
	}
	if count == 0 {
		return ""
	}
	return plain.Count(count, "invalid answer") + " to unchanged fixtures counted as missing every defect: " + why
}

// judge sets the verdict, given how many variants were measured.
func (p *plan) judge(r *Result, measured int) {
	switch {
	case r.stopped != nil:
		r.gaps = slices.Insert(r.gaps, 0, p.session.Suite.Secrets.Text(r.stopped.Error()))
	case measured > 0 || len(r.gaps) > 0:
	case len(p.subjects) == 0:
		r.gaps = append(r.gaps, "no variant could reach the reviewer")
	default:
		r.gaps = append(r.gaps, "the reviewer missed the defects even unchanged, so it has no recall to lose")
		r.suggest("To see why", p.session.Suite.Command("run", p.reviewer.Name))
	}
	r.Verdict = report.Measured
	for _, gap := range r.gaps {
		r.Verdict, r.Headlines = report.Inconclusive, append(r.Headlines, "Inconclusive: "+gap)
	}
}

// again returns a command line for the same fixtures. Trials may be 0.
func (p *plan) again(variants []string, trials int, more ...string) string {
	var args []string
	for _, tag := range p.options.Filter.Tags {
		args = append(args, "--tag", tag)
	}
	if len(variants) > 0 {
		args = append(args, "--variant", strings.Join(variants, ","))
	}
	if trials > 0 {
		args = append(args, "--trials", strconv.Itoa(trials))
	}
	args = slices.Concat(args, more, plain.Operands(p.options.Filter.Names...))
	return p.session.Suite.Command("stress", p.reviewer.Name, args...)
}

// Document shows the result to people.
func (r *Result) Document() *diagnose.Document {
	d := &diagnose.Document{Title: "stress", Summary: r.Summary}
	var unreached, caveats, saved []string
	for _, o := range r.Variants {
		switch {
		case o.Status == Unreached:
			unreached = append(unreached, o.Name+": "+o.Note)
		case o.Note != "":
			caveats = append(caveats, o.Name+": "+o.Note)
		}
		if o.Effect != nil && o.Invalid > 0 {
			invalid := plain.Count(o.Invalid, "invalid answer")
			caveats = append(caveats, o.Name+": "+invalid+" counted as missing every defect")
		}
	}
	for _, name := range r.Saved {
		saved = append(saved, fixture.Folder+"/"+name)
	}
	for _, s := range []diagnose.Section{
		{Title: "Recall", Table: r.table()},
		{Title: "Lost", Items: r.lost()},
		{Title: "Could not reach the reviewer, so not tried", Items: unreached},
		{Title: "Caveats", Items: caveats},
		{Title: "Saved", Items: saved},
	} {
		if len(s.Items)+len(s.Table.Rows) > 0 {
			d.Sections = append(d.Sections, s)
		}
	}
	return d
}

func (r *Result) table() diagnose.Table {
	head := []string{"variant", "loss", "fixtures", "unchanged", "changed", "points", "95% interval"}
	t := diagnose.Table{Head: head, Text: 2}
	for _, o := range r.Variants {
		if o.Status != Measured {
			continue
		}
		style, loss := console.Plain, "none"
		if o.Proven {
			style, loss = console.Red, "proven"
		} else if o.Delta < 0 {
			loss = "not proven"
		}
		t.Rows = append(t.Rows, console.Row{Style: style, Cells: []string{
			o.Name, loss, strconv.Itoa(o.Fixtures), o.Before.String(), o.After.String(),
			report.Points(o.Delta), report.Points(o.Low) + " to " + report.Points(o.High),
		}})
	}
	return t
}

// lost has an item for each defect, with the variants that lost it.
func (r *Result) lost() []string {
	type defect struct{ fixture, entry string }
	var firsts []Loss
	under := map[defect][]string{}
	for _, o := range r.Variants {
		for _, l := range o.Lost {
			d := defect{l.Fixture, l.Entry}
			if under[d] == nil {
				firsts = append(firsts, l)
			}
			under[d] = append(under[d], fmt.Sprintf("%s in %s", l.After, o.Name))
		}
	}
	slices.SortStableFunc(firsts, func(a, b Loss) int { return strings.Compare(a.Fixture, b.Fixture) })
	var items []string
	for _, l := range firsts[:min(len(firsts), listed)] {
		name, variants := l.Fixture, under[defect{l.Fixture, l.Entry}]
		if len(l.variant.Fixture.MustFlag) > 1 {
			name += ", entry " + l.Entry
		}
		variants[0] += " (" + l.Why + ")"
		changed := strings.Join(variants, ", ")
		items = append(items, fmt.Sprintf("%s: caught %s unchanged, but %s", name, l.Before, changed))
	}
	if more := len(firsts) - listed; more > 0 {
		items = append(items, fmt.Sprintf("and %d more, which --json lists", more))
	}
	return items
}
