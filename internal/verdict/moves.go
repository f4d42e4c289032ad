package verdict

import (
	"fmt"
	"slices"

	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/text/plain"
)

// Moves says, with no test of chance, how the cases differ from their Before.
func Moves(cases []*Case) []string {
	var lines, added []string
	same := 0
	for _, c := range cases {
		if len(c.After.Trials) == 0 {
			continue
		}
		if c.Before == nil {
			added = append(added, c.Fixture.Name)
			continue
		}
		var moves []string
		compare := func(what string, count func(*score.Tally) int) {
			before, after := count(c.Before), count(c.After)
			trialsBefore, trialsAfter := len(c.Before.Trials), len(c.After.Trials)
			if before*trialsAfter != after*trialsBefore {
				moves = append(moves, fmt.Sprintf("%s %d/%d → %d/%d", what, before, trialsBefore, after, trialsAfter))
			}
		}
		for k, entry := range c.Fixture.MustFlag {
			compare("entry "+entry.ID+" caught", func(t *score.Tally) int { return t.MustFlag[k].Caught.Trials })
		}
		compare("forbidden findings", func(t *score.Tally) int { return t.Findings.Forbidden })
		compare("unlabelled findings", func(t *score.Tally) int { return t.Findings.Unlabelled })
		compare("invalid", func(t *score.Tally) int { return t.Invalid.Trials })
		if len(moves) == 0 {
			same++
		} else {
			lines = append(lines, c.Fixture.Name+": "+plain.List(moves, 6))
		}
	}
	if len(added) > 0 {
		lines = slices.Insert(lines, 0, "New or edited: "+plain.List(added, 8))
	}
	if same > 0 {
		lines = slices.Insert(lines, 0, fmt.Sprintf("Results are unchanged for %s.", plain.Count(same, "fixture")))
	}
	return lines
}
