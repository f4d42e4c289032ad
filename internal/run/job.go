package run

import (
	"cmp"
	"context"
	"time"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/suite"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Options are the command line of run, baseline or compare.
type Options struct {
	Reviewer Choice
	Plan     runlog.Plan
	Spending Spending
	// Resume takes up the last run, and From names logs whose answers to take over.
	Resume bool
	From   []string
	// Margin is that of compare, as a share of recall, or 0 for none.
	Margin float64
}

// A job is one reviewer's series of trials, with its log.
type job struct {
	session *Session
	command string
	plan    runlog.Plan
	started time.Time
	// The reviewer of a stored run has no Settings.
	reviewer *Reviewer
	source   *Source
	fixtures []*fixture.Fixture
	// baseline is nil if there is none, or if the job makes no use of it.
	baseline *trial.Baseline
	series   *Series
	// control is nil if there never was one, and noControl is why the job does without.
	control   *control
	noControl string

	// resumed is the log to go on with, and imports are those of From.
	resumed *runlog.Log
	imports []*runlog.Log
	log     *runlog.Log
	// lastResumed is the offset in a stored log at which its last process took over.
	lastResumed int64
	// loggedControl is what a stored log says last of its control, or nil.
	loggedControl *runlog.Control
	status        verdict.Status
}

// The trials that a fixture gets where the user gives no number. Ten in the baseline
// let one always-caught defect going blind be proven in a suite of any likely size.
var defaultTrials = map[string]int{runlog.CommandBaseline: 10, commandCompare: 3}

// newJob settles what is to be run, connects to the reviewer and loads its baseline.
// It spends nothing.
func (ss *Session) newJob(ctx context.Context, command string, o Options) (*job, error) {
	j := &job{session: ss, command: command, plan: o.Plan, started: time.Now().UTC()}
	if err := j.settlePlan(o); err != nil {
		return nil, err
	}
	if err := j.choose(); err != nil {
		return nil, err
	}
	if err := suite.CheckDiffs(j.reviewer.Settings, j.fixtures); err != nil {
		return nil, err
	}
	var err error
	j.source, err = ss.Connect(j.reviewer, Connection{Fresh: j.plan.Fresh, AnyStyle: !j.gated()})
	if err != nil {
		return nil, err
	}
	j.useAllRecorded()
	if err := j.newSeries(cmp.Or(j.plan.Trials, defaultTrials[command])); err != nil {
		return nil, err
	}
	j.planControl(ctx)
	return j, nil
}

// settlePlan picks the reviewer, and completes the plan from the logs that are taken over.
func (j *job) settlePlan(o Options) (err error) {
	if err := j.openImports(o.From); err != nil {
		return err
	}
	if len(j.imports) > 0 {
		o.Reviewer.Name = cmp.Or(o.Reviewer.Name, j.imports[0].Reviewer)
	}
	j.reviewer, err = j.session.Pick(o.Reviewer)
	if err != nil {
		return err
	}
	if err := j.checkImports(); err != nil {
		return err
	}
	if o.Resume {
		return j.findResumed()
	}
	return nil
}

// choose finds the fixtures of the plan.
func (j *job) choose() error {
	chosen, err := j.plan.Filter.Select(j.session.Suite.Fixtures)
	shard := j.plan.Shard
	for i, f := range chosen {
		if shard.Count == 0 || i%shard.Count == shard.Index-1 {
			j.fixtures = append(j.fixtures, f)
		}
	}
	return err
}

// useAllRecorded asks for every recorded answer in one look, since they are free.
func (j *job) useAllRecorded() {
	stock, finite := j.source.sampler.Reviewer.(reviewer.Finite)
	if !finite {
		return
	}
	most := 1
	for _, f := range j.session.Suite.Fixtures {
		most = max(most, stock.Stock(f.Name))
	}
	if j.plan.Trials > most {
		answers := plain.Count(most, "recorded answer")
		j.session.note("no fixture has more than %s, and a file never counts twice", answers)
	}
	j.plan.Trials = cmp.Or(j.plan.Trials, min(most, runlog.MaxTrials))
}

// gated reports whether the job's trials are set against the baseline, if there is one.
func (j *job) gated() bool { return j.command == runlog.CommandRun && !j.plan.Strict }

// depth is FirstPass for a shard too: no part of a suite may raise an alarm that is
// rationed over the whole.
func (j *job) depth() Depth {
	if j.command != runlog.CommandRun || j.plan.Shard.Count > 0 {
		return FirstPass
	}
	return Decided
}

// newSeries readies the job's series, with its baseline if it is gated.
func (j *job) newSeries(trials int) error {
	if j.gated() {
		var err error
		j.baseline, err = j.session.LoadBaseline(j.reviewer.Name, j.reviewer.Snapshot, j.fixtures)
		if err == nil && j.baseline != nil {
			err = j.baseline.Damaged.Err()
		}
		if err != nil {
			return err
		}
	}
	j.series = j.session.NewSeries(j.command, j.fixtures, j.baseline, trials)
	return nil
}

// measure opens the log, takes over the answers that are already stored, and gets the
// rest. Its error means that nothing was spent.
func (j *job) measure(ctx context.Context) error {
	if err := j.openLog(); err != nil {
		return err
	}
	j.session.tidy(ctx, j.source)
	err := cmp.Or(j.logControl(), j.takeOver(ctx))
	if err == nil && j.status.Stopped == "" {
		err = j.baseline.Judge(ctx)
	}
	if err == nil && j.status.Stopped == "" {
		err = j.gate(ctx)
	}
	j.stop(err)
	j.requireCheckedControl()
	j.checkUnchanged()
	j.noteUnseen()
	return nil
}

// gate gets the trials that the verdict needs. If the control turns out to be in doubt,
// it goes on without that.
func (j *job) gate(ctx context.Context) error {
	fill := func(look Look) error { return j.fill(ctx, look) }
	if err := j.series.Gate(j.depth(), fill); err != nil {
		return err
	}
	why, err := j.doubtControl(ctx)
	if why == "" {
		return err
	}
	if err := j.abandonControl(why); err != nil {
		return err
	}
	return j.series.Gate(j.depth(), fill)
}

func (j *job) openLog() error {
	dir, err := j.session.Writable()
	if err != nil {
		return err
	}
	var w *runlog.Writer
	if j.resumed != nil {
		w, err = runlog.Resume(j.resumed)
	} else {
		w, err = runlog.Create(dir.Runs(), runlog.Header{
			Command: j.command, Started: j.started, Reviewer: j.reviewer.Name, Plan: j.plan,
			Config: j.reviewer.Snapshot, Local: j.reviewer.Snapshot.Local,
		})
	}
	if err != nil {
		return err
	}
	j.session.logs = append(j.session.logs, w)
	j.source.sampler.Log, j.log = w, w.Log
	return nil
}

// stop records why no more trials can be asked for, if err is not nil.
func (j *job) stop(err error) {
	if err != nil && j.status.Stopped == "" {
		j.status.Stopped = j.session.Suite.Secrets.Text(err.Error())
	}
}

// checkUnchanged looks, after the last call, for an edit that was made during the
// run. A model's prompts are read once, but a program reads its files at each call.
func (j *job) checkUnchanged() {
	readsFiles := mirror.IsProgram(j.reviewer.Settings) || j.reviewer.Settings.URL != ""
	if !readsFiles || j.source.sampler.Stats().Calls == 0 {
		return
	}
	s := j.session.Suite
	if changed := j.reviewer.Snapshot.Recheck(s.Dir, j.reviewer.Settings, s.Env, s.Secrets); changed != "" {
		j.source.sampler.Cache.Discard()
		j.session.note("a watched file changed during the run (%s), so its answers may be of two reviewers, "+
			"and were not cached; run again", changed)
	}
}

// noteUnseen says what could have changed unnoticed, if the result rests on earlier answers.
func (j *job) noteUnseen() {
	stats, unseen := j.source.sampler.Stats(), j.reviewer.Snapshot.Unseen()
	allCached := stats.Calls == 0 && stats.Replayed > 0 && j.imports == nil
	if unseen != "" && (allCached || j.resumed != nil) {
		j.session.note("earlier answers were used, and %s", unseen)
	}
}

// recorded reports whether the answers come from files, so that no call can add to them.
func (j *job) recorded() bool { return j.reviewer.Snapshot.Settings.Kind() == config.KindRecorded }

// commandLine returns one for the user to copy, on the job's reviewer.
func (j *job) commandLine(verb string, args ...string) string {
	return j.session.Suite.Command(verb, j.reviewer.Name, args...)
}
