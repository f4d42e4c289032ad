package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// cacheAge is short because a model can change behind its name.
const cacheAge = 24 * time.Hour

// Spending is what a command may spend, and how.
type Spending struct {
	Limits call.Limits
	// Fresh bypasses the cache of answers.
	Fresh bool
	// Offline forbids every call. No key is needed then, and nothing is written.
	Offline bool
	// Progress may be nil.
	Progress func(trial.Progress)
}

// A Session is what the calls of one command share: the budget and the judge.
type Session struct {
	*Suite
	Scorer *score.Scorer
	Judge  *judge.Judge
	// Notes are for the command's report.
	Notes []string

	spending Spending
	budget   *call.Budget
	// state is where files are written, once Writable has been called.
	state store.Dir
}

// Begin starts a session, which has to be closed.
func (s *Suite) Begin(spending Spending) (*Session, error) {
	ss := &Session{Suite: s, spending: spending, budget: call.NewBudget(spending.Limits)}
	ss.Scorer = &score.Scorer{Matcher: match.New(s.Config.Match)}
	if s.Config.Judge == nil {
		return ss, nil
	}
	ss.Judge = judge.Open(s.Config.Judge, store.Of(s.Dir))
	ss.Scorer.Judge = ss.Judge
	if !spending.Offline {
		if err := ss.Judge.Connect(s.Env, s.Config.Concurrency, ss.budget); err != nil {
			ss.Close()
			return nil, s.hide(err)
		}
	}
	return ss, nil
}

// Close ends the session. Verdicts that could not be cached are still in the log.
func (ss *Session) Close() { _ = ss.Judge.Close() }

// Writable returns the folder for logs and the cache, after clearing out what is
// too old. For a read-only suite that is a temporary one.
func (ss *Session) Writable() (store.Dir, error) {
	if ss.state != "" {
		return ss.state, nil
	}
	dir := store.Of(ss.Dir)
	if cause := dir.Create(); cause != nil {
		temp, err := os.MkdirTemp("", "reviewtest-")
		if dir = store.Dir(temp); err != nil || dir.Create() != nil {
			return "", fmt.Errorf("there is nowhere to keep the answers: %w; make room, or make the suite's folder writable", cause)
		}
		ss.Notes = append(ss.Notes, fmt.Sprintf("the suite's folder cannot be written (%v), so the log is in %s and nothing new is cached", cause, temp))
	}
	runlog.Prune(dir.Runs())
	cache.Prune(dir.Cache(), cacheAge, time.Now())
	ss.state = dir
	return dir, nil
}

// A Target is a reviewer to call.
type Target struct {
	// Dir is the folder that the paths in Settings are relative to.
	Dir      string
	Settings *config.Reviewer
	// Custom, if not nil, is called in place of what Settings names.
	Custom reviewer.Reviewer
}

// A Source is a reviewer that is ready to be sampled. Close it when done.
type Source struct {
	*trial.Sampler
	Snapshot *snapshot.Snapshot
}

// Connect opens a reviewer, with no log. In an offline session the Source can say
// what would be needed, but must not be filled.
func (ss *Session) Connect(t Target) (*Source, error) {
	snap, err := snapshot.Take(t.Dir, t.Settings, ss.Env, ss.Secrets)
	if err != nil {
		return nil, err
	}
	if err := ss.checkPriced(t.Settings); err != nil {
		return nil, err
	}
	sp := &trial.Sampler{
		Scorer: ss.Scorer, Rules: score.Rules{Format: t.Settings.Format}, Reviewer: t.Custom,
		Runner:      call.NewRunner(t.Settings.Limit(), t.Settings.Price, ss.Config.Concurrency, ss.budget),
		Concurrency: ss.Config.Concurrency, Secrets: ss.Secrets, Fresh: ss.spending.Fresh, Progress: ss.spending.Progress,
	}
	sp.Runner.Free = t.Settings.Free()
	if t.Custom == nil && (!ss.spending.Offline || t.Settings.Kind() == config.KindRecorded) {
		if sp.Reviewer, err = connect.Open(t.Dir, t.Settings, ss.Env); err != nil {
			return nil, ss.hide(err)
		}
	}
	if snap.CacheKey != "" {
		sp.Cache = cache.Open(filepath.Join(store.Of(ss.Dir).Cache(), snap.CacheKey), cacheAge, time.Now())
	}
	return &Source{Sampler: sp, Snapshot: snap}, nil
}

// checkPriced refuses a cap on cost that nothing could be counted against.
func (ss *Session) checkPriced(r *config.Reviewer) error {
	if ss.spending.Limits.Cost == nil || ss.spending.Offline {
		return nil
	}
	for _, m := range []*config.Model{&r.Model, ss.Config.Judge} {
		// Behind a base_url may be a gateway that reports costs.
		if m != nil && m.Model != "" && m.Price == (config.Price{}) && m.BaseURL == "" && !strings.HasPrefix(m.Model, "openrouter/") {
			return fmt.Errorf("--max-cost needs the price of %s; add \"price: {input: 2, output: 8}\" beside it, in dollars for a million tokens", m.Model)
		}
	}
	return nil
}

// Close ends the reviewer. It returns an error if the cache could not be written.
func (src *Source) Close() error {
	if src.Reviewer != nil {
		_ = src.Reviewer.Close() // its answers are in
	}
	return src.Cache.Close()
}
