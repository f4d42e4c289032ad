package run

import (
	"fmt"
	"maps"
	"slices"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// pricer returns a Sampler's Price for a reviewer. Costs are worked out when a report is
// made, so that a corrected price applies to stored answers too.
func pricer(r *config.Reviewer) func(call.Usage, bool) call.Usage {
	return func(u call.Usage, reported bool) call.Usage {
		return u.Priced(r.Price, reported || llm.ReportsCost(r.Model))
	}
}

// configuredLike returns the configured reviewer with the model or command of a stored one,
// that of its own name first, or nil.
func configuredLike(cfg *config.Config, name string, stored *snapshot.Snapshot) *config.Reviewer {
	for _, name := range append([]string{name}, slices.Sorted(maps.Keys(cfg.Reviewers))...) {
		if r := cfg.Reviewers[name]; r != nil && (&snapshot.Snapshot{Settings: *r}).Label() == stored.Label() {
			return r
		}
	}
	return nil
}

// storedPricer is pricer for a stored reviewer. It is nil if none like it is configured, since
// another model's price would be wrong.
func storedPricer(cfg *config.Config, name string, stored *snapshot.Snapshot) func(call.Usage, bool) call.Usage {
	if r := configuredLike(cfg, name, stored); r != nil {
		return pricer(r)
	}
	return nil
}

// checkPriced refuses a cap on cost that nothing could be counted against.
func (ss *Session) checkPriced(r *config.Reviewer) error {
	if ss.spending.Limits.Cost == nil || ss.spending.Offline {
		return nil
	}
	models := []config.Model{r.Model}
	if judge := ss.Suite.Config.Judge; judge != nil {
		models = append(models, judge.Model)
	}
	for _, m := range models {
		if m.Model == "" || m.Price != (config.Price{}) || llm.ReportsCost(m) {
			continue
		}
		// Behind another address may be a gateway that reports costs.
		if m.BaseURL == "" && ss.Suite.Env.Get(m.URLEnv()) == "" {
			return fmt.Errorf("--max-cost needs the price of %s; add \"price: {input: 2, output: 8}\" beside it, "+
				"in dollars for a million tokens", m.Model)
		}
	}
	return nil
}

// reviewCost returns what an average review of a stored run costs under today's prices.
func (ss *Session) reviewCost(l *runlog.Log, end *runlog.End) float64 {
	price := storedPricer(ss.Suite.Config, l.Reviewer, l.Config)
	if price == nil || end.Review == nil {
		return end.Cost
	}
	return price(*end.Review, false).Cost
}
