package run

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/reviewer/connect"
	"github.com/reviewtest/reviewtest/internal/run/edits"
	"github.com/reviewtest/reviewtest/internal/run/mirror"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
	"github.com/reviewtest/reviewtest/internal/trial"
)

// A Choice says which reviewer to test.
type Choice struct {
	// Name is one in the configuration, or "" for the default. With Custom it only
	// names the baseline.
	Name string
	// Custom, if not nil, is tested in place of a configured reviewer. Describe, if
	// not nil, then stands for its settings.
	Custom   reviewer.Reviewer
	Describe *config.Reviewer
}

// A Reviewer is the one that a command is about, as it is today.
type Reviewer struct {
	Name     string
	Settings *config.Reviewer
	Snapshot *snapshot.Snapshot

	custom reviewer.Reviewer
	style  *trial.Style
}

// Pick settles which reviewer is meant, and what it is. It needs no key.
func (ss *Session) Pick(c Choice) (*Reviewer, error) {
	s, rv := ss.Suite, &Reviewer{custom: c.Custom}
	var err error
	if c.Custom != nil {
		rv.Name, rv.Settings = cmp.Or(c.Name, config.DefaultName), cmp.Or(c.Describe, &config.Reviewer{})
	} else {
		rv.Name, rv.Settings, err = s.Config.Pick(c.Name)
	}
	if err != nil {
		return nil, err
	}
	rv.Snapshot, err = snapshot.Take(s.Dir, rv.Settings, s.Env, s.Secrets)
	rv.style = trial.StyleOf(baseline.At(s.Dir, rv.Name), rv.Snapshot)
	return rv, err
}

// A Connection adjusts Connect. The zero value is the usual way.
type Connection struct {
	// Fresh keeps the cache from being read.
	Fresh bool
	// AnyStyle takes answers in any form, and not only in that of the baseline's.
	AnyStyle bool
	// Variant, if not nil, is run in the reviewer's place, from a temporary copy.
	Variant *mirror.Variant
}

// A Source is one configuration of a reviewer, ready to be sampled.
type Source struct {
	Snapshot *snapshot.Snapshot

	sampler *trial.Sampler
	// copy is nil unless it runs a variant.
	copy   *suiteCopy
	closed bool
}

// Connect opens a reviewer. In an offline session the Source can say what would be
// needed, but must not be filled.
func (ss *Session) Connect(rv *Reviewer, c Connection) (*Source, error) {
	s := ss.Suite
	src := &Source{Snapshot: rv.Snapshot}
	dir, settings, env := s.Dir, rv.Settings, s.Env
	if c.Variant != nil {
		var err error
		src.copy, err = ss.copyFor(rv, c.Variant)
		if err != nil {
			return nil, err
		}
		// The snapshot, and with it the cache, must not depend on where the copy is.
		dir, settings = src.copy.mirror.Dir, src.copy.settings
		src.Snapshot, err = rv.Snapshot.Variant(dir, settings, env, s.Secrets)
		if err != nil {
			return nil, err
		}
		src.copy.mirror.ForgetReads(src.copy.files)
		settings, env = src.copy.mirror.Redirect(*settings, env)
	}
	if err := ss.checkPriced(settings); err != nil {
		return nil, err
	}

	sp := &trial.Sampler{
		Scorer: ss.Scorer, Rules: rv.style.Rules(settings), Reviewer: rv.custom,
		Runner:      call.NewRunner(settings.Limit(), settings.Price, s.Config.Concurrency, ss.budget),
		Concurrency: s.Config.Concurrency, Secrets: s.Secrets, Fresh: c.Fresh, Progress: ss.spending.Progress,
		Price: pricer(settings),
	}
	sp.Runner.Free = settings.Free()
	if c.AnyStyle {
		sp.Rules = score.Rules{Format: settings.Format}
	}
	if rv.custom == nil && (!ss.spending.Offline || settings.Kind() == config.KindRecorded) {
		var err error
		sp.Reviewer, err = connect.Open(dir, withFilesListed(settings, src.Snapshot), env)
		if err != nil {
			return nil, s.Hide(err)
		}
	}
	if key := src.Snapshot.CacheKey; key != "" {
		sp.Cache = cache.Open(filepath.Join(store.Of(s.Dir).Cache(), key), cacheAge, time.Now())
	}
	if src.copy != nil {
		src.copy.inUse = true
	}
	src.sampler = sp
	ss.sources = append(ss.sources, src)
	return src, nil
}

// withFilesListed returns settings whose watch names each file of the snapshot. A hosted
// reviewer pushes those, and so exactly what its answers are stored under.
func withFilesListed(r *config.Reviewer, s *snapshot.Snapshot) *config.Reviewer {
	if r.Kind() != config.KindHosted {
		return r
	}
	listed := *r
	listed.Watch = slices.Sorted(maps.Keys(s.Files))
	return &listed
}

// tidy has a reviewer remove what a killed run left behind.
func (ss *Session) tidy(ctx context.Context, src *Source) {
	if t, ok := src.sampler.Reviewer.(reviewer.Tidier); ok {
		if note := t.Tidy(ctx); note != "" {
			ss.note("%s", ss.Suite.Secrets.Text(note))
		}
	}
}

// Fill is that of trial.Sampler.
func (src *Source) Fill(ctx context.Context, samples []*trial.Sample, want []int) error {
	return src.sampler.Fill(ctx, samples, want)
}

// Close ends the reviewer. It may be called twice. Errors do not matter by now: the
// answers are in, and a command can do without its cache.
func (src *Source) Close() {
	if src.closed {
		return
	}
	src.closed = true
	if src.sampler.Reviewer != nil {
		_ = src.sampler.Reviewer.Close()
	}
	_ = src.sampler.Cache.Close()
	if src.copy != nil {
		src.copy.inUse = false
	}
}

// Current returns the reviewer as package edits takes it.
func (ss *Session) Current(rv *Reviewer) edits.Current {
	return edits.Current{Suite: ss.Suite, Name: rv.Name, Settings: rv.Settings, Snapshot: rv.Snapshot}
}
