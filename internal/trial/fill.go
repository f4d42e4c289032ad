package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/sys/parallel"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

// patience returns the strikes in a row at which a fixture is given up. The more
// has been answered, the likelier an error is to be mere bad luck. A slow failure,
// which is a time-out or an outage that outlasted its retries, is two strikes.
func (sp *Sampler) patience(s *Sample) int {
	switch {
	case len(s.Tally.Trials) > 0:
		return 10
	case sp.stats.Answers > 0:
		return 6
	}
	return 3
}

// outage is how many fixtures in a row have to fail for the rest not to be tried.
const outage = 24

// ErrInterrupted is the error of a Fill whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

type job struct {
	sample *Sample
	number int
	key    cache.Key
}

// Fill brings each sample up to the wanted number of answered trials, or marks it
// Spent. An error is why it had to stop: an interrupt, the budget, an outage, a
// fatal call or a log that cannot be written. What was measured is kept.
func (sp *Sampler) Fill(ctx context.Context, samples []*Sample, want []int) error {
	calls, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	for _, s := range samples {
		if err := sp.recallErrors(s); err != nil {
			return err
		}
	}
	for {
		jobs := sp.missing(samples, want)
		if len(jobs) == 0 {
			return nil
		}
		sp.progress.Total = sp.progress.Done + len(jobs)
		sp.advance()
		// Free answers come first, so that a spent budget costs none of them.
		free := slices.DeleteFunc(slices.Clone(jobs), func(j job) bool { return !sp.cached(j) })
		for _, jobs := range [][]job{free, slices.DeleteFunc(jobs, sp.cached)} {
			err := parallel.Each(len(jobs), sp.Concurrency, func(i int) error {
				err := sp.trial(calls, jobs[i])
				// Calls that the budget allowed may finish.
				if err != nil && !errors.Is(err, call.ErrBudget) {
					cancel(err)
				}
				return err
			})
			switch {
			case ctx.Err() != nil:
				return ErrInterrupted
			case calls.Err() != nil:
				return context.Cause(calls)
			case err != nil:
				return err
			}
		}
	}
}

func (sp *Sampler) cached(j job) bool { return !sp.Fresh && sp.Cache.Has(j.key) }

// Needed returns how many trials Fill would ask for, and how many of them the
// cache holds.
func (sp *Sampler) Needed(s *Sample, want int) (trials, cached int) {
	for _, j := range sp.missing([]*Sample{s}, []int{want}) {
		trials++
		if sp.cached(j) {
			cached++
		}
	}
	return trials, cached
}

// Stock returns how many answers the reviewer has for a fixture, if it has only
// so many.
func (sp *Sampler) Stock(s *Sample) (n int, finite bool) {
	if r, ok := sp.Reviewer.(reviewer.Finite); ok {
		return r.Stock(s.Fixture.Name), true
	}
	return 0, false
}

// missing lists the trials to ask for, every fixture's first before any second,
// so that a run that is cut short has covered as much as it could.
func (sp *Sampler) missing(samples []*Sample, want []int) []job {
	var jobs []job
	for i, s := range samples {
		stock, finite := sp.Stock(s)
		// With no stock at all, one call brings the error that says why.
		last := max(stock, 1)
		s.Spent = s.Spent || s.Unjudged != "" || s.Lost() && !finite && s.strikes >= sp.patience(s) ||
			finite && len(s.Tally.Trials)+len(s.errored) >= last
		for number, need := 1, want[i]-len(s.Tally.Trials); need > 0 && !s.Spent && (!finite || number <= last); number++ {
			// A stored answer that is an error would be one again.
			if !s.Tally.Has(number) && (!finite || !slices.Contains(s.errored, number)) {
				jobs, need = append(jobs, job{s, number, s.key(number)}), need-1
			}
		}
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return a.number - b.number })
	return jobs
}

// stored is what the cache holds of a trial.
type stored struct {
	Answer *reviewer.Answer `json:"answer"`
	Millis int              `json:"ms"`
}

