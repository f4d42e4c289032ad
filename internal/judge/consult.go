package judge

import (
	"cmp"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
)

// Work tells what the judge did for a command that calls no reviewer. Its JSON names are
// public.
type Work struct {
	Model string     `json:"model"`
	Calls int        `json:"calls"`
	Usage call.Usage `json:"usage"`
	// Errors counts the items that got no ruling, and Error is the first reason.
	Errors int    `json:"errors"`
	Error  string `json:"error,omitempty"`
	// Notes are for the command's report. One says if the cap on cost was passed.
	Notes []string `json:"-"`
}

// Consult starts a suite's judge with a budget of its own, and calls ask for each of so many
// items, several at once. Its error is one of configuration; those of ask are in the Work.
func Consult(
	cfg *config.Config, dir store.Dir, env environ.Env, limits call.Limits, items int, ask func(j *Judge, i int) error,
) (*Work, error) {
	if err := dir.Create(); err != nil {
		return nil, err
	}
	j, budget := Open(cfg.Judge, dir), call.NewBudget(limits)
	defer j.Close() // A ruling that was not cached is asked for again.
	if err := j.Connect(env, cfg.Concurrency, budget); err != nil {
		return nil, err
	}
	failures := make([]error, items)
	_ = parallel.Each(items, cfg.Concurrency, func(i int) error {
		failures[i] = ask(j, i)
		return nil
	})
	w := &Work{Model: cfg.Judge.Name(), Notes: j.Notes()}
	w.Calls, w.Usage = j.Spent()
	for _, err := range failures {
		if err != nil {
			w.Errors++
			w.Error = cmp.Or(w.Error, err.Error())
		}
	}
	if overrun := budget.Overrun(); overrun != "" {
		w.Notes = append(w.Notes, overrun)
	}
	return w, nil
}
