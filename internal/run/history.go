package run

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// history returns the reviewer's stored runs of the whole suite, up to this one.
func (j *job) history() []report.Point {
	var points []report.Point
	var later *snapshot.Snapshot
	for l, err := range runlog.Stored(store.Of(j.session.Suite.Dir).Runs()) {
		if err != nil || l.Reviewer != j.reviewer.Name || l.Started.After(j.started) {
			continue
		}
		if whole := l.Filter.IsZero() && l.Shard.Count == 0; !whole {
			continue
		}
		end := l.End()
		if !concluded(end) {
			continue
		}
		l.Config.Models = end.Models
		end.Cost = j.session.reviewCost(l, end)
		if later != nil {
			points[len(points)-1].Changes = snapshot.Changes(l.Config, later)
		}
		points = append(points, report.Point{End: *end})
		later = l.Config
	}
	slices.Reverse(points)
	return points
}
