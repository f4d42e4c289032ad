// Package judge asks a model whether a finding reports a described defect. It asks
// about each pair only once, whether the baseline, an earlier run or one of the many
// trials under way needs the ruling.
package judge

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/call/llm"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// maxAge is long because a verdict is on two fixed texts, and does not go stale.
const maxAge = 365 * 24 * time.Hour

// A Judge is safe for concurrent use.
type Judge struct {
	cfg   *config.Model
	cache *cache.Cache

	// These are nil until Connect.
	client  *llm.Client
	runner  *call.Runner
	secrets *redact.Redactor

	// takesNoSchema is set once the server has rejected the reply's schema.
	takesNoSchema atomic.Bool

	mu    sync.Mutex
	known map[string]match.Ruling
	asked map[string]*request
	usage call.Usage
}

// Open returns the judge that cfg describes, with the verdicts cached in dir. It
// makes no call unless it is connected.
func Open(cfg *config.Judge, dir store.Dir) *Judge {
	folder := filepath.Join(string(dir), "verdicts")
	cache.Prune(folder, maxAge, time.Now())
	return &Judge{
		cfg: &cfg.Model, cache: cache.Open(folder, maxAge, time.Now()),
		known: map[string]match.Ruling{}, asked: map[string]*request{},
	}
}

// Connect lets the judge make calls. An error is one of configuration.
func (j *Judge) Connect(env environ.Env, concurrency int, budget *call.Budget) (err error) {
	if j.client, err = llm.New(*j.cfg, env); err != nil {
		return fmt.Errorf("judge: %w", err)
	}
	j.runner, j.secrets = call.NewRunner(j.cfg.Limit(), j.cfg.Price, concurrency, budget), redact.New(env, &config.Reviewer{Model: *j.cfg})
	return nil
}

// Connected reports whether Decide may be called.
func (j *Judge) Connected() bool { return j != nil && j.client != nil }

// Key returns the key under which the verdict on p is stored.
func (j *Judge) Key(p match.Pair) string { return p.Key(j.cfg.Model) }

// Learn takes a stored verdict, unless it has one for that key already.
func (j *Judge) Learn(key string, v match.Ruling) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, ok := j.known[key]; !ok {
		j.known[key] = v
	}
}

// Lookup returns the verdict on p, if that takes no call.
func (j *Judge) Lookup(p match.Pair) (match.Ruling, bool) {
	key := j.Key(p)
	j.mu.Lock()
	defer j.mu.Unlock()
	v, ok := j.known[key]
	if !ok && j.cache.Get(cache.KeyOf(key), &v) {
		j.known[key], ok = v, true
	}
	return v, ok
}

// Decide returns the ruling on p, and asks for it if need be. A pair that brought
// an error brings the same one again, without another call, unless the error was
// only that its caller gave up.
func (j *Judge) Decide(ctx context.Context, p match.Pair) (match.Ruling, error) {
	key := j.Key(p)
	for {
		if r, ok := j.Lookup(p); ok {
			return r, nil
		}
		if err := ctx.Err(); err != nil {
			return match.Ruling{}, err
		}
		q, first := j.join(key)
		if first {
			j.settle(ctx, key, q, j.ask(ctx, key, p))
		}
		select {
		case <-q.done:
		case <-ctx.Done():
			return match.Ruling{}, ctx.Err()
		}
		if q.err != nil {
			return match.Ruling{}, q.err
		}
	}
}

// A request is one call to the judge, which any number of callers may wait for.
type request struct {
	done chan struct{}
	// err may be read once done is closed.
	err error
}

// join returns the request for a key. Its first caller has to make it, and settle it.
func (j *Judge) join(key string) (q *request, first bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if q := j.asked[key]; q != nil {
		return q, false
	}
	j.asked[key] = &request{done: make(chan struct{})}
	return j.asked[key], true
}

// settle ends a request. One whose caller gave up is forgotten, so that the next
// caller asks again.
func (j *Judge) settle(ctx context.Context, key string, q *request, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil && ctx.Err() != nil {
		delete(j.asked, key)
	} else {
		q.err = err
	}
	close(q.done)
}

func (j *Judge) ask(ctx context.Context, key string, p match.Pair) error {
	var v match.Ruling
	var refused bool
	attempt := func(ctx context.Context) (usage call.Usage, err error) {
		withSchema := !j.takesNoSchema.Load()
		v, usage, err = Ask(ctx, j.client, p, withSchema)
		if refused = withSchema && errors.Is(err, llm.ErrSchema); refused {
			j.takesNoSchema.Store(true)
		}
		return usage, err
	}
	receipt, err := j.runner.Do(ctx, attempt)
	if refused {
		receipt, err = j.runner.Do(ctx, attempt)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.usage.Add(receipt.Usage)
	switch {
	case err == nil:
		v.Reason = j.secrets.Text(v.Reason)
		j.known[key] = v
		j.cache.Put(cache.KeyOf(key), v)
		return nil
	case ctx.Err() != nil || errors.Is(err, call.ErrBudget):
		return err
	}
	return call.Errorf(call.KindOf(err), "the judge gave no verdict: %s", j.secrets.Text(err.Error()))
}

// Spent returns the calls made so far, and what they used.
func (j *Judge) Spent() (calls int, usage call.Usage) {
	if !j.Connected() {
		return 0, usage
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.runner.Made(), j.usage
}

// Close returns an error if a verdict could not be cached.
func (j *Judge) Close() error {
	if j == nil {
		return nil
	}
	if j.client != nil {
		j.client.Close()
	}
	return j.cache.Close()
}
