package run

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// openImports opens the logs of From, and takes from them whatever part of the
// plan the command line leaves out.
func (j *job) openImports(paths []string) error {
	for _, from := range paths {
		before := len(j.imports)
		from = j.session.Suite.LogPath(from)
		err := filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && (entry.IsDir() || path != from && !runlog.IsLog(path)) {
				return nil
			}
			l, err := runlog.Open(path)
			if err == nil {
				j.imports = append(j.imports, l)
			}
			return err
		})
		if err != nil {
			return err
		}
		if len(j.imports) == before {
			return fmt.Errorf("%s: holds no run log", from)
		}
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
		j.plan.Trials, j.plan.Strict, j.plan.Fresh = cmp.Or(j.plan.Trials, first.Trials), j.plan.Strict || first.Strict, j.plan.Fresh || first.Fresh
	} else {
		// What an accepted run lacks has to come from the reviewer as it is now, which
		// the cache may be older than. The log says so too, for --resume.
		j.plan.Fresh = true
	}
	return nil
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
			return fmt.Errorf("%s: this is a log of %s, whose trials cannot count as a run's", l.Path, plain.Line(l.Command))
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

// findResumed looks for the last run that this command line could have begun.
func (j *job) findResumed() error {
	l, err := runlog.Last(store.Of(j.session.Suite.Dir).Runs(), func(h *runlog.Header) bool {
		return h.Command == j.command && h.Reviewer == j.reviewer.Name &&
			(j.plan.Filter.IsZero() || reflect.DeepEqual(h.Filter, j.plan.Filter)) && (j.plan.Shard.Count == 0 || h.Shard == j.plan.Shard)
	})
	if err != nil {
		return err
	}
	if l == nil {
		j.session.note("there was no run to resume, so this is a new one")
		return nil
	}
	switch end, why := l.End(), j.reviewer.Snapshot.CannotResume(l.Config, l.Local); {
	case why != "":
		j.session.note("the reviewer has changed since the last run, so this is a new one (%s)", why)
	case end != nil && end.Verdict != string(report.Inconclusive):
		j.session.note("the last run had finished, so this is a new one")
	case end != nil && end.Invalid:
		j.session.note("the last run ended on invalid answers, so this is a new one")
	default:
		j.resumed, j.started = l, l.Started
		j.plan.Filter, j.plan.Shard, j.plan.Precision = l.Filter, l.Shard, j.plan.Precision || l.Precision
		j.plan.Trials, j.plan.Strict, j.plan.Fresh = cmp.Or(j.plan.Trials, l.Trials), j.plan.Strict || l.Strict, j.plan.Fresh || l.Fresh
	}
	return nil
}

// takeOver counts the answers of the resumed log, and copies in those of From.
func (j *job) takeOver(ctx context.Context) (stop error) {
	if j.resumed != nil {
		stop = j.takeOverResumed(ctx)
	}
	for _, l := range j.imports {
		stop = cmp.Or(stop, j.takeOverImport(ctx, l))
	}
	return stop
}

// usable is false for a trial that was asked for against another baseline, since it may
// have become part of this one.
func usable(s *trial.Sample, t *runlog.Trial) bool {
	return t.Change == s.Fixture.Hash && (s.Against == "" || t.Against == s.Against) && !s.Tally.Has(t.Number)
}

func (j *job) takeOverResumed(ctx context.Context) error {
	j.noteAge(j.resumed)
	err := j.readLog(j.resumed, func(s *trial.Sample, t *runlog.Trial, at store.Span) error {
		// A recorded error is read again from its file.
		if !usable(s, t) || t.Error == "" && s.MostlyErrs() || t.Error != "" && j.recorded() {
			return nil
		}
		t.Calls = 0
		return j.source.sampler.Restore(ctx, s, t, at)
	}, j.markErrors)
	for _, s := range j.series.samples {
		s.StartOver()
	}
	if j.control != nil {
		err = cmp.Or(err, j.restoreControl(ctx, j.resumed))
	}
	return err
}

// takeOverImport copies in another log. A shard's errors count against the whole run, as
// they would have without shards. Those that it did not replace are simply tried again.
func (j *job) takeOverImport(ctx context.Context, l *runlog.Log) error {
	j.noteAge(l)
	var errored sync.Map // by sample and number
	share := j.command == runlog.CommandBaseline && !j.session.spending.Offline
	return j.readLog(l, func(s *trial.Sample, t *runlog.Trial, _ store.Span) error {
		if !usable(s, t) {
			return nil
		}
		slot := [2]any{s, t.Number}
		stored, _ := errored.LoadAndDelete(slot)
		trials, _ := stored.([]*runlog.Trial)
		trials = append(trials, t)
		if t.Error == "" {
			return j.source.sampler.Import(ctx, s, share, trials...)
		}
		if l.Shard.Count > 0 && j.command == runlog.CommandRun {
			errored.Store(slot, trials)
		}
		return nil
	}, func(runlog.Record) { errored.Clear() })
}

func (j *job) noteAge(l *runlog.Log) {
	if age := time.Since(l.Started); age > cacheAge {
		j.session.note("the answers in %s are %s old, so they say nothing of a model that has changed since", l.Path, plain.Count(int(age/cacheAge), "day"))
	}
}