func (sp *Sampler) trial(ctx context.Context, j job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t := &runlog.Trial{Fixture: j.sample.Fixture.Name, Number: j.number}
	var hit stored
	if sp.cached(j) && sp.Cache.Get(j.key, &hit) && hit.Answer != nil {
		if reading, err := sp.Rules.Read(hit.Answer); err == nil {
			t.Answer, t.Millis = hit.Answer, hit.Millis
			return sp.keep(ctx, j.sample, t, reading)
		}
	}

	reading, err := sp.ask(ctx, j, t)
	if err == nil {
		sp.mu.Lock()
		survivor := j.sample.MostlyErrs()
		sp.mu.Unlock()
		if !survivor {
			// The log comes first: it is what --resume reads.
			defer sp.Cache.Put(j.key, stored{t.Answer, t.Millis})
		}
		return sp.keep(ctx, j.sample, t, reading)
	}
	if ctx.Err() != nil || errors.Is(err, call.ErrBudget) {
		return err
	}
	const maxError = 4000
	text := strings.TrimSpace(sp.Secrets.Text(err.Error()))
	t.Error = cmp.Or(strings.Clone(plain.Text(text[:min(len(text), maxError)])), "the reviewer failed without saying why")
	if err := sp.keep(ctx, j.sample, t, reading); err != nil {
		return err
	}
	return sp.strike(j.sample, t, err)
}

// ask makes the call, and fills t in.
func (sp *Sampler) ask(ctx context.Context, j job, t *runlog.Trial) (reading score.Reading, err error) {
	request := reviewer.Request{Change: j.sample.Fixture.Change(), Base: j.sample.Fixture.Base, Fixture: j.sample.Fixture.Name, Trial: j.number}
	receipt, err := sp.Runner.Do(ctx, func(ctx context.Context) (call.Usage, error) {
		answer, err := sp.Reviewer.Ask(ctx, request)
		if err != nil {
			return answer.Usage, err
		}
		// It is read here since a tool may give its cost in its answer.
		t.Answer = sp.clean(answer, j.sample.Fixture)
		reading, err = sp.Rules.Read(t.Answer)
		if t.Answer.Model == "" {
			t.Answer.Model = strings.Clone(reading.Model)
		}
		if answer.Usage == (call.Usage{}) {
			return reading.Usage, err
		}
		return answer.Usage, err
	})
	t.Calls, t.Millis = receipt.Attempts, int(receipt.Latency.Milliseconds())
	if t.Answer != nil {
		t.Answer.Usage = receipt.Usage
	}
	return reading, err
}

// clean returns an answer as it will be stored, so that it scores the same now
// and later: in UTF-8, and without secrets.
func (sp *Sampler) clean(a reviewer.Answer, f *fixture.Fixture) *reviewer.Answer {
	if !utf8.ValidString(a.Text) || strings.IndexByte(a.Text, 0) >= 0 {
		a.Text = strings.ToValidUTF8(textfile.Decode([]byte(a.Text)), "\uFFFD")
	}
	// What the fixture itself holds is no secret, whatever variable has the same value.
	text := sp.Secrets.TextExcept(a.Text, func(secret string) bool {
		return strings.Contains(strings.ToLower(f.Diff+string(fixture.Marshal(f.Labels))), strings.ToLower(secret))
	})
	a.Notes = slices.Clone(a.Notes)
	if text != a.Text {
		a.Notes = append(a.Notes, "the reviewer's answer held a key or another secret's value, which was replaced by "+redact.Mark)
	}
	a.Text, a.Invalid, a.Model = text, sp.Secrets.Text(a.Invalid), sp.Secrets.Text(a.Model)
	for i, note := range a.Notes {
		a.Notes[i] = sp.Secrets.Text(note)
	}
	return &a
}

// strike counts an error against its fixture, and returns why the run has to
// stop, if it does.
func (sp *Sampler) strike(s *Sample, t *runlog.Trial, err error) error {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	sp.Cache.Put(s.errorsKey(), storedErrors{s.Earlier + s.Errors, t.Error})
	kind := call.KindOf(err)
	if kind == call.Fatal {
		return errors.New(t.Error)
	}
	if _, finite := sp.Stock(s); finite {
		return nil
	}
	timedOut := errors.Is(err, call.ErrTimeout)
	s.strikes++
	if timedOut || kind != call.Failed {
		s.strikes++
	}
	// A trial that timed out is tried again only once.
	if timedOut {
		s.Spent = s.Spent || slices.Contains(s.timedOut, t.Number)
		s.timedOut = append(s.timedOut, t.Number)
	}
	if sp.failing == nil {
		sp.failing = map[*Sample]bool{}
	}
	// A fixture that has failed before says little of the others.
	if s.Errors == 1 {
		sp.failing[s] = true
	}
	if n := len(sp.failing); n >= max(outage, 2*sp.Concurrency) {
		return fmt.Errorf("%d fixtures in a row got no answer: %s", n, t.Error)
	}
	return nil
}
