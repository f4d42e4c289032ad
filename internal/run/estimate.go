package run

import (
	"cmp"
	"slices"

	"github.com/reviewtest/reviewtest/internal/config"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/gate"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
	"github.com/reviewtest/reviewtest/internal/trial"
	"github.com/reviewtest/reviewtest/internal/verdict"
)

// Guesses for a reviewer that has never been run.
const (
	bytesPerToken = 4
	outputTokens  = 400
)

// A Forecast is the calls that some trials would take. It counts neither retries nor
// the judge.
type Forecast struct {
	// Calls is the likely number, beside the Cached answers that would be replayed.
	// Most is if every fixture came under suspicion.
	Calls, Cached, Most int
	// Bytes is the size of all the diffs that the likely calls would send.
	Bytes int
}

// Add adds other to f.
func (f *Forecast) Add(other Forecast) {
	f.Calls += other.Calls
	f.Cached += other.Cached
	f.Most += other.Most
	f.Bytes += other.Bytes
}

// Guess returns the forecast for a number of calls that are spread over some fixtures.
func Guess(calls, most int, fixtures []*fixture.Fixture) Forecast {
	bytes := 0
	for _, f := range fixtures {
		bytes += len(f.Diff)
	}
	return Forecast{Calls: calls, Most: most, Bytes: calls * bytes / max(len(fixtures), 1)}
}

// Forecast says what it takes to bring a sample up to a number of trials. A nil Source
// stands for a variant of which nothing is cached.
func (src *Source) Forecast(s *trial.Sample, want int) Forecast {
	trials, cached := want-len(s.Tally.Trials), 0
	if src != nil {
		trials, cached = src.sampler.Needed(s, want)
	}
	calls := max(0, trials-cached)
	return Forecast{Calls: calls, Cached: cached + len(s.Tally.Trials), Most: calls, Bytes: calls * len(s.Fixture.Diff)}
}

// Forecast says what Gate would take. Src may be nil, as for Source.Forecast.
func (s *Series) Forecast(src *Source, depth Depth) (total Forecast) {
	maxTrials := s.evidence.Settings().Most()
	// Trials that were taken over may have opened questions already.
	var look Look
	if s.firstPassDone() {
		look = s.next(depth)
	}
	for i, c := range s.evidence.Cases {
		want := c.Need
		if look.Want != nil {
			want = max(want, look.Want[i])
		}
		f := src.Forecast(s.samples[i], want)
		if look.WantControl != nil {
			calls := max(0, look.WantControl[i]-len(s.control[i].Tally.Trials))
			f.Calls, f.Bytes = f.Calls+calls, f.Bytes+calls*len(c.Fixture.Diff)
		}
		recorded := src != nil && src.Snapshot.Settings.Kind() == config.KindRecorded
		if c.Before != nil && depth != FirstPass && !recorded {
			f.Most += max(0, maxTrials-max(want, len(c.After.Trials)))
			if s.control != nil {
				f.Most += max(0, maxTrials-len(s.control[i].Tally.Trials))
			}
		}
		total.Add(f)
	}
	return total
}

func (s *Series) firstPassDone() bool {
	return !slices.ContainsFunc(s.evidence.Cases, func(c *verdict.Case) bool { return len(c.After.Trials) < c.Need })
}

// Cost returns the likely cost of a forecast in dollars, or nil without prices. It goes
// by what a review took when the reviewer was last run, or else by the prompt's size.
func (ss *Session) Cost(rv *Reviewer, f Forecast) *float64 {
	for l, err := range runlog.Stored(store.Of(ss.Suite.Dir).Runs()) {
		if err != nil || l.Reviewer != rv.Name || l.Config.Label() != rv.Snapshot.Label() {
			continue
		}
		if end := l.End(); end != nil && ss.reviewCost(l, end) > 0 {
			return new(float64(f.Calls) * ss.reviewCost(l, end))
		}
	}
	price := rv.Settings.Price
	if price == (config.Price{}) && !rv.Settings.Free() {
		return nil
	}
	bytes := len(rv.Snapshot.Prompt) + len(rv.Snapshot.UserPrompt) + f.Bytes/max(f.Calls, 1)
	return new(float64(f.Calls) * price.Of(bytes/bytesPerToken, outputTokens))
}

// GuessGate says what Gate would take for fixtures whose reference is yet to be measured.
func (ss *Session) GuessGate(fixtures []*fixture.Fixture) Forecast {
	settings := gate.Settings{MaxTrials: cmp.Or(ss.Suite.Config.Gate.MaxTrials, gate.DefaultMaxTrials)}
	return Guess(len(fixtures)*settings.First(), len(fixtures)*settings.MaxTrials, fixtures)
}
