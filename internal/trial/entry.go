package trial

import (
	"sync"

	"github.com/reviewtest/reviewtest/internal/score"
	"github.com/reviewtest/reviewtest/internal/store/baseline"
	"github.com/reviewtest/reviewtest/internal/store/snapshot"
)

// A StoredAnswer is one of an entry's distinct answers.
type StoredAnswer struct {
	// Count is how many trials gave it.
	Count   int
	Text    string
	Outcome score.Outcome

	reading score.Reading
}

// readAnswers leaves out those that today's parser finds to be a tool's report of
// failure.
func readAnswers(entry *baseline.Entry, rules score.Rules) (answers []StoredAnswer) {
	for _, a := range entry.Answers {
		if reading, err := rules.Read(a.Raw()); err == nil {
			answers = append(answers, StoredAnswer{Count: a.Count, Text: a.Text, reading: reading})
		}
	}
	return answers
}

func tallyOf(answers []StoredAnswer) *score.Tally {
	tally := &score.Tally{}
	for i := range answers {
		tally.Add(len(tally.Trials)+1, answers[i].Count, &answers[i].Outcome)
	}
	return tally
}

// RulesFor says how to read stored answers: as configured today if the reviewer
// is the same, so that a corrected format applies, and else as configured then.
func RulesFor(stored, today *snapshot.Snapshot) score.Rules {
	if today != nil && today.Is(stored) {
		stored = today
	}
	return score.Rules{Format: stored.Settings.Format}
}

// configs reads each of a baseline's configurations once. It is safe for concurrent
// use.
type configs struct {
	mu   sync.Mutex
	byID map[string]*snapshot.Snapshot
}

func (c *configs) get(r *baseline.Reader, id string) (*snapshot.Snapshot, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if stored := c.byID[id]; stored != nil {
		return stored, nil
	}
	if c.byID == nil {
		c.byID = map[string]*snapshot.Snapshot{}
	}
	stored, err := r.Config(id)
	c.byID[id] = stored
	return stored, err
}
