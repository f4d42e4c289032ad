package verdict

import (
	"slices"
	"strings"

	"github.com/reviewtest/reviewtest/internal/report"
)

// listDrafts adds the drafts to r's fixtures, which then run parallel to Cases. A draft
// never fails or errs, since a test runner would take that for a verdict.
func (e *Evidence) listDrafts(r *report.Report) {
	for _, c := range e.Cases {
		if !c.Fixture.Draft {
			continue
		}
		view := e.names.view(c.Fixture)
		if c.Before != nil {
			view.Before = c.Before.Trials
		}
		result := c.result(&view)
		result.Status, result.Draft = report.Passed, true
		r.Fixtures = append(r.Fixtures, result)
	}
	if len(e.counted) < len(e.Cases) {
		slices.SortFunc(r.Fixtures, func(a, b report.Fixture) int { return strings.Compare(a.Name, b.Name) })
	}
}
