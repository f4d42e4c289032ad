package score

import (
	"sync"

	"github.com/reviewtest/reviewtest/internal/fixture"
	"github.com/reviewtest/reviewtest/internal/match"
)

// maxTargets bounds the memory that prepared fixtures take in a large suite. A fixture's
// trials come close together, so few are prepared twice.
const maxTargets = 256

// targets remembers the fixtures that were last prepared. The zero value is ready for use.
type targets struct {
	mu    sync.Mutex
	known map[*fixture.Fixture]*match.Target
	// order holds the keys of known, from the oldest.
	order []*fixture.Fixture
}

func (ts *targets) get(m *match.Matcher, f *fixture.Fixture) *match.Target {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if t := ts.known[f]; t != nil {
		return t
	}
	if ts.known == nil {
		ts.known = map[*fixture.Fixture]*match.Target{}
	}
	if len(ts.order) == maxTargets {
		delete(ts.known, ts.order[0])
		ts.order = ts.order[1:]
	}
	ts.known[f] = m.Prepare(f)
	ts.order = append(ts.order, f)
	return ts.known[f]
}
