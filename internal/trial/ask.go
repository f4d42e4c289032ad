package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/text/plain"
	"github.com/reviewtest/reviewtest/internal/text/textfile"
)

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
	if j.cached && sp.Cache.Get(j.key, &hit) && hit.Answer != nil {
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
	t.Error = sp.errorText(err)
	if err := sp.keep(ctx, j.sample, t, reading); err != nil {
		return err
	}
	return sp.strike(j.sample, t, err)
}

// errorText returns an error as it will be stored: short, plain and without secrets.
func (sp *Sampler) errorText(err error) string {
	const most = 4000
	text := strings.TrimSpace(sp.Secrets.Text(err.Error()))
	text = strings.Clone(plain.Text(text[:min(len(text), most)]))
	return cmp.Or(text, "the reviewer failed without saying why")
}

// ask makes the call, and fills t in.
func (sp *Sampler) ask(ctx context.Context, j job, t *runlog.Trial) (reading score.Reading, err error) {
	f := j.sample.Fixture
	request := reviewer.Request{Change: f.Change(), Base: f.Base, Fixture: f.Name, Trial: j.number}
	receipt, err := sp.Runner.Do(ctx, func(ctx context.Context) (call.Usage, error) {
		answer, err := sp.Reviewer.Ask(ctx, request)
		if err != nil {
			return answer.Usage, err
		}
		// It is read here since a tool may give its cost in its answer.
		t.Answer = sp.clean(answer, f)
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
		const note = "the reviewer's answer held a key or another secret's value, which was replaced by " + redact.Mark
		a.Notes = append(a.Notes, note)
	}
	a.Text = text
	a.Invalid = sp.Secrets.Text(a.Invalid)
	a.Model = sp.Secrets.Text(a.Model)
	for i, note := range a.Notes {
		a.Notes[i] = sp.Secrets.Text(note)
	}
	return &a
}
