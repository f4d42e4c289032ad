package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/rescore"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Options are the command line of run, baseline or compare.
type Options struct {
	Spending
	// Reviewer names one in the configuration. With Custom it only names the
	// baseline.
	Reviewer string
	// Custom, if not nil, is tested in place of a configured reviewer. Describe, if
	// not nil, then stands for its settings.
	Custom   reviewer.Reviewer
	Describe *config.Reviewer

	Filter fixture.Filter
	Shard  runlog.Shard
	// Trials is 0 to leave the number to the command.
	Trials int
	Strict bool

	// Resume takes up the last run, and From names logs whose answers to take over.
	Resume bool
	From   []string
}

// A job is one reviewer's trials on some fixtures, with one log.
type job struct {
	*Session
	runlog.Plan
	command, reviewer string
	started           time.Time
	// settings is nil for a stored run.
	settings *config.Reviewer
	source   *Source

	// resumed is the log to go on with, and imports are those of From.
	resumed *runlog.Log
	imports []*runlog.Log
	log     *runlog.Log

	cases    []*verdict.Case
	evidence *verdict.Evidence
	base     *rescore.Base
	end      verdict.Ending
}

// prepare returns the job of the command "run" or "baseline", in a session of its
// own, with the baseline loaded and nothing spent. Done closes both.
func (s *Suite) prepare(command string, o Options) (j *job, done func(), err error) {
	ss, err := s.Begin(o.Spending)
	if err != nil {
		return nil, nil, err
	}
	if j, err = ss.newJob(command, o); err != nil {
		ss.Close()
		return nil, nil, err
	}
	done = func() {
		j.close()
		ss.Close()
	}
	load := j.loadGate
	if command == runlog.CommandBaseline {
		load = j.loadOld
	}
	if err := load(); err != nil {
		done()
		return nil, nil, err
	}
	return j, done, nil
}

// newJob settles what is to be run, and connects to the reviewer. The job has to
// be closed.
func (ss *Session) newJob(command string, o Options) (*job, error) {
	j := &job{Session: ss, command: command, started: time.Now().UTC()}
	j.Plan = runlog.Plan{Filter: o.Filter, Shard: o.Shard, Trials: o.Trials, Strict: o.Strict, Fresh: o.Fresh}
	if err := j.openImports(o); err != nil {
		return nil, err
	}
	var err error
	if name := cmp.Or(o.Reviewer, j.reviewer); o.Custom != nil {
		j.reviewer, j.settings = cmp.Or(name, config.DefaultName), cmp.Or(o.Describe, &config.Reviewer{})
	} else if j.reviewer, j.settings, err = ss.Config.Pick(name); err != nil {
		return nil, err
	}
	// A wrong filter is told before a missing key.
	if _, err := j.Filter.Select(ss.Fixtures); err != nil {
		return nil, err
	}
	if j.source, err = ss.Connect(Target{Dir: ss.Dir, Settings: j.settings, Custom: o.Custom}); err != nil {
		return nil, err
	}
	err = j.checkImports()
	if err == nil && o.Resume {
		err = j.findResumed()
	}
	if err == nil {
		err = j.choose()
	}
	if err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *job) close() {
	if j.source.Log != nil {
		_ = j.source.Log.Close() // each line was written, and checked, by itself
	}
	_ = j.source.Close() // a run can do without its cache
}

// choose makes a case of each fixture in the plan.
func (j *job) choose() error {
	chosen, err := j.Filter.Select(j.Fixtures)
	if err != nil {
		return err
	}
	// Fixtures with the same change must not replay each other's answers.
	copies, seen := map[*fixture.Fixture]int{}, map[string]int{}
	for _, f := range j.Fixtures {
		if seen[f.Hash]++; seen[f.Hash] > 1 {
			copies[f] = seen[f.Hash]
		}
	}
	for i, f := range chosen {
		if j.Shard.Count == 0 || i%j.Shard.Count == j.Shard.Index-1 {
			c := caseOf(f)
			c.Series = j.command
			if n := copies[f]; n > 0 {
				c.Series += "#" + strconv.Itoa(n)
			}
			j.cases = append(j.cases, c)
		}
	}
	if j.settings == nil {
		return nil
	}
	return needDiffs(j.settings, chosen)
}

// weigh readies the evidence, once the cases have their baselines. Trials is the
// number to use where the user gave none, or 0 to leave it to the rules.
func (j *job) weigh(trials int) {
	// Recorded answers are free, so all of them are used, in one look.
	if stock, finite := j.source.Reviewer.(reviewer.Finite); finite {
		most := 1
		for _, f := range j.Fixtures {
			most = max(most, stock.Stock(f.Name))
		}
		if j.Trials > most {
			j.note("no fixture has more than %s, and a file never counts twice", plain.Count(most, "recorded answer"))
		}
		j.Trials = cmp.Or(j.Trials, min(most, runlog.MaxTrials))
	}
	j.evidence = verdict.New(j.cases, j.Fixtures, j.Config, cmp.Or(j.Trials, trials))
}

// start opens the log, and takes over the answers that are already stored.
func (j *job) start(ctx context.Context) error {
	dir, err := j.Writable()
	if err != nil {
		return err
	}
	if j.resumed != nil {
		j.source.Log, err = runlog.Resume(j.resumed)
	} else {
		j.source.Log, err = runlog.Create(dir.Runs(), runlog.Header{
			Command: j.command, Started: j.started, Reviewer: j.reviewer, Config: j.source.Snapshot, Plan: j.Plan,
		})
	}
	if err != nil {
		return err
	}
	j.log = j.source.Log.Log
	j.stop(j.takeOver(ctx))
	return nil
}

// stop records why no more trials can be asked for, if err is not nil.
func (j *job) stop(err error) {
	if err != nil && j.end.Stopped == "" {
		j.end.Stopped = j.Secrets.Text(err.Error())
	}
}

// fill asks for trials, and reports whether the job can go on.
func (j *job) fill(ctx context.Context, want []int) bool {
	if j.end.Stopped == "" {
		j.stop(j.source.Fill(ctx, j.evidence.Samples(), want))
	}
	return j.end.Stopped == ""
}

// checkUnchanged looks, after the last call, for an edit that was made during the
// run. A model's prompts are read once, but a program reads its files at each call.
func (j *job) checkUnchanged() {
	then := j.source.Snapshot
	if len(then.Files) == 0 || j.settings.Kind() == config.KindModel {
		return
	}
	if now, err := snapshot.Take(j.Dir, j.settings, j.Env, j.Secrets); err != nil || now.ID != then.ID || now.CacheKey != then.CacheKey {
		j.source.Cache.Discard()
		j.note("a watched file changed during the run, so its answers may be of two reviewers, and were not cached; run again")
	}
}

func (j *job) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(j.Notes, note) {
		j.Notes = append(j.Notes, note)
	}
}
