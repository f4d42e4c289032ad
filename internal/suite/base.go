package suite

import (
	"slices"

	"github.com/reviewtest/reviewtest/internal/rescore"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// LoadBase is rescore.Load for the named reviewer's baseline. Today is the reviewer
// as it is now, or nil.
func (ss *Session) LoadBase(reviewer string, today *snapshot.Snapshot, cases []*verdict.Case) (*rescore.Base, error) {
	return rescore.Load(rescore.Input{
		Store: baseline.At(ss.Dir, reviewer), Scorer: ss.Scorer, Today: today, Concurrency: ss.Config.Concurrency,
		Record: func(names []string) string { return ss.recordCommand(reviewer, names) },
	}, cases)
}

// recordCommand returns the command that records the named fixtures, or the whole
// suite if they are too many to read.
func (s *Suite) recordCommand(reviewer string, names []string) string {
	if len(names) > 20 {
		names = nil
	}
	return s.Command("baseline", reviewer, slices.Sorted(slices.Values(names))...)
}
