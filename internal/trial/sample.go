// Package trial gets trials of one reviewer: from its baseline, a log, the cache or a
// call. Each is stored as it arrives, scored, and then kept only as a tally.
package trial

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/reviewtest/reviewtest/internal/call"
	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/reviewer"
	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store"
	"github.com/reviewtest/reviewtest/internal/store/cache"
	"github.com/reviewtest/reviewtest/internal/store/redact"
	"github.com/reviewtest/reviewtest/internal/store/runlog"
)

// A Sample is the trials of one fixture.
type Sample struct {
	Fixture *fixture.Fixture
	// Series keeps cached trials apart that must stay independent, such as a
	// baseline's and those of the runs that are compared with it.
	Series string
	// Against is the digest of the fixture's baseline, for the log.
	Against string

	Tally score.Tally
	// Spans locate its trials in the log, errored ones too.
	Spans []store.Span
	// Errors counts the trials that errored in this process, and Earlier those that did
	// before it and still stand. Error is the last one's cause.
	Errors, Earlier int
	Error           string
	// Fresh counts the answers that took a call in this process.
	Fresh int
	// Unjudged, if set, is why an answer could not be scored. The tally must not
	// be used then: the trials that needed no judge are not a fair sample.
	Unjudged string
	// Spent is set once no further trial will be asked for.
	Spent bool

	// errored lists the numbers of errored trials that have no answer yet.
	errored []int
	// strikes weighs the errors since the last answer, and timedOut lists the
	// numbers of the trials that took too long.
	strikes  int
	timedOut []int
	// recalled is set once the cache has been asked for earlier errors.
	recalled bool
}

// Lost reports whether a trial errored and was not replaced.
func (s *Sample) Lost() bool { return len(s.errored) > 0 }

func (s *Sample) key(number int) cache.Key {
	return cache.KeyOf(s.Series, s.Fixture.Hash, strconv.Itoa(number))
}

// Progress tells how far a Sampler is with the trials asked of it so far.
type Progress struct{ Done, Total, Errors int }

// A Sampler serves one reviewer. Set its fields, then call one method at a time.
// Scorer is enough for Restore; Log, Cache and Progress may always be nil.
type Sampler struct {
	Scorer *score.Scorer
	Rules  score.Rules

	Reviewer    reviewer.Reviewer
	Runner      *call.Runner
	Concurrency int
	Secrets     *redact.Redactor
	Log         *runlog.Writer
	Cache       *cache.Cache
	// Price, if not nil, gives a stored answer's usage its cost under today's prices.
	// Reported says that the answer itself gave a cost.
	Price func(u call.Usage, reported bool) call.Usage
	// Control marks its trials in the log as those of the baseline's reviewer.
	Control bool
	// Fresh keeps the cache from being read. It is still written.
	Fresh bool
	// Progress is called after each trial, never concurrently.
	Progress func(Progress)

	mu       sync.Mutex
	stats    Stats
	progress Progress
	// failing holds the fixtures that have errored since the last call that was
	// answered.
	failing map[*Sample]bool
	// logged holds the keys of the verdicts that are in the log.
	logged sync.Map
}

// Stats sum up the trials that a Sampler has seen.
type Stats struct {
	// Calls counts attempts, Replayed the answers that took none, and Answers all.
	Calls, Replayed, Answers int
	// Errors counts the trials that brought no answer.
	Errors int
	// Paid is the usage of the calls, and Usage that of all answers.
	Paid, Usage call.Usage
	// Millis holds each answer's latency.
	Millis []int32
	// Models and Notes count the answers that reported each.
	Models, Notes map[string]int
}

// maxDistinct bounds what a reviewer that says something new each time can add.
const maxDistinct = 20

func count(counts *map[string]int, key string) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	if key != "" && ((*counts)[key] > 0 || len(*counts) < maxDistinct) {
		(*counts)[key]++
	}
}

func (s *Stats) add(t *runlog.Trial, usage call.Usage) {
	s.Calls += t.Calls
	if t.Error != "" {
		s.Errors++
	}
	if t.Answer == nil {
		return
	}
	if t.Calls > 0 {
		s.Paid.Add(usage)
	}
	if t.Error != "" {
		return
	}
	s.Answers++
	if t.Calls == 0 {
		s.Replayed++
	}
	s.Usage.Add(usage)
	s.Millis = append(s.Millis, int32(t.Millis))
	count(&s.Models, t.Answer.Model)
	for _, note := range t.Answer.Notes {
		count(&s.Notes, note)
	}
}

// ModelNames returns the reported models, sorted.
func (s *Stats) ModelNames() []string { return slices.Sorted(maps.Keys(s.Models)) }

// Stats returns the sums so far.
func (sp *Sampler) Stats() Stats {
	stats := sp.stats
	if sp.Runner != nil {
		stats.Calls = sp.Runner.Made() // with the calls that an interrupt cut short
	}
	return stats
}
