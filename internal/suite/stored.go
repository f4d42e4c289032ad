package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reviewtest/reviewtest/internal/report"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// This file takes over the answers of stored runs, for --resume, --from and report.

// OpenLog opens a log that the user named. A relative path is tried from the
// current folder, then from the suite's, then among its runs.
func (s *Suite) OpenLog(path string) (*runlog.Log, error) { return runlog.Open(s.findLog(path)) }

func (s *Suite) findLog(path string) string {
	for _, dir := range []string{"", s.Dir, store.Of(s.Dir).Runs()} {
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
			return filepath.Join(dir, path)
		}
	}
	return path
}

// openImports opens the logs of From, and takes from them whatever part of the
// plan the command line leaves out.
func (j *job) openImports(o Options) error {
	for _, from := range o.From {
		before := len(j.imports)
		from = j.findLog(from)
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
	j.reviewer = first.Reviewer
	if j.Filter.IsZero() {
		j.Filter = first.Filter
	}
	if j.command == runlog.CommandRun {
		j.Trials, j.Strict, j.Fresh = cmp.Or(j.Trials, first.Trials), j.Strict || first.Strict, j.Fresh || first.Fresh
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
		case l.Config.ID != j.source.Snapshot.ID:
			return fmt.Errorf("%s: the reviewer has changed since this run (%s); restore it, or run again",
				l.Path, plain.Line(plain.List(snapshot.Changes(l.Config, j.source.Snapshot), 3)))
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
		j.end.Stopped = "the log of shard " + plain.List(missing, 8) + " is missing"
		j.end.Gaps = append(j.end.Gaps, "a verdict needs every shard")
	}
	j.source.Fresh = j.Fresh
	return nil
}

// findResumed looks for the last run that this command line could have begun.
func (j *job) findResumed() error {
	l, err := runlog.Last(store.Of(j.Dir).Runs(), func(h *runlog.Header) bool {
		return h.Command == j.command && h.Reviewer == j.reviewer &&
			(j.Filter.IsZero() || reflect.DeepEqual(h.Filter, j.Filter)) && (j.Shard.Count == 0 || h.Shard == j.Shard)
	})
	if err != nil {
		return err
	}
	if l == nil {
		j.note("there was no run to resume, so this is a new one")
		return nil
	}
	switch end := l.End(); {
	case l.Config.ID != j.source.Snapshot.ID:
		j.note("the reviewer has changed since the last run, so this is a new one")
	case end != nil && end.Verdict != string(report.Inconclusive):
		j.note("the last run had finished, so this is a new one")
	default:
		j.resumed, j.started = l, l.Started
		j.Filter, j.Shard = l.Filter, l.Shard
		j.Trials, j.Strict, j.Fresh = cmp.Or(j.Trials, l.Trials), j.Strict || l.Strict, j.Fresh || l.Fresh
		j.source.Fresh = j.Fresh
	}
	return nil
}

// takeOver counts the answers of the resumed log, and copies in those of From.
func (j *job) takeOver(ctx context.Context) error {
	// A trial that was asked for against another baseline may since have become
	// part of this one.
	usable := func(c *verdict.Case, t *runlog.Trial) bool {
		return t.Change == c.Fixture.Hash && (c.Against == "" || t.Against == c.Against) && !c.Has(t.Number)
	}
	var stop error
	if j.resumed != nil {
		j.noteAge(j.resumed)
		var errored atomic.Int64
		stop = j.readLog(j.resumed, func(c *verdict.Case, t *runlog.Trial, at store.Span) error {
			if t.Error != "" {
				errored.Add(1)
			}
			if t.Calls = 0; !usable(c, t) || t.Error != "" {
				return nil
			}
			return j.source.Restore(ctx, &c.Sample, t, at)
		})
		if n := int(errored.Load()); n > 0 {
			j.note("left out %s from before the run was resumed; if they were not a passing fault, the answers that came may be the easy ones", plain.Count(n, "error"))
		}
	}
	for _, l := range j.imports {
		j.noteAge(l)
		// A shard's errors count against the whole run, as they would have without
		// shards. Those that it did not replace are simply tried again.
		var errored sync.Map // by fixture and number
		stop = cmp.Or(stop, j.readLog(l, func(c *verdict.Case, t *runlog.Trial, _ store.Span) error {
			if !usable(c, t) {
				return nil
			}
			slot := [2]any{c, t.Number}
			stored, _ := errored.LoadAndDelete(slot)
			trials, _ := stored.([]*runlog.Trial)
			if trials = append(trials, t); t.Error != "" {
				if l.Shard.Count > 0 && j.command == runlog.CommandRun {
					errored.Store(slot, trials)
				}
				return nil
			}
			return j.source.Import(ctx, &c.Sample, j.command == runlog.CommandBaseline && !j.spending.Offline, trials...)
		}))
	}
	return stop
}

func (j *job) noteAge(l *runlog.Log) {
	if age := time.Since(l.Started); age > cacheAge {
		j.note("the answers in %s are %s old, so they say nothing of a model that has changed since", l.Path, plain.Count(int(age/cacheAge), "day"))
	}
}

// readLog calls visit with each trial of l that belongs to a case: in order for
// one case, and concurrently for different ones. A visit's error does not end it,
// since the answers that follow are paid for too; the first is returned.
func (j *job) readLog(l *runlog.Log, visit func(*verdict.Case, *runlog.Trial, store.Span) error) error {
	type item struct {
		trial *runlog.Trial
		at    store.Span
	}
	byName := make(map[string]*verdict.Case, len(j.cases))
	for _, c := range j.cases {
		byName[c.Fixture.Name] = c
	}
	if j.Scorer.Judge != nil {
		// A verdict follows the trial that needed it.
		_, err := l.Each(func(r runlog.Record, _ store.Span) error {
			if r.Verdict != nil {
				j.Scorer.Judge.Learn(r.Verdict.Key, r.Verdict.Ruling)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}

	const batchBytes = 1 << 20
	batch, size := map[string][]item{}, 0
	var stop error
	flush := func() {
		names := slices.Collect(maps.Keys(batch))
		errs := make([]error, len(names))
		_ = parallel.Each(len(names), max(runtime.GOMAXPROCS(0), j.Config.Concurrency), func(i int) error {
			for _, it := range batch[names[i]] {
				errs[i] = cmp.Or(errs[i], visit(byName[names[i]], it.trial, it.at))
			}
			return nil
		})
		stop, size = cmp.Or(stop, cmp.Or(errs...)), 0
		clear(batch)
	}
	damaged, err := l.Each(func(r runlog.Record, at store.Span) error {
		switch {
		case r.Trial != nil && byName[r.Trial.Fixture] != nil:
			batch[r.Trial.Fixture] = append(batch[r.Trial.Fixture], item{r.Trial, at})
			if size += at.Length; size > batchBytes {
				flush()
			}
		case !r.Resumed.IsZero():
			flush()
			for _, c := range j.cases {
				c.ForgetErrors()
			}
		}
		return nil
	})
	flush()
	if damaged > 0 {
		j.note("skipped %s of %s", plain.Count(damaged, "damaged line"), l.Path)
	}
	return errors.Join(stop, err)
}
