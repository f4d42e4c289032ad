package run

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// openImports opens the logs of From, and takes from them whatever part of the
// plan the command line leaves out.
func (j *job) openImports(paths []string) error {
	for _, path := range paths {
		logs, err := logsAt(j.session.Suite.LogPath(path))
		if err != nil {
			return err
		}
		j.imports = append(j.imports, logs...)
	}
	if len(j.imports) == 0 {
		return nil
	}
	// Where two logs have the same trial, the newer counts.
	slices.SortStableFunc(j.imports, func(a, b *runlog.Log) int { return b.Started.Compare(a.Started) })
	first := j.imports[0]
	if j.plan.Filter.IsZero() {
		j.plan.Filter = first.Filter
	}
	if j.command == runlog.CommandRun {
		j.inheritPlan(first)
	} else {
		// What an accepted run lacks has to come from the reviewer as it is now, which
		// the cache may be older than. The log says so too, for --resume.
		j.plan.Fresh = true
	}
	return nil
}

// logsAt opens a log, or all those in a folder.
func logsAt(root string) (logs []*runlog.Log, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.IsDir() || path != root && !runlog.IsLog(path)) {
			return nil
		}
		l, err := runlog.Open(path)
		logs = append(logs, l)
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(logs) == 0 {
		return nil, fmt.Errorf("%s: holds no run log", root)
	}
	return logs, nil
}

// checkImports refuses answers that are not this reviewer's, and notes the shards
// that are missing.
func (j *job) checkImports() error {
	shards := map[int]bool{}
	for _, l := range j.imports {
		first := j.imports[0]
		switch {
		case !j.reviewer.Snapshot.Is(l.Config):
			return fmt.Errorf("%s: the reviewer has changed since this run (%s); restore it, or run again",
				l.Path, plain.Line(plain.List(snapshot.Changes(l.Config, j.reviewer.Snapshot), 3)))
		case j.command != runlog.CommandRun:
		case l.Command != runlog.CommandRun:
			command := plain.Line(l.Command)
			return fmt.Errorf("%s: this is a log of %s, whose trials cannot count as a run's", l.Path, command)
		case l.Shard.Count != first.Shard.Count || !reflect.DeepEqual(l.Filter, first.Filter):
			return fmt.Errorf("%s and %s are not shards of one run; give the logs of one run only", first.Path, l.Path)
		default:
			shards[l.Shard.Index] = true
		}
	}
	var missing []string
	for index := 1; len(shards) > 0 && index <= j.imports[0].Shard.Count; index++ {
		if !shards[index] {
			missing = append(missing, runlog.Shard{Index: index, Count: j.imports[0].Shard.Count}.String())
		}
	}
	if len(missing) > 0 {
		j.status.Stopped = "the log of shard " + plain.List(missing, 8) + " is missing"
		j.status.Gaps = append(j.status.Gaps, "a verdict needs every shard")
	}
	return nil
}

// loggedErrors are those errors of one fixture in an imported log that were not copied in.
type loggedErrors struct {
	// waiting holds the errored trials of the process that is being read.
	waiting []*runlog.Trial
	// earlier counts those from before it, and cause is the last one's.
	earlier int
	cause   string
}

// take removes the waiting trials with a number, and returns them.
func (e *loggedErrors) take(number int) (taken []*runlog.Trial) {
	var rest []*runlog.Trial
	for _, t := range e.waiting {
		if t.Number == number {
			taken = append(taken, t)
		} else {
			rest = append(rest, t)
		}
	}
	e.waiting = rest
	return taken
}

// takeOverImport copies in another log. The errors that a shard replaced count against the
// whole run, as they would have without shards. Any others are tried again. If their run
// was inconclusive, they count until new calls show that they have stopped, as with --resume.
func (j *job) takeOverImport(ctx context.Context, l *runlog.Log) error {
	j.noteAge(l)
	sampler := j.source.sampler
	isRun := j.command == runlog.CommandRun
	// A recorded error is read again from its file.
	carry := isRun && !concluded(l.End()) && !j.recorded()
	share := j.command == runlog.CommandBaseline && !j.session.spending.Offline
	left := make(map[string]*loggedErrors, len(j.fixtures))
	for _, f := range j.fixtures {
		left[f.Name] = &loggedErrors{}
	}

	visit := func(s *trial.Sample, t *runlog.Trial, _ store.Span) error {
		errors := left[t.Fixture]
		switch {
		case !usable(s, t):
			return nil
		case t.Error != "":
			errors.waiting = append(errors.waiting, t)
			errors.cause = t.Error
			return nil
		case isRun && l.Shard.Count > 0:
			return sampler.Import(ctx, s, share, append(errors.take(t.Number), t)...)
		case carry && s.OutnumberedBy(len(errors.waiting)):
			return nil
		}
		return sampler.Import(ctx, s, share, t)
	}
	mark := func(r runlog.Record) {
		if r.Earlier != nil && left[r.Earlier.Fixture] != nil {
			errors := left[r.Earlier.Fixture]
			errors.earlier += r.Earlier.Count
			errors.cause = cmp.Or(errors.cause, r.Earlier.Error)
		}
		if !r.Resumed.IsZero() {
			for _, errors := range left {
				errors.earlier += len(errors.waiting)
				errors.waiting = nil
			}
		}
	}
	stop := j.readLog(l, visit, mark)
	for _, s := range j.series.samples {
		errors := left[s.Fixture.Name]
		if count := errors.earlier + len(errors.waiting); carry && count > 0 {
			stop = cmp.Or(stop, sampler.CarryErrors(s, count, errors.cause))
		}
	}
	if j.control != nil {
		stop = cmp.Or(stop, j.importControl(ctx, l))
	}
	return stop
}
