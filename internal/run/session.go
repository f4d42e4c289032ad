// Package run is the engine. It connects to a reviewer, gets the trials that the gate
// asks for, and estimates what that costs, for every command that makes calls. It also
// carries out run, baseline, report and compare.
//
// An error from one of those commands means that nothing was spent. Whatever goes
// wrong after the first call is in the report's verdict.
package run

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/judge"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// cacheAge is short because a model can change behind its name.
const cacheAge = 24 * time.Hour

// Spending is what a command may spend.
type Spending struct {
	Limits call.Limits
	// Offline forbids every call. No key is needed then, and nothing is written.
	Offline bool
	// Progress may be nil.
	Progress func(trial.Progress)
}

// A Session is what the calls of one command share: the budget and the judge. Any
// number of reviewers, or configurations of one, may be connected at once. It is for
// one goroutine.
type Session struct {
	Suite  *suite.Suite
	Scorer *score.Scorer

	// notes are for the command's report.
	notes    []string
	spending Spending
	budget   *call.Budget
	// judge is nil if the suite has none.
	judge *judge.Judge
	// memo is nil until a baseline is loaded.
	memo *trial.Memo
	// sources holds all that were connected, closed ones too.
	sources []*Source
	// logs holds those that are being written.
	logs []*runlog.Writer
	// copies holds the temporary copies of the suite.
	copies []*suiteCopy
	// folder is where files are written, once Writable has been called.
	folder store.Dir
	// ordinals numbers, from 2, the fixtures whose change an earlier one has too.
	ordinals map[string]int
}

// Begin starts a session, which has to be closed.
func Begin(s *suite.Suite, spending Spending) (*Session, error) {
	ss := &Session{
		Suite: s, Scorer: &score.Scorer{Matcher: match.New(s.Config.Match)},
		spending: spending, budget: call.NewBudget(spending.Limits), ordinals: ordinalsOf(s.Fixtures),
	}
	if s.Config.Judge == nil {
		return ss, nil
	}
	ss.judge = judge.Open(s.Config.Judge, store.Of(s.Dir))
	ss.Scorer.Judge = ss.judge
	if !spending.Offline {
		if err := ss.judge.Connect(s.Env, s.Config.Concurrency, ss.budget); err != nil {
			ss.Close()
			return nil, s.Hide(err)
		}
	}
	return ss, nil
}

// Close ends the session, and all that is still connected. Rulings that could not be
// cached are still in the log.
func (ss *Session) Close() {
	for _, src := range ss.sources {
		src.Close()
	}
	for _, w := range ss.logs {
		_ = w.Close() // each line was written, and checked, by itself
	}
	for _, c := range ss.copies {
		c.mirror.Close()
	}
	ss.memo.Close()
	_ = ss.judge.Close()
}

// Writable returns the folder for logs and the cache, after clearing out what is
// too old. For a read-only suite that is a temporary one.
func (ss *Session) Writable() (store.Dir, error) {
	if ss.folder != "" {
		return ss.folder, nil
	}
	dir := store.Of(ss.Suite.Dir)
	if cause := dir.Create(); cause != nil {
		temp, err := os.MkdirTemp("", "reviewtest-")
		dir = store.Dir(temp)
		if err != nil || dir.Create() != nil {
			return "", fmt.Errorf("there is nowhere to keep the answers: %w; "+
				"make room, or make the suite's folder writable", cause)
		}
		ss.note("the suite's folder cannot be written (%v), so the log is in %s and nothing new is cached", cause, temp)
	}
	runlog.Prune(dir.Runs())
	cache.Prune(dir.Cache(), cacheAge, time.Now())
	cache.Prune(dir.Scores(), trial.MemoAge, time.Now())
	ss.folder = dir
	return dir, nil
}

// LoadBaseline scores the named reviewer's baseline for some fixtures. Today is the
// reviewer as it is now, or nil. The results are those of trial.LoadBaseline.
func (ss *Session) LoadBaseline(
	name string, today *snapshot.Snapshot, fixtures []*fixture.Fixture,
) (*trial.Baseline, error) {
	return trial.LoadBaseline(trial.BaselineInput{
		Store: baseline.At(ss.Suite.Dir, name), Scorer: ss.Scorer, Today: today,
		Concurrency: ss.Suite.Config.Concurrency, Memo: ss.openMemo,
		Record: func(names []string) string { return ss.Suite.RecordCommand(name, names) },
	}, fixtures)
}

// openMemo returns the session's memo of scores. It is written only where a run may write.
func (ss *Session) openMemo() *trial.Memo {
	if ss.memo == nil {
		dir := store.Of(ss.Suite.Dir)
		ss.memo = trial.OpenMemo(dir.Scores(), ss.Suite.Config, ss.spending.Offline || dir.Create() != nil)
	}
	return ss.memo
}

// Spent sums up the calls so far, to every reviewer and to the judge.
func (ss *Session) Spent() (calls report.Calls, usage call.Usage) {
	calls.Judge, usage = ss.judge.Spent()
	for _, src := range ss.sources {
		stats := src.sampler.Stats()
		calls.Made += stats.Calls
		calls.Cached += stats.Replayed
		calls.Errors += stats.Errors
		usage.Add(stats.Paid)
	}
	return calls, usage
}

// Notes returns what the command's report has to say of the session.
func (ss *Session) Notes() []string {
	notes := slices.Concat(ss.notes, ss.judge.Notes())
	if overrun := ss.budget.Overrun(); overrun != "" {
		notes = append(notes, overrun)
	}
	return notes
}

func (ss *Session) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(ss.notes, note) {
		ss.notes = append(ss.notes, note)
	}
}
