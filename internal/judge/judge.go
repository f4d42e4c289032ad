// Package judge puts what the rules are unsure of to a model or a program: whether
// findings report a defect (question.go), and what the findings of an answer are
// (split.go). It asks about each thing only once, whether the baseline, an earlier run or
// one of the many trials under way needs the ruling.
package judge

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/format"
	"github.com/reviewtest/reviewtest/internal/match"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/sys/environ"
)

// maxAge is long because a ruling is on fixed texts, and does not go stale.
const maxAge = 365 * 24 * time.Hour

// maxPairs is the most pairs in one question. Only a huge review needs a second.
const maxPairs = 40

// A Judge is safe for concurrent use.
type Judge struct {
	cfg *config.Judge
	// suite is the folder in which a command runs.
	suite string
	cache *cache.Cache

	// client is nil until Connect.
	client *Client

	mu    sync.Mutex
	known map[string]match.Ruling
	asked map[string]*request
}

// Open returns the judge that cfg describes, with the rulings cached in dir. It
// makes no call unless it is connected.
func Open(cfg *config.Judge, dir store.Dir) *Judge {
	folder := filepath.Join(string(dir), "verdicts")
	cache.Prune(folder, maxAge, time.Now())
	return &Judge{
		cfg: cfg, suite: filepath.Dir(string(dir)), cache: cache.Open(folder, maxAge, time.Now()),
		known: map[string]match.Ruling{}, asked: map[string]*request{},
	}
}

// Connect lets the judge make calls. An error is one of configuration.
func (j *Judge) Connect(env environ.Env, concurrency int, budget *call.Budget) error {
	client, err := NewClient(j.cfg, j.suite, env, concurrency, budget)
	if err != nil {
		return fmt.Errorf("judge: %w", err)
	}
	j.client = client
	return nil
}

// Connected reports whether Decide and Split may be called.
func (j *Judge) Connected() bool { return j != nil && j.client != nil }

// Learn takes a stored ruling, unless it has one for that key already.
func (j *Judge) Learn(key string, r match.Ruling) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if _, ok := j.known[key]; !ok {
		j.known[key] = r
	}
}

// Ruling returns the ruling under a key, if that takes no call.
func (j *Judge) Ruling(key string) (match.Ruling, bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.stored(key)
}

// stored is Ruling for a caller that holds the lock.
func (j *Judge) stored(key string) (match.Ruling, bool) {
	r, ok := j.known[key]
	if !ok && j.cache.Get(cache.KeyOf(key), &r) {
		j.known[key], ok = r, true
	}
	return r, ok
}

// Key returns the key of the ruling on a pair. A ruling on its bare texts, which is all
// that format 1's first release stored, serves for the pair in any context.
func (j *Judge) Key(p match.Pair) string {
	key := p.Key(j.cfg.Name())
	if _, ok := j.Ruling(key); ok {
		return key
	}
	bare := p.Bare().Key(j.cfg.Name())
	if _, ok := j.Ruling(bare); ok {
		return bare
	}
	return key
}

// ReadingKey returns the key of the reading of an answer.
func (j *Judge) ReadingKey(answer string) string { return match.ReadingKey(j.cfg.Name(), answer) }

// Decide gets rulings on pairs of one review, in one call for all that have none yet.
func (j *Judge) Decide(ctx context.Context, pairs []match.Pair) error {
	return obtainFor(ctx, j, pairs, j.Key, func(open []match.Pair) ([]match.Ruling, error) {
		return j.rule(ctx, open)
	})
}

// rule asks about pairs. A judge that gives a single yes where it was asked about several
// is asked about each alone.
func (j *Judge) rule(ctx context.Context, pairs []match.Pair) ([]match.Ruling, error) {
	var rulings []match.Ruling
	err := j.ask(ctx, questionOn(pairs), func(reply string) (err error) {
		rulings, err = readRulings(reply, pairs)
		return err
	})
	if err != nil || len(rulings) == len(pairs) {
		return rulings, err
	}
	rulings = nil
	for i := range pairs {
		one, err := j.rule(ctx, pairs[i:i+1])
		if err != nil {
			return rulings, err
		}
		rulings = append(rulings, one...)
	}
	return rulings, nil
}

// CanSplit reports whether an answer is short enough for the judge to read.
func (j *Judge) CanSplit(answer string) bool { return len(answer) <= maxAnswer }

// Split gets a reading of an answer in free text.
func (j *Judge) Split(ctx context.Context, answer string) error {
	return j.obtain(ctx, []string{j.ReadingKey(answer)}, func([]int) ([]match.Ruling, error) {
		var reading string
		err := j.ask(ctx, splitQuestion(answer), func(reply string) (err error) {
			reading, err = readSplit(reply, answer)
			return err
		})
		if err != nil {
			return nil, err
		}
		return []match.Ruling{{Reading: reading}}, nil
	})
}

// Reading returns the judge's reading of an answer, if that takes no call.
func (j *Judge) Reading(answer string) (format.Review, bool) {
	r, ok := j.Ruling(j.ReadingKey(answer))
	if !ok {
		return format.Review{}, false
	}
	return applyReading(r.Reading, answer)
}

// ask makes a call, and has read take the reply. An error of read is the call's.
func (j *Judge) ask(ctx context.Context, q Question, read func(reply string) error) error {
	err := j.client.Ask(ctx, q, read)
	if err == nil || ctx.Err() != nil || errors.Is(err, call.ErrBudget) {
		return err
	}
	return call.Errorf(call.KindOf(err), "the judge gave no verdict: %s", j.client.Hide(err.Error()))
}

// Spent returns the calls made so far, and what they used.
func (j *Judge) Spent() (calls int, usage call.Usage) {
	if !j.Connected() {
		return 0, usage
	}
	return j.client.Spent()
}

// Notes returns warnings about the judge's settings, for a command's report.
func (j *Judge) Notes() (notes []string) {
	if !j.Connected() {
		return nil
	}
	for _, note := range j.client.Notes() {
		notes = append(notes, "judge: "+note)
	}
	return notes
}

// Close returns an error if a ruling could not be cached.
func (j *Judge) Close() error {
	if j == nil {
		return nil
	}
	if j.Connected() {
		j.client.Close()
	}
	return j.cache.Close()
}
