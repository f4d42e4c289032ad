package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/gate/power"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// passHeadline says what a pass is worth.
func (e *Evidence) passHeadline(r *report.Report, status Status) string {
	gated, shard := e.gated(), status.Shard
	switch {
	case shard != "":
		return fmt.Sprintf("shard %s has measured its %s; the suite's verdict comes from merging the shards",
			shard, plain.Count(len(e.counted), "fixture"))
	case gated == 0:
		return e.strictFixtures() + " passed"
	}
	text := "no regression in " + plain.Count(gated, "fixture")
	if gated < len(e.counted) {
		text += ", and " + e.strictFixtures() + " passed"
	}
	if e.controlled {
		return text + e.controlledReach(r)
	}
	return text + e.plainReach(status)
}

const noDropProvable = "; but it caught too little in the baseline for any drop in recall to be proven"

func missable(drop float64) string {
	size := strings.TrimSuffix(plain.Percent(drop), "%") + " points"
	if drop < 0.015 {
		size = "1 point"
	}
	return "; a drop in overall recall of under " + size + " could have been missed"
}

// plainReach says what a pass is worth without a control.
func (e *Evidence) plainReach(status Status) (text string) {
	reach := gate.ReachOf(e.views(), e.settings)
	if reach.Drop > 0 {
		text = missable(reach.Drop)
	}
	more := e.moreTrials(status)
	uncapped := e.settings
	uncapped.MaxTrials = gate.DefaultMaxTrials
	switch {
	case !reach.Blind && e.settings.MaxTrials > 0 && gate.ReachOf(e.views(), uncapped).Blind:
		text += fmt.Sprintf("; gate.max_trials is too low to prove that one fixture went blind: "+
			"raise it, to %d if in doubt", uncapped.MaxTrials)
	case reach.BaselineTrials > 0 && reach.Drop == 0:
		text += "; but the baseline is too small to prove any drop: " + more
	case reach.BaselineTrials > 0:
		text += "; the baseline is too small to prove that one fixture went blind: " + more
	case reach.Drop == 0:
		text += noDropProvable
	}
	return text
}

// moreTrials says how to get the trials that would prove one fixture's loss.
func (e *Evidence) moreTrials(status Status) string {
	trials := gate.ReachOf(e.views(), e.settings).BaselineTrials
	switch {
	case e.controlled:
		return "raise gate.max_trials, or run again if calls failed"
	case trials == 0 && status.Recorded:
		return "record more answers, each a file in the fixture's folder of answers"
	case trials == 0:
		return "raise gate.max_trials, or record a longer baseline"
	case status.Recorded:
		return fmt.Sprintf("it needs %d trials a fixture, each a file in the fixture's folder of answers, "+
			"and so does the run", trials)
	}
	return fmt.Sprintf("it needs %d trials a fixture (reviewtest baseline --trials %d)", trials, trials)
}

// Masking returns the upstream losses that took most of a group's catches. The change could
// have lost that group too, and the pairs would hardly show it.
func Masking(r *report.Report) []report.Shift {
	return slices.DeleteFunc(slices.Clone(r.Upstream), func(s report.Shift) bool {
		return s.Metric != gate.Recall || s.After >= s.Before/2
	})
}

// controlledReach says what a pass is worth with a control.
func (e *Evidence) controlledReach(r *report.Report) string {
	if masking := Masking(r); len(masking) > 0 {
		where := masking[0].Name
		if masking[0].Scope == gate.ScopeSuite {
			where = "the suite"
		}
		return "; but today the baseline's reviewer misses most defects of " + where + " too, " +
			"so any loss there could have been missed: run again once it has recovered"
	}
	groups := power.Of(e.views(), e.settings)
	if len(groups) == 0 {
		return ""
	}
	if all := groups[len(groups)-1]; all.Control.Drop > 0 {
		return missable(all.Control.Drop)
	}
	return noDropProvable
}

// Reach says, for each category and tag and last for the suite, what drop in recall the
// gate would catch. It needs no trial.
func (e *Evidence) Reach(withControl bool) []report.Reach {
	reach := []report.Reach{}
	for _, g := range power.Of(e.views(), e.settings) {
		sees := g.Plain
		if withControl {
			sees = g.Control
		}
		r := report.Reach{Scope: g.Scope, Name: g.Name, Fixtures: g.Fixtures, Gated: g.Gated, Assumed: g.Assumed}
		if sees.Drop > 0 {
			r.Drop = &sees.Drop
		}
		if sees.MoreFixtures != power.NoNumber {
			r.MoreFixtures = &sees.MoreFixtures
		}
		reach = append(reach, r)
	}
	return reach
}
